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
// lines of their own. G1's details come after it.
type legacyState struct {
	pause entry
	begun string // the place of its opening bracket; empty when no pause is open
	// own is its text outside the brackets within it, and inner that of the outermost of those that is
	// open. nested counts the open ones.
	own, inner []byte
	nested     int
	young, old generation
}

var (
	// legacyOpener's last form is a young pause of Serial or Parallel, which has no name.
	legacyOpener = lazy.Regexp(`\[(?:gc (pause|remark|cleanup)|(full) gc|gc() *(?:$|--|[(\[#\d]|(?:ps)?adaptive|desired))`)
	// legacyUnknown is a bracket that ends as a pause does but starts as none that is known.
	legacyUnknown = lazy.Regexp(`\[gc (?:[^c]|c[^o]).*\d[kmg]->.* secs\]`)
	legacyOwnLine = lazy.Regexp(`secs\]|\(to-space|\d[kmg]->|\d{3}: \[`)
	legacyCloser  = lazy.Regexp(`, ` + decimal + ` secs$`)
	legacyLabels  = lazy.Regexp(`^(?: *\((?:[^()]|\(\))*\))*`)
	legacyFailure = lazy.Regexp(`\(to-space (?:exhausted|overflow)\)|^ *(?:\((?:[^()]|\(\))*\) *)?--|-- *\d+k->`)
	legacyTimes   = lazy.Regexp(`\[times: user=\S+ sys=` + decimal)
	legacyWorkers = lazy.Regexp(`gc workers: ` + count)
	legacySpaces  = lazy.Regexp(`\[eden: ` + size + `\(\S+\)->` + size + `\(` + size + `\) survivors: ` +
		size + `->` + size + ` heap: ` + size + `\(\S+\)->` + size + `\(` + size + `\)`)
)

func (p *Parser) readLegacy(line string) bool {
	if strings.Contains(line, "[gc concurrent-mark-start") {
		p.countCycle()
	}
	var openers [][]int
	if strings.Contains(line, "[gc") || strings.Contains(line, "[full gc") {
		openers = legacyOpener().FindAllStringSubmatchIndex(line, -1)
	}
	from := 0
	for _, at := range openers {
		name, end := line[max(at[2], at[4], at[6]):max(at[3], at[5], at[7])], at[1]
		if name == "" {
			if p.sawUnified { // its tags, cut off
				continue
			}
			end = at[7] // what the pattern saw after that belongs to the pause's text
		}
		p.continueLegacy(line[from:at[0]], from > 0)
		p.openLegacy(legacyStamp(line[from:at[0]]), name, line[end:])
		from = end
	}
	inPause := p.legacy.begun != ""
	p.continueLegacy(line[from:], from > 0)
	if !inPause && matchIf(line, "[gc ", legacyUnknown) != nil {
		p.log.NotUnderstood(p.file)
	}
	return from > 0
}

func (p *Parser) openLegacy(when gclog.Stamp, name, rest string) {
	p.dropLegacy()
	p.jvm.Legacy = true
	p.legacy.begun = gclog.Place(p.file)
	pause := &p.legacy.pause
	pause.Start, pause.Timed = when.Time()
	switch name {
	case "pause": // a label says which kind
	case "":
		pause.Kind = sim.Young
	default:
		pause.setName(name)
	}
	pause.describe(legacyLabels().FindString(rest))
}

// maxOwnText is far more than a pause has. It bounds what a bracket that never closes may collect.
const maxOwnText = 1 << 16

