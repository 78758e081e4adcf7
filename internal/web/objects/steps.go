package objects

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
)

// boxFrom returns the box that began the act at an address, or none.
func (b *builder) boxFrom(at heap.Address) int {
	area, known := b.areaOf[at.Region]
	i, found := slices.BinarySearchFunc(b.Boxes, Place{area, at.Offset}, func(box Box, at Place) int {
		return cmp.Or(cmp.Compare(box.At.Area, at.Area), cmp.Compare(box.At.Offset, at.Offset))
	})
	if !known || !found {
		return none
	}
	return i
}

// boxAt returns the box that is at an address by now, or none.
func (b *builder) boxAt(at heap.Address) int {
	if i, ok := b.moved[at]; ok {
		return i
	}
	return b.boxFrom(at)
}

// pointerOf returns the holder and the pointer that a step of the heap names. The program may have overwritten
// the slot since, and the pointer is then nil.
func (b *builder) pointerOf(s heap.Step) (holder int, p *Pointer) {
	if holder = b.boxAt(s.At); holder == none {
		return none, nil
	}
	pointers := b.Boxes[holder].Pointers
	i, found := slices.BinarySearchFunc(pointers, s.Slot, func(p Pointer, slot int) int { return p.slot - slot })
	if !found {
		return none, nil
	}
	return holder, &pointers[i]
}

// replay returns the steps that have a box, and notes where each box goes.
func (b *builder) replay() []Step {
	steps := b.barrierSteps()
	marked := make([]bool, len(b.Boxes))
	holder, target := none, none // of the latest pointer followed
	for _, s := range b.op.steps {
		switch s.Kind {
		case heap.Followed:
			holder, target = b.boxAt(s.At), b.boxAt(s.To)
			switch {
			case holder == none || target == none:
			case b.Boxes[target].To != nil:
				steps = append(steps, Step{Forward, target, holder})
			case marked[target]:
				steps = append(steps, Step{Revisit, target, holder})
			}
		case heap.Marked, heap.Copied:
			step := Step{Mark, b.boxFrom(s.At), holder}
			if step.Box == none {
				continue
			}
			if step.Box != target {
				step.Holder = none
			}
			if marked[step.Box] = true; s.Kind == heap.Copied {
				to := b.placeOf(s.To)
				step.Kind, b.Boxes[step.Box].To, b.moved[s.To] = Copy, &to, step.Box
			}
			steps = append(steps, step)
		case heap.Remembered:
			if holder, p := b.pointerOf(s); p != nil && b.worthRemembering(holder, p) {
				steps = append(steps, Step{Remember, p.Target, holder})
			}
		}
	}
	return steps
}

// worthRemembering reports whether a pointer that the collector has just remembered deserves a step. Only an
// evacuation remembers pointers one by one: the other operations rebuild whole sets.
func (b *builder) worthRemembering(holder int, p *Pointer) bool {
	kindOf := func(box int) string { return b.Areas[b.Boxes[box].finalPlace().Area].After.Kind }
	withinSpace := b.op.contiguous && kindOf(holder) == kindOf(p.Target)
	return b.op.kind == heap.Evacuating && !p.Remembered && !withinSpace
}

// barrierSteps returns the program's stores that an evacuation depends on: those into its set from outside.
func (b *builder) barrierSteps() (steps []Step) {
	if b.op.kind != heap.Evacuating {
		return nil
	}
	told := map[*Pointer]bool{}
	for _, s := range b.op.stores {
		holder, p := b.pointerOf(s)
		if p == nil || !p.Remembered || told[p] {
			continue
		}
		told[p] = true
		if step := (Step{Barrier, p.Target, holder}); b.byCard(step) && b.Areas[b.Boxes[p.Target].At.Area].Collected {
			steps = append(steps, step)
		}
	}
	return steps
}

// frame adds the steps that have no box.
func (b *builder) frame(steps []Step) []Step {
	reclaims := slices.ContainsFunc(b.Boxes, func(box Box) bool { return box.Reclaimed })
	if len(steps) == 0 && !reclaims && (b.op.kind == heap.Marking || b.op.kind == heap.Compacting) {
		return nil
	}
	if b.op.kind != heap.Sweeping {
		steps = slices.Insert(steps, 0, Step{Begin, none, none})
	}
	if reclaims {
		steps = append(steps, Step{Condemn, none, none})
	}
	if reclaims || b.op.kind != heap.Marking {
		steps = append(steps, Step{End, none, none})
	}
	return steps
}
