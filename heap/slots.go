package heap

const (
	// maxNarrow is the count above which an object's slots get a slice of their own.
	maxNarrow = 253
	// chained and wideSlots stand in a row for its count: one slot for several objects, and that slice.
	chained   = 254
	wideSlots = 255

	slotChunkShift = 12
	slotChunkCells = 1 << slotChunkShift
)

// slotArena stores reference slots. A single slot stays in the object's row, a few share a chunk,
// and many have a slice.
type slotArena struct {
	chunks []*[slotChunkCells]handle
	next   handle                  // the first cell never used
	free   [maxNarrow + 1][]handle // by count: the first cells of free blocks
	wide   [][]handle
	vacant []handle // indexes into wide
	held   int
}

// of returns an object's slots.
func (a *slotArena) of(o *object) []handle {
	switch count := handle(o.slotCount); {
	case count <= 1:
		return o.slot[:count]
	case count == chained:
		return o.slot[:]
	case count == wideSlots:
		return a.wide[o.slot[0]]
	default:
		return a.block(o.slot[0], count)
	}
}

func (a *slotArena) block(start, count handle) []handle {
	return a.chunks[start>>slotChunkShift][start%slotChunkCells:][:count]
}

// attach gives a new object its null slots.
func (a *slotArena) attach(o *object, count int) {
	a.held += count
	o.slotCount = uint8(count)
	switch {
	case count > maxNarrow:
		o.slotCount, o.slot[0] = wideSlots, a.takeWide(count)
	case count > 1:
		o.slot[0] = a.takeBlock(handle(count))
	}
}

func (a *slotArena) takeWide(count int) handle {
	index := handle(len(a.wide))
	if last := len(a.vacant) - 1; last >= 0 {
		index, a.vacant = a.vacant[last], a.vacant[:last]
	} else {
		a.wide = append(a.wide, nil)
	}
	// Reuse the slice left here unless that would pin much more memory than is needed.
	if old := a.wide[index]; cap(old) >= count && cap(old) <= 2*count {
		a.wide[index] = old[:count]
		clear(a.wide[index])
	} else {
		a.wide[index] = make([]handle, count)
	}
	return index
}

func (a *slotArena) takeBlock(count handle) handle {
	if free := a.free[count]; len(free) > 0 {
		start := free[len(free)-1]
		a.free[count] = free[:len(free)-1]
		clear(a.block(start, count))
		return start
	}
	if end := handle(len(a.chunks)) << slotChunkShift; a.next+count > end {
		a.chunks = append(a.chunks, new([slotChunkCells]handle))
		a.next = end
	}
	a.next += count
	return a.next - count
}

func (a *slotArena) release(o *object) {
	count := int(o.slotCount)
	switch {
	case count == chained:
		count = 1
	case count == wideSlots:
		if count = len(a.wide[o.slot[0]]); count > slotChunkCells {
			a.wide[o.slot[0]] = nil
		}
		a.vacant = append(a.vacant, o.slot[0])
	case count > 1:
		a.free[count] = append(a.free[count], o.slot[0])
	}
	a.held -= count
}
