package survivor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// A 24-byte object aligned to 32 would leave a pad of 8, too small for a filler, so it takes 64.
func ExampleSpace() {
	space := survivor.Space{Alignment: 32, Precision: units.MiB}
	count := space.ObjectsToFill(10*units.MiB, 24)
	expected := space.ExpectedUsage(24, count)
	fmt.Println(space.Size(24), count, expected, space.AllowedDeviation(expected))
	// Output: 64 163840 10m 1m
}

func TestThreshold(t *testing.T) {
	table := survivor.AgeTable{1: 830320, 2: 819200, 3: 819200}
	require.EqualValues(t, 3, table.Threshold(2*units.MiB, 15))
	require.EqualValues(t, 2, table.Threshold(2*units.MiB, 2))
	require.EqualValues(t, 2, table.Threshold(830320, 15), "the sum must pass the desired size")
	require.EqualValues(t, 16, table.Threshold(units.GiB, 16))
}

// filled returns a heap of 4k regions whose eden has the given number of regions of live 64-byte objects.
func filled(t *testing.T, regions, eden int, layout heap.Layout) (*heap.Heap, []region.ID) {
	config := heap.Config{
		Size: units.Bytes(regions) * 4 * units.KiB, RegionSize: 4 * units.KiB, ObjectAlignment: 8, MinObjectSize: 16,
	}
	h, err := heap.New(config, numa.Config{Nodes: 1}, layout)
	require.NoError(t, err)
	for range 64 * eden {
		require.NoError(t, h.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1, Death: heap.Never}}))
	}
	return h, append([]region.ID(nil), h.Eden()...)
}

func TestWhatOverflowsSurvivorSpaceIsPromoted(t *testing.T) {
	h, eden := filled(t, 16, 3, heap.Layout{Humongous: true})
	result := survivor.NewTenurer(h, plab.DefaultConfig(), 1, 17).Evacuate(survivor.Tenuring{
		Set: eden, Threshold: 15, SurvivorLimit: 1,
	})
	require.NoError(t, h.Verify())
	require.Equal(t, 1, h.Regions().Count(region.Survivor))
	require.Equal(t, result.Survivor.Copied(), result.Ages[1])
	require.Equal(t, 12*units.KiB-result.Ages[1], result.Overflow)
	require.Equal(t, result.Overflow, result.Old.Copied())
}

func TestRegionsThatFailEvacuationBecomeOld(t *testing.T) {
	h, eden := filled(t, 4, 3, heap.Layout{Humongous: true})
	result := survivor.NewTenurer(h, plab.DefaultConfig(), 1, 17).Evacuate(survivor.Tenuring{
		Set: eden, Threshold: 15, SurvivorLimit: 1,
	})
	require.NoError(t, h.Verify())
	require.True(t, result.Failed)
	require.Equal(t, 3, h.Regions().Count(region.Old))
	require.Equal(t, 12*units.KiB-result.Copied.Bytes, result.Old.FailureUsed)
	require.Equal(t, result.Copied.Bytes, result.Old.FailureWasted)
}

func TestCopyForwardKeepsTheAgeAndAbortsForGood(t *testing.T) {
	h, eden := filled(t, 4, 3, heap.Layout{Contexts: 1})
	forwarder := survivor.NewForwarder(h, plab.CopyCache{Min: 512, Max: 512}, 1, 1, 4)
	result := forwarder.Evacuate(survivor.Forwarding{Set: eden})
	require.NoError(t, h.Verify())
	require.True(t, result.Failed)
	require.Equal(t, 4*units.KiB, result.Copied.Bytes)
	require.Equal(t, 8*units.KiB, result.InPlace.Bytes)
	for _, role := range h.Regions().InUse() {
		require.Equal(t, region.Role{Kind: region.Aged}, role)
	}
}
