package hotspot

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// unifiedState is the pause whose details are being read. Its last line names it and gives its
// length, so a pause counts even if rotation took its first lines.
type unifiedState struct {
	pause entry
	begun string // the place of its opening line, if that was seen
	// outer is a young pause of Serial inside which a full collection runs, as up to JDK 12.
	outer *unifiedState
}

const pauseName = `^pause (young|mixed|initial mark|full|remark|cleanup)((?: \((?:[^()]|\(\))*\))*)`

var (
	pauseBegin      = lazy.Regexp(pauseName + `$`)
	pauseEnd        = lazy.Regexp(pauseName + ` ` + heapChange().String() + `(?: \([^)]*\))? ` + decimal + ` ?ms`)
	cpuLine         = lazy.Regexp(`^user=\S+ sys=` + decimal + `s`)
	likeRegionsLine = lazy.Regexp(`^(?:eden|survivor|old|humongous) regions:`)
	cycleBegin      = lazy.Regexp(`^concurrent (?:mark )?cycle(?:$|[^ ])`)
)

// details are the lines inside a pause, by their first words.
var details = []struct {
	prefix  string
	pattern func() *regexp.Regexp
	set     func(p *entry, m []string)
}{
	{"eden regions", lazy.Regexp(count + `->` + count + `\(` + count + `\)`), func(p *entry, m []string) {
		p.Eden, p.EdenTarget, p.hasSpaces, p.inRegions = counts(m), whole(m[3]), true, true
	}},
	{"survivor regions", lazy.Regexp(count + `->` + count + `\(` + count + `\)`), func(p *entry, m []string) {
		p.Survivor, p.SurvivorLimit, p.inRegions = counts(m), whole(m[3]), true
	}},
	{
		"old regions", lazy.Regexp(count + `->` + count), func(p *entry, m []string) {
			p.old, p.inRegions = counts(m), true
		},
	},
	{"humongous regions", lazy.Regexp(count + `->` + count), func(p *entry, m []string) {
		p.Humongous, p.inRegions = counts(m), true
	}},
	{"using ", lazy.Regexp(`^using ` + count + ` workers of \d+ for (?:evacuation|full)`), func(p *entry, m []string) {
		p.Workers = int(number(m[1]))
	}},
	{"evacuate collection set", lazy.Regexp(`: ` + decimal + ` ?ms`), func(p *entry, m []string) {
		p.Evacuation = units.Millis(number(m[1]))
	}},
	{"desired survivor", tenuringLine, (*entry).setTenuring},
	{"age table", lazy.Regexp(``), func(p *entry, _ []string) { p.openAgeTable() }},
	{"- age", ageLine, (*entry).setAge},
	{"young ", plabLine, func(p *entry, m []string) { p.Survived += whole(m[1]); p.plabLines++ }},
	{"old ", plabLine, func(p *entry, m []string) { p.Promoted += whole(m[1]); p.plabLines++ }},
	{"to-space exhausted", lazy.Regexp(``), (*entry).setFailed},
	{"promotion failed", lazy.Regexp(``), (*entry).setFailed},
	{"defnew: ", youngLine, (*entry).setYoungGeneration},
	{"psyounggen: ", youngLine, (*entry).setYoungGeneration},
	{"tenured: ", oldLine, (*entry).setOldGeneration},
	{"paroldgen: ", oldLine, (*entry).setOldGeneration},
	{"psoldgen: ", oldLine, (*entry).setOldGeneration},
}

func (p *entry) setFailed([]string) { p.EvacuationFailed = true }

// plabLine finds the bytes copied: a pause has two such lines for each of its two destinations.
var plabLine = lazy.Regexp(`^\w+ (?:plab allocation: .*, used|other allocation: .*, direct allocated): ` + exact + `b,`)

const plabLinesPerPause = 4

func counts(m []string) gclog.Change { return gclog.Change{Before: whole(m[1]), After: whole(m[2])} }

