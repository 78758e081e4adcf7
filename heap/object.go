package heap

import (
	"math/bits"
	"slices"

	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// handle is an object's row. Slots hold handles, so moving an object updates no reference.
// Handle 0 is null. Nothing that a run reports may depend on a handle's value.
type handle uint32

// object is one row: 32 bytes and no pointer, so Go's collector has nothing to scan.
type object struct {
	hold   hold
	region region.ID
	offset uint32
	size   uint32 // the workload's size; for a large object, that of the part in this region
	// generation is odd while the row is in use, and tells a stale Ref from a current one.
	generation uint32
	slot       [1]handle // the only slot, or where the arena keeps them; without slots, a run's length less one
	thread     uint16    // the thread that rooted it last; in a chain, the row's length less one
	slotCount  uint8     // or chained, or wideSlots for any larger count
	flags      objectFlags
}

// objectFlags keeps the age in its low four bits, as HotSpot's mark word does.
type objectFlags uint8

const (
	ageMask     objectFlags = 15
	flagMarked  objectFlags = 1 << (iota + 3) // reached by the present marking
	flagInPlace                               // survived the present evacuation without moving
	flagLarge                                 // has an entry in Heap.large
	flagShared                                // has its roots counted in Heap.sharedRoots
)

func (o *object) is(flag objectFlags) bool { return o.flags&flag != 0 }
func (o *object) age() region.Age          { return region.Age(o.flags & ageMask) }
func (o *object) inUse() bool              { return o.generation&1 != 0 }
func (o *object) ref(id handle) Ref        { return Ref(o.generation)<<32 | Ref(id) }

// hold says why an object is a root: a count of root entries with the top bit set, or else the
// clock at which a cohort dies. Either way it is a root while its hold is above the clock.
type hold uint64

const counted hold = 1 << 63

func (o *object) isRoot(clock units.Bytes) bool { return o.hold > hold(clock) }

// Rows come in chunks so that growing the table copies nothing.
const (
	chunkShift = 10
	chunkRows  = 1 << chunkShift
)

// objectTable hands out the lowest free row, which keeps neighbours in the heap close in the table.
type objectTable struct {
	chunks []*[chunkRows]object
	free   bitset.Set
	lowest int      // no row below it is on the free list
	ready  []handle // rows off the free list that wait to be taken, the last first
	inUse  int
	warmth uint32 // keeps the compiler from dropping the loads of warm
}

func (t *objectTable) at(id handle) *object { return &t.chunks[id>>chunkShift][id%chunkRows] }

func (t *objectTable) rows() int { return len(t.chunks) * chunkRows }

// warmStride is how many rows one call of warm fetches.
const warmStride = 64

// cachedChunks is the size up to which the table stays in the processor's cache, and needs no warming.
const cachedChunks = 16

// warm is called for each position of a walk over a list of objects, and now and then loads the
// rows ahead. The walk's branches would make the processor wait for one cache miss at a time.
func (t *objectTable) warm(list []handle, i int) {
	if i%warmStride == 0 && len(t.chunks) > cachedChunks {
		t.load(list[i:min(i+warmStride, len(list))])
	}
}

func (t *objectTable) load(list []handle) {
	var sum uint32
	for _, id := range list {
		sum += t.at(id).generation
	}
	t.warmth = sum
}

// resolve returns the row that ref names, or nil.
func (t *objectTable) resolve(ref Ref) *object {
	if chunk := int(handle(ref) >> chunkShift); chunk < len(t.chunks) {
		if o := &t.chunks[chunk][ref%chunkRows]; o.generation == uint32(ref>>32) && o.inUse() {
			return o
		}
	}
	return nil
}

// take returns a row of which only the generation is set.
func (t *objectTable) take() (handle, *object) {
	if len(t.ready) == 0 {
		t.prepare()
	}
	id := t.ready[len(t.ready)-1]
	t.ready = t.ready[:len(t.ready)-1]
	t.inUse++
	o := t.at(id)
	*o = object{generation: o.generation + 1}
	return id, o
}

// prepare takes the next rows off the free list, and loads them all at once.
func (t *objectTable) prepare() {
	row := t.free.Next(t.lowest)
	if row < 0 {
		row = t.grow()
	}
	first, members := t.free.TakeWord(row)
	t.lowest = first + bitset.WordSize
	t.ready = slices.Grow(t.ready, bitset.WordSize)[:bits.OnesCount64(members)]
	for i := len(t.ready) - 1; i >= 0; i-- {
		t.ready[i] = handle(first + bits.TrailingZeros64(members))
		members &= members - 1
	}
	t.load(t.ready)
}

func (t *objectTable) grow() (first int) {
	first = max(1, t.rows())
	t.chunks = append(t.chunks, new([chunkRows]object))
	t.free.Grow(t.rows())
	for row := first; row < t.rows(); row++ {
		t.free.Add(row)
	}
	return first
}

// release leaves the row's hold alone, so that the verifier can see a root that was reclaimed.
func (t *objectTable) release(id handle, o *object) {
	o.generation++
	t.free.Add(int(id))
	t.lowest = min(t.lowest, int(id))
	t.inUse--
}

// recycle releases a row that the next take should have, while it is still in the processor's cache.
func (t *objectTable) recycle(id handle, o *object) {
	o.generation++
	t.ready = append(t.ready, id)
	t.inUse--
}
