package holders

import "slices"

// object is a dead object that one collection left behind, or a live one that such an object refers to.
type object struct {
	number     int32
	born, last Row
	row        Row    // or -1 if it is no sample
	name       uint64 // or 0 if no other collection speaks of it
	class      Class
	first, end int32 // of its targets
	alive      bool

	// cycle is 0 unless it is part of one. The search for those needs the other three.
	cycle, entered, lowest int32
	open                   bool

	reached bool
	// group is the holder that it has become part of, in [walk.groups], and founder is set if it was the first.
	founder bool
	group   int32
}

// group is a holder that may turn out to lead to nothing.
type group struct {
	node
	// bound is the last moment of its first member, from which the others are measured.
	bound Row
	cycle int32
	// parent is its holder in this collection, or -1, and place its own in the forest once it is needed there.
	parent, place int32
}

// pointer leads from a group to an object.
type pointer struct{ group, object int32 }

// walk is what the agent saw in one collection. Its slices are reused.
type walk struct {
	objects []object
	// targets are numbers at first, and then indexes or -1.
	targets []int32
	// byNumber gives an object's index plus one.
	byNumber []int32
	order    []uint64
	queue    []int32
	groups   []group
	// samples counts those in the tree that is being searched, and inner has the pointers that it keeps if it is large.
	samples int
	inner   []pointer
}

// reduce ends a collection. Each object goes to the oldest that reaches it, along a shortest path.
func (b *Builder) reduce() {
	w := &b.walk
	w.index()
	b.orderRoots()
	w.findCycles()
	for _, key := range w.order {
		if root := int32(key); !w.objects[root].reached {
			b.growTree(root)
		}
	}
	for _, g := range w.groups {
		if g.place >= 0 {
			b.forest[g.place].last = g.last
		}
	}
	for _, o := range w.objects {
		w.byNumber[o.number] = 0
	}
	w.objects, w.targets, w.order, w.groups = w.objects[:0], w.targets[:0], w.order[:0], w.groups[:0]
}

func (w *walk) index() {
	for i, o := range w.objects {
		if missing := int(o.number) + 1 - len(w.byNumber); missing > 0 {
			w.byNumber = append(w.byNumber, make([]int32, missing)...)
		}
		w.byNumber[o.number] = int32(i) + 1
	}
	for i, number := range w.targets {
		if w.targets[i] = -1; int(number) < len(w.byNumber) {
			w.targets[i] = w.byNumber[number] - 1
		}
	}
}

// orderRoots sorts the dead objects by birth. Births within a moment are in no sure order, so of those an object
// goes first if a holder that died earlier refers to it. Otherwise its path could end at a neighbour of the same age.
func (b *Builder) orderRoots() {
	w := &b.walk
	for i, o := range w.objects {
		if o.alive {
			continue
		}
		born := o.born + b.sameTime
		if _, awaited := b.waiting[o.name]; awaited {
			born = o.born
		}
		w.order = append(w.order, uint64(born)<<32|uint64(i))
	}
	slices.Sort(w.order)
}

// growTree takes in all that a root reaches and no older one has.
func (b *Builder) growTree(root int32) {
	w := &b.walk
	w.queue, w.inner, w.samples = w.queue[:0], w.inner[:0], 0
	b.reach(root, nil)
	for next := 0; next < len(w.queue); next++ {
		holder := &w.objects[w.queue[next]]
		for _, i := range w.targets[holder.first:holder.end] {
			switch {
			case i < 0:
			case !w.objects[i].reached:
				b.reach(i, holder)
			case !w.objects[i].alive && b.lasted(holder):
				w.inner = append(w.inner, pointer{holder.group, i})
			}
		}
	}
	if w.samples >= b.leastStructure {
		b.keepInner()
	}
}

// lasted reports whether a pause could well have come between the oldest birth on an object's path and its death.
func (b *Builder) lasted(o *object) bool { return o.last > b.walk.groups[o.group].oldest+b.sameTime }

