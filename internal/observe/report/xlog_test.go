package report

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func logged(t *testing.T, jdk int, pauses ...*sim.Pause) string {
	t.Helper()
	config := sim.DefaultConfig()
	config.JDK, config.Heap.Size, config.Heap.RegionSize = jdk, 64*units.MiB, units.MiB
	for _, p := range pauses {
		p.CommittedAfter, p.Workers = config.Heap.Size, config.Workers
	}
	return written(t, func(w io.Writer, _ Options) PauseWriter {
		return NewXlog(w, shortRun{}, Options{Collector: g1.Definition()}, config)
	}, Options{}, pauses...)
}

// firstH2Pause has the numbers of a pause that JDK 17.0.15 logged while it ran H2.
func firstH2Pause() *sim.Pause {
	return &sim.Pause{
		Kind: sim.Young, Cause: sim.CauseEdenFull, Start: 541, Duration: 5.151, UsedBefore: 16 * units.MiB,
		UsedAfter:     2777 * units.KiB,
		RegionsBefore: map[region.Kind]int{region.Eden: 16},
		RegionsAfter:  map[region.Kind]int{region.Survivor: 2, region.Old: 1},
		SurvivorPLAB: &plab.Stats{
			Allocated: 1329528, Wasted: 5344, Used: 1324184, RegionEndWaste: 59752, RegionsFilled: 2, Refills: 43,
			DirectAllocated: 707872, DirectAllocations: 13, Calculated: 252880, Actual: 252880,
		},
		OldPLAB: &plab.Stats{
			Allocated: 737280, Wasted: 6632, Unused: 3704, Used: 726944, RegionsFilled: 1, Refills: 90,
			DirectAllocated: 9136, DirectAllocations: 6, Calculated: 145384, Actual: 145384,
		},
		Tenuring: &sim.Tenuring{DesiredSize: units.MiB, Threshold: 15, MaxThreshold: 15,
			AgeTable: []units.Bytes{0, 2032056, 0}},
		Own: &g1.Pause{Phase: g1.PhaseNormal, SurvivorLimit: 2, NextYoungTarget: 16},
	}
}

func TestXlogMatchesJDK17(t *testing.T) {
	// The JVM's lines, but for the padding of their tags.
	want := `[0.541s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)
[0.541s][info][gc,task ] GC(0) Using 2 workers of 2 for evacuation
[0.541s][debug][gc,age  ] GC(0) Desired survivor size 1048576 bytes, new threshold 15 (max threshold 15)
[0.546s][debug][gc,plab ] GC(0) Young PLAB allocation: allocated: 1329528B, wasted: 5344B, unused: 0B, used: 1324184B, undo waste: 0B,` + " " + `
[0.546s][debug][gc,plab ] GC(0) Young other allocation: region end waste: 59752B, regions filled: 2, num plab filled: 43, direct allocated: 707872B, num direct allocated: 13, failure used: 0B, failure wasted: 0B
[0.546s][debug][gc,plab ] GC(0) Young sizing: calculated: 252880B, actual: 252880B
[0.546s][debug][gc,plab ] GC(0) Old PLAB allocation: allocated: 737280B, wasted: 6632B, unused: 3704B, used: 726944B, undo waste: 0B,` + " " + `
[0.546s][debug][gc,plab ] GC(0) Old other allocation: region end waste: 0B, regions filled: 1, num plab filled: 90, direct allocated: 9136B, num direct allocated: 6, failure used: 0B, failure wasted: 0B
[0.546s][debug][gc,plab ] GC(0) Old sizing: calculated: 145384B, actual: 145384B
[0.546s][trace][gc,age  ] GC(0) Age table with threshold 15 (max threshold 15)
[0.546s][trace][gc,age  ] GC(0) - age   1:    2032056 bytes,    2032056 total
[0.546s][info ][gc,heap ] GC(0) Eden regions: 16->0(14)
[0.546s][info ][gc,heap ] GC(0) Survivor regions: 0->2(2)
[0.546s][info ][gc,heap ] GC(0) Old regions: 0->1
[0.546s][info ][gc,heap ] GC(0) Archive regions: 0->0
[0.546s][info ][gc,heap ] GC(0) Humongous regions: 0->0
[0.546s][info ][gc      ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 16M->2M(64M) 5.151ms
`
	header := logged(t, 17)
	assert.Contains(t, header, "[0.000s][info][gc] Using G1\n")
	assert.Contains(t, header, "[0.000s][info][gc,init] Heap Region Size: 1M\n")
	assert.Equal(t, header+want, logged(t, 17, firstH2Pause()))
}

