package holders

// leastCycle is the objects from which a cycle counts. Smaller ones, such as an object and an instance of its
// inner class, are everywhere, and are copied in one go.
const leastCycle = 6

// visit is an object on the path of the search, and the next of its targets to look at.
type visit struct{ object, next int32 }

// findCycles gives the same cycle to objects that all reach each other, by Tarjan's algorithm.
func (w *walk) findCycles() {
	var path []visit
	var open []int32
	var entered int32
	enter := func(i int32) {
		entered++
		o := &w.objects[i]
		o.entered, o.lowest, o.open = entered, entered, true
		path, open = append(path, visit{i, o.first}), append(open, i)
	}
	for root := range w.objects {
		if w.objects[root].entered == 0 {
			enter(int32(root))
		}
		for len(path) > 0 {
			at := &path[len(path)-1]
			o := &w.objects[at.object]
			if at.next == o.end {
				if path = path[:len(path)-1]; len(path) > 0 {
					holder := &w.objects[path[len(path)-1].object]
					holder.lowest = min(holder.lowest, o.lowest)
				}
				open = w.closeCycle(o, open)
				continue
			}
			target := w.targets[at.next]
			switch at.next++; {
			case target < 0:
			case w.objects[target].entered == 0:
				enter(target)
			case w.objects[target].open:
				o.lowest = min(o.lowest, w.objects[target].entered)
			}
		}
	}
}

// closeCycle takes a finished object's cycle off the open ones, if it was the first of it to be entered.
func (w *walk) closeCycle(o *object, open []int32) []int32 {
	if o.lowest < o.entered {
		return open
	}
	first := len(open) - 1
	for w.objects[open[first]].entered != o.entered {
		first--
	}
	for _, member := range open[first:] {
		w.objects[member].open = false
		if len(open)-first >= leastCycle {
			w.objects[member].cycle = o.entered
		}
	}
	return open[:first]
}
