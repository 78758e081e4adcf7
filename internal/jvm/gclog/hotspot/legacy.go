package hotspot

import (
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// legacyState is the open pause of a JDK 7 or 8 log. There a pause is one bracket, such as
// "[GC pause (young), 0.01 secs]", into which other options and threads print brackets and whole
// lines of their own. Its details come after it.
type legacyState struct {
	pause  entry
	begun  string // the place of its opening bracket; empty when no pause is open
	nested int    // brackets inside it that an earlier line left open
}

var (
	legacyOpener = lazy.Regexp(`\[(?:gc (pause|remark|cleanup)|(full) gc)`)
	// legacyUnknown is a bracket that ends as a pause does but starts as none that is known.
	legacyUnknown = lazy.Regexp(`\[gc (?:[^c]|c[^o]).*\d[kmg]->.* secs\]`)
	legacyOwnLine = lazy.Regexp(`secs\]|\(to-space|\d[kmg]->|\d{3}: \[`)
	legacyCloser  = lazy.Regexp(`, ` + decimal + ` secs$`)
	legacyLabels  = lazy.Regexp(`^(?: *\((?:[^()]|\(\))*\))*`)
	legacyFailure = lazy.Regexp(`\(to-space (?:exhausted|overflow)\)`)
	legacyWorkers = lazy.Regexp(`gc workers: ` + count)
	legacySpaces  = lazy.Regexp(`\[eden: ` + size + `\(\S+\)->` + size + `\(` + size + `\) survivors: ` +
		size + `->` + size + ` heap: ` + size + `\(\S+\)->` + size + `\(` + size + `\)`)
)

func (p *Parser) readLegacy(line string) bool {
	if strings.Contains(line, "[gc concurrent-mark-start") {
		p.log.ConcurrentCycles++
	}
	var openers [][]int
	if strings.Contains(line, "[gc ") || strings.Contains(line, "[full gc") {
		openers = legacyOpener().FindAllStringSubmatchIndex(line, -1)
	}
	from := 0
	for _, at := range openers {
		p.continueLegacy(line[from:at[0]], from > 0)
		name := line[max(at[2], at[4]):max(at[3], at[5])]
		p.openLegacy(legacyStamp(line[from:at[0]]), name, line[at[1]:])
		from = at[1]
	}
	inPause := p.legacy.begun != ""
	p.continueLegacy(line[from:], from > 0)
	if !inPause && matchIf(line, "[gc ", legacyUnknown) != nil {
		p.log.NotUnderstood(p.file)
	}
	return len(openers) > 0
}

func (p *Parser) openLegacy(when gclog.Stamp, name, rest string) {
	p.dropLegacy()
	p.jvm.Legacy = true
	p.legacy.begun = gclog.Place(p.file)
	pause := &p.legacy.pause
	pause.Start, pause.Timed = when.Time()
	if name != "pause" {
		pause.setName(name)
	}
	pause.describe(legacyLabels().FindString(rest))
}

// continueLegacy reads text that opens no pause. It passes over lines that may be the program's
// own, whose brackets need not balance.
func (p *Parser) continueLegacy(text string, firstLine bool) {
	state := &p.legacy
	if state.begun == "" {
		p.readLegacyDetail(text)
		return
	}
	if p.readLegacyAges(text) || !firstLine && !legacyOwnLine().MatchString(text) {
		return
	}
	var own []byte // the text outside nested brackets
	for i := range len(text) {
		switch c := text[i]; {
		case c == '[':
			state.nested++
		case c == ']' && state.nested > 0:
			state.nested--
		case c == ']':
			p.closeLegacy(string(own))
			p.readLegacyDetail(text[i+1:])
			return
		case state.nested == 0:
			own = append(own, c)
		}
	}
	state.pause.readOwnText(string(own))
}

func (p *entry) readOwnText(text string) {
	if m := heapChange().FindStringSubmatch(text); m != nil {
		p.setHeap(m[1], m[2], m[3])
	}
	p.EvacuationFailed = p.EvacuationFailed || legacyFailure().MatchString(text)
	for _, label := range []string{"(young)", "(mixed)", "(initial-mark)"} { // when ergonomics has split the line
		if strings.Contains(text, label) {
			p.describe(label)
		}
	}
}

func (p *Parser) closeLegacy(text string) {
	pause := p.legacy.pause
	p.legacy = legacyState{}
	pause.readOwnText(text)
	m := legacyCloser().FindStringSubmatch(text)
	if m == nil || pause.Kind == "" {
		p.log.NotUnderstood(p.file)
		return
	}
	pause.Duration = units.Millis(1000 * number(m[1]))
	p.add(pause)
}

// readLegacyAges gives the age table to the pause before, which filled it: these JDKs print it as
// they choose the next threshold.
func (p *Parser) readLegacyAges(text string) bool {
	tenuring, age := matchIf(text, "desired survivor", tenuringLine), matchIf(text, "- age", ageLine)
	switch {
	case tenuring != nil:
		p.legacy.pause.setTenuring(tenuring)
		p.lastEvacuation().openAgeTable()
	case age != nil:
		p.lastEvacuation().setAge(age)
	case matchIf(text, "age", likeAgeLine) != nil:
		p.lastEvacuation().agesUnread = true
		p.log.DetailNotUnderstood(p.file)
	default:
		return false
	}
	return true
}

// lastEvacuation returns the pause whose survivors the open one found, or a spare if there is none.
func (p *Parser) lastEvacuation() *entry {
	if last := p.last(); last != nil && !p.precedes(&p.legacy.pause, last) {
		pauses := p.runs[len(p.runs)-1].entries
		const cyclePauses = 2 // a remark and a cleanup may lie between
		for i := len(pauses) - 1; i >= max(0, len(pauses)-1-cyclePauses) && pauses[i].Kind != sim.Full; i-- {
			if pauses[i].Evacuates() {
				return &pauses[i]
			}
		}
	}
	return &entry{}
}

func (p *Parser) readLegacyDetail(text string) {
	pause := p.last()
	if pause == nil || !p.jvm.Legacy || pause.hasSpaces {
		return
	}
	if m := matchIf(text, "gc workers", legacyWorkers); m != nil {
		pause.Workers = int(number(m[1]))
	}
	if m := matchIf(text, "[eden: ", legacySpaces); m != nil {
		pause.Eden, pause.EdenTarget = gclog.Change{Before: sizeOf(m[1]), After: sizeOf(m[2])}, sizeOf(m[3])
		pause.Survivor, pause.hasSpaces = gclog.Change{Before: sizeOf(m[4]), After: sizeOf(m[5])}, true
		pause.setHeap(m[6], m[7], m[8])
		pause.old = gclog.Change{Before: pause.Heap.Before - pause.Eden.Before - pause.Survivor.Before, After: pause.Heap.After - pause.Survivor.After}
	} else if matchIf(text, "eden:", likeSpacesLine) != nil {
		p.log.DetailNotUnderstood(p.file)
	}
}

func (p *Parser) dropLegacy() {
	if p.legacy.begun != "" {
		p.log.NeverEnded(p.legacy.begun)
	}
	p.legacy = legacyState{}
}
