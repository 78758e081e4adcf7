package zgc

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const mib = units.MiB

// The heaps of 192m, 256m and 1g are as JDK 25 reports them.
func TestSizesAtTheStart(t *testing.T) {
	for _, c := range []struct {
		heap                           units.Bytes
		processors                     int
		medium, areas, workers, oldest int
	}{
		{126 * mib, 4, 0, 1, 1, 15}, {128 * mib, 2, 2, 2, 1, 6}, {192 * mib, 2, 2, 2, 1, 8}, {256 * mib, 8, 4, 1, 2, 6},
		{256 * mib, 2, 4, 2, 1, 7}, {1024 * mib, 2, 16, 2, 1, 8}, {8192 * mib, 9, 16, 9, 3, 15},
	} {
		s := DefaultConfig().resolve(sim.Config{Processors: c.processors, Heap: heap.Config{Size: c.heap, RegionSize: 2 * mib}})
		assert.Equal(t, []int{c.medium, c.areas, c.workers, c.oldest},
			[]int{s.pages.Medium, s.pages.Areas, s.workers, int(s.maxThreshold)}, c.heap)
	}
	fixed := DefaultConfig()
	fixed.Workers, fixed.DynamicWorkers = 12, false
	s := fixed.resolve(sim.Config{JDK: 21, Heap: heap.Config{Size: 1024 * mib, RegionSize: 2 * mib}})
	assert.Equal(t, []int{10, 2, 16}, []int{s.youngWorkers, s.oldWorkers, s.pages.LeastMedium})
}

func TestTheRelocationSet(t *testing.T) {
	for name, c := range map[string]struct {
		live []units.Bytes // of pages of 800 bytes, of which 700 are sure to be filled
		want []region.ID
	}{
		"never a lone page":            {[]units.Bytes{10}, nil},
		"the emptiest first":           {[]units.Bytes{300, 100, 200}, []region.ID{1, 2, 0}},
		"not at the limit of garbage":  {[]units.Bytes{600, 10, 10}, []region.ID{1, 2}},
		"not one that needs a target":  {[]units.Bytes{300, 300, 500}, []region.ID{0, 1}},
		"unless the next one fills it": {[]units.Bytes{300, 300, 390, 400}, []region.ID{0, 1, 2, 3}},
		"four into three is too few":   {[]units.Bytes{500, 500, 500, 500}, nil},
	} {
		view := SelectionView{SmallPage: 800, GarbagePercent: 25}
		for id, live := range c.live {
			view.Candidates = append(view.Candidates, Candidate{Page: region.ID(id), Size: 800, Live: live})
		}
		assert.Equal(t, c.want, view.HotSpot().Pages, name)
	}
	medium := Candidate{Class: heap.MediumPage, Size: 3200, Live: 1000}
	view := SelectionView{SmallPage: 800, MediumPage: 3200, Candidates: []Candidate{
		{Page: 0, Size: 800, Live: 1}, {Page: 1, Size: 800, Live: 1}, medium, medium,
	}}
	view.Candidates[2].Page, view.Candidates[3].Page = 2, 6
	assert.Equal(t, []region.ID{2, 6, 0, 1}, view.HotSpot().Pages, "medium pages go first")
}

func TestTheTenuringThreshold(t *testing.T) {
	flat, halving := []units.Bytes{8, 8, 8, 8, 8, 8, 8, 8}, []units.Bytes{64, 32, 16, 8, 4, 2, 0, 0, 2}
	for name, c := range map[string]struct {
		tenuring
		want region.Age
	}{
		"nothing alive":       {tenuring{live: make([]units.Bytes, 3), softMax: 1024, most: 15}, 0},
		"a 16th of the heap":  {tenuring{live: flat, softMax: 1024, most: 15}, 4},
		"dying fast":          {tenuring{live: halving, softMax: 1024, most: 15}, 6},
		"some pressure":       {tenuring{live: flat, softMax: 1024, allocated: 25, garbage: 99, most: 15}, 2},
		"all the pressure":    {tenuring{live: flat, softMax: 1024, allocated: 500, garbage: 99, most: 15}, 1},
		"a full heap":         {tenuring{live: flat, softMax: 32, most: 15}, 1},
		"one over the oldest": {tenuring{live: flat[:2], softMax: 1 << 20, most: 15}, 2},
		"the limit":           {tenuring{live: flat, softMax: 1024, most: 3}, 3},
	} {
		got, why := c.threshold()
		assert.Equal(t, c.want, got, name)
		assert.NotEmpty(t, why.Reason)
	}
}

