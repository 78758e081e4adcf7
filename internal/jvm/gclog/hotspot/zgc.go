package hotspot

import (
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// ZGC's minor cycles run beside its major ones, so their lines interleave. Each line goes to the cycle
// whose id it has, and nothing is put in order until the log has ended.

// zRun is the lines of one JVM, or of one copy of its log.
type zRun struct {
	jvm    gclog.JVM
	cycles map[int]*zCycle
	newest int
	stalls []gclog.Stall

	outOfMemory bool
}

// zCycle is a cycle as it was printed.
type zCycle struct {
	gclog.Cycle
	pauses []gclog.Pause
	// open is the collection whose lines are being read, if there is one.
	open *gclog.Collection
	// youngWorkers and oldWorkers are those that its collections start with.
	youngWorkers, oldWorkers int
	// closed is set by its last line, even if that says "Aborted".
	closed bool
}

const zOccupancy = count + `m ?\(\d{1,3}%\)`

var (
	zCycleLine = lazy.Regexp(`^(minor|major) collection \(((?:[^()]|\(\))*)\)(?:$| (aborted)| ` +
		zOccupancy + `->` + zOccupancy + ` ` + decimal + `s)`)
	zPauseLine   = lazy.Regexp(`^pause (mark start|mark end|relocate start)(?: \(major\))?(?:$| ` + decimal + `ms)`)
	zWorkersLine = lazy.Regexp(`^using ` + count + ` workers for (young|old) generation`)
	zStallLine   = lazy.Regexp(`(allocation|relocation) stall \((.*)\) ` + decimal + `ms`)
	zNoMemory    = lazy.Regexp(logged + `out of memory \(.*\)$`)
)

// readZGC reads a message that has an id.
func (p *Parser) readZGC(decorators string, id int, message string) {
	generation, rest, _ := strings.Cut(message, ": ")
	switch {
	case generation == "y" || generation == "o":
		p.readCollectionLine(decorators, id, generation == "o", strings.TrimSpace(rest))
	case strings.HasPrefix(message, "minor collection"), strings.HasPrefix(message, "major collection"):
		p.readCycleLine(decorators, id, message)
	default:
		if m := matchIf(message, "using ", zWorkersLine); m != nil {
			p.cycleNumbered(id, false).setWorkers(m)
		}
	}
}

func (p *Parser) readCycleLine(decorators string, id int, message string) {
	m := zCycleLine().FindStringSubmatch(message)
	if m == nil {
		p.log.NotUnderstood(p.file)
		return
	}
	aborted, ended := m[3] != "", m[6] != ""
	c := p.cycleNumbered(id, !aborted && !ended)
	c.Major, c.Cause, c.Ended, c.closed = m[1] == "major", strings.Clone(m[2]), ended, aborted || ended
	if ended {
		c.Heap = gclog.Change{Before: whole(m[4]) * units.MiB, After: whole(m[5]) * units.MiB}
		c.Duration = units.Millis(1000 * number(m[6]))
	}
	if now, timed := unifiedStamp(decorators).Time(); timed && (!aborted || !c.Timed) {
		c.Start, c.Timed = now-c.Duration, true
	}
}

func (c *zCycle) setWorkers(m []string) {
	workers, old := int(number(m[1])), m[2] == "old"
	switch {
	case c.open != nil && c.open.Old == old: // the director has added some
		c.open.Workers = max(c.open.Workers, workers)
	case old:
		c.oldWorkers = workers
	default:
		c.youngWorkers = workers
	}
}

// cycleNumbered returns the cycle that a line belongs to. One that cannot follow the lines before it
// starts another run.
func (p *Parser) cycleNumbered(id int, opening bool) *zCycle {
	run := p.zRun()
	c, known := run.cycles[id]
	if known && c.closed || !known && opening && id < run.newest {
		p.restarted = true
		run, known = p.zRun(), false
	}
	if !known {
		c = &zCycle{Cycle: gclog.Cycle{ID: id}}
		run.cycles[id], run.newest = c, max(run.newest, id)
	}
	return c
}

// zRun returns the run whose lines are being read.
func (p *Parser) zRun() *zRun {
	if len(p.zRuns) == 0 || p.restarted {
		p.zRuns = append(p.zRuns, &zRun{jvm: p.jvm, cycles: map[int]*zCycle{}})
	}
	p.jvmUsed, p.restarted = true, false
	return p.zRuns[len(p.zRuns)-1]
}

func (p *Parser) readCollectionLine(decorators string, id int, old bool, message string) {
	if strings.HasPrefix(message, "pause ") {
		p.readZPause(decorators, id, old, message)
		return
	}
	for _, detail := range zDetails {
		if !strings.HasPrefix(message, detail.prefix) {
			continue
		}
		if m := detail.pattern().FindStringSubmatch(message); m != nil {
			c := p.cycleNumbered(id, false)
			detail.set(zLine{c.collection(old), c, &p.zRun().jvm, decorators}, m)
			return
		}
		if detail.needed {
			p.log.DetailNotUnderstood(p.file)
		}
	}
}

func (p *Parser) readZPause(decorators string, id int, old bool, message string) {
	m := zPauseLine().FindStringSubmatch(message)
	if m == nil {
		p.log.NotUnderstood(p.file)
		return
	}
	if m[2] == "" { // gc+phases=debug announces each pause
		return
	}
	kind := sim.PauseKind(strings.ReplaceAll(m[1], " ", "-"))
	pause := gclog.Pause{ID: id, Kind: kind, Duration: units.Millis(number(m[2]))}
	if end, timed := unifiedStamp(decorators).Time(); timed {
		pause.Start, pause.Timed = end-pause.Duration, true
	}
	c := p.cycleNumbered(id, false)
	if open := c.collection(old); kind == zgc.MarkStart {
		open.Start, open.Timed = pause.Start, pause.Timed
	}
	c.pauses = append(c.pauses, pause)
}

// collection returns the open collection of a generation.
func (c *zCycle) collection(old bool) *gclog.Collection {
	if c.open != nil && c.open.Old != old {
		c.closeCollection()
	}
	if c.open == nil {
		c.open = &gclog.Collection{Old: old, Workers: c.youngWorkers}
		if old {
			c.open.Workers, c.Major = c.oldWorkers, true
		}
	}
	return c.open
}

// closeCollection keeps the open collection, unless another copy of the log has given it already.
func (c *zCycle) closeCollection() {
	open := c.open
	if c.open = nil; open == nil {
		return
	}
	for _, earlier := range c.Collections {
		if earlier.Old == open.Old && earlier.PromotesAll == open.PromotesAll {
			return
		}
	}
	c.Collections = append(c.Collections, *open)
}

// readStall reads the lines of the program's threads, which have no id. A worker's own stall has one.
func (p *Parser) readStall(line string) bool {
	if p.log.Collector == gclog.ZGC && matchIf(line, "out of memory (", zNoMemory) != nil {
		p.zRun().outOfMemory = true
	}
	m := matchIf(line, "ocation stall (", zStallLine)
	if m == nil {
		return false
	}
	run := p.zRun()
	stall := gclog.Stall{
		Duration: units.Millis(number(m[3])), Thread: strings.Clone(m[2]), After: run.newest,
		Relocation: m[1] == "relocation",
	}
	decorations, _, _ := strings.Cut(line, m[0])
	if end, timed := unifiedStamp(decorations).Time(); timed {
		stall.Start, stall.Timed = end-stall.Duration, true
	}
	run.stalls = append(run.stalls, stall)
	return true
}