// keepInner is for a large structure. When survivor space overflows, any of its parts may be promoted, so it
// keeps its pointers to samples of any age, and those that lead to a holder by another way.
func (b *Builder) keepInner() {
	w := &b.walk
	for _, p := range w.inner {
		if target := &w.objects[p.object]; target.row >= 0 {
			from := b.need(p.group)
			b.forest[from].otherRows = append(b.forest[from].otherRows, target.row)
		}
	}
	for _, p := range w.inner {
		target := &w.objects[p.object]
		if target.founder && target.group != p.group && w.groups[target.group].place >= 0 {
			from := b.need(p.group)
			b.forest[from].others = append(b.forest[from].others, w.groups[target.group].place)
		}
	}
}

// reach takes an object in through its holder, which is nil if nothing older refers to it.
func (b *Builder) reach(i int32, holder *object) {
	w := &b.walk
	o, parent := &w.objects[i], int32(-1)
	o.reached = true
	if holder != nil {
		parent, o.last = holder.group, max(o.last, holder.last)
	}
	younger := parent >= 0 && o.born > w.groups[parent].oldest+b.sameTime
	if o.alive {
		if _, known := b.waiting[o.name]; younger && !known {
			b.waiting[o.name] = b.need(parent)
		}
		return
	}
	earlier := b.earlierHolder(o.name)
	if o.row >= 0 {
		w.samples++
		if younger {
			b.hold(b.need(parent), o.row)
		} else if holder != nil && b.lasted(holder) {
			w.inner = append(w.inner, pointer{parent, i})
		}
		if earlier >= 0 {
			b.hold(earlier, o.row)
		}
	}
	if o.first < o.end {
		o.group = b.groupFor(o, parent, earlier)
		w.queue = append(w.queue, i)
	}
}

func (b *Builder) hold(place int32, row Row) {
	b.forest[place].rows = append(b.forest[place].rows, row)
}

// earlierHolder returns the place of a holder that died before the named object did, or -1.
func (b *Builder) earlierHolder(name uint64) int32 {
	if name == 0 {
		return -1
	}
	place, known := b.waiting[name]
	if !known {
		return -1
	}
	delete(b.waiting, name)
	return place
}

// groupFor puts an object in its holder's group if they lived at about the same time, or else in a new one.
func (b *Builder) groupFor(o *object, parent, earlier int32) int32 {
	w := &b.walk
	own := group{bound: o.last, cycle: o.cycle, parent: parent, place: -1}
	own.node = node{born: o.born, last: o.last, oldest: o.born, class: o.class, cyclic: o.cycle != 0}
	own.parents = [2]int32{-1, earlier}
	if parent >= 0 {
		g := &w.groups[parent]
		own.holdsParent = o.cycle != 0 && o.cycle == g.cycle
		together := o.born <= g.born+b.sameTime && o.last <= g.bound+b.sameTime
		if together && earlier < 0 && (o.cycle == 0 || own.holdsParent) {
			g.last = max(g.last, o.last)
			return parent
		}
		own.oldest = min(own.oldest, g.oldest)
	}
	if earlier >= 0 {
		own.oldest = min(own.oldest, b.forest[earlier].oldest)
	}
	o.founder = true
	w.groups = append(w.groups, own)
	return int32(len(w.groups) - 1)
}

// need puts a group in the forest, after those that lead to it, and returns its place.
func (b *Builder) need(wanted int32) int32 {
	groups := b.walk.groups
	var path []int32
	for g := wanted; g >= 0 && groups[g].place < 0; g = groups[g].parent {
		path = append(path, g)
	}
	for _, i := range slices.Backward(path) {
		g := &groups[i]
		if g.parent >= 0 {
			g.parents[0] = groups[g.parent].place
		}
		g.place = int32(len(b.forest))
		b.forest = append(b.forest, g.node)
	}
	return groups[wanted].place
}