func TestTheAllocationRate(t *testing.T) {
	m := rateMeter{every: 100}
	m.add(60, 1)
	assert.Zero(t, m.rate)
	m.add(40, 10)  // 100 in 10 ms
	m.add(300, 20) // 400 in 20 ms
	m.add(500, 30) // 900 in 30 ms
	assert.InDeltaSlice(t, []float64{20, math.Sqrt(200.0 / 3), 40}, []float64{m.rate.Mean, m.rate.Deviation, m.rate.Predicted}, 1e-9)
	for i := range 2 * rateWindow {
		m.add(100, units.Millis(50+20*i))
	}
	assert.InDelta(t, 5, m.rate.Mean, 1e-9, "the old samples have left both windows")

	var a average
	a.add(10, 0)
	a.add(20, 0)
	assert.InDelta(t, 17+oneInAThousand*math.Sqrt(21), float64(a.padded()), 1e-9)
}

func TestEqualTimesArePaddedAsScatteredOnesWouldBe(t *testing.T) {
	const samples, jitter = 20_000, 0.2
	random := rand.New(rand.NewPCG(1, 2))
	var simulated, scattered average
	var variance float64
	for range samples {
		simulated.add(100, jitter)
		scattered.add(100*(1+jitter*random.NormFloat64()), 0)
		variance += scattered.variance / samples
	}
	assert.InEpsilon(t, variance, simulated.variance, 0.05)
}

// calm is a warm heap of 1,000 in which no rule fires: 600 is free, and the program takes 1 in a millisecond.
func calm() DirectorView {
	return DirectorView{
		Config: DefaultConfig(), Max: 1000, SoftMax: 1000, Used: 390, Headroom: 10, Workers: 1, Warmups: 3,
		Rate:  Rate{Mean: 1, Predicted: 1},
		Young: GenerationView{Used: 200, Parallel: 100, Reclaimed: 200, MaxWorkers: 1, LastWorkers: 1},
		Old:   GenerationView{Used: 190, Live: 190, HeapUsedAfter: 390, Parallel: 100, Reclaimed: 100, MaxWorkers: 1},
	}
}

