package collectionset

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// guessShare is the most that [Payback] risks on a group older than any that it has measured, as a share of a
// global mark phase's price. The oldest group holds what a program made as it started, which seldom dies as
// later objects do. With no limit that group is copied in vain, and with 0 nothing is tried before the first sweep.
const guessShare = 0.1

// outlook is what [Payback] expects in one pause.
type outlook struct {
	View
	// hazards is the life table. Past the age measured it is a guess.
	hazards  hazards
	measured region.Age
	// yield is the share of a group's garbage that collecting it finds.
	yield float64
	// worth is the later work that a free region saves, and stake the most that a wrong guess may cost.
	worth, stake units.Millis
}

// aliveIn returns the share of a region's bytes that are expected to be alive.
func (o outlook) aliveIn(c Candidate) float64 {
	return o.hazards.survival(int(c.Age)-c.Untraced, int(c.Age))
}

// expectedLive returns the heap outside eden, less the garbage that the life table expects in the candidates.
func (o outlook) expectedLive() units.Bytes {
	live := units.Bytes(o.Regions-o.Free-o.Eden) * o.RegionSize
	for _, c := range o.Candidates {
		live -= units.Bytes(float64(c.ObjectBytes+c.LeafBytes) * (1 - o.aliveIn(c)))
	}
	return max(0, live)
}

// verdict is what becomes of a group. The further down the list, the nearer it came to being collected.
type verdict int

const (
	freesNothing verdict = iota
	doesNotPay
	tooRisky
	paysLater
	paysNow
)

// appraise returns what pays to collect now. If nothing does, it says why of the group that came nearest.
func (o outlook) appraise() (paying []offer, whyNot string) {
	var byVerdict [paysNow + 1][]offer
	for _, group := range o.Groups() {
		whole := o.forecast(group)
		best, verdict := whole.now, o.judge(whole)
		sparse := o.sparseOffer(group)
		if sparse.profit() > 0 && (verdict != paysNow || sparse.profit() > best.profit()) {
			best, verdict = sparse, paysNow
		}
		byVerdict[verdict] = append(byVerdict[verdict], best)
	}
	nearest := func(v verdict) offer { return slices.MinFunc(byVerdict[v], byReturn) }
	switch {
	case len(byVerdict[paysNow]) > 0:
		return byVerdict[paysNow], ""
	case len(byVerdict[paysLater]) > 0:
		return nil, fmt.Sprintf("%v, but will pay better once more of it has died", nearest(paysLater))
	case len(byVerdict[tooRisky]) > 0:
		return nil, fmt.Sprintf("%v, but that is a guess, as no age over %d has been measured",
			nearest(tooRisky), o.measured)
	case len(byVerdict[doesNotPay]) > 0:
		return nil, fmt.Sprintf("even the best age does not pay: %v", nearest(doesNotPay))
	}
	return nil, fmt.Sprintf("by the deaths measured so far, up to age %d, no age would free a region", o.measured)
}

func (o outlook) judge(f forecast) verdict {
	switch {
	case f.now.freed < 1:
		return freesNothing
	case f.now.profit() <= 0:
		return doesNotPay
	case f.now.age() > o.measured && f.worst > o.stake:
		return tooRisky
	case o.paysToWait(f):
		return paysLater
	}
	return paysNow
}

// sparseOffer is for those regions of a group that would pay even if all their objects survived.
func (o outlook) sparseOffer(group []Candidate) offer {
	var sparse []Candidate
	var kept Survivors
	for _, c := range group {
		if price := o.Price(c.Region, c.ObjectBytes); price < o.worthOfSpace(o.RegionSize-c.ObjectBytes, o.worth) {
			sparse = append(sparse, c)
			kept.add(Survivors{ObjectBytes: c.ObjectBytes, LeafBytes: c.LeafBytes, Price: price})
		}
	}
	offer := o.offerFor(sparse, kept, o.worth)
	offer.partOfGroup = len(sparse) < len(group)
	return offer
}

// forecast is a group's offer now, and what it will be once only some share of its live bytes is left.
type forecast struct {
	now   offer
	later func(left float64) offer
	// worst is the price if all of it survives.
	worst units.Millis
}

func (o outlook) forecast(group []Candidate) forecast {
	var objects, leaves, liveObjects, liveLeaves float64
	var least, worst units.Millis
	for _, c := range group {
		alive := o.aliveIn(c)
		objects += float64(c.ObjectBytes)
		leaves += float64(c.LeafBytes)
		liveObjects += float64(alive * float64(c.ObjectBytes))
		liveLeaves += float64(alive * float64(c.LeafBytes))
		least += o.Price(c.Region, 0)
		worst += o.Price(c.Region, c.ObjectBytes)
	}
	later := func(left float64) offer {
		kept := blend(objects, float64(left*liveObjects), o.yield)
		return o.offerFor(group, Survivors{
			ObjectBytes: units.Bytes(kept),
			LeafBytes:   units.Bytes(blend(leaves, float64(left*liveLeaves), o.yield)),
			Price:       units.Millis(blend(float64(least), float64(worst), kept/max(1, objects))),
		}, o.worth)
	}
	return forecast{now: later(1), later: later, worst: worst}
}

// paysToWait reports whether a group will bring more at some later age. That counts only if no global mark
// phase has begun by then. The forecast of one is rough, so each partial collection is taken to be equally
// likely to be the last before it, with UntilMark of them to come on average.
func (o outlook) paysToWait(f forecast) bool {
	stillIdle := 1.0
	if o.UntilMark != NotInSight {
		stillIdle = float64(o.UntilMark) / float64(o.UntilMark+1)
	}
	chance, left := 1.0, 1.0
	for age := f.now.age() + 1; age < o.MaxAge; age++ {
		chance, left = chance*stillIdle, left*(1-o.hazards[age])
		if units.Millis(chance)*f.later(left).profit() > f.now.profit() {
			return true
		}
	}
	return false
}
