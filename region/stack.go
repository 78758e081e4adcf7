package region

import "slices"

// freeStack is one node's free regions, in the order in which OpenJ9 hands them out: the last freed first.
type freeStack struct {
	// idle regions have held objects, and keep their memory pool. Bare ones are new, or were leaves.
	idle, bare []ID
}

// freeStacks is indexed by node.
type freeStacks []freeStack

// UseStacks makes the free list a stack for each node, as OpenJ9's is, and not a list in address
// order. [Request.FromTop] then has no effect.
func (t *Table) UseStacks() {
	t.stacks = make(freeStacks, t.machine.Nodes)
	for id := t.free.Next(0); id >= 0; id = t.free.Next(id + 1) {
		t.stacks[t.Node(ID(id))].push(ID(id), Free)
	}
}

func (s *freeStack) push(id ID, was Kind) {
	if was.HoldsObjects() {
		s.idle = append(s.idle, id)
	} else {
		s.bare = append(s.bare, id)
	}
}

// remove looks at the tops first, which is where a region that was taken lies.
func (s *freeStack) remove(id ID) {
	for depth := 1; depth <= max(len(s.idle), len(s.bare)); depth++ {
		for _, stack := range [...]*[]ID{&s.idle, &s.bare} {
			if at := len(*stack) - depth; at >= 0 && (*stack)[at] == id {
				*stack = slices.Delete(*stack, at, at+1)
				return
			}
		}
	}
}

// top returns the next region of the node that was asked for, or else of the next node that has one.
// A leaf needs no memory pool, so it leaves the idle regions to objects for as long as it can.
func (s freeStacks) top(request Request) ID {
	for i := range s {
		stack := s[(max(0, int(request.Node))+i)%len(s)]
		preferred, other := stack.idle, stack.bare
		if request.Kind == Leaf {
			preferred, other = other, preferred
		}
		if len(preferred) > 0 {
			return preferred[len(preferred)-1]
		}
		if len(other) > 0 {
			return other[len(other)-1]
		}
	}
	return None
}
