package scenario_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// measurements returns a table of figures from a real JVM.
func measurements(t *testing.T, name string, rows int) []tsv.Row {
	table := tsv.Read(t, "../testdata/"+name)
	require.Len(t, table, rows)
	return table
}

// copyTwice repeats what the real JVM did: a full collection, the allocations, and two young
// collections. It returns the survivor buffers of the first and the old buffers of the second.
func copyTwice(t *testing.T, jdk int, flags, allocations string) (survivor, old plab.Stats) {
	_, pauses := execute(t, read(t, fmt.Sprintf(`
jdk: %d
jvm_flags: %s
workload:
  script: [{collect: global}, %s, {collect: young}, {collect: young}]
`, jdk, flags, allocations)))
	require.Len(t, pauses, 3)
	require.Equal(t, sim.Young, pauses[2].Kind)
	assert.Zero(t, pauses[1].OldPLAB.Copied(), "the first young pause promotes nothing")
	return *pauses[1].SurvivorPLAB, *pauses[2].OldPLAB
}

// counters names the figures as the measurements' columns do.
func counters(s plab.Stats) map[string]units.Bytes {
	return map[string]units.Bytes{
		"used": s.Used, "direct_allocated": s.DirectAllocated, "direct": s.DirectAllocated,
		"allocated": s.Allocated, "wasted": s.Wasted, "unused": s.Unused, "undo_waste": s.UndoWaste,
		"region_end_waste": s.RegionEndWaste, "regions_filled": units.Bytes(s.RegionsFilled),
		"num_plab_filled": units.Bytes(s.Refills), "num_direct_allocated": units.Bytes(s.DirectAllocations),
	}
}

func assertCounters(t *testing.T, row tsv.Row, prefix string, got plab.Stats, names ...string) {
	t.Helper()
	for _, name := range names {
		assert.Equal(t, row.Int(t, prefix+name), int64(counters(got)[name]), prefix+name)
	}
}

func TestPromotionMatchesHotSpot(t *testing.T) {
	for jdk, file := range map[int]string{17: "plab-promotion.tsv", 25: "plab-promotion-jdk25.tsv"} {
		for _, row := range measurements(t, "hotspot/"+file, 18) {
			t.Run(fmt.Sprintf("jdk%d/case%s", jdk, row["case"]), func(t *testing.T) {
				t.Parallel()
				allocations := fmt.Sprintf("{allocate: {name: chunks, count: %s, size: %s}}", row["object_count"], row["object_bytes"])
				if row["reachable"] == "0" { // only the last object stays alive
					allocations += ", {root: {object: chunks.last, thread: 1}}, {unroot: chunks}"
				}
				survivor, old := copyTwice(t, jdk, row["flags"], allocations)

				exact := []string{"used", "direct_allocated"}
				if row["ParallelGCThreads"] == "1" { // with more, the rest depends on the real JVM's scheduling
					exact = append(exact, "allocated", "wasted", "unused", "undo_waste", "region_end_waste",
						"regions_filled", "num_plab_filled", "num_direct_allocated")
				}
				assertCounters(t, row, "surv_", survivor, exact...)
				assertCounters(t, row, "old_", old, exact...)
			})
		}
	}
}

func TestSurvivorAlignmentMatchesHotSpot(t *testing.T) {
	const flags = "-XX:+UseG1GC -Xms256m -Xmx256m -Xmn128m -XX:G1HeapRegionSize=1m -XX:MaxTenuringThreshold=1 -XX:-UseTLAB " +
		"-XX:SurvivorRatio=1 -XX:ParallelGCThreads=1 -XX:-ResizePLAB -XX:SurvivorAlignmentInBytes=%s -XX:ObjectAlignmentInBytes=%s"
	for _, row := range measurements(t, "hotspot/survivor-alignment.tsv", 72) {
		survivorAlignment, objectAlignment := row["SurvivorAlignmentInBytes"], row["ObjectAlignmentInBytes"]
		t.Run(fmt.Sprintf("survivor%s/object%s/length%s", survivorAlignment, objectAlignment, row["byte_array_length"]), func(t *testing.T) {
			t.Parallel()
			survivor, old := copyTwice(t, 11, fmt.Sprintf(flags, survivorAlignment, objectAlignment),
				fmt.Sprintf("{allocate: {name: arrays, count: %s, size: %s}}", row["count"], row["object_bytes"]))
			assertCounters(t, row, "surv_", survivor, "allocated", "wasted", "unused", "used", "direct", "region_end_waste")
			assertCounters(t, row, "old_", old, "used", "direct")
		})
	}
}

func TestTheRecordedProgramsFlagsAreAllModelled(t *testing.T) {
	for _, row := range measurements(t, "programs/truth.tsv", 21) {
		s := read(t, tinyWork)
		require.NoError(t, s.ApplyJVMFlags(row["flags"]))
		require.NoError(t, s.Validate())
		assert.Empty(t, s.Warnings(), row["flags"])
		assert.EqualValues(t, "g1", s.Collector)
	}
}
