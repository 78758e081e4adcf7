package plab_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

func machine(jdk, workers int) plab.Machine {
	return plab.Machine{JDK: jdk, Workers: workers, RegionSize: units.MiB, ObjectAlignment: 8, MinObjectSize: 16}
}

func endlessRegions() plab.Source {
	next := region.None
	return func(units.Bytes) (region.Extent, bool) {
		next++
		return region.Extent{Region: next, End: units.MiB}, true
	}
}

func newAllocator(jdk int, size units.Words) *plab.Allocator {
	m := machine(jdk, 1)
	return plab.NewAllocator(plab.Options{
		Workers: 1, Reserve: m.Reserve(), Source: endlessRegions(),
		Rule: plab.NewSizer(plab.DefaultConfig(), m, size).Rule(),
	})
}

// One worker copies 69,906 objects of 120 bytes through buffers of 4,096 words. These are the
// figures that JDK 17 logs for it.
func ExampleAllocator() {
	machine := plab.Machine{JDK: 17, Workers: 1, RegionSize: units.MiB, ObjectAlignment: 8, MinObjectSize: 16}
	regions := region.ID(0)
	allocator := plab.NewAllocator(plab.Options{
		Workers: 1,
		Reserve: machine.Reserve(),
		Rule:    plab.NewSizer(plab.DefaultConfig(), machine, 4096).Rule(),
		Source: func(units.Bytes) (region.Extent, bool) {
			regions++
			return region.Extent{Region: regions, End: machine.RegionSize}, true
		},
	})
	for range 69906 {
		allocator.Allocate(0, 120)
	}
	stats, _ := allocator.Close()
	fmt.Printf("%d = %d + %d + %d\n", stats.Allocated, stats.Used, stats.Wasted, stats.Unused)
	// Output: 8454144 = 8388720 + 32896 + 32528
}

func TestResizingMatchesTheJVM(t *testing.T) {
	for jdk, file := range map[int]string{17: "plab-resize.tsv", 25: "plab-resize-jdk25.tsv"} {
		rows := tsv.Read(t, "../testdata/hotspot/"+file)
		require.Len(t, rows, 120)
		sizers := map[string]*plab.Sizer{}
		for _, row := range rows {
			key, config := row["ParallelGCThreads"]+row["dest"], plab.DefaultConfig()
			if sizers[key] == nil {
				first := map[string]units.Words{"young": config.YoungSize, "old": config.OldSize}[row["dest"]]
				sizers[key] = plab.NewSizer(config, machine(jdk, int(row.Int(t, "workers"))), first)
			}
			got := sizers[key].Record(plab.Stats{
				Used: units.Bytes(row.Int(t, "used")), RegionEndWaste: units.Bytes(row.Int(t, "region_end_waste")),
			})
			require.EqualValues(t, row.Int(t, "calculated"), got.Calculated, row)
			require.EqualValues(t, row.Int(t, "actual"), got.Actual, row)
			require.EqualValues(t, row.Int(t, "derived_plab_this_gc"), got.Size, row)
		}
	}
}

func TestJDK17DecidesByTheObjectAndJDK25ByTheSpaceLeft(t *testing.T) {
	for _, c := range []struct {
		jdk    int
		buffer units.Words
		object units.Bytes
		want   plab.Path
	}{
		{17, 4096, 3256, plab.Refilled}, {17, 4096, 3264, plab.Direct},
		{17, 258, 184, plab.Refilled}, {17, 258, 192, plab.Direct},
		{25, 258, 2048, plab.Refilled}, {25, 258, 2056, plab.Direct},
	} {
		_, _, path := newAllocator(c.jdk, c.buffer).Allocate(0, c.object)
		require.Equal(t, c.want, path, c)
	}
}

func TestFromJDK21TheNinthBufferIsDoubled(t *testing.T) {
	for _, jdk := range []int{21, 25} {
		rule := plab.NewSizer(plab.DefaultConfig(), machine(jdk, 1), 1024).Rule()
		for refill := 1; refill <= 25; refill++ {
			require.Equal(t, 8*units.KiB<<((refill-1)/8), rule(plab.Miss{Size: 32}), "JDK %d, refill %d", jdk, refill)
		}
	}
}

func TestAFailedRefillCostsTheBufferButAFailedDirectAllocationDoesNot(t *testing.T) {
	regions := 1
	allocator := plab.NewAllocator(plab.Options{
		Workers: 1, Rule: plab.CopyCache{Min: 1024, Max: 1024}.Rule(0),
		Source: func(units.Bytes) (region.Extent, bool) { regions--; return region.Extent{End: 1024}, regions >= 0 },
	})
	for _, step := range []struct {
		size units.Bytes
		want plab.Path
	}{
		{512, plab.Refilled}, {800, plab.DirectFailed}, {256, plab.Buffered},
		{512, plab.RefillFailed}, {16, plab.RefillFailed},
	} {
		_, _, path := allocator.Allocate(0, step.size)
		require.Equal(t, step.want, path, step)
	}
	stats, _ := allocator.Close()
	require.Equal(t, plab.Stats{Allocated: 1024, Used: 768, Wasted: 256, Refills: 3, RegionsFilled: 1}, stats)
}

func TestACopyCacheGrowsWithWhatItsWorkerHasCopied(t *testing.T) {
	rule := plab.CopyCache{Min: 8 * units.KiB, Max: 128 * units.KiB, Share: 0.125, Alignment: 8}.Rule(80 * units.KiB)
	require.Equal(t, 10*units.KiB, rule(plab.Miss{Size: 768}))
	require.Equal(t, 50*units.KiB, rule(plab.Miss{Size: 768, Buffered: 400 * units.KiB}))
	require.Equal(t, 128*units.KiB, rule(plab.Miss{Size: 768, Buffered: units.GiB}))
	require.Zero(t, rule(plab.Miss{Size: 776}))
}

func TestAnImpossibleRequestFindsNoRoom(t *testing.T) {
	for name, request := range map[string]struct {
		options plab.Options
		worker  int
		size    units.Bytes
	}{
		"no source":       {plab.Options{}, 0, 16},
		"negative worker": {plab.Options{Source: endlessRegions()}, -1, 16},
		"unknown worker":  {plab.Options{Source: endlessRegions()}, 1, 16},
		"negative size":   {plab.Options{Source: endlessRegions()}, 0, -16},
	} {
		allocator := plab.NewAllocator(request.options)
		_, _, path := allocator.Allocate(request.worker, request.size)
		require.True(t, path.Failed(), name)
		stats, _ := allocator.Close()
		require.Zero(t, stats, name)
	}
	require.Zero(t, plab.NewSizer(plab.DefaultConfig(), machine(25, 1), 4096).Rule()(plab.Miss{Worker: 1, Size: 16}))
}
