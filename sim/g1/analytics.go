package g1

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// What G1 assumes before it has measured anything, in milliseconds, for 1 to 8 or more workers (G1Analytics).
var (
	firstByteCost        = [...]float64{6e-5, 3e-5, 3e-5, 1.5e-5, 1.5e-5, 1e-5, 1e-5, 9e-6}
	firstYoungRegionCost = [...]float64{0.3, 0.2, 0.2, 0.15, 0.15, 0.12, 0.12, 0.1}
	firstOldRegionCost   = [...]float64{1, 0.7, 0.7, 0.5, 0.5, 0.42, 0.42, 0.3}
)

const (
	firstConstantCost = 5
	firstSurvivalRate = 0.4
)

// analytics is what G1 has learned from its pauses. Like the real one it does not know the cost
// model: it starts from HotSpot's guesses and sees only the times that pauses took.
type analytics struct {
	constant, cards, perByte predictor
	perYoung, perOld         predictor
	regionsPerMilli          predictor
	lastPause                units.Millis // in the mutator's time

	// eden has the survival rate of each eden region by its place, the newest first, and edenSums
	// the predicted survivors of the newest 0, 1, 2... in regions.
	eden      []predictor
	edenSums  []float64
	survivors predictor
}

func newAnalytics(sigma float64, shared sim.Config) analytics {
	from := func(first float64) predictor {
		p := predictor{weight: analyticsWeight, sigma: sigma}
		p.add(first)
		return p
	}
	i := min(shared.Workers, len(firstByteCost)) - 1
	a := analytics{
		constant: from(firstConstantCost), cards: from(0), perByte: from(firstByteCost[i]),
		perYoung: from(firstYoungRegionCost[i]), perOld: from(firstOldRegionCost[i]),
		regionsPerMilli: predictor{weight: analyticsWeight, sigma: sigma},
		eden:            []predictor{from(firstSurvivalRate)}, survivors: from(firstSurvivalRate),
	}
	a.perByte.jitter = shared.Cost.JitterPercent / 100
	a.sumEden()
	return a
}

// recordEden learns the survival rates of one pause's eden regions, the newest first. With fill, the
// places that this eden did not reach get the rate of its oldest region.
func (a *analytics) recordEden(rates []float64, fill bool) {
	if len(rates) == 0 {
		return
	}
	for len(a.eden) < len(rates) {
		a.eden = append(a.eden, predictor{weight: analyticsWeight, sigma: a.eden[0].sigma})
	}
	for i := range a.eden {
		if fill || i < len(rates) {
			a.eden[i].add(rates[min(i, len(rates)-1)])
		}
	}
	a.sumEden()
}

func (a *analytics) sumEden() {
	a.edenSums = append(a.edenSums[:0], 0)
	for i := range a.eden {
		a.edenSums = append(a.edenSums, a.edenSums[i]+min(1, a.eden[i].predict()))
	}
}

// edenSurvival predicts the survivors of an eden, in regions.
func (a *analytics) edenSurvival(regions int) float64 {
	known := len(a.eden)
	if regions <= known {
		return a.edenSums[regions]
	}
	return a.edenSums[known] + float64(float64(regions-known)*(a.edenSums[known]-a.edenSums[known-1]))
}

// forecastEden is edenSurvival as the JDK's policy calls it.
func (c *collector) forecastEden(regions int) float64 {
	if c.rules.forecastsExtraRegion {
		regions++
	}
	return c.analytics.edenSurvival(regions)
}

// predictCopy returns the time to evacuate young regions with the given survivors.
func (a *analytics) predictCopy(survivors units.Bytes, regions int) units.Millis {
	return units.Millis(float64(float64(survivors)*a.perByte.predict()) + float64(float64(regions)*a.perYoung.predict()))
}

// stock is the heap as an evacuation found it.
type stock struct {
	eden          []region.ID // the newest first
	survivorBytes units.Bytes
	young         int
	humongous     int
}

func (c *collector) takeStock() stock {
	eden := slices.Clone(c.heap.Eden())
	slices.Reverse(eden)
	return stock{eden, c.young.survivorBytes, c.youngRegions(), c.humongousRegions()}
}

// learn feeds the predictors with one evacuation, and returns the mutator's time since the last.
func (c *collector) learn(p *sim.Pause, before stock) (mutator units.Millis) {
	now := c.vm.MutatorTime()
	mutator, c.analytics.lastPause = now-c.analytics.lastPause, now
	c.learnSurvival(p, before)
	if !p.EvacuationFailed {
		c.learnCosts(p, before, mutator)
	}
	return mutator
}

func (c *collector) learnCosts(p *sim.Pause, before stock, mutator units.Millis) {
	a := &c.analytics
	if mutator > 0 {
		a.regionsPerMilli.add(float64(len(before.eden)) / float64(mutator))
	}
	constant := c.vm.Price(sim.Work{})
	costOf := func(work sim.Work) float64 { return float64(c.vm.Price(work) - constant) }
	a.constant.add(float64(constant))
	a.cards.add(costOf(sim.Work{Cards: p.Work.Cards}))
	if copied := p.Work.CopiedBytes; copied > 0 {
		copying := p.Work
		copying.Regions, copying.Cards, copying.MarkedBytes = 0, 0, 0
		a.perByte.add(costOf(copying) / float64(copied))
	}
	if before.young > 0 {
		a.perYoung.add(costOf(sim.Work{Regions: 1}))
	}
	if len(p.CollectionSet) > before.young {
		a.perOld.add(costOf(sim.Work{Regions: 1}))
	}
}

func (c *collector) learnSurvival(p *sim.Pause, before stock) {
	survived := make(map[region.ID]units.Bytes, before.young)
	for _, move := range p.Moves {
		survived[move.From] += move.Bytes
	}
	var ofSurvivors units.Bytes
	for _, choice := range p.CollectionSet[:before.young] {
		ofSurvivors += survived[choice.Region]
	}
	rates := make([]float64, len(before.eden))
	for i, id := range before.eden {
		rates[i] = float64(survived[id]) / float64(c.regions.Size())
		ofSurvivors -= survived[id]
	}
	// Marking and mixed pauses bring short edens, which say little about a long one.
	c.analytics.recordEden(rates, p.Kind == sim.Young && c.cycle.state != marking && c.cycle.state != rebuilding)
	if before.survivorBytes > 0 {
		c.analytics.survivors.add(float64(ofSurvivors) / float64(before.survivorBytes))
	}
}

// predictBase returns the time of a pause with no eden: its fixed part, its cards and its survivor regions.
func (c *collector) predictBase() units.Millis {
	a := &c.analytics
	survivors := a.predictCopy(c.young.survivorCopy, c.regions.Count(region.Survivor))
	return units.Millis(a.constant.predict()+a.cards.predict()) + survivors
}

func (c *collector) predictYoungPause() units.Millis {
	eden := c.regions.Count(region.Eden)
	surviving := units.Bytes(c.analytics.edenSurvival(eden) * float64(c.regions.Size()))
	return c.predictBase() + c.analytics.predictCopy(surviving, eden)
}

func (c *collector) predictOldRegion(live units.Bytes, cards int) units.Millis {
	scan := c.vm.Price(sim.Work{Cards: int64(cards)}) - c.vm.Price(sim.Work{})
	return scan + units.Millis(float64(float64(live)*c.analytics.perByte.predict())+c.analytics.perOld.predict())
}
