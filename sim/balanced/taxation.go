package balanced

// taxation is the schedule. The mutator pays one unit for each region it takes, and when the
// budget cannot pay, it has reached a point: a mark increment or a partial collection.
type taxation struct {
	budget   int
	markNext bool
	points   int // scheduled since the start, skipped ones included
}

// advance returns the next point, and the share of eden that lies before it as 1/parts.
func (t *taxation) advance(config GlobalMarkConfig) (mark bool, parts int) {
	if !config.Enabled {
		return false, 1
	}
	at := t.points % (config.RatioPartial + config.RatioMark)
	t.points++
	switch {
	case config.RatioPartial == 1:
		return at == 0, config.RatioMark + 1
	case at <= 1: // the mark point halves this gap between partial collections
		return at == 0, 2
	default:
		return false, 1
	}
}

// partialsBeforeMark returns the partial collections that are scheduled after the present point and before
// the first mark point that is not skipped.
func (t *taxation) partialsBeforeMark(config GlobalMarkConfig, skipped int) int {
	round := config.RatioPartial + config.RatioMark // one mark point, and then partial collections
	return (round-t.points%round)%round + min(skipped, horizon)*(round-1)
}

// skipToAfterPartial makes an unscheduled partial collection count as the one that was coming.
func (t *taxation) skipToAfterPartial(config GlobalMarkConfig) {
	if t.markNext {
		t.advance(config)
	}
}

// scheduleNext sets the budget up to the next point that has work to do.
func (c *collector) scheduleNext() {
	regions := 0.0
	for {
		mark, parts := c.taxation.advance(c.config.GlobalMark)
		regions += float64(c.eden.actual) / float64(parts)
		if !mark || c.mark.intermission == 0 {
			c.taxation.budget, c.taxation.markNext = max(1, int(regions)), mark
			return
		}
		if c.mark.intermission > 0 {
			c.mark.intermission--
		}
	}
}

// firstSurvivorShare is the share of eden that is expected to survive, until a collection has shown it.
const firstSurvivorShare = 0.3

// restartSchedule is for the start of the run, and after a global collection.
func (c *collector) restartSchedule() {
	c.mark.running, c.mark.awaitsSweep, c.mark.aborted = false, false, false
	c.mark.intermission, c.mark.partialsLeft = c.config.GlobalMark.Intermission, unbounded
	c.eden.fit(c.free())
	c.rates.survivorRegions = firstSurvivorShare * float64(c.eden.actual)
	c.taxation = taxation{}
	c.scheduleNext()
	c.taxation.budget = max(2, c.taxation.budget)
}
