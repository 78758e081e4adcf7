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

func average[N ~float64](old, sample, weight N) N {
	return weight*old + (1-weight)*sample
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
	// live is the objects that the last one left, and reclaimable the regions that were free then or
	// that defragmentation could free.
	live        units.Bytes
	reclaimable int
	// scannable is the share of the live bytes that the last global mark phase had to scan.
	scannable float64
}

// bytesToScan estimates a global mark phase's work. All that the last collection left counts as alive.
func (r *rates) bytesToScan() units.Bytes { return units.Bytes(float64(r.live) * r.scannable) }

// discardShare is the share of copy space that is wasted, and discardRatio the waste for each byte copied.
func (r *rates) discardShare() float64 { return ratio(r.discarded, r.copied+r.discarded) }
func (r *rates) discardRatio() float64 { return ratio(r.discarded, r.copied) }

func ratio(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}

// learn updates the rates after a partial collection, and with them eden, the next global mark phase
// and the heap's size. The order is OpenJ9's: eden and the kickoff see the pauses before this one.
func (c *collector) learn(p *sim.Pause, l *ledger, forwarded survivor.Forwarded, compactOnly int) {
	r, size := &c.rates, float64(c.regions.Size())
	if r.reclaimable > 0 && !p.Balanced.Swept {
		// OpenJ9 counts the regions that come out of the compactor, and not those that only went in.
		consumed := c.regions.Count(region.Aged) - l.agedBefore + compactOnly
		r.consumption = average(r.consumption, float64(consumed), slowly)
	}
	r.copied = average(r.copied, float64(forwarded.Copied.Bytes), quickly)
	r.discarded = average(r.discarded, float64(forwarded.PLAB.Waste()+forwarded.PLAB.Padding), quickly)
	needed := float64(forwarded.FreshRegions) + math.Ceil(float64(forwarded.InPlace.Bytes)/size)
	r.survivorRegions = average(r.survivorRegions, needed, quickly)
	if !p.Balanced.MarkOnly && l.edenRegions > 0 {
		r.edenSurvival = average(r.edenSurvival, min(1, float64(l.edenSurvivors)/(float64(l.edenRegions)*size)), quickly)
	}
	r.partials++

	if p.Balanced.Swept {
		c.planDefragmentation(p)
	}
	c.resizeEden(p)
	r.live, r.reclaimable = c.objectBytes(), c.reclaimableRegions()
	c.planKickoff(p)
	if p.Balanced.Swept {
		c.timing.sinceSweep = 0
	}
	c.timing.endPartial(c.vm.Price(p.Work), c.regions.Size(), units.Bytes(c.eden.actual)*c.regions.Size())
	c.resizeHeap(p)
}
