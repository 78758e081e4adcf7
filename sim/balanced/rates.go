package balanced

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// The weight that OpenJ9's averages give to their old value.
const (
	quickly = 0.5
	slowly  = 0.8
)

func average(old, sample, weight float64) float64 {
	return float64(weight*old) + float64((1-weight)*sample)
}

// rates is what the partial collections so far have shown (SchedulingDelegate).
type rates struct {
	partials int
	// consumption is the regions that each partial collection uses up for good.
	consumption float64
	// survivorRegions is the room that one needs for its survivors.
	survivorRegions float64
	edenSurvival    float64
	// copied and discarded are the bytes that copy-forward fills and wastes.
	copied, discarded float64
	// maturedWork is the defragmentation that regions reaching the maximum age bring with them.
	maturedWork float64
	// compactorGoal is what the present collection left to the sliding compactor.
	compactorGoal units.Bytes
	// pause is the mean pause, and mutator the mean time between two, in milliseconds.
	pause, mutator float64
	lastPartial    units.Millis
}

func newRates(eden int) rates { return rates{survivorRegions: 0.3 * float64(eden), edenSurvival: 1} }

// discardShare is the share of copy space that is wasted, and discardRatio the waste for each byte copied.
func (r *rates) discardShare() float64 { return ratio(r.discarded, r.copied+r.discarded) }
func (r *rates) discardRatio() float64 { return ratio(r.discarded, r.copied) }

func ratio(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}

// learn updates the rates after a partial collection, and with them eden and the next global mark phase.
func (c *collector) learn(p *sim.Pause, l *ledger, forwarded survivor.Forwarded) {
	r, size := &c.rates, float64(c.regions.Size())
	grown := c.regions.Count(region.Aged) - l.agedBefore
	if r.partials > 0 && !p.Balanced.Swept {
		r.consumption = average(r.consumption, float64(grown), slowly)
	}
	if stats := forwarded.PLAB; !p.Balanced.MarkOnly {
		r.copied = average(r.copied, float64(forwarded.Copied.Bytes), quickly)
		r.discarded = average(r.discarded, float64(stats.Waste()+stats.Padding), quickly)
		needed := float64(forwarded.FreshRegions) + math.Ceil(float64(forwarded.InPlace.Bytes)/size) + math.Ceil(float64(r.compactorGoal)/size)
		r.survivorRegions = average(r.survivorRegions, needed, quickly)
		if l.edenRegions > 0 {
			r.edenSurvival = average(r.edenSurvival, min(1, float64(l.edenSurvivors)/(float64(l.edenRegions)*size)), quickly)
		}
	}
	r.time(c.vm.Price(p.Work), c.vm.MutatorTime())

	c.resizeEden(p.Balanced.Swept)
	if p.Balanced.Swept {
		c.planDefragmentation()
	}
	c.planKickoff(p.Balanced.MarkOnly)
}

func (r *rates) time(pause, now units.Millis) {
	weight := quickly
	if r.partials == 0 {
		weight = 0
	}
	r.pause = average(r.pause, float64(pause), weight)
	r.mutator = average(r.mutator, float64(now-r.lastPartial), weight)
	r.lastPartial = now
	r.partials++
}
