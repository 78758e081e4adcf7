package scenario_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// measurement is one row of figures from a real JVM, by column.
type measurement map[string]string

func measurements(t *testing.T, name string, rows int) []measurement {
	file, err := os.Open("../testdata/" + name)
	require.NoError(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = '\t', true
	table, err := reader.ReadAll()
	require.NoError(t, err)
	require.Len(t, table, 1+rows)
	var all []measurement
	for _, cells := range table[1:] {
		row := measurement{}
		for i, column := range table[0] {
			row[column] = cells[i]
		}
		all = append(all, row)
	}
	return all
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

func (m measurement) assertCounters(t *testing.T, prefix string, got plab.Stats, names ...string) {
	t.Helper()
	for _, name := range names {
		assert.Equal(t, m[prefix+name], strconv.FormatInt(int64(counters(got)[name]), 10), prefix+name)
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
				row.assertCounters(t, "surv_", survivor, exact...)
				row.assertCounters(t, "old_", old, exact...)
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
			row.assertCounters(t, "surv_", survivor, "allocated", "wasted", "unused", "used", "direct", "region_end_waste")
			row.assertCounters(t, "old_", old, "used", "direct")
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
