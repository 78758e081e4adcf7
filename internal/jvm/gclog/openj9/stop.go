package openj9

import "github.com/regionsim/regionsim/units"

// stop is one stop of the world, from exclusive-start to exclusive-end. It may hold several
// collections, and each of those is a pause.
type stop struct {
	// start is valid if timed, and length if ended.
	start, length units.Millis
	timed, ended  bool
	// mutator is the time since the stop before, until a pause takes it.
	mutator units.Millis
	// pauses have ended in this stop so far, and took collecting.
	pauses     int
	collecting units.Millis
	// trigger is the cause of the whole stop, and taxed says that the next collection has its own.
	trigger string
	taxed   bool
}

func (p *Parser) readStopStart(e element) {
	p.closeCollection()
	before := p.stop
	p.stop = stop{}
	p.stop.start, p.stop.timed = e.timestamp()
	if !before.ended {
		before.length = before.collecting
	}
	// The interval is finer than the timestamps, and does not step with the wall clock.
	interval, stated := e.millis("intervalms")
	switch {
	case stated:
		p.stop.mutator = before.mutator + max(0, interval-before.length)
	case before.timed && p.stop.timed:
		p.stop.mutator = before.mutator + max(0, p.stop.start-before.start-before.length)
	default:
		p.stop.timed = false
	}
}

// readStopEnd gives the time that it took to stop and restart the world to the stop's first pause.
// A stop in which another thread had already collected goes to the pause before.
func (p *Parser) readStopEnd(e element) {
	p.closeCollection()
	length, ok := e.millis("durationms")
	if !ok || p.stop.ended {
		return
	}
	p.stop.length, p.stop.ended = length, true
	if pauses := p.latest(max(1, p.stop.pauses)); len(pauses) > 0 && p.unbroken {
		pauses[0].Duration = max(0, pauses[0].Duration+length-p.stop.collecting)
	}
}

// resume starts a stop whose exclusive-start is lost.
func (s *stop) resume() {
	if s.ended {
		*s = stop{}
	}
}

func (s *stop) cause() string {
	if s.taxed {
		return "allocation taxation"
	}
	return s.trigger
}

func (p *Parser) readTaxation(element) {
	p.stop.resume()
	p.stop.taxed = true
}

func (p *Parser) readAllocationFailure(element) {
	p.stop.resume()
	p.stop.trigger = "allocation failure"
}

func (p *Parser) readExplicit(e element) {
	p.stop.resume()
	p.stop.trigger = "explicit"
	if reason := e.text("reason"); reason != "" && len(reason) < 40 {
		p.stop.trigger = reason
	}
}

func (p *Parser) readUnsatisfied(element) {
	p.log.UnsatisfiedAllocations++
	if last := p.latest(1); len(last) > 0 {
		last[0].OutOfMemory = true
	}
}

func (p *Parser) readCycleStart(e element) {
	if !p.refusesType(e) && e.text("type") == markPhase {
		p.log.ConcurrentCycles++
		p.markStarted = true
	}
}

func (p *Parser) readCycleEnd(e element) {
	if pause := p.collection.ended; pause != nil && e.text("type") == markPhase {
		pause.Balanced.MarkEnded = true
	}
	p.closeCollection()
}
