package heap_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// A census tells what is really alive, and changes nothing.
func ExampleHeap_Census() {
	config := heap.Config{Size: 64 * units.KiB, RegionSize: 4 * units.KiB, ObjectAlignment: 8, MinObjectSize: 16}
	h, _ := heap.New(config, numa.Config{Nodes: 1}, heap.Layout{})
	parent, _ := h.Allocate(0, 24, 1)
	child, _ := h.Allocate(0, 100, 0)
	_, _ = h.Allocate(0, 500, 0) // garbage
	_ = h.AddRoot(0, parent)
	_ = h.Store(parent, 0, child)
	fmt.Println(h.Census()[0], "of", h.Usage(0).Used, "bytes are alive; verified:", h.Verify() == nil)
	// Output: 128 of 632 bytes are alive; verified: true
}

type fixture struct {
	*heap.Heap
	t *testing.T
}

func newFixture(t *testing.T, layout heap.Layout) fixture {
	config := heap.Config{Size: 256 * units.KiB, RegionSize: 4 * units.KiB, ObjectAlignment: 8, MinObjectSize: 16}
	h, err := heap.New(config, numa.Config{Nodes: 1}, layout)
	require.NoError(t, err)
	return fixture{h, t}
}

func (f fixture) rooted(size units.Bytes, slots int) heap.Ref {
	ref, err := f.Allocate(0, size, slots)
	require.NoError(f.t, err)
	require.NoError(f.t, f.AddRoot(0, ref))
	return ref
}

// collect marks eden and some more regions in place, and returns the eden regions that are left.
func (f fixture) collect(more ...region.ID) []region.ID {
	retained := f.Evacuate(nil, slices.Concat(f.Eden(), more), nil).Retained
	for _, id := range retained {
		f.Regions().Assign(id, region.Role{Kind: region.Aged})
	}
	require.NoError(f.t, f.Verify())
	return retained
}

func TestRootsAreAMultisetForEachThread(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	ref := f.rooted(32, 0)
	require.ErrorIs(t, f.RemoveRoot(1, ref), heap.ErrNotRoot)
	for _, thread := range []heap.Thread{0, 7} {
		require.NoError(t, f.AddRoot(thread, ref))
	}
	require.NoError(t, f.RemoveRoot(0, ref))
	require.NoError(t, f.RemoveRoot(0, ref))
	require.ErrorIs(t, f.RemoveRoot(0, ref), heap.ErrNotRoot)
	home := f.collect()
	require.NoError(t, f.RemoveRoot(7, ref))
	f.collect(home...)
	require.False(t, f.Holds(ref))

	successor := f.rooted(32, 0)
	require.ErrorIs(t, f.AddRoot(0, ref), heap.ErrZombie, "a stale Ref must not name the row's next object")
	require.True(t, f.Holds(successor))
}

func TestADeadObjectOutsideTheSetKeepsItsReferent(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	parent := f.rooted(32, 1)
	home := f.collect()
	child, _ := f.Allocate(0, 32, 0)
	require.NoError(t, f.Store(parent, 0, child))
	require.NoError(t, f.RemoveRoot(0, parent))
	next := f.collect()
	require.True(t, f.Holds(child))
	f.collect(home[0], next[0])
	require.Zero(t, f.Held())
}

func TestArrayletShapes(t *testing.T) {
	for size, want := range map[units.Bytes]heap.Demand{
		4088:             {Eden: 1},           // contiguous
		4096:             {Eden: 1, Large: 1}, // no room for a spine beside the data
		16 + 8192:        {Eden: 1, Large: 2},
		16 + 8192 + 100:  {Eden: 1, Large: 2}, // hybrid: the rest is in the spine
		16 + 8192 + 4090: {Eden: 1, Large: 3},
	} {
		f := newFixture(t, heap.Layout{})
		require.Equal(t, want, f.Demand(0, size), size)
		array := f.rooted(size, 0)
		spine := f.collect()
		require.Equal(t, want.Large, f.Regions().Count(region.Leaf))
		require.NoError(t, f.RemoveRoot(0, array))
		f.collect()
		require.Equal(t, want.Large, f.Regions().Count(region.Leaf), "leaves wait for their spine's region")
		f.collect(spine...)
		require.Equal(t, 64, f.Regions().Count(region.Free))
	}
}

func TestHumongousMeansMoreThanHalfARegion(t *testing.T) {
	f := newFixture(t, heap.Layout{Humongous: true})
	require.Equal(t, heap.Demand{Eden: 1}, f.Demand(0, 2048))
	require.Equal(t, heap.Demand{Large: 1}, f.Demand(0, 2056))
	f.rooted(4097, 0)
	require.Equal(t, 8*units.KiB, f.Used())
	require.Equal(t, region.ID(0), f.Owner(1))
}

func TestAnOverflowedSetIsRebuiltByMarking(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	popular := f.rooted(32, 0)
	home := f.collect()[0]
	for range 6 {
		require.NoError(t, f.Store(f.rooted(512, 1), 0, popular))
	}
	f.collect()
	require.Zero(t, f.LimitRememberedSets(6, 100))
	require.Equal(t, 1, f.LimitRememberedSets(6, 5), "the pool is a limit too")
	require.Equal(t, heap.Overflowed, f.Tracking(home))

	f.StartMarking()
	require.Equal(t, heap.Rebuilding, f.Tracking(home))
	_, rebuilt := f.FinishMarking()
	require.Equal(t, 1, rebuilt)
	require.Equal(t, 6, f.Cards(home))
	require.Equal(t, 1, f.LimitRememberedSets(5, 100))
}

