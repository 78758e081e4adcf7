package heap

import "github.com/regionsim/regionsim/region"

// Breach returns a [*VerifyError] if an evacuation has missed a reference because its set broke the
// rules of [Heap.Evacuate]. The heap is corrupt from then on.
func (h *Heap) Breach() error {
	if h.breach == nil {
		return nil
	}
	return h.breach
}

// checkSet looks for a reference into the set that no remembered set has. A set that keeps the rules
// can have none, which takes only a look at its regions to see.
func (h *Heap) checkSet(set []region.ID) {
	if h.slots.held == 0 || h.breach != nil || h.keepsTheRules(set) {
		return
	}
	v := verifier{Heap: h}
	for in, role := range h.regions.InUse() {
		if h.spaces[in].evacuation != notInSet {
			continue
		}
		for _, id := range h.spaces[in].objects {
			v.checkUnseen(id, role.Kind)
			if len(v.violations) > 0 {
				h.breach = &VerifyError{v.violations[:1]}
				return
			}
		}
	}
}

func (h *Heap) keepsTheRules(set []region.ID) bool {
	leftOut := 0
	for kind := region.Eden; kind <= region.Leaf; kind++ {
		if kind.HoldsObjects() && h.layout.Barrier.skips(kind) {
			leftOut += h.regions.Count(kind)
		}
	}
	for _, id := range set {
		if h.Tracking(id) != Complete {
			return false
		}
		if h.layout.Barrier.skips(h.regions.Role(id).Kind) {
			leftOut--
		}
	}
	return leftOut == 0
}

// checkUnseen checks an object outside the set, which is in a region of the given kind.
func (v *verifier) checkUnseen(id handle, kind region.Kind) {
	from := v.objects.at(id)
	for _, target := range v.slots.of(from) {
		switch into := v.objects.at(target).region; {
		case target == 0 || v.spaces[into].evacuation == notInSet:
		case v.layout.Barrier.skips(kind):
			v.fail(Remembering, into,
				"the collection set leaves out %v region %d, whose reference into region %d the barrier did not "+
					"remember; collect that region too, or set the layout's Barrier to RememberAll", kind, from.region, into)
		case v.Tracking(into) != Complete:
			v.fail(Remembering, into,
				"the collection set has region %d, whose remembered set is %v and so may lack the reference "+
					"from region %d", into, v.Tracking(into), from.region)
		}
	}
}
