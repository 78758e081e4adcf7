package objects

import (
	"cmp"
	"slices"
)

const (
	// maxBoxes is the most that are drawn one by one, at their addresses. More would not fit a screen.
	maxBoxes = 64
	// examples is how many boxes of a class stay apart from the rest, to show how one leads to the next.
	examples = 2
)

// class is what the boxes that fold into one have in common.
type class struct {
	name                          string
	from, to                      int // folded areas; to is none for a box that stays
	root, dead, marked, reclaimed bool
	visited                       bool
	// keeps is set for a holder outside the set that leads to an object, and keepsDead if that is dead too.
	keeps, keepsDead bool
}

// fold makes a large act fit a screen. Like regions become one area. Of like objects, the first that the
// collector visits stay apart, and the others become one box, which has each of its steps once.
func fold(act Act) Act {
	if len(act.Boxes) <= maxBoxes {
		return act
	}
	folded := Act{Operation: act.Operation, Concurrent: act.Concurrent, Folded: true}
	areaOf := folded.foldAreas(act.Areas)
	classes, order := classify(&act, areaOf)
	boxOf := folded.foldBoxes(&act, classes, order)
	folded.foldPointers(&act, boxOf)
	folded.foldSteps(&act, boxOf)
	return folded
}

func (a *Act) foldAreas(areas []Area) (areaOf []int) {
	for _, area := range areas {
		i := slices.IndexFunc(a.Areas, func(other Area) bool {
			return other.Before.Kind == area.Before.Kind && other.After.Kind == area.After.Kind &&
				other.Collected == area.Collected
		})
		if i < 0 {
			i, a.Areas = len(a.Areas), append(a.Areas, area)
		} else {
			a.Areas[i].Regions++
		}
		areaOf = append(areaOf, i)
	}
	return areaOf
}

// classify returns each box's class, and the boxes in the order of the collector's visits, the others first.
func classify(act *Act, areaOf []int) (classes []class, order []int) {
	classes = make([]class, len(act.Boxes))
	for i, box := range act.Boxes {
		classes[i] = class{
			name: box.Name, from: areaOf[box.At.Area], to: none,
			root: box.Root, dead: box.Dead, marked: box.Marked, reclaimed: box.Reclaimed,
		}
		if box.To != nil {
			classes[i].to = areaOf[box.To.Area]
		}
	}
	var visits []int
	for _, s := range act.Steps {
		if s.Kind != Mark && s.Kind != Copy || classes[s.Box].visited {
			continue
		}
		visits = append(visits, s.Box)
		classes[s.Box].visited = true
		if act.byCard(s) {
			classes[s.Holder].keeps = true
			classes[s.Holder].keepsDead = classes[s.Holder].keepsDead || act.Nepotism(s)
		}
	}
	for i, c := range classes {
		if !c.visited {
			order = append(order, i)
		}
	}
	return classes, append(order, visits...)
}

func (a *Act) foldBoxes(act *Act, classes []class, order []int) (boxOf []int) {
	boxOf = make([]int, len(classes))
	members := map[class][]int{}
	// Where the dead keep each other, the living would only crowd the picture.
	nepotism := slices.ContainsFunc(act.Steps, act.Nepotism)
	for _, i := range order {
		c, box := classes[i], act.Boxes[i]
		apart := 0
		if linked := c.visited && len(box.Pointers) > 0; box.Count == 1 && (c.keeps || linked && (c.dead || !nepotism)) {
			apart = examples
		}
		if own := members[c]; len(own) > apart {
			boxOf[i] = own[len(own)-1]
			a.Boxes[boxOf[i]].absorb(box)
			continue
		}
		box.At, box.To, box.Pointers = Place{Area: c.from}, nil, nil
		if c.to != none {
			box.To = &Place{Area: c.to}
		}
		boxOf[i], members[c] = len(a.Boxes), append(members[c], len(a.Boxes))
		a.Boxes = append(a.Boxes, box)
	}
	return boxOf
}

func (box *Box) absorb(other Box) {
	if box.Count == 0 || other.Count == 0 {
		box.Count, other.Count = 0, 0
	}
	box.Count, box.Bytes, box.Nth = box.Count+other.Count, box.Bytes+other.Bytes, 0
}

// foldPointers leaves out the pointers within a box.
func (a *Act) foldPointers(act *Act, boxOf []int) {
	for i, box := range act.Boxes {
		holder := &a.Boxes[boxOf[i]]
		for _, p := range box.Pointers {
			p.Target = boxOf[p.Target]
			switch j := slices.IndexFunc(holder.Pointers, func(q Pointer) bool { return q.Target == p.Target }); {
			case p.Target == boxOf[i]:
			case j < 0:
				holder.Pointers = append(holder.Pointers, p)
			default:
				same := &holder.Pointers[j]
				same.Remembered = cmp.Or(same.Remembered, p.Remembered)
				same.RememberedAfter = cmp.Or(same.RememberedAfter, p.RememberedAfter)
			}
		}
	}
}

func (a *Act) foldSteps(act *Act, boxOf []int) {
	told := map[Step]bool{}
	for _, s := range act.Steps {
		if s.Box != none {
			s.Box = boxOf[s.Box]
		}
		if s.Holder != none {
			s.Holder = boxOf[s.Holder]
		}
		once := s
		if s.Kind == Mark || s.Kind == Copy {
			once.Holder = none
		} else if s.Box != none && s.Box == s.Holder {
			continue
		}
		if !told[once] {
			told[once], a.Steps = true, append(a.Steps, s)
		}
	}
}
