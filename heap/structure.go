package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Cohorts have no pointers, so a dead old one keeps nothing alive. A linked structure stands in for
// that nepotism: its young cohorts survive evacuations for as long as its dead old ones are taken for
// roots, which is until a marking finds them dead.

// holdingPercent of a structure must be old for it to hold the rest. A workload only guesses at the
// members, so at 0 one stray object would do.
const holdingPercent = 10

// deadStructure is linked cohorts that had members in both generations when they died.
type deadStructure struct {
	death hold
	// marked is set once a marking that began after the death is under way.
	marked bool
	// seen is set if the present evacuation has met a young member.
	seen bool
}

// LinkCohorts says that the cohorts with the given death, which must be next to come, are one
// structure in which the older refer to the younger.
func (h *Heap) LinkCohorts(death units.Bytes) {
	if death <= h.allocated.Bytes || h.regions.Count(region.Old) == 0 {
		return
	}
	h.materializeCohorts()
	var old, all units.Bytes
	for in, role := range h.regions.InUse() {
		for _, id := range h.spaces[in].objects {
			if o := h.objects.at(id); o.hold == hold(death) {
				all += h.spanOf(o)
				if role.Kind == region.Old {
					old += h.spanOf(o)
				}
			}
		}
	}
	if 100*old > holdingPercent*all {
		h.structures = append(h.structures, deadStructure{death: hold(death)})
	}
}

// heldByStructure reports whether the old part of a dead structure refers to a row.
func (h *Heap) heldByStructure(o *object) bool {
	for i := range h.structures {
		if s := &h.structures[i]; s.death == o.hold && h.regions.Role(o.region).Kind.Young() {
			s.seen = true
			return true
		}
	}
	return false
}

// forgetPromotedStructures ends an evacuation.
func (h *Heap) forgetPromotedStructures() {
	h.structures = slices.DeleteFunc(h.structures, func(s deadStructure) bool {
		return !s.seen && s.death <= hold(h.allocated.Bytes)
	})
	for i := range h.structures {
		h.structures[i].seen = false
	}
}

func (h *Heap) markStructures() {
	for i := range h.structures {
		h.structures[i].marked = h.structures[i].death <= hold(h.allocated.Bytes)
	}
}

func (h *Heap) sweepStructures() {
	h.structures = slices.DeleteFunc(h.structures, func(s deadStructure) bool { return s.marked })
}
