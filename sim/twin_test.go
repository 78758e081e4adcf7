package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
)

// step is a cohort, or else a linked object that replaces an entry of a small table.
type step struct {
	thread   heap.Thread
	size     units.Bytes
	count    int64
	lifetime units.Bytes
	linked   bool
}

var steps = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
	s := step{
		thread:   heap.Thread(rapid.IntRange(0, 3).Draw(t, "thread")),
		size:     units.Bytes(rapid.IntRange(1, 200).Draw(t, "size")),
		count:    rapid.Int64Range(1, 40).Draw(t, "count"),
		lifetime: 1 << rapid.IntRange(0, 16).Draw(t, "lifetime"),
		linked:   rapid.IntRange(0, 4).Draw(t, "linked") == 0,
	}
	if rapid.IntRange(0, 30).Draw(t, "large") == 30 {
		s.size, s.count = s.size*20, 1+s.count%2
	}
	return s
}), 100, 300)

// drawScenario gives a small heap, in which a program of steps reaches every kind of pause.
func drawScenario(t *rapid.T, collector string) scenario.Scenario {
	s := scenario.Default()
	s.Collector, s.Workload.Script, s.Verify = scenario.Collector(collector), []script.Step{{Collect: sim.CollectYoung}}, true
	s.Heap.RegionSize = rapid.SampledFrom([]units.Bytes{units.KiB, 2 * units.KiB}).Draw(t, "region size")
	s.Heap.Size = units.Bytes(rapid.IntRange(12, 48).Draw(t, "size")) * 2 * units.KiB
	s.Heap.InitialSize = rapid.SampledFrom([]units.Bytes{0, 0, 8 * units.KiB}).Draw(t, "initial size")
	s.Heap.SurvivorAlignment = rapid.SampledFrom([]units.Bytes{0, 0, 16, 64}).Draw(t, "alignment")
	s.Workers = rapid.IntRange(1, 3).Draw(t, "workers")
	s.NUMA.Nodes = rapid.IntRange(1, 3).Draw(t, "nodes")
	s.JDK = rapid.SampledFrom([]int{17, 25}).Draw(t, "jdk")
	require.NoError(t, s.Set("balanced", "{max_age: 4, budget: {regions: 2}, core_sample_budget: {regions: 1}}"))
	require.NoError(t, s.Set("g1.ihop_percent", "15"))
	return s
}

type lease struct {
	thread heap.Thread
	ref    heap.Ref
	death  units.Bytes
}

// replay runs the steps with cohorts, or the plain way: one object at a time, rooted until it dies.
func replay(t *rapid.T, s *sim.Simulator, program []step, plain bool) (pauses []*sim.Pause) {
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, sim.Snapshots|sim.Census|sim.RememberedSets)
	var leases []lease
	allocate := func(thread heap.Thread, size units.Bytes, slots int) (heap.Ref, error) {
		leases = slices.DeleteFunc(leases, func(l lease) bool {
			return l.death <= s.Clock() && s.RemoveRoot(l.thread, l.ref) == nil
		})
		return s.Allocate(thread, size, slots)
	}
	table, err := s.Allocate(0, 64, 8)
	require.NoError(t, err)
	require.NoError(t, s.AddRoot(0, table))
	for i, step := range program {
		var ref heap.Ref
		switch death := s.Clock() + step.lifetime; {
		case step.linked:
			if ref, err = allocate(step.thread, step.size, 1); err == nil {
				require.NoError(t, s.Store(table, i%8, ref))
			}
		case plain:
			for n := int64(0); n < step.count && err == nil; n++ {
				if ref, err = allocate(step.thread, step.size, 0); err == nil {
					require.NoError(t, s.AddRoot(step.thread, ref))
					leases = append(leases, lease{step.thread, ref, death})
				}
			}
		default:
			err = s.AllocateCohorts(step.thread, []heap.Cohort{{Size: step.size, Count: step.count, Death: death}})
		}
		if err != nil {
			require.ErrorIs(t, err, sim.ErrOutOfMemory)
			break
		}
	}
	return pauses
}

// compareTwins runs a program both ways, and returns the pauses on which they agreed.
func compareTwins(t *rapid.T, build func() *sim.Simulator) []*sim.Pause {
	program := steps.Draw(t, "program")
	fast, plain := build(), build()
	got, want := replay(t, fast, program, false), replay(t, plain, program, true)
	require.Len(t, got, len(want))
	for i, p := range want {
		require.Equal(t, p, got[i])
	}
	require.Equal(t, plain.Summary(), fast.Summary())
	return want
}

