package parallel

import (
	"fmt"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const (
	// warmUp is the timed scavenges before the policy shrinks anything for footprint, or touches survivor
	// space (AdaptiveSizePolicyReadyThreshold).
	warmUp = 5
	// survivorPadding is the deviations added to the mean of survived bytes (SurvivorPadding). With fewer,
	// survivor space would overflow more often.
	survivorPadding = 3
	// costTolerance is how much one kind of pause must cost beside the other to move the tenuring
	// threshold (ThresholdTolerance).
	costTolerance = 1.1
)

// policy is HotSpot's adaptive size policy. It keeps three wishes, which the layout follows as far as
// it can: the size of eden, that of a survivor space, and the free room in the old generation.
type policy struct {
	config Config
	bounds generations.Bounds
	// looksAhead is JDK 11, which tests the promotion guarantee after a scavenge too.
	looksAhead bool

	eden, oldRoom wish
	survivor      units.Bytes
	young, full   timing
	// survived is the bytes that needed survivor space. edenUsed and oldUsed are what pauses left in those.
	survived, edenUsed, oldUsed generations.Average
	// overLimit counts the full collections in a row that passed the overhead limit.
	overLimit int
}

func newPolicy(config Config, bounds generations.Bounds, start generations.Layout, jdk int) *policy {
	sizes := generations.Average{WeightPercent: config.PromotionWeightPercent, Padding: survivorPadding}
	return &policy{
		config: config, bounds: bounds, looksAhead: jdk == 11,
		eden:     newWish(start.Eden, config.YoungIncrementPercent),
		oldRoom:  newWish(min(start.Eden, start.Old), config.OldIncrementPercent),
		survivor: start.To.Size,
		young:    newTiming(config.TimeWeightPercent), full: newTiming(config.TimeWeightPercent),
		survived: sizes, edenUsed: sizes, oldUsed: sizes,
	}
}

// AfterScavenge implements [generations.Policy].
func (p *policy) AfterScavenge(c generations.Collection) generations.Verdict {
	v := c.Unchanged()
	p.young.sample(c, p.eden.size)
	if c.Failed {
		return v
	}
	if p.looksAhead && c.PaddedPromotion > c.Layout.Old-c.Used.Old {
		v.FullBecause = fmt.Sprintf("the next scavenge might promote as much as %s", c.PaddedPromotion.Rounded())
	}
	if !p.config.AdaptiveSizing {
		return v
	}
	p.overLimit = 0
	largestYoung := p.bounds.Young.Max
	if p.config.MinFreePercent != 0 || p.config.MaxFreePercent != 100 {
		// The free ratios say nothing of the young generation, so it follows the old one.
		largestYoung = min(largestYoung, c.Layout.Old/units.Bytes(p.config.NewRatio))
	}
	p.adaptSurvivors(&v, c, largestYoung)
	if !c.SystemGC {
		p.adaptEden(&v, c, largestYoung)
		p.eden.decay(p.young.length.Samples(), youngSupplementDecay)
	}
	p.layOutYoung(&v, c.Used)
	return v
}

// AfterFull implements [generations.Policy].
func (p *policy) AfterFull(c generations.Collection) generations.Verdict {
	v := c.Unchanged()
	p.full.sample(c, p.oldRoom.size)
	if !p.config.AdaptiveSizing || c.SystemGC {
		return v
	}
	if c.Used.From == 0 {
		v.Layout = v.Layout.Swapped() // as after a scavenge, so that eden gets its turn to grow
	}
	p.adaptEden(&v, c, p.bounds.Young.Max)
	p.adaptOld(&v, c)
	p.oldRoom.decay(p.full.length.Samples(), oldSupplementDecay)
	v.GiveUpBecause = p.checkOverhead(c)
	p.layOutYoung(&v, c.Used)
	return v
}

func (p *policy) warm() bool { return p.young.cost.Samples() >= warmUp }

// adaptSurvivors sizes survivor space for what survives, and moves the threshold by one.
func (p *policy) adaptSurvivors(v *generations.Verdict, c generations.Collection, largestYoung units.Bytes) {
	survived := c.Used.From
	if c.Overflowed {
		survived += c.Promoted
	}
	p.survived.Sample(float64(survived))
	v.DesiredSurvivors = p.survivor
	if !p.warm() {
		return
	}
	grain := p.bounds.Grain
	wanted := max(grain, units.Bytes(p.survived.Padded()).AlignUp(grain))
	limit := max(grain, (largestYoung / p.config.minSurvivorRatio()).AlignDown(grain))
	p.survivor = min(wanted, limit)
	v.DesiredSurvivors = p.survivor
	reason := "it should hold the average of the survivors, padded by its deviation"
	if wanted > limit {
		reason = "that is the most it may be"
	}
	v.Because(sim.InBytes("size wanted for a survivor space", p.survivor), reason,
		sim.InBytes("average", units.Bytes(p.survived.Mean())))
	p.adaptThreshold(v, c.Overflowed, wanted > limit)
}

func (p *policy) adaptThreshold(v *generations.Verdict, overflowed, survivorsCut bool) {
	most := p.config.MaxTenuringThreshold
	if most == 0 || most == generations.NeverTenure {
		return
	}
	young, full := p.young.cost.Mean(), p.full.cost.Mean()
	lower := max(v.Threshold-1, min(v.Threshold, 1))
	switch {
	case overflowed:
		v.SetThreshold(lower, "survivor space overflowed")
	case survivorsCut:
		v.SetThreshold(lower, "survivor space cannot be as large as it should")
	case young > costTolerance*full:
		v.SetThreshold(lower, "young pauses cost more than full ones", p.costs()...)
	case full > costTolerance*young:
		v.SetThreshold(min(v.Threshold+1, most), "full pauses cost more than young ones", p.costs()...)
	}
}

func (p *policy) costs() []sim.Quantity {
	return []sim.Quantity{
		{Name: "time in young pauses", Value: 100 * p.young.cost.Mean(), Unit: sim.UnitPercent},
		{Name: "in full ones", Value: 100 * p.full.cost.Mean(), Unit: sim.UnitPercent},
	}
}

func (p *policy) totalCost() float64 { return min(1, p.young.cost.Mean()+p.full.cost.Mean()) }

// edenLimit returns the most that eden could be beside the present survivor spaces.
func edenLimit(layout generations.Layout, young units.Bytes) units.Bytes {
	return young - layout.From.Size - layout.To.Size
}

// adaptEden starts from eden's present size, which may be less than was wished for.
func (p *policy) adaptEden(v *generations.Verdict, c generations.Collection, largestYoung units.Bytes) {
	p.edenUsed.Sample(float64(c.Used.Eden))
	p.eden.size = c.Layout.Eden
	reason := p.pursueGoals(&p.eden, &p.young, c)
	if limit := edenLimit(c.Layout, largestYoung).AlignDown(p.bounds.Grain); p.eden.size > limit {
		p.eden.size = max(limit, c.Layout.Eden)
		reason += ", but the young generation has no room for more"
	}
	v.Because(sim.InBytes("size wanted for eden", p.eden.size), reason, p.costs()...)
}

func (p *policy) adaptOld(v *generations.Verdict, c generations.Collection) {
	used := c.Used.Old
	p.oldUsed.Sample(float64(used))
	limit := max(p.oldRoom.size, p.bounds.Old.Max-units.Bytes(p.oldUsed.Mean())).AlignDown(p.bounds.Grain)
	reason := p.pursueGoals(&p.oldRoom, &p.full, c)
	p.oldRoom.size = min(p.oldRoom.size, max(limit, p.bounds.Grain))

	free := p.oldRoom.size + c.PaddedPromotion
	if least := p.freeShare(p.config.MinFreePercent, used); free < least {
		free, reason = least, fmt.Sprintf("at least %d%% of it should be free", p.config.MinFreePercent)
	}
	if most := p.freeShare(p.config.MaxFreePercent, used); free > most {
		free, reason = most, fmt.Sprintf("at most %d%% of it should be free", p.config.MaxFreePercent)
	}
	v.SetOld(p.bounds.Old.Clamp((used + free).AlignUp(p.bounds.Grain)), reason, sim.InBytes("in use", used),
		sim.InBytes("room wanted", p.oldRoom.size), sim.InBytes("one scavenge's promotion", c.PaddedPromotion))
}

// freeShare returns the free bytes that would be a share of the old generation.
func (p *policy) freeShare(percent int, used units.Bytes) units.Bytes {
	if percent == 100 {
		return p.bounds.Old.Max
	}
	return used * units.Bytes(percent) / units.Bytes(100-percent)
}

// overheadStreak is the full collections in a row that must pass the limit (GCOverheadLimitThreshold).
// With fewer, a passing peak in the live set would end the run.
const overheadStreak = 5

// checkOverhead counts a full collection, and returns the reason to give up, or "". It goes by averages,
// so a heap must have been full for dozens of collections.
func (p *policy) checkOverhead(c generations.Collection) string {
	timeLimit, freeLimit := p.config.GCTimeLimitPercent, p.config.HeapFreeLimitPercent
	isShort := func(size units.Bytes, used float64) bool {
		return 100*(float64(size)-used) < float64(freeLimit)*float64(size)
	}
	if 100*p.totalCost() > float64(timeLimit) && isShort(p.bounds.Old.Max, p.oldUsed.Mean()) &&
		isShort(edenLimit(c.Layout, p.bounds.Young.Max), min(float64(c.Used.Eden), p.edenUsed.Mean())) {
		p.overLimit++
	} else {
		p.overLimit = 0
	}
	if !p.config.OverheadLimit || p.overLimit < overheadStreak {
		return ""
	}
	p.overLimit = 0
	return fmt.Sprintf("through %d full collections in a row, pauses took over %d%% of the time and left under %d%% "+
		"of eden and of the old generation free", overheadStreak, timeLimit, freeLimit)
}
