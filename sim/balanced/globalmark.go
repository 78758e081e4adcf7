package balanced

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	// unbounded stands for an intermission or a forecast with no end in sight.
	unbounded = -1
	// horizon is the most partial collections that a forecast looks ahead.
	horizon = 1 << 30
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
	// time is the pauses of the latest phase.
	time units.Millis
	// liveAtSweep is the heap's objects after the last global sweep, and deadTrend the share of
	// the growth before it that turned out to be garbage.
	liveAtSweep units.Bytes
	deadTrend   float64
}

// markIncrement runs one increment. The first never finishes the phase.
func (c *collector) markIncrement() error {
	return c.pause(sim.MarkIncrement, sim.CauseTaxation, func(p *sim.Pause) error {
		m, target := &c.mark, c.incrementBytes()
		done := false
		if !m.running {
			c.heap.StartMarking()
			m.running, m.marked, m.time, p.CycleStarted = true, 0, 0, true
		} else if c.config.GlobalMark.Concurrent {
			p.ConcurrentMarked, done = c.heap.Mark(min(target, c.bytesMarkedIn(c.vm.MutatorTime()-m.lastPoint)))
		}
		if !done && p.ConcurrentMarked < target {
			p.Work.MarkedBytes, done = c.heap.Mark(target)
		}
		if done && !p.CycleStarted {
			marked, rebuilt := c.heap.FinishMarking()
			p.Work.MarkedBytes += marked
			p.Balanced.MarkEnded, p.Balanced.Rebuilt = true, rebuilt
			m.running, m.awaitsSweep, m.aborted = false, true, false
			m.intermission = c.config.GlobalMark.Intermission
		}
		m.marked += p.ConcurrentMarked + p.Work.MarkedBytes
		m.lastPoint = c.vm.MutatorTime()
		m.time += c.vm.Price(p.Work)
		c.limitRememberedSets(p)
		c.stabilize(p)
		return nil
	})
}

// markTime returns how long all the workers take to mark some bytes, and bytesMarkedIn the reverse.
func (c *collector) markTime(bytes units.Bytes) units.Millis {
	return c.vm.Config().Cost.MarkTime(bytes) / units.Millis(c.vm.Config().Workers)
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
		return max(1, units.Millis(c.rates.pause/3))
	}
}

// incrementBytes is one increment's marking, or more if the phase would otherwise end too late.
func (c *collector) incrementBytes() units.Bytes {
	time := c.incrementTime()
	if left := c.mark.partialsLeft; c.config.GlobalMark.Increment == 0 && left != unbounded {
		if left == 0 {
			return math.MaxInt64
		}
		remaining := c.bytesToMark()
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

// bytesToMark estimates what a phase will find alive.
func (c *collector) bytesToMark() units.Bytes {
	now := c.objectBytes()
	return now - units.Bytes(float64(max(0, now-c.mark.liveAtSweep))*c.mark.deadTrend)
}

// noteGlobalSweep learns how much of the heap's growth since the last sweep was garbage.
func (m *globalMark) noteGlobalSweep(before, after units.Bytes) {
	if growth := before - m.liveAtSweep; growth > 0 && m.liveAtSweep > 0 {
		m.deadTrend = 1 - max(0, float64(after-m.liveAtSweep)/float64(growth))
	}
	m.liveAtSweep = after
}

// headroom is the free bytes that should be left when a phase ends.
func (c *collector) headroom() float64 {
	if fixed := c.config.GlobalMark.Headroom; fixed > 0 {
		return float64(fixed)
	}
	return float64(c.reclaimableRegions()) * float64(c.regions.Size()) * c.config.GlobalMark.HeadroomPercent / 100
}

// planKickoff forecasts when memory runs out, and starts the next phase just in time for that.
func (c *collector) planKickoff(markOnly bool) {
	m, config, consumption := &c.mark, c.config.GlobalMark, c.rates.consumption
	spare := float64(c.reclaimableRegions() - c.eden.ideal)
	if !markOnly {
		spare -= c.rates.survivorRegions
	}
	m.partialsLeft = unbounded
	if consumption > 0 && spare/consumption < horizon {
		m.partialsLeft = int(max(0, spare/consumption))
	}
	if m.intermission == 0 || config.Intermission != unbounded {
		return
	}
	if m.intermission = unbounded; m.partialsLeft == unbounded {
		return
	}
	needed := math.Ceil(float64(c.markTime(c.bytesToMark())/c.incrementTime())) + 1
	headroom := math.Ceil(c.headroom() / float64(c.regions.Size()) / consumption)
	points := (float64(m.partialsLeft) - headroom) * float64(config.RatioMark) / float64(config.RatioPartial)
	m.intermission = int(max(0, points-needed))
}

// sweepAfterMark reclaims what a finished phase left unmarked, at the start of the next partial collection.
func (c *collector) sweepAfterMark(p *sim.Pause, l *ledger) {
	var swept []member
	for id, role := range c.regions.InUse() {
		if role.Kind == region.Aged {
			swept = append(swept, l.memberOf(id))
		}
	}
	var before, after units.Bytes
	for _, m := range swept {
		before += m.used
	}
	c.heap.Sweep()
	l.noteSweep(swept)
	for _, m := range swept {
		after += c.used(m.id)
	}
	c.mark.noteGlobalSweep(before, after)
	c.mark.awaitsSweep = false
	p.Work.Regions += len(swept)
	p.Balanced.Swept, p.Balanced.SweptBytes = true, before-after
}
