package zgc

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// tenuring is what a young collection's threshold is worked out from.
type tenuring struct {
	// live is indexed by age.
	live []units.Bytes
	// allocated was taken in pages during this marking, and garbage was found by the previous one.
	allocated, garbage units.Bytes
	softMax            units.Bytes
	most               region.Age
}

// The base of the logarithm rises with the pressure between these two, so that a collector that can hardly keep
// up promotes sooner.
const leastBase, greatestBase = 2, 16

// threshold keeps objects young for longer if their numbers still fall with age, and if they take little of the heap.
func (t tenuring) threshold() (region.Age, Why) {
	var total units.Bytes
	var growth float64
	var steps int
	oldest := region.Age(0)
	for age, live := range t.live {
		if total += live; live == 0 {
			continue
		}
		if oldest = region.Age(age); age > 0 && t.live[age-1] > 0 {
			growth += float64(live) / float64(t.live[age-1])
			steps++
		}
	}
	if total == 0 {
		return 0, Why{Reason: "nothing young is alive"}
	}
	decay := 1.0
	if steps > 0 {
		decay = float64(steps) / growth
	}
	pressure := float64(t.allocated) / float64(t.garbage+1)
	base := max(leastBase, greatestBase*min(1, pressure))
	residency := math.Log(max(1, float64(t.softMax)/float64(total))) / math.Log(base)
	wanted := region.Age(min(max(1, math.Round(decay*residency)), float64(oldestAge+1)))

	const reason = "objects stay young for longer the faster they die with age, and the more room they leave"
	why := Why{Reason: reason, Inputs: []sim.Quantity{
		{Name: "decay", Value: decay}, {Name: "residency", Value: residency}, sim.InBytes("alive", total),
	}}
	switch {
	case wanted > t.most && t.most <= oldest+1:
		why.Reason = "that is the most that it may be"
	case wanted > oldest+1:
		why.Reason = "no page is older yet"
	}
	return min(wanted, oldest+1, t.most), why
}

func (c *collector) setThreshold(n *collection, p *sim.Phase) {
	live := make([]units.Bytes, len(n.Ages))
	for age, group := range n.Ages {
		live[age] = group.Live
	}
	why := Why{Reason: "this collection empties the young generation for the old one that follows"}
	switch {
	case n.PromotesAll:
	case c.config.TenuringThreshold != computed:
		n.Threshold, why.Reason = region.Age(c.config.TenuringThreshold), "it is fixed"
	default:
		n.Threshold, why = tenuring{
			live: live, allocated: n.takenInMarking, garbage: c.young.garbage,
			softMax: c.sizes.softMax, most: c.sizes.maxThreshold,
		}.threshold()
	}
	p.Decide(why.Decision(sim.Quantity{Name: "tenuring threshold", Value: float64(n.Threshold)}))
}
