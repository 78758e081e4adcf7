package g1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// The keys that name the policies.
const (
	youngKey    = "young_policy"
	markingKey  = "marking_policy"
	mixedKey    = "mixed_policy"
	tenuringKey = "tenuring_policy"

	pretenuringKey = "pretenuring_policy"
)

// The names of the decisions in a pause.
const (
	decidedEden      = "next eden"
	decidedMarking   = "marking threshold"
	decidedOld       = "old regions to collect"
	decidedTenuring  = "tenuring threshold"
	decidedSurvivors = "survivor space"

	decidedPretenured   = "sites newly pretenured"
	decidedUnpretenured = "sites no longer pretenured"

	// The heap may change its size in a pause, or for an allocation before it.
	decidedHeap        = "heap size"
	decidedHeapEarlier = "heap size before this pause"

	decidedFirstEden    = "first eden"
	decidedFirstMarking = "first marking threshold"
)

func (c *collector) heapView() HeapView {
	return HeapView{
		RegionSize: c.regions.Size(), Regions: c.regions.Committed(), MaxRegions: c.regions.Len(), Free: c.free(),
		Eden: c.regions.Count(region.Eden), Survivors: c.regions.Count(region.Survivor),
		Old: c.regions.Count(region.Old), Humongous: c.humongousRegions(),
		Clock: c.heap.Allocated().Bytes, MutatorTime: c.vm.MutatorTime(),
	}
}

// consultFirst asks for the decisions that hold until the first pause, which reports them. It waits
// for the first allocation, so that checking a config leaves the state of its policies alone.
func (c *collector) consultFirst() error {
	if c.consulted {
		return nil
	}
	if err := c.planMutator(); err != nil {
		return err
	}
	asFirst := map[string]string{decidedEden: decidedFirstEden, decidedMarking: decidedFirstMarking}
	for i, d := range c.decisions {
		c.decisions[i].Choice.Name = asFirst[d.Choice.Name]
	}
	c.consulted = true
	return nil
}

// consultYoung lets a policy overrule the size that the young sizer has just chosen.
func (c *collector) consultYoung(outlook youngOutlook) error {
	if c.config.YoungPolicy == nil {
		return nil
	}
	own := c.young.target - outlook.survivors
	d := c.config.YoungPolicy.SizeEden(YoungView{
		HeapView: c.heapView(), MixedNext: outlook.mixedNext, PauseTarget: c.config.PauseTarget, HotSpotEden: own,
		Predict: func(eden int) (units.Millis, units.Bytes) {
			pause, survivors := outlook.predict(min(max(0, eden), c.regions.Len()))
			return pause, units.Bytes(survivors * float64(c.regions.Size()))
		},
	})
	if err := c.checkRegions(youngKey, "an eden", d.Eden); err != nil {
		return err
	}
	eden, remark := max(1, d.Eden), ""
	if d.Eden == 0 {
		remark = "the policy's 0 was raised, as eden needs a region"
	} else if eden > outlook.free {
		remark = fmt.Sprintf("the pause will come sooner, with only %s free", story.Regions(outlook.free))
	}
	if eden != own {
		c.young.target = outlook.survivors + eden
		c.young.unreserved = c.young.target
	}
	c.young.limit = LimitPolicy
	return c.record(youngKey, regionCount(decidedEden, eden), d.Why, remark)
}

// setThreshold fixes the occupancy at which marking starts, until it is next called.
func (c *collector) setThreshold() error {
	own := c.ihop.threshold(c.heap.Committed())
	c.threshold, c.overruled = own, false
	if c.config.MarkingPolicy == nil {
		return nil
	}
	d := c.config.MarkingPolicy.MarkingThreshold(MarkingView{
		HeapView: c.heapView(), Occupancy: c.occupancy(), Live: c.live, InCycle: c.cycle.state != idle,
		OldGrowth: c.ihop.allocationRate.predict(), CycleTime: units.Millis(c.ihop.markingTime.predict()),
		HotSpotThreshold: own,
	})
	if d.Threshold < 0 {
		return refusal(markingKey, "chose a threshold of %d bytes, but it must be 0 or more", d.Threshold)
	}
	var remark string
	if c.threshold = min(d.Threshold, c.bytes(c.regions.Len())); c.threshold < d.Threshold {
		remark = fmt.Sprintf("the policy's %s was lowered to the size of the heap", d.Threshold.Rounded())
	}
	c.overruled = d.Threshold != own
	return c.record(markingKey, sim.InBytes(decidedMarking, c.threshold), d.Why, remark)
}