// cutID splits a line around its first "gc(n) ".
func cutID(line string) (before string, id int, after string, found bool) {
	const mark, maxDigits = "gc(", 10
	for from := 0; ; {
		at := strings.Index(line[from:], mark)
		if at < 0 {
			return line, 0, "", false
		}
		from += at + len(mark)
		digits, _, closed := strings.Cut(line[from:min(len(line), from+maxDigits+2)], ") ")
		if n, err := strconv.ParseUint(digits, 10, 32); closed && err == nil {
			return line[:from-len(mark)], int(n), line[from+len(digits)+2:], true
		}
	}
}

// readUnified reads every message in a line. There can be two where a file with no final newline
// was joined to another, and a program's own output may come before the first.
func (p *Parser) readUnified(line string) bool {
	decorators, id, rest, found := cutID(line)
	for more := found; more; {
		message, nextID, after, next := cutID(rest)
		p.readMessage(decorators, id, strings.TrimSpace(message))
		decorators, id, rest, more = message, nextID, after, next
	}
	return found
}

func (p *Parser) readMessage(decorators string, id int, message string) {
	switch {
	case p.log.Collector == gclog.ZGC:
		p.readZGC(decorators, id, message)
	case strings.HasPrefix(message, "pause "):
		p.readPauseLine(decorators, id, message)
	case strings.HasPrefix(message, "concurrent "):
		if cycleBegin().MatchString(message) {
			p.countCycle()
		}
	case strings.HasPrefix(message, "user="): // it follows its pause's last line
		if m, last := cpuLine().FindStringSubmatch(message), p.last(); m != nil && last != nil && last.ID == id {
			last.System = units.Millis(1000 * number(m[1]))
		}
	default:
		p.readDetail(id, message)
	}
}

func (p *Parser) readDetail(id int, message string) {
	for _, detail := range details {
		if !strings.HasPrefix(message, detail.prefix) {
			continue
		}
		if m := detail.pattern().FindStringSubmatch(message); m != nil {
			detail.set(p.pauseNumbered(id), m)
			return
		}
	}
	switch {
	case matchIf(message, "- age", likeAgeLine) != nil:
		p.pauseNumbered(id).agesUnread = true
		p.log.DetailNotUnderstood(p.file)
	case matchIf(message, " regions:", likeRegionsLine) != nil:
		p.log.DetailNotUnderstood(p.file)
	}
}

func (p *Parser) readPauseLine(decorators string, id int, message string) {
	// A last line that was cut short can look like a first.
	if again := p.unified.begun != "" && p.unified.pause.ID == id; !again && pauseBegin().MatchString(message) {
		p.openUnified(id, strings.HasPrefix(message, "pause full"))
		return
	}
	pause := *p.pauseNumbered(id)
	p.closeUnified()
	m := pauseEnd().FindStringSubmatch(message)
	if m == nil {
		p.log.NotUnderstood(p.file)
		return
	}
	pause.setName(m[1])
	pause.describe(m[2])
	committed := pause.Committed
	if pause.setHeap(m[3], m[4], m[5]); pause.generations {
		pause.Committed = committed // which is finer
	}
	pause.Duration = units.Millis(number(m[6]))
	if end, timed := unifiedStamp(decorators).Time(); timed {
		pause.Start, pause.Timed = end-pause.Duration, true
	}
	p.jvm.Legacy, p.sawUnified = false, true
	if !p.joinToFull(pause) {
		p.add(pause)
	}
}

func (p *Parser) openUnified(id int, full bool) {
	opened := unifiedState{pause: numbered(id), begun: gclog.Place(p.file)}
	if outer := p.unified; full && p.generational() && outer.begun != "" && outer.pause.ID == id-1 &&
		outer.outer == nil {
		opened.outer = &outer
	} else {
		p.dropUnified()
	}
	p.unified = opened
}

func (p *Parser) closeUnified() {
	if outer := p.unified.outer; outer != nil {
		p.unified = *outer
	} else {
		p.unified = unifiedState{}
	}
}

func (p *Parser) pauseNumbered(id int) *entry {
	if p.unified.pause.ID != id {
		p.dropUnified()
		p.unified.pause.ID = id
	}
	return &p.unified.pause
}

func (p *Parser) dropUnified() {
	if outer := p.unified.outer; outer != nil {
		p.log.NeverEnded(outer.begun)
	}
	if p.unified.begun != "" {
		p.log.NeverEnded(p.unified.begun)
	}
	p.unified = unifiedState{}
}
