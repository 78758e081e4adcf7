package gclog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
)

// parser holds what both formats share. Lines reach the formats in lower case.
type parser struct {
	log  Log
	file *textio.Reader

	jvm       JVM
	jvmUsed   bool // a pause has taken jvm, so the next header line is another JVM's
	sawHeader bool
	restarted bool

	unified unifiedState
	legacy  legacyState

	unread, unfinished []string // the first few places
}

// examples is how many places a warning names.
const examples = 3

var pauseWithoutID = regexp.MustCompile(`\bpause [a-z]+.*\d[kmg]->`)

func (p *parser) readLine(text string) error {
	text = strings.ReplaceAll(text, "\u00a0", " ") // as pasted from a web page
	line := lower(text)
	if name := otherCollector(line); name != "" {
		return p.file.Errorf("this is a log of %s, and only G1's can be read; run the JVM with -XX:+UseG1GC, "+
			"or use `regionsim record`, which works with any HotSpot collector", name)
	}
	switch {
	case p.readUnified(line), p.readLegacy(line):
	case strings.Contains(line, "->") && pauseWithoutID.MatchString(line):
		p.notUnderstood()
	}
	p.readHeader(line, text)
	return nil
}

func (p *parser) place() string { return fmt.Sprintf("%s:%d", p.file.Name(), p.file.Line()) }

func (p *parser) notUnderstood() {
	if p.log.Unread++; len(p.unread) < examples {
		p.unread = append(p.unread, fmt.Sprintf("%s: %.160q", p.place(), p.file.Text()))
	}
}

func (p *parser) neverEnded(place string) {
	if p.log.Unfinished++; len(p.unfinished) < examples {
		p.unfinished = append(p.unfinished, place)
	}
}

// add appends a finished pause, to a new run if the JVM has restarted.
func (p *parser) add(pause Pause) {
	if last := p.last(); last == nil || p.restarted || p.precedes(&pause, last) {
		p.log.Runs = append(p.log.Runs, Run{})
	}
	run := &p.log.Runs[len(p.log.Runs)-1]
	run.JVM, run.Pauses = p.jvm, append(run.Pauses, pause)
	p.jvmUsed, p.restarted = true, false
}

// precedes reports whether a pause cannot have come after last in the same JVM. Remark and cleanup
// carry the id of their cycle, which is an earlier one.
func (p *parser) precedes(pause, last *Pause) bool {
	if p.jvm.Legacy {
		return pause.Timed && last.Timed && pause.Start < last.Start
	}
	return pause.Kind != sim.Remark && pause.Kind != sim.Cleanup && pause.ID < last.ID
}

func (p *parser) last() *Pause {
	if len(p.log.Runs) == 0 {
		return nil
	}
	pauses := p.log.Runs[len(p.log.Runs)-1].Pauses
	return &pauses[len(pauses)-1]
}

func (p *parser) finish() {
	p.dropUnified()
	p.dropLegacy()
	for i := range p.log.Runs {
		p.log.Runs[i].derive()
	}
	if p.log.Unread > 0 {
		p.warn("left out %s like a pause but could not be read:\n  %s",
			plural(p.log.Unread, "line that looks", "lines that look"), strings.Join(p.unread, "\n  "))
	}
	if p.log.Unfinished > 0 {
		p.warn("left out %s whose end is not in the log: see %s",
			plural(p.log.Unfinished, "pause", "pauses"), strings.Join(p.unfinished, ", "))
	}
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