// takeCandidates removes the old regions of one mixed pause from the candidates.
func (c *collector) takeCandidates() ([]collectionset.Choice, error) {
	available := c.config.PauseTarget - c.predictYoungPause()
	// HotSpot heeds the pause target only if it may size the young generation.
	spent := available
	if c.young.fixed() {
		spent = 0
	}
	if c.config.MixedPolicy == nil {
		return c.candidates.Take(spent), nil
	}
	trial := c.candidates
	d := c.config.MixedPolicy.ChooseOld(MixedView{
		HeapView: c.heapView(), Candidates: c.candidates.Waiting(), Available: available,
		HotSpotCount: len(trial.Take(spent)),
	})
	if err := c.candidates.Remove(d.Choices); err != nil {
		return nil, fmt.Errorf("g1.%s: %w", mixedKey, err)
	}
	var remark string
	if left := c.candidates.Len(); left > 0 && (d.Last || len(d.Choices) == 0) {
		remark = fmt.Sprintf("that ends the cycle, with %s left uncollected", story.Regions(left))
		c.candidates = collectionset.GarbageFirst{}
	}
	return d.Choices, c.record(mixedKey, sim.Quantity{Name: decidedOld, Value: float64(len(d.Choices))}, d.Why, remark)
}

// consultTenuring lets a policy overrule HotSpot's orders.
func (c *collector) consultTenuring(orders *survivor.Tenuring) error {
	if c.config.TenuringPolicy == nil {
		return nil
	}
	d := c.config.TenuringPolicy.Tenure(TenuringView{
		HeapView: c.heapView(), Ages: c.ages, HotSpotThreshold: orders.Threshold, HotSpotSurvivorLimit: orders.SurvivorLimit,
	})
	if d.Threshold < 0 || d.Threshold > neverTenure {
		return refusal(tenuringKey, "chose a threshold of %d, but it must be from 0 to %d", d.Threshold, neverTenure)
	}
	if err := c.checkRegions(tenuringKey, "a survivor limit", d.SurvivorLimit); err != nil {
		return err
	}
	orders.Threshold, orders.SurvivorLimit = d.Threshold, min(d.SurvivorLimit, c.free()+c.uncommitted())
	threshold := sim.Quantity{Name: decidedTenuring, Value: float64(d.Threshold)}
	if err := c.record(tenuringKey, threshold, d.Why, ""); err != nil {
		return err
	}
	limit := sim.Decision{Choice: regionCount(decidedSurvivors, orders.SurvivorLimit)}
	if orders.SurvivorLimit < d.SurvivorLimit {
		limit.Reason = fmt.Sprintf("the policy's %d was lowered to the regions that are free", d.SurvivorLimit)
	}
	c.decisions = append(c.decisions, limit)
	return nil
}

// record keeps a policy's decision for the pause's report. A remark says what G1 made of it.
func (c *collector) record(key string, choice sim.Quantity, why Why, remark string) error {
	if strings.TrimSpace(why.Reason) == "" {
		return refusal(key, "gave no reason, and every decision needs one")
	}
	if remark != "" {
		why.Reason += "; " + remark
	}
	c.decisions = append(c.decisions, sim.Decision{Choice: choice, Reason: why.Reason, Inputs: slices.Clone(why.Inputs)})
	return nil
}

func (c *collector) checkRegions(key, what string, count int) error {
	if count < 0 || count > c.regions.Len() {
		return refusal(key, "chose %s of %d regions, but it must be from 0 to the heap's %d", what, count, c.regions.Len())
	}
	return nil
}

func refusal(key, format string, args ...any) error {
	return fmt.Errorf("g1.%s: the policy %s", key, fmt.Sprintf(format, args...))
}

func regionCount(name string, count int) sim.Quantity {
	return sim.Quantity{Name: name, Value: float64(count), Unit: sim.UnitRegions}
}
