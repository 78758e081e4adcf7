package balanced

import (
	"math"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// globalMark is the state of the global mark phase, which finds the garbage that partial
// collections cannot, a little at a time.
type globalMark struct {
	running     bool
	awaitsSweep bool
	aborted     bool // a copy-forward has aborted during this phase
	// intermission is the mark points to skip before the next phase.
	intermission int
	partialsLeft int
	marked       units.Bytes  // so far in this phase
	lastPoint    units.Millis // the mutator's time at the latest increment
	// traced is set when only the last increment is left.
	traced bool
}

// markIncrement runs one increment. The one that completes the tracing never finishes the phase.
func (c *collector) markIncrement() error {
	return c.pause(sim.MarkIncrement, sim.CauseTaxation, func(p *sim.Pause) error {
		m, target := &c.mark, c.incrementBytes()
		switch {
		case !m.running:
			c.heap.StartMarking()
			c.timing.startPhase()
			c.resizing.sinceGrowth++
			m.running, m.traced, m.marked, p.CycleStarted = true, false, 0, true
		case c.config.GlobalMark.Concurrent && !m.traced:
			p.ConcurrentMarked, m.traced = c.heap.Mark(min(target, c.bytesMarkedIn(c.vm.MutatorTime()-m.lastPoint)))
		}
		switch {
		case m.traced:
			c.finishMarking(p)
		case p.ConcurrentMarked < target:
			p.Work.MarkedBytes, m.traced = c.heap.Mark(target)
		}
		m.marked += p.ConcurrentMarked + p.Work.MarkedBytes
		m.lastPoint = c.vm.MutatorTime()
		c.timing.phaseSoFar += c.vm.Price(p.Work) + c.vm.WorkTime(sim.Work{MarkedBytes: p.ConcurrentMarked})
		c.limitRememberedSets(p)
		if p.Balanced.MarkEnded {
			c.ageEden()
		}
		c.stabilize(p)
		return nil
	})
}

func (c *collector) finishMarking(p *sim.Pause) {
	m := &c.mark
	p.Work.MarkedBytes, p.Balanced.Rebuilt = c.heap.FinishMarking()
	p.Balanced.MarkEnded = true
	m.running, m.awaitsSweep, m.aborted = false, true, false
	m.intermission = c.config.GlobalMark.Intermission
	c.timing.perPhase = c.timing.sinceSweep
}

// ageEden is for the end of a phase. To OpenJ9 eden is the regions that have never been marked, so
// what has been allocated so far is swept with the old regions, and only its survivors join the nursery.
func (c *collector) ageEden() {
	for _, id := range c.heap.Eden() {
		c.notes[id] = regionNotes{projected: c.used(id)}
	}
	c.heap.AgeEden()
}

// markTime returns how long all the workers take to mark some bytes, and bytesMarkedIn the reverse.
func (c *collector) markTime(bytes units.Bytes) units.Millis {
	return c.vm.WorkTime(sim.Work{MarkedBytes: bytes}) / units.Millis(c.vm.Config().Workers)
}

func (c *collector) bytesMarkedIn(time units.Millis) units.Bytes {
	return units.Bytes(min(float64(time/c.markTime(units.MiB))*float64(units.MiB), math.MaxInt64/2))
}

// incrementTime is a third of a partial pause, so that increments go unnoticed among them.
func (c *collector) incrementTime() units.Millis {
	const beforeAnyPartial = 50
	switch {
	case c.config.GlobalMark.Increment > 0:
		return c.config.GlobalMark.Increment
	case c.rates.partials == 0:
		return beforeAnyPartial
	default:
		return max(1, c.timing.pause/3)
	}
}

// incrementBytes is one increment's marking, or more if the phase would otherwise end too late.
func (c *collector) incrementBytes() units.Bytes {
	time := c.incrementTime()
	// An increment's forecast leaves no room for survivors.
	if left := c.forecast(0).partialsLeft(); c.config.GlobalMark.Increment == 0 && left != unbounded {
		if left == 0 {
			return math.MaxInt64
		}
		remaining := c.rates.bytesToScan()
		if c.mark.running {
			remaining -= c.mark.marked
		}
		time = max(time, c.markTime(remaining)/units.Millis(left))
	}
	return max(c.regions.Size(), c.bytesMarkedIn(time))
}

// objectBytes returns the objects in all object regions.
func (c *collector) objectBytes() units.Bytes {
	var bytes units.Bytes
	for id, role := range c.regions.InUse() {
		if role.Kind != region.Leaf {
			bytes += c.used(id)
		}
	}
	return bytes
}

// forecast is from the figures that the last partial collection left.
func (c *collector) forecast(survivors float64) forecast {
	return forecast{
		reclaimable: c.rates.reclaimable, eden: c.eden.ideal, survivors: survivors, consumption: c.rates.consumption,
		headroom: c.pace.headroom, markTime: c.markTime(c.rates.bytesToScan()), increment: c.incrementTime(),
	}
}

// planKickoff renews the intermission after a partial collection, until it has run out.
func (c *collector) planKickoff(p *sim.Pause) {
	m, f := &c.mark, c.forecast(c.rates.survivorRegions)
	if p.Balanced.MarkOnly {
		f.survivors = 0
	}
	m.partialsLeft = f.partialsLeft()
	if config := c.config.GlobalMark; m.intermission != 0 && config.Intermission == unbounded {
		var why sim.Decision
		m.intermission, why = f.kickoff(config)
		if m.intermission != unbounded && config.Enabled {
			p.Decide(why)
		}
	}
}

// sweepAfterMark reclaims what a finished phase left unmarked, at the start of the next partial collection.
func (c *collector) sweepAfterMark(p *sim.Pause, l *ledger) {
	var swept []member
	var regions []collectionset.Choice
	for id, role := range c.regions.InUse() {
		if role.Kind == region.Aged {
			swept = append(swept, l.memberOf(id))
			regions = append(regions, collectionset.Choice{Region: id, Reason: collectionset.ReasonGlobal})
		}
	}
	var before, after units.Bytes
	for _, m := range swept {
		before += m.used
	}
	results := c.startResults(c.label(regions))
	c.heap.Sweep()
	c.swept = results(c.used)
	l.noteSweep(swept)
	l.noteEmptied()
	for _, m := range swept {
		after += c.used(m.id)
	}
	c.mark.awaitsSweep = false
	if after > 0 {
		c.rates.scannable = min(1, float64(c.mark.marked)/float64(after))
	}
	p.Work.Regions += len(swept)
	c.timing.phaseSoFar += c.vm.Price(sim.Work{Regions: len(swept)})
	p.Balanced.Swept, p.Balanced.SweptBytes = true, before-after
}
