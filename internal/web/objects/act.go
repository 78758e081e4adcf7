package objects

import (
	"cmp"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

var operationNames = map[heap.Operation]string{
	heap.Marking: "mark", heap.Sweeping: "sweep", heap.Evacuating: "evacuate", heap.Compacting: "compact",
	heap.Relocating: "relocate",
}

// builder makes the act of one operation. Its boxes are in address order, as they lay before.
type builder struct {
	Act
	op     *operation
	areaOf map[region.ID]int
	// moved finds a box by the address to which it has gone.
	moved map[heap.Address]int
}

// actOf returns an act with no steps for an operation that did nothing worth showing.
func actOf(op *operation, numbers *numbering) Act {
	b := &builder{
		Act: Act{Operation: operationNames[op.kind], Concurrent: op.concurrent, Areas: []Area{}, Boxes: []Box{}},
		op:  op, areaOf: map[region.ID]int{}, moved: map[heap.Address]int{},
	}
	b.addAreas()
	b.addObjects()
	b.findDead()
	steps := b.replay()
	b.compareWithAfter()
	numbers.number(b)
	b.addUnlisted()
	b.Steps = b.frame(steps)
	return b.Act
}

func (b *builder) addAreas() {
	before, after := b.op.before.regions, b.op.after.regions
	ids := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(ids)
	free := Role{Kind: region.Free.String()}
	for _, id := range slices.Compact(ids) {
		_, inUse := before[id]
		b.areaOf[id] = len(b.Areas)
		b.Areas = append(b.Areas, Area{
			Region: id, Regions: 1, Before: cmp.Or(before[id].role, free), After: cmp.Or(after[id].role, free),
			Collected: inUse && (b.op.set == nil || slices.Contains(b.op.set, id)),
		})
	}
}

func (b *builder) placeOf(a heap.Address) Place { return Place{b.areaOf[a.Region], a.Offset} }

func (b *builder) addressOf(p Place) heap.Address {
	return heap.Address{Region: b.Areas[p.Area].Region, Offset: p.Offset}
}

// addObjects makes a box of each row, or several where the operation parted the row's objects.
func (b *builder) addObjects() {
	objects, cuts := b.op.before.objects, b.cuts()
	first := make([]int, len(objects)+1)
	names := map[string]int{}
	for i, o := range objects {
		first[i+1] = first[i] + 1 + len(cuts[i])
		names[o.Name]++
	}
	b.Boxes = slices.Grow(b.Boxes, first[len(objects)])
	for i, o := range objects {
		if o.Nth == 1 && names[o.Name] == 1 {
			o.Nth = 0
		}
		var start int64
		for _, end := range append(cuts[i], o.Count) {
			box := Box{
				Name: o.Name, Nth: o.Nth, Count: end - start, Bytes: o.Size * units.Bytes(end-start),
				At: b.placeOf(o.Address), Root: o.Root, Marked: o.Marked,
			}
			box.At.Offset += o.Size * units.Bytes(start)
			b.Boxes, start = append(b.Boxes, box), end
		}
		last := &b.Boxes[len(b.Boxes)-1]
		for _, r := range o.References {
			last.Pointers = append(last.Pointers, Pointer{Target: first[r.Target], Remembered: r.Remembered, slot: r.Slot})
		}
	}
}

// cuts returns, for each row that was parted, the counts of objects after which it was, in order.
func (b *builder) cuts() map[int][]int64 {
	objects, cuts := b.op.before.objects, map[int][]int64{}
	for _, s := range b.op.steps {
		if s.Kind != heap.Marked && s.Kind != heap.Copied {
			continue
		}
		if i := covering(objects, s.At); i != none && objects[i].Count > 1 {
			start := int64((s.At.Offset - objects[i].Offset) / objects[i].Size)
			cuts[i] = append(cuts[i], start, start+s.Count)
		}
	}
	for i, at := range cuts {
		slices.Sort(at)
		cuts[i] = slices.DeleteFunc(slices.Compact(at), func(n int64) bool { return n == 0 || n >= objects[i].Count })
	}
	return cuts
}

// covering returns the index of the row that has an object at an address, or none.
func covering(objects []heap.Object, at heap.Address) int {
	i, found := slices.BinarySearchFunc(objects, at, func(o heap.Object, at heap.Address) int {
		return cmp.Or(cmp.Compare(o.Region, at.Region), cmp.Compare(o.Offset, at.Offset))
	})
	if found {
		return i
	}
	if i--; i >= 0 && objects[i].Region == at.Region &&
		at.Offset < objects[i].Offset+objects[i].Size*units.Bytes(objects[i].Count) {
		return i
	}
	return none
}

// findDead traces the listing, whose rows are whole, and gives each box the answer for its row.
func (b *builder) findDead() {
	objects := b.op.before.objects
	alive := make([]bool, len(objects))
	var stack []int
	reach := func(i int) {
		if !alive[i] {
			alive[i], stack = true, append(stack, i)
		}
	}
	for i, o := range objects {
		if o.Root {
			reach(i)
		}
	}
	for len(stack) > 0 {
		holder := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, r := range objects[holder].References {
			reach(r.Target)
		}
	}
	for i := range b.Boxes {
		b.Boxes[i].Dead = !alive[covering(objects, b.addressOf(b.Boxes[i].At))]
	}
}

// finalPlace is where a box is once the act is over, unless it is reclaimed.
func (box *Box) finalPlace() Place {
	if box.To != nil {
		return *box.To
	}
	return box.At
}

// compareWithAfter learns from the second listing what was reclaimed, and what is remembered now.
func (b *builder) compareWithAfter() {
	after := b.op.after.objects
	for i := range b.Boxes {
		box := &b.Boxes[i]
		row := covering(after, b.addressOf(box.finalPlace()))
		if box.Reclaimed = row == none; box.Reclaimed {
			continue
		}
		// No operation changes a slot, so the two lists match.
		for j := range min(len(box.Pointers), len(after[row].References)) {
			box.Pointers[j].RememberedAfter = after[row].References[j].Remembered
		}
	}
}

// addUnlisted puts each region's dead cohorts in the first gaps between its other objects. These boxes come
// last, out of address order.
func (b *builder) addUnlisted() {
	listed := b.Boxes
	for area, each := range b.Areas {
		left, end := b.op.before.regions[each.Region].unlisted, units.Bytes(0)
		fill := func(gap units.Bytes) {
			if gap = min(gap, left); gap > 0 {
				gone := b.op.after.regions[each.Region].unlisted == 0
				b.Boxes = append(b.Boxes, Box{Bytes: gap, At: Place{area, end}, Dead: true, Reclaimed: gone})
				left -= gap
			}
		}
		for ; len(listed) > 0 && listed[0].At.Area == area; listed = listed[1:] {
			fill(listed[0].At.Offset - end)
			end = listed[0].At.Offset + listed[0].Bytes
		}
		fill(left)
	}
}