func TestXlogWordsAFailureAsItsJDKDoes(t *testing.T) {
	p := firstH2Pause()
	p.EvacuationFailed = true
	assert.Contains(t, logged(t, 17, p), "GC(0) To-space exhausted\n")
	jdk25 := logged(t, 25, p)
	assert.Contains(t, jdk25, "(G1 Evacuation Pause) (Evacuation Failure: Allocation) 16M->2M(64M)")
	assert.Contains(t, jdk25, "GC(0) Age table:\n")
	assert.NotRegexp(t, "To-space|Archive", jdk25)
}

func TestXlogGivesEachCycleItsOwnID(t *testing.T) {
	start := g1.Pause{Phase: g1.PhaseConcurrentStart}
	pauses := []*sim.Pause{
		{Kind: sim.Young, Cause: sim.CauseEdenFull, CycleStarted: true, Own: &start},
		{Kind: sim.Young, Cause: sim.CausePreventive, Own: &g1.Pause{Phase: g1.PhaseNormal}},
		{Kind: sim.Remark, Own: &g1.Pause{}},
		{Kind: sim.Cleanup, Own: &g1.Pause{}},
		{Kind: sim.Young, Cause: sim.CauseHumongous, Own: &g1.Pause{Phase: g1.PhaseConcurrentStart, CycleUndone: true}},
		{Kind: sim.Young, Cause: sim.CauseExplicit, CycleStarted: true, Own: &start},
		{Kind: sim.Full, Cause: sim.CauseLastResort, Own: &g1.Pause{}},
		{Kind: sim.Full, Cause: sim.CauseExplicit, Own: &g1.Pause{}},
	}
	for i, p := range pauses {
		p.Start, p.Duration = units.Millis(10*i), 1
	}
	var got strings.Builder
	for _, match := range regexp.MustCompile(`\[gc +\] (GC.*\n)`).FindAllStringSubmatch(logged(t, 17, pauses...), -1) {
		got.WriteString(match[1])
	}
	assert.Equal(t, `GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 0M->0M(64M) 1.000ms
GC(1) Concurrent Mark Cycle
GC(2) Pause Young (Normal) (G1 Preventive Collection) 0M->0M(64M) 1.000ms
GC(1) Pause Remark 0M->0M(64M) 1.000ms
GC(1) Pause Cleanup 0M->0M(64M) 1.000ms
GC(1) Concurrent Mark Cycle 30.000ms
GC(3) Pause Young (Concurrent Start) (G1 Humongous Allocation) 0M->0M(64M) 1.000ms
GC(4) Concurrent Undo Cycle
GC(4) Concurrent Undo Cycle 0.000ms
GC(5) Pause Young (Concurrent Start) (WhiteBox Initiated Young GC) 0M->0M(64M) 1.000ms
GC(6) Concurrent Mark Cycle
GC(7) Pause Full (G1 Compaction Pause) 0M->0M(64M) 1.000ms
GC(6) Concurrent Mark Cycle 10.000ms
GC(8) Pause Full (System.gc()) 0M->0M(64M) 1.000ms
`, got.String())
}

func twoNodes() *sim.NUMAStats {
	stats := &sim.NUMAStats{
		Placement: numa.NewMatrix(2), WorkerLocality: numa.NewMatrix(2),
		EdenBefore: []int{9, 7}, SurvivorsBefore: []int{0, 0}, SurvivorsAfter: []int{2, 0},
	}
	for requested, row := range map[numa.Node][2]int{0: {7, 1}, 1: {0, 4}, numa.Any: {2, 2}} {
		for obtained, count := range row {
			for range count {
				stats.Placement.Add(requested, numa.Node(obtained))
			}
		}
	}
	return stats
}

func TestNUMALinesAreHotSpots(t *testing.T) {
	p := firstH2Pause()
	p.NUMA = twoNodes()
	log := logged(t, 17, p)
	assert.Contains(t, log, "Eden regions: 16->0(14) (0: 9->0, 1: 7->0)\n")
	assert.Contains(t, log, "Survivor regions: 0->2(2) (0: 0->2, 1: 0->0)\n")
	assert.Contains(t, log, "[info ][gc,heap,numa] GC(0) Placement match ratio: 69% 11/16 (0: 88% 7/8, 1: 100% 4/4)\n")
	for _, line := range []string{
		"Allocated NUMA ids           0       1   Total",
		"Requested NUMA id   0        7       1       8",
		"                    1        0       4       4",
		"                  Any        2       2       4",
		"Worker task locality match ratio: 0% 0/0 (0: 0% 0/0, 1: 0% 0/0)",
	} {
		assert.Contains(t, log, "[gc,heap,numa] GC(0) "+line+"\n")
	}
}

func TestXlogRefusesBalanced(t *testing.T) {
	assert.ErrorContains(t, NewXlog(io.Discard, shortRun{}, Options{Collector: balanced.Definition()},
		sim.DefaultConfig()).Observe(partialPause), "no form for a partial pause")
}