func TestRunsGiveTheSameEventsAsSingleObjects(t *testing.T) {
	for _, name := range scenario.Collector("").Choices() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reached := map[string]bool{}
			var definition collector.Definition
			rapid.Check(t, func(t *rapid.T) {
				s := drawScenario(t, name)
				definition = s.Definition()
				pauses := compareTwins(t, func() *sim.Simulator {
					run, err := s.NewRun()
					require.NoError(t, err)
					return run.Simulator
				})
				for _, p := range pauses {
					noteFeatures(reached, p)
					// ZGC commits memory between its pauses.
					reached["growth"] = reached["growth"] || p.CommittedAfter > pauses[0].CommittedBefore
				}
			})
			for _, feature := range featuresOf(definition) {
				assert.True(t, reached[feature], "no compared pause had: %s", feature)
			}
		})
	}
}

func noteFeatures(reached map[string]bool, p *sim.Pause) {
	for feature, has := range map[string]bool{
		string(p.Kind): true,
		"failure":      p.EvacuationFailed,
		"compaction":   p.Copied.Compacted > 0,
		"padding":      p.SurvivorPLAB != nil && p.SurvivorPLAB.Padding > 0,
		"nodes":        p.NUMA != nil,
	} {
		reached[feature] = reached[feature] || has
	}
}

// featuresOf returns what the comparison must have covered. A collector with a young generation has it all.
func featuresOf(d collector.Definition) []string {
	features := []string{"nodes"}
	for _, kind := range d.Kinds {
		features = append(features, string(kind.Name))
		if kind.Has(collector.Evacuates) && !kind.Has(collector.WholeHeap) {
			features = append(features, "failure", "compaction", "padding")
		}
	}
	if d.Resizes {
		features = append(features, "growth")
	}
	return features
}

// placeOnly copies the whole heap when a quarter is free, so it often fails. Its copier knows nothing of runs.
type placeOnly struct {
	vm *sim.VM
	to region.Extent
}

func (c *placeOnly) MakeRoom(thread heap.Thread, size units.Bytes) error {
	if regions := c.vm.Heap().Regions(); 4*regions.Count(region.Free) < regions.Len() {
		if err := c.collect(sim.CauseEdenFull); err != nil {
			return err
		}
	}
	return c.vm.Escalate(thread, size, c.collect)
}

func (c *placeOnly) Collect(sim.Scope) error { return c.collect(sim.CauseExplicit) }

func (c *placeOnly) collect(cause sim.Cause) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		h := c.vm.Heap()
		set := h.Regions().OfKind(region.Eden, region.Old)
		c.to = region.Extent{}
		evacuation := h.Evacuate(set, nil, c)
		h.Unclaim(c.to)
		for _, id := range evacuation.Retained {
			h.Regions().Assign(id, region.Role{Kind: region.Old})
		}
		p.AddEvacuation(evacuation, len(set))
		return nil
	})
}

func (c *placeOnly) Place(s heap.Survivor) heap.Placement {
	if c.to.Size() < s.Size {
		id, ok := c.vm.Heap().Regions().Take(region.Request{Role: region.Role{Kind: region.Old}})
		if !ok {
			return heap.Placement{Region: region.None}
		}
		c.to, _ = c.vm.Heap().Claim(id, s.Size)
	}
	c.to.Start += s.Size
	return heap.Placement{Region: c.to.Region, Offset: c.to.Start - s.Size}
}

func TestACopierWithOnlyPlaceCopiesRuns(t *testing.T) {
	reached := map[string]bool{}
	var copied units.Bytes
	rapid.Check(t, func(t *rapid.T) {
		config := drawScenario(t, "").Config
		config.Heap.Size += 16 * units.KiB
		pauses := compareTwins(t, func() *sim.Simulator {
			s, err := sim.New(config, sim.Plan{New: func(vm *sim.VM) (sim.Collector, error) { return &placeOnly{vm: vm}, nil }})
			require.NoError(t, err)
			return s
		})
		for _, p := range pauses {
			noteFeatures(reached, p)
			copied += p.Copied.Survivor
		}
	})
	assert.Positive(t, copied)
	assert.True(t, reached["failure"])
}
