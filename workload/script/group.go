package script

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
)

// group is the objects of one name.
type group struct {
	objects []heap.Ref
	// roots lists every root added since the last drop. Some may have been removed since.
	roots   []heldBy
	dropped bool
}

type heldBy struct {
	thread heap.Thread
	ref    heap.Ref
}

// group returns the group that new objects of a name join.
func (r *run) group(name string) *group {
	g := r.groups[name]
	switch {
	case g == nil:
		g = &group{}
		r.groups[name] = g
	case g.dropped:
		g.objects, g.dropped = g.objects[:0], false
	}
	return g
}

// resolve returns the objects that a step names, and their group.
func (r *run) resolve(o Objects) (*group, []heap.Ref, error) {
	if g, ok := r.groups[string(o)]; ok {
		return g, g.objects, nil
	}
	name, index := o.split()
	g := r.groups[name]
	if index == lastIndex {
		index = len(g.objects) - 1
	}
	if index < 0 || index >= len(g.objects) {
		return nil, nil,
			faultf("there is no %.40s, as %d objects have that name and they count from 0", o, len(g.objects))
	}
	return g, g.objects[index : index+1], nil
}

func (g *group) add(s *sim.Simulator, thread heap.Thread, ref heap.Ref, rooted bool) error {
	if len(g.objects) == heap.MaxObjects {
		return faultf("a name is limited to %d objects; drop it before it is used again", heap.MaxObjects)
	}
	g.objects = append(g.objects, ref)
	if rooted {
		return g.root(s, thread, ref)
	}
	return nil
}

func (g *group) root(s *sim.Simulator, thread heap.Thread, ref heap.Ref) error {
	if len(g.roots) == heap.MaxObjects {
		return faultf("a name is limited to %d roots between two drops", heap.MaxObjects)
	}
	g.roots = append(g.roots, heldBy{thread, ref})
	return s.AddRoot(thread, ref)
}

func (g *group) unroot(s *sim.Simulator, thread heap.Thread, ref heap.Ref) error {
	if last := len(g.roots) - 1; last >= 0 && g.roots[last] == (heldBy{thread, ref}) {
		g.roots = g.roots[:last]
	}
	return s.RemoveRoot(thread, ref)
}

func (g *group) drop(s *sim.Simulator) {
	for _, root := range g.roots {
		_ = s.RemoveRoot(root.thread, root.ref) // it fails for those that an unroot step has removed
	}
	g.roots, g.dropped = g.roots[:0], true
}
