package hotspot

import (
	"strconv"
	"strings"
	"time"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Parts of patterns. Their lengths are bounded so that no sum or product can overflow.
const (
	decimal = `(\d{1,9}(?:[.,]\d{1,9})?)`
	count   = `(\d{1,7})`
	exact   = `(\d{1,13})`
	size    = `((?:\d{1,13}b|\d{1,10}(?:[.,]\d{1,3})?k|\d{1,7}(?:[.,]\d{1,3})?m|\d{1,4}(?:[.,]\d{1,3})?g|\d{1,4}[.,]\d{1,3}b))`
	date    = `\d{4}-\d\d-\d\dt\d\d:\d\d:\d\d[.,]\d{3}(?:[+-]\d{4}|z)`
)

// lower changes ASCII letters only, so that offsets into the line still hold.
func lower(line string) string {
	folded := []byte(line)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// number reads what a pattern has matched, with a decimal point or comma.
func number(text string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value
}

func whole(text string) units.Bytes { return units.Bytes(number(text)) }

func sizeOf(text string) units.Bytes {
	digits, unit := text[:len(text)-1], text[len(text)-1]
	return units.Bytes(number(digits) * float64(int64(1)<<(10*strings.IndexByte("bkmg", unit))))
}

func setDate(s *gclog.Stamp, text string) {
	if t, err := time.Parse("2006-01-02T15:04:05.000Z0700", strings.ToUpper(text)); err == nil {
		s.Wall, s.HasWall = units.Millis(t.UnixMilli()), true
	}
}

var decorator = lazy.Regexp(`\[(?:(` + date + `)|(\d{1,19}(?:[.,]\d{1,9})?)(s|ms|ns)) *\]`)

// earliestEpochMillis tells timemillis from uptimemillis: it is 1973, or three years of uptime.
const earliestEpochMillis = 1e11

// unifiedStamp reads the decorators. Of several uptimes it takes the last, which is the finest.
func unifiedStamp(decorators string) gclog.Stamp {
	var s gclog.Stamp
	for _, m := range decorator().FindAllStringSubmatch(decorators, -1) {
		switch value := units.Millis(number(m[2])); {
		case m[1] != "":
			setDate(&s, m[1])
		case m[3] == "ms" && value > earliestEpochMillis:
			s.Wall, s.HasWall = value, true
		case m[3] == "s":
			s.Uptime, s.HasUptime = value*1e3, true
		case m[3] == "ms":
			s.Uptime, s.HasUptime = value, true
		default:
			s.Uptime, s.HasUptime = value/1e6, true
		}
	}
	return s
}

var legacyPrefix = lazy.Regexp(`(?:(` + date + `): )?(?:(\d{1,9}[.,]\d{3}): )?(?:#\d+: )?$`)

func legacyStamp(prefix string) gclog.Stamp {
	var s gclog.Stamp
	m := legacyPrefix().FindStringSubmatch(prefix)
	setDate(&s, m[1])
	s.Uptime, s.HasUptime = units.Millis(1000*number(m[2])), m[2] != ""
	return s
}

// Lines that both formats have.
var (
	heapChange   = lazy.Regexp(size + `->` + size + `\(` + size + `\)`)
	tenuringLine = lazy.Regexp(`desired survivor size ` + exact + ` bytes, new threshold (\d\d?) \(max (?:threshold )?(\d\d?)\)`)
	ageLine      = lazy.Regexp(`- age\s+(\d\d?):\s+` + exact + ` bytes,`)
	// likeAgeLine and likeSpacesLine match those lines even after damage.
	likeAgeLine    = lazy.Regexp(`\bage\W.*\bbytes\W.*\btotal\b|- age +\d+:`)
	likeSpacesLine = lazy.Regexp(`eden:.*survivors:`)
)

func (p *entry) setHeap(before, after, committed string) {
	p.Heap, p.Committed = gclog.Change{Before: sizeOf(before), After: sizeOf(after)}, sizeOf(committed)
}

func (p *entry) setTenuring(m []string) {
	p.DesiredSurvivors = whole(m[1])
	p.Threshold, p.MaxThreshold = region.Age(number(m[2])), region.Age(number(m[3]))
}

func (p *entry) openAgeTable() {
	if p.Ages == nil {
		p.Ages = new(survivor.AgeTable)
	}
}

func (p *entry) setAge(m []string) {
	if age := int(number(m[1])); 1 <= age && age <= gclog.MaxAge {
		p.openAgeTable()
		p.Ages[age] = whole(m[2])
	}
}

var parenthesised = lazy.Regexp(`\(((?:[^()]|\(\))*)\)`)

// describe reads the words in parentheses that follow a pause's name.
func (p *entry) describe(text string) {
	for _, m := range parenthesised().FindAllStringSubmatch(text, -1) {
		phase, isPhase := phases[m[1]]
		switch {
		case isPhase:
			p.setPhase(phase)
		case strings.HasPrefix(m[1], "evacuation failure"), strings.HasPrefix(m[1], "to-space"):
			p.EvacuationFailed = true
		case m[1] != "" && m[1][0] > '9': // not a size
			p.Cause = strings.Clone(m[1])
		}
	}
}

var phases = map[string]g1.Phase{
	"normal": g1.PhaseNormal, "young": g1.PhaseNormal,
	"concurrent start": g1.PhaseConcurrentStart, "initial-mark": g1.PhaseConcurrentStart,
	"initial mark":  g1.PhaseConcurrentStart,
	"prepare mixed": g1.PhasePrepareMixed,
	"mixed":         g1.PhaseMixed, "partial": g1.PhaseMixed,
}

func (p *entry) setPhase(phase g1.Phase) {
	p.Kind, p.Phase = sim.Young, phase
	if phase == g1.PhaseMixed {
		p.Kind = sim.Mixed
	}
}

// setName takes the word after "Pause" or "GC".
func (p *entry) setName(name string) {
	if phase, ok := phases[name]; ok {
		p.setPhase(phase)
	} else {
		p.Kind = sim.PauseKind(strings.Clone(name))
	}
}
