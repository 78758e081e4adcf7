package heap

// Layout is how a collector wants its heap arranged.
type Layout struct {
	// Allocation says where the mutator puts new objects.
	Allocation Allocation
	// FreeOrder says which free region is handed out next.
	FreeOrder FreeOrder
	// Order says whether an evacuation starts with the threads' stacks or with the cards.
	Order ScanOrder
	// Barrier says which references the write barrier remembers.
	Barrier Barrier
	// Humongous puts an object over half a region in adjacent regions of its own. Otherwise an
	// object too large for a region is an arraylet.
	Humongous bool
	// Pages is the other way to hold large objects, and needs [InEden].
	Pages Pages
	// FreeLists makes a sweep list the holes it leaves, for [Heap.Claim].
	FreeLists bool
	// Contexts is the number of allocation contexts, or 0 to have one eden for each node.
	Contexts int
	// Resizes says that the collector commits and uncommits regions. Without it the heap has its
	// whole size from the start, whatever [Config.InitialSize] is.
	Resizes bool
	// BreadthFirst says that the collector copies level by level, as Balanced does. That spreads the
	// objects of a chain far apart: see [Heap.ChainRuns].
	BreadthFirst bool
}

// Allocation is where the mutator puts new objects.
type Allocation uint8

// The ways to allocate. Under all but the first, the threads share one allocation area, whatever their nodes.
const (
	// InEden takes a free region whenever the last one is full.
	InEden Allocation = iota
	// InHoles fills the holes that a sweep left before it takes a free region.
	InHoles
	// Directed has the collector say where, with [Heap.AllocateIn].
	Directed
)

// FreeOrder is the order in which free regions are handed out.
type FreeOrder uint8

// The orders.
const (
	// LowestFirst fills the heap from its bottom.
	LowestFirst FreeOrder = iota
	// YoungFromTop takes eden from the highest free regions, as G1 does.
	YoungFromTop
	// LastFreedFirst keeps the free regions on a stack, as OpenJ9 does. Like OpenJ9, the mutator then
	// also comes back to every eden region that a large object made it leave.
	LastFreedFirst
)

// oneStretch reports whether the mutator has at most one stretch open, which may be in any region.
func (l Layout) oneStretch() bool { return l.Allocation != InEden }
