// Package hotspot parses the GC logs of HotSpot's G1, Serial, Parallel and generational ZGC: unified logging
// from JDK 9 on, with any decorators, and the bracketed format of JDK 7 and 8.
package hotspot

import (
	"bytes"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Parser holds what both formats share. Lines reach the formats in lower case. The zero value is
// ready for use.
type Parser struct {
	log     gclog.Log
	runs    []run
	zRuns   []*zRun
	file    *textio.Reader
	refusal error

	jvm        gclog.JVM
	jvmUsed    bool // a pause has taken jvm, so the next header line is another JVM's
	sawHeader  bool
	sawUnified bool
	restarted  bool
	// youngPauseShrank is set if the heap's size fell from one young pause to the next.
	youngPauseShrank bool

	unified unifiedState
	legacy  legacyState
}

// run is a [gclog.Run] as it was printed.
type run struct {
	jvm     gclog.JVM
	entries spool
}

// entry is a pause as it was printed, with the lines from which the rest is derived.
type entry struct {
	gclog.Pause
	young, old  gclog.Change
	youngSize   units.Bytes // of eden and one survivor space
	hasSpaces   bool
	inRegions   bool // the spaces are still counts of regions, whose size may not be known yet
	generations bool // the spaces are those of Serial or Parallel, to the KiB
	plabLines   int
	agesUnread  bool // a row of its age table could not be read, so the rest would mislead
}

func numbered(id int) entry { return entry{Pause: gclog.Pause{ID: id}} }

var pauseWithoutID = lazy.Regexp(`\bpause [a-z]+.*\d[kmg]->`)

// ReadLine reads a line from the place that a file is at.
func (p *Parser) ReadLine(file *textio.Reader, text string) error {
	p.file = file
	line := lower(text)
	if p.identify(line); p.refusal != nil {
		return p.refusal
	}
	switch {
	case p.readUnified(line), p.readStall(line), p.readLegacy(line):
	case strings.Contains(line, "->") && pauseWithoutID().MatchString(line):
		p.log.NotUnderstood(file)
	}
	p.readHeader(line, text)
	p.readOutOfMemory(line)
	return p.refusal
}

// add appends a finished pause, to a new run if the JVM has restarted.
func (p *Parser) add(pause entry) {
	if last := p.last(); last == nil || p.restarted || p.precedes(&pause, last) {
		p.runs = append(p.runs, run{})
	} else if last.Kind == sim.Young && pause.Kind == sim.Young && pause.Committed < last.Committed {
		p.youngPauseShrank = true
	}
	run := &p.runs[len(p.runs)-1]
	run.jvm = p.jvm
	run.entries.add(pause)
	p.jvmUsed, p.restarted = true, false
}

// precedes reports whether a pause cannot have come after last in the same JVM. Remark and cleanup
// carry the id of their cycle, which is an earlier one.
func (p *Parser) precedes(pause, last *entry) bool {
	const rounding = 2 // ms by which a log's stamps may put two pauses out of order
	timed := pause.Timed && last.Timed
	switch {
	case p.jvm.Legacy:
		return timed && (pause.Start < last.Start-rounding || pause.Repeats(&last.Pause))
	case pause.Kind == sim.Remark || pause.Kind == sim.Cleanup:
		return timed && pause.Start < last.Start-rounding || pause.Repeats(&last.Pause)
	}
	return pause.ID < last.ID || pause.Repeats(&last.Pause)
}

// latest returns the last few pauses of the present run, which may still be changed.
func (p *Parser) latest() []entry {
	if len(p.runs) == 0 {
		return nil
	}
	entries := p.runs[len(p.runs)-1].entries.latest
	return entries[max(0, len(entries)-reach):]
}

func (p *Parser) last() *entry {
	if entries := p.latest(); len(entries) > 0 {
		return &entries[len(entries)-1]
	}
	return nil
}

func (p *Parser) countCycle() {
	p.log.ConcurrentCycles++
	if last := p.last(); last != nil {
		last.BeginsCycle = true
	}
}

// Finish returns all that was read, or nil if no line was HotSpot's.
func (p *Parser) Finish() *gclog.Log {
	p.dropUnified()
	p.dropLegacy()
	log := p.log
	if log.Collector == gclog.ZGC {
		log.Runs, log.Warnings = deriveZGC(p.zRuns)
		return &log
	}
	if !p.sawHeader && len(p.runs)+p.log.Unread+p.log.Unfinished == 0 {
		return nil
	}
	log.Collector = p.collector()
	for i := range p.runs {
		log.Runs = append(log.Runs, p.runs[i].derive(log.Collector))
		p.runs[i] = run{}
	}
	return &log
}

// Opening finds the first pause in the head of a file.
func Opening(head []byte) (gclog.Opening, bool) {
	for raw := range bytes.Lines(head) {
		line := lower(string(raw))
		if before, id, _, ok := cutID(line); ok {
			return gclog.Opening{Stamp: unifiedStamp(before), ID: id}, true
		}
		if at := legacyOpener().FindStringIndex(line); at != nil {
			stamp := legacyStamp(line[:at[0]])
			return gclog.Opening{Stamp: stamp}, stamp.HasWall || stamp.HasUptime
		}
	}
	return gclog.Opening{}, false
}
