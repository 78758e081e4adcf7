package profile

import "github.com/regionsim/regionsim/units"

const (
	// moments is how many clocks the live size is known at. Each costs 16 bytes.
	moments = 1 << 18
	// maxSamples is how many of them a profile shows, besides the end.
	maxSamples = 512
)

// timeline has the exact live size at every multiple of a step, which doubles as the run grows. An
// object is live from the end of its allocation up to and including the clock of its death.
type timeline struct {
	shift int // the step is 1<<shift
	// change is the difference from the moment before. Brief is what was live at that moment alone.
	change, brief []units.Bytes
}

func newTimeline() timeline {
	return timeline{change: make([]units.Bytes, moments+1), brief: make([]units.Bytes, moments+1)}
}

// next returns the first moment that is not before a clock.
func (t *timeline) next(clock units.Bytes) int { return int((clock + 1<<t.shift - 1) >> t.shift) }

func (t *timeline) clockOf(moment int) units.Bytes { return units.Bytes(moment) << t.shift }

// reach drops every other moment until the timeline is long enough for a clock.
func (t *timeline) reach(clock units.Bytes) {
	for ; t.next(clock) > moments; t.shift++ {
		for i := 1; i <= moments/2; i++ {
			t.change[i], t.brief[i] = t.change[2*i-1]+t.change[2*i], t.brief[2*i]
		}
		clear(t.change[moments/2+1:])
		clear(t.brief[moments/2+1:])
	}
}

func (c cohort) end() units.Bytes { return c.start + c.Size*units.Bytes(c.Count) }

// begin makes each object live from its birth.
func (t *timeline) begin(c cohort) {
	end := c.end()
	t.reach(end)
	for clock := c.start; clock < end; {
		moment := t.next(clock + c.Size)
		born := end - clock
		if room := t.clockOf(moment) - clock; room < born {
			born = room / c.Size * c.Size
		}
		t.change[moment] += born
		clock += born
	}
}

// end takes bytes away after their death.
func (t *timeline) end(death, bytes units.Bytes) {
	t.reach(death + 1)
	t.change[t.next(death+1)] -= bytes
}

// addBrief makes each object live at its birth alone.
func (t *timeline) addBrief(c cohort) {
	t.reach(c.end())
	for moment := t.next(c.start + c.Size); t.clockOf(moment) <= c.end(); moment++ {
		if (t.clockOf(moment)-c.start)%c.Size == 0 {
			t.brief[moment] += c.Size
		}
	}
}

// describe fills in the live sizes of a profile that has its totals.
func (t *timeline) describe(p *Profile) {
	t.reach(p.BytesAllocated)
	p.Resolution = t.clockOf(1)
	last := int(p.BytesAllocated >> t.shift)
	every := 1 << classOf(units.Bytes((last+maxSamples-1)/maxSamples))
	var lasting, peak units.Bytes
	see := func(clock, live units.Bytes) {
		peak = max(peak, live)
		if live > p.PeakLive {
			p.PeakLive, p.PeakClock = live, clock
		}
	}
	for moment := 0; moment <= last; moment++ {
		lasting += t.change[moment]
		clock, live := t.clockOf(moment), lasting+t.brief[moment]
		see(clock, live)
		if moment%every == 0 && clock < p.BytesAllocated {
			p.Live, peak = append(p.Live, LiveSample{clock, live, peak}), 0
		}
	}
	see(p.BytesAllocated, p.FinalLive)
	p.Live = append(p.Live, LiveSample{p.BytesAllocated, p.FinalLive, peak})
}