func TestMarkingKeepsWhatIsStoredBehindItsBack(t *testing.T) {
	f := newFixture(t, heap.Layout{FreeLists: true})
	scanned, hidden, garbage := f.rooted(32, 1), f.rooted(32, 0), f.rooted(3000, 0)
	f.rooted(32, 0)
	home := f.collect()[0]
	require.NoError(t, f.RemoveRoot(0, hidden))
	require.NoError(t, f.RemoveRoot(0, garbage))
	f.StartMarking()
	f.Mark(units.GiB)
	require.NoError(t, f.Store(scanned, 0, hidden))
	f.FinishMarking()
	f.Sweep()
	require.True(t, f.Holds(hidden))
	require.False(t, f.Holds(garbage))
	hole, ok := f.Claim(home, 2000)
	require.True(t, ok)
	require.Equal(t, region.Extent{Region: home, Start: 64, End: 3064}, hole)
}

func TestASnapshotLeavesFloatingGarbage(t *testing.T) {
	f := newFixture(t, heap.Layout{Humongous: true})
	before, during := f.rooted(32, 0), f.rooted(32, 0)
	f.collect()
	require.NoError(t, f.RemoveRoot(0, before))
	require.Equal(t, units.Bytes(32), f.MarkSnapshot())
	require.NoError(t, f.RemoveRoot(0, during))
	f.FinishMarking()
	f.Sweep()
	require.False(t, f.Holds(before))
	require.True(t, f.Holds(during))
}

func TestTheVerifierShowsThePathToALostObject(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	parent := f.rooted(32, 3)
	f.collect()
	child, _ := f.Allocate(0, 32, 0)
	require.NoError(t, f.Store(parent, 2, child))
	f.Stabilize(f.Eden()[0]) // so that the collection breaks its contract
	f.Evacuate(nil, slices.Clone(f.Eden()), nil)

	var failure *heap.VerifyError
	require.ErrorAs(t, f.Verify(), &failure)
	require.Equal(t, []heap.PathStep{{Object: parent, Region: 0, Slot: 2}, {Object: child, Region: 1, Slot: -1}}, failure.Violations[0].Path)
	require.ErrorContains(t, failure, "root -> object 1 in region 0, slot 2 -> object 2 in region 1")
}

func TestImpossibleOperationsAreRefused(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	ref := f.rooted(32, 2)
	refusal := func(_ heap.Ref, err error) error { return err }
	for _, err := range []error{
		refusal(f.Allocate(0, 0, 0)), refusal(f.Allocate(0, 1<<62, 0)), refusal(f.Allocate(0, 32, 4_000_000_000)),
		refusal(f.Allocate(0, 32, -1)), refusal(f.Allocate(-1, 32, 0)), refusal(f.Load(ref, 2)),
		f.Store(ref, -1, heap.Null), f.AddRoot(heap.MaxThreads, ref),
	} {
		require.ErrorIs(t, err, heap.ErrInvalid)
	}
	require.ErrorIs(t, refusal(f.Allocate(0, units.MiB, 0)), heap.ErrFull)
	require.ErrorIs(t, f.Store(ref, 0, ref+1), heap.ErrZombie)
	require.NoError(t, f.Verify())
}

func TestARegionThatDoesNotExistLooksFree(t *testing.T) {
	f := newFixture(t, heap.Layout{Humongous: true})
	for _, id := range []region.ID{region.None, region.ID(f.Regions().Len())} {
		f.Stabilize(id)
		require.Zero(t, f.Usage(id))
		require.Zero(t, f.Cards(id))
		require.Equal(t, heap.Complete, f.Tracking(id))
		require.Equal(t, id, f.Owner(id))
		require.False(t, f.IsPrimitiveHumongous(id))
	}
}

func TestASetThatLeavesEdenOutNeedsTheFullBarrier(t *testing.T) {
	for barrier, breach := range map[heap.Barrier]bool{heap.RememberOld: true, heap.NoBarrier: true, heap.RememberAll: false} {
		f := newFixture(t, heap.Layout{Barrier: barrier})
		child := f.rooted(32, 0)
		home := f.collect()
		parent := f.rooted(32, 1)
		eden := slices.Clone(f.Eden())
		f.Evacuate(nil, home, nil)
		require.NoError(t, f.Breach(), "nothing is missed while eden has no reference into the set")

		require.NoError(t, f.Store(parent, 0, child))
		require.NoError(t, f.RemoveRoot(0, child))
		f.Evacuate(nil, home, nil)
		require.Equal(t, !breach, f.Holds(child))
		if breach {
			require.ErrorContains(t, f.Breach(), "leaves out eden region")
			continue
		}
		require.NoError(t, f.Breach())
		f.rooted(32, 0)
		require.Equal(t, eden, f.Eden(), "the mutator goes on where it was")
	}
}

func TestTheMutatorTakesTheSmallestHoleThatFits(t *testing.T) {
	f := newFixture(t, heap.Layout{Allocation: heap.InHoles, Barrier: heap.NoBarrier})
	for _, gap := range []units.Bytes{1984, 64, 512} {
		_, err := f.Allocate(0, gap, 0)
		require.NoError(t, err)
		f.rooted(16, 0)
	}
	f.rooted(4096-2608, 0)
	f.MarkAndSweep()
	f.Regions().Assign(0, region.Role{Kind: region.Old})
	require.Equal(t, units.Bytes(1536), f.Used())
	require.Equal(t, heap.Demand{Eden: 1}, f.Demand(0, 1992))
	for _, size := range []units.Bytes{64, 512, 1984} {
		require.Zero(t, f.Demand(0, size))
		f.rooted(size, 0)
		require.NoError(t, f.Verify())
	}
	require.Equal(t, heap.Usage{Used: 4096, ObjectBytes: 4096}, f.Usage(0))
	require.Equal(t, 63, f.Regions().Count(region.Free))
}