// continueLegacy reads text that opens no pause. It passes over lines that may be the program's
// own, whose brackets need not balance.
func (p *Parser) continueLegacy(text string, firstLine bool) {
	s := &p.legacy
	if s.begun == "" {
		p.readLegacyDetail(text)
		return
	}
	p.readLegacyAges(text)
	s.pause.EvacuationFailed = s.pause.EvacuationFailed || strings.Contains(text, "promotion failed")
	if !firstLine && !legacyOwnLine().MatchString(text) {
		return
	}
	if p.jvm.Release == 0 {
		p.jvm.Release = legacyRelease(text)
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '[':
			s.nested++
		case c == ']' && s.nested == 0:
			p.closeLegacy()
			p.readLegacyDetail(text[i+1:])
			return
		case c == ']':
			if s.nested--; s.nested == 0 {
				s.readBracket(string(s.inner))
				s.inner = s.inner[:0]
			}
		case s.nested == 0:
			s.own = append(s.own, c)
		case s.nested == 1:
			s.inner = append(s.inner, c)
		}
	}
	if s.own = append(s.own, ' '); len(s.own)+len(s.inner) > maxOwnText {
		p.dropLegacy()
	}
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

func (p *Parser) closeLegacy() {
	s := p.legacy
	p.legacy = legacyState{}
	pause, text := s.pause, string(s.own)
	pause.readOwnText(text)
	m := legacyCloser().FindStringSubmatch(text)
	if m == nil || pause.Kind == "" || s.isGenerational() && pause.Committed == 0 {
		p.log.NotUnderstood(p.file)
		return
	}
	pause.Duration = units.Millis(1000 * number(m[1]))
	if s.isGenerational() {
		p.learn(gclog.SerialOrParallel)
	}
	if p.generational() {
		p.addGenerational(pause, s.young, s.old)
	} else {
		p.add(pause)
	}
}

// isGenerational reports whether the open pause is a young one of Serial or Parallel. G1's have a phase.
func (s *legacyState) isGenerational() bool { return s.pause.Kind == sim.Young && s.pause.Phase == "" }

// readLegacyAges gives the age table to the pause that filled it. Serial prints it after copying. G1
// prints it at the start of the next pause, as it chooses the threshold.
func (p *Parser) readLegacyAges(text string) {
	filler := func() *entry {
		if p.legacy.isGenerational() {
			return &p.legacy.pause
		}
		return p.lastEvacuation()
	}
	tenuring, age := matchIf(text, "desired survivor", tenuringLine), matchIf(text, "- age", ageLine)
	switch {
	case tenuring != nil:
		p.legacy.pause.setTenuring(tenuring)
		filler().openAgeTable()
	case age != nil:
		filler().setAge(age)
	case matchIf(text, "age", likeAgeLine) != nil:
		filler().agesUnread = true
		p.log.DetailNotUnderstood(p.file)
	}
}

// lastEvacuation returns the pause whose survivors the open one found, or a spare if there is none.
func (p *Parser) lastEvacuation() *entry {
	if last := p.last(); last != nil && !p.precedes(&p.legacy.pause, last) {
		pauses := p.latest()
		for i := len(pauses) - 1; i >= 0 && pauses[i].Kind != sim.Full; i-- {
			if pauses[i].Evacuates() {
				return &pauses[i]
			}
		}
	}
	return &entry{}
}

func (p *Parser) readLegacyDetail(text string) {
	pause := p.last()
	if pause == nil || !p.jvm.Legacy {
		return
	}
	if m := matchIf(text, "[times: ", legacyTimes); m != nil {
		pause.System = units.Millis(1000 * number(m[1]))
	}
	if pause.hasSpaces {
		return
	}
	if m := matchIf(text, "gc workers", legacyWorkers); m != nil {
		pause.Workers = int(number(m[1]))
	}
	if m := matchIf(text, "[eden: ", legacySpaces); m != nil {
		pause.Eden, pause.EdenTarget = gclog.Change{Before: sizeOf(m[1]), After: sizeOf(m[2])}, sizeOf(m[3])
		pause.Survivor, pause.hasSpaces = gclog.Change{Before: sizeOf(m[4]), After: sizeOf(m[5])}, true
		pause.setHeap(m[6], m[7], m[8])
		pause.old.Before = pause.Heap.Before - pause.Eden.Before - pause.Survivor.Before
		pause.old.After = pause.Heap.After - pause.Survivor.After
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