func TestTheDirectorsRules(t *testing.T) {
	type view = DirectorView
	const none, minor, major = sim.Scope(""), sim.CollectYoung, sim.CollectGlobal
	late := func(v *view) { v.Used = 780 } // 210 lasts 105 ms at twice the rate
	idle := func(v *view) { v.Used, v.Old.Idle = 490, 9800 }
	for name, c := range map[string]struct {
		change func(*view)
		cycle  sim.Scope
		cause  sim.Cause
	}{
		"calm":                    {func(*view) {}, none, ""},
		"third warm-up":           {func(v *view) { v.Warmups, v.Used = 2, 300 }, major, CauseWarmup},
		"not yet":                 {func(v *view) { v.Warmups, v.Used = 2, 299 }, none, ""},
		"proactive":               {idle, major, CauseProactive},
		"too costly":              {func(v *view) { idle(v); v.Old.Idle-- }, none, ""},
		"not grown":               {func(v *view) { idle(v); v.Used-- }, none, ""},
		"long idle":               {func(v *view) { v.Old.Idle = 300_000 }, major, CauseProactive},
		"not proactive":           {func(v *view) { idle(v); v.Config.Proactive = false }, none, ""},
		"major timer":             {func(v *view) { v.Config.MajorInterval, v.Old.Idle = 1, 1000 }, major, CauseTimer},
		"minor timer":             {func(v *view) { v.Config.MinorInterval, v.Young.Idle = 1, 1000 }, minor, CauseTimer},
		"spike":                   {late, minor, CauseAllocationRate},
		"just in time":            {func(v *view) { v.Used = 779 }, none, ""},
		"rising rate":             {func(v *view) { v.Rate.Predicted = 3 }, minor, CauseAllocationRate},
		"uneven rate":             {func(v *view) { v.Rate.Deviation = 0.6 }, minor, CauseAllocationRate},
		"no spikes":               {func(v *view) { late(v); v.Config.SpikeTolerance = 1 }, none, ""},
		"soft maximum":            {func(v *view) { v.SoftMax = 505 }, minor, CauseAllocationRate},
		"a spike may pass it":     {func(v *view) { v.SoftMax = 600 }, none, ""},
		"fixed workers":           {func(v *view) { late(v); v.Config.DynamicWorkers = false }, none, ""},
		"fixed workers, later":    {func(v *view) { v.Used, v.Config.DynamicWorkers = 791, false }, minor, CauseAllocationRate},
		"intervals only":          {func(v *view) { late(v); v.Config.IntervalsOnly = true }, none, ""},
		"little is young":         {func(v *view) { late(v); v.Young.Used = 50 }, none, ""},
		"a young collection runs": {func(v *view) { late(v); v.Young.Workers = 1 }, none, ""},
		"awaits a major":          {func(v *view) { late(v); v.AwaitsMajor = true }, none, ""},
		"high usage":              {func(v *view) { v.Used, v.Rate = 940, Rate{} }, minor, CauseHighUsage},
		"old garbage":             {func(v *view) { late(v); v.YoungSinceMajor, v.Old.Live = 3, 120 }, major, CauseAllocationRate},
		"less old garbage":        {func(v *view) { late(v); v.YoungSinceMajor, v.Old.Live = 2, 120 }, minor, CauseAllocationRate},
		"old pays better":         {func(v *view) { late(v); v.Old.Reclaimed = 201 }, major, CauseAllocationRate},
		"but a major runs":        {func(v *view) { late(v); v.Old.Reclaimed, v.MajorRuns = 201, true }, minor, CauseAllocationRate},
	} {
		v := calm()
		c.change(&v)
		order := v.HotSpot()
		assert.Equal(t, c.cycle, order.Cycle, name)
		assert.Equal(t, c.cause, order.Cause, name)
		assert.Equal(t, c.cycle != none, order.Reason != "", name)
	}
}

func TestTheDirectorsWorkers(t *testing.T) {
	v := calm()
	v.Workers, v.Young.MaxWorkers, v.Old.MaxWorkers, v.Young.Parallel, v.Young.Reclaimed = 4, 4, 4, 870, 2000
	order := v.HotSpot()
	assert.Equal(t, []int{3, 1}, []int{order.YoungWorkers, order.OldWorkers}, "three take 290 of the 300 ms")

	v.Old.Workers, v.MajorRuns = 1, true
	v.Young.Parallel, v.Young.Reclaimed, v.Old.Reclaimed = 1180, 1180, 100
	assert.Equal(t, 2, v.HotSpot().YoungWorkers, "beside an old collection that pays as well, it gets half")

	young := GenerationView{Parallel: 400, MaxWorkers: 4, LastWorkers: 4}
	assert.Equal(t, 4, young.workersFor(210), "with two, the next cycle would need four again")
	young.Idle = 200
	assert.Equal(t, 2, young.workersFor(210))

	v = calm()
	v.Young.MaxWorkers, v.Young.Workers, v.Young.Parallel, v.Young.Elapsed = 8, 1, 1280, 100
	assert.Equal(t, Order{YoungWorkers: 3}, v.HotSpot(), "the rest needs two, so it gets twice the difference")
}
