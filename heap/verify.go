package heap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/region"
)

// Invariant names a rule that the verifier checks.
type Invariant string

// The invariants.
const (
	// Reachability: every object that a root reaches is present.
	Reachability Invariant = "reachability"
	// Overlap: objects and holes share no byte, and lie below their region's top.
	Overlap Invariant = "overlap"
	// Alignment: every object starts at a multiple of the object alignment.
	Alignment Invariant = "alignment"
	// Accounting: every count agrees with the objects, and every region has a use or is free.
	Accounting Invariant = "accounting"
	// Remembering: a complete remembered set has every reference into its region.
	Remembering Invariant = "remembered-set"
	// Capacity: every object is in one of the collector's spaces, and none holds more than its size.
	Capacity Invariant = "capacity"
)

// Violation is one breach of an invariant.
type Violation struct {
	Invariant Invariant
	// Region is where it was found, or [region.None].
	Region  region.ID
	Problem string
	// Path leads from a root to a lost object, which is its last step.
	Path []PathStep
}

// PathStep is one object on a path from a root.
type PathStep struct {
	Object Ref
	// Region is where the object is, or last was.
	Region region.ID
	// Slot is the slot that leads to the next step, or -1 on the last.
	Slot int
}

func (v Violation) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", v.Invariant, v.Problem)
	const ends = 6 // of a long path, only this many steps at each end are worth reading
	for i, step := range v.Path {
		switch {
		case i == 0:
			text.WriteString("; path: root")
		case i == ends && len(v.Path) > 2*ends:
			fmt.Fprintf(&text, " -> (%d more)", len(v.Path)-2*ends)
		}
		if i < ends || i >= len(v.Path)-ends {
			fmt.Fprintf(&text, " -> %s in region %d", name(handle(step.Object)), step.Region)
			if step.Slot >= 0 {
				fmt.Fprintf(&text, ", slot %d", step.Slot)
			}
		}
	}
	return text.String()
}

func name(id handle) string { return fmt.Sprintf("object %d", id) }

// VerifyError lists everything that is wrong with a heap.
type VerifyError struct{ Violations []Violation }

func (e *VerifyError) Error() string {
	lines := []string{fmt.Sprintf("the heap failed verification (violations: %d)", len(e.Violations))}
	for _, v := range e.Violations {
		lines = append(lines, "  "+v.String())
	}
	return strings.Join(lines, "\n")
}

// verifier reads the heap's tables and shares no traversal with the collectors.
type verifier struct {
	*Heap
	violations []Violation
}

// Verify checks every invariant over the whole heap, and returns a [*VerifyError] with all the
// violations. It changes no later result.
func (h *Heap) Verify() error {
	h.materializeCohorts()
	v := verifier{Heap: h}
	v.checkReachable()
	v.checkRegions()
	v.checkReferences()
	v.checkPartitions()
	if len(v.violations) > 0 {
		return &VerifyError{v.violations}
	}
	return nil
}

func (v *verifier) fail(invariant Invariant, in region.ID, format string, args ...any) {
	v.violations = append(v.violations, Violation{Invariant: invariant, Region: in, Problem: fmt.Sprintf(format, args...)})
}

// checkReachable searches breadth first, so that the path to a lost object is a shortest one.
func (v *verifier) checkReachable() {
	parents := make([]handle, v.objects.rows()) // a root is its own parent
	var queue []handle
	for id := handle(1); int(id) < len(parents); id++ {
		if v.objects.at(id).isRoot(v.allocated.Bytes) {
			parents[id] = id
			queue = append(queue, id)
		}
	}
	for i := 0; i < len(queue); i++ {
		id := queue[i]
		o := v.objects.at(id)
		if !o.inUse() {
			v.fail(Reachability, o.region, "%s is reachable but was reclaimed", name(id))
			v.violations[len(v.violations)-1].Path = v.pathTo(id, parents)
			continue
		}
		for _, target := range v.slots.of(o) {
			if target != 0 && parents[target] == 0 {
				parents[target] = id
				queue = append(queue, target)
			}
		}
	}
}

func (v *verifier) pathTo(lost handle, parents []handle) []PathStep {
	o := v.objects.at(lost)
	path := []PathStep{{Object: o.ref(lost) - 1<<32, Region: o.region, Slot: -1}} // its Ref before it was reclaimed
	for id := lost; parents[id] != id; id = parents[id] {
		parent := v.objects.at(parents[id])
		path = append(path, PathStep{parent.ref(parents[id]), parent.region, slices.Index(v.slots.of(parent), id)})
	}
	slices.Reverse(path)
	return path
}

// checkReferences covers dead holders too: a collection scans them if they are remembered, and
// frees their referents if they are not.
func (v *verifier) checkReferences() {
	listed := make([][]uint64, len(v.spaces)) // by region: holder and slot, sorted
	for in := range v.spaces {
		for _, c := range v.spaces[in].remembered.cards {
			for slot := c.first(); slot < c.end() && v.objects.at(c.holder).generation == c.generation; slot++ {
				listed[in] = append(listed[in], uint64(c.holder)<<32|uint64(slot))
			}
		}
		slices.Sort(listed[in])
	}
	for in, role := range v.regions.InUse() {
		for _, id := range v.spaces[in].objects {
			// What a finished marking left unmarked is swept before anything scans it.
			if o := v.objects.at(id); o.inUse() && (o.is(flagMarked) || !v.marker.finished) {
				v.checkSlots(id, v.layout.Barrier.skips(role.Kind), listed)
			}
		}
	}
}

func (v *verifier) checkSlots(id handle, unremembered bool, listed [][]uint64) {
	from := v.objects.at(id)
	for slot, target := range v.slots.of(from) {
		if target == 0 {
			continue
		}
		to := v.objects.at(target)
		if !to.inUse() {
			v.fail(Reachability, from.region, "slot %d of %s refers to %s, which was reclaimed", slot, name(id), name(target))
			continue
		}
		if unremembered || to.region == from.region || v.spaces[to.region].remembered.tracking != Complete {
			continue
		}
		if _, found := slices.BinarySearch(listed[to.region], uint64(id)<<32|uint64(slot)); !found {
			v.fail(Remembering, to.region, "region %d does not remember slot %d of %s in region %d, which refers to %s",
				to.region, slot, name(id), from.region, name(target))
		}
	}
}
