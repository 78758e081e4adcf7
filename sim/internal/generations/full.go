package generations

import (
	"fmt"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Full is the rules of a full collection.
type Full struct {
	// ScavengesFirst tries a scavenge before one that does not take a scavenge's place.
	ScavengesFirst bool
	// CountsAsPromotion gives the average of promoted bytes the old generation's growth in it.
	CountsAsPromotion bool
	// DensePrefix chooses what it leaves in place.
	DensePrefix func(Marked) Prefix
	// Chunk, unless it is 0, is the length of a young space whose objects move to an older space all
	// together or not at all.
	Chunk units.Bytes
	// KeepsRemainder compacts what does not fit the older space within its own space. Otherwise that
	// goes on to fill eden, and then the survivor spaces.
	KeepsRemainder bool
}

// Marked is the old generation as a full collection's marking found it.
type Marked struct {
	// Stretches are its parts, from the bottom up.
	Stretches []Stretch
	Capacity  units.Bytes
	// Overflows is set if all that is alive, young objects too, is more than the capacity.
	Overflows bool
	// Count is the full collections so far, this one included.
	Count int
	// SystemGC and LastResort say why it runs, if it is not the usual reason.
	SystemGC, LastResort bool
}

// Stretch is the live and the dead bytes in a part of a space.
type Stretch struct{ Live, Dead units.Bytes }

// Prefix is the stretches at the bottom of the old generation that a full collection leaves as they
// are, dead wood and all, to save moving what is alive in them.
type Prefix struct {
	Stretches int
	// Reason is a clause that says why it is no longer.
	Reason string
}

// Within returns the longest prefix that has no more dead wood than is allowed.
func (m Marked) Within(allowed units.Bytes, reason string) Prefix {
	prefix := Prefix{Reason: reason}
	for _, s := range m.Stretches {
		if allowed -= s.Dead; allowed < 0 {
			break
		}
		prefix.Stretches++
	}
	return prefix
}

// WithinShare is [Marked.Within] for a percentage of the old generation.
func (m Marked) WithinShare(percent int) Prefix {
	reason := fmt.Sprintf("up to %d%% of the old generation may stay dead, to save moving its bottom", percent)
	return m.Within(m.Capacity/100*units.Bytes(percent), reason)
}

// full marks the whole heap, and slides what is alive into the old generation for as long as it fits.
func (c *plan) full(why trigger) error {
	return c.pause(sim.Full, why, func(p *sim.Pause) {
		c.fulls++
		before := c.old.Used()
		c.compact(p, why)
		if c.from.Used() == 0 && c.to.Used() > 0 {
			c.swapSurvivors()
		}
		if c.rules.Full.CountsAsPromotion {
			c.promotion.Sample(float64(max(0, c.old.Used()-before)))
		}
		if young := c.youngUsed(); young > 0 {
			p.Decide(sim.Decision{
				Choice: sim.InBytes("left in the young generation", young), Reason: "the old generation is full",
				Inputs: []sim.Quantity{sim.InBytes("free in eden", c.eden.Free())},
			})
		}
		c.follow(p, c.rules.Policy.AfterFull(c.describe(p, why)))
		c.crowded = c.eden.Used() > 0 && !c.scavengeIsSafe()
	})
}
