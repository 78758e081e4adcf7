package parallel

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

// layOutYoung brings the young generation as near to the wishes as it can, as PSYoungGen does. From-space
// holds objects and cannot move, so eden can grow past it only after every second scavenge.
func (p *policy) layOutYoung(v *generations.Verdict, used generations.Usage) {
	if used.To > 0 {
		return
	}
	y := young{Layout: v.Layout, grain: p.bounds.Grain, eden: p.eden.size, survivor: p.survivor}
	y.fromNeeds = max(y.grain, used.From.AlignUp(y.grain))
	wanted := y.eden + 2*y.survivor
	y.resize(p.bounds.Young.Clamp(wanted))
	if used.Eden == 0 && (y.Eden != y.eden || y.From.Size != y.survivor || y.To.Size != y.survivor) {
		y.placeSpaces(wanted <= p.bounds.Young.Min)
	}
	v.Layout = y.Layout

	switch size := sim.InBytes("size of eden", y.Eden); {
	case y.Eden == y.eden:
	case used.Eden > 0:
		v.Because(size, "it cannot be resized while it holds objects")
	case y.Eden < y.eden:
		v.Because(size, "a survivor space is in its way")
	default:
		v.Because(size, "the young generation is at its least size, and eden takes the room that is left")
	}
}

// young is a layout on its way to the wishes.
type young struct {
	generations.Layout
	grain, eden, survivor units.Bytes
	// fromNeeds is the least that from-space can be trimmed to.
	fromNeeds units.Bytes
}

// resize moves the end of the generation. Shrinking trims the upper survivor space, down to what it holds.
func (y *young) resize(size units.Bytes) {
	upper, needs := &y.To, y.grain
	if y.From.Start > y.To.Start {
		upper, needs = &y.From, y.fromNeeds
	}
	y.Young = max(size, upper.Start+needs)
	upper.Size = min(upper.Size, y.Young-upper.Start)
}

// placeSpaces moves to-space and the end of eden. In a generation at its least size, eden takes all the room it can.
func (y *young) placeSpaces(atLeastSize bool) {
	if y.From.Start < y.To.Start {
		start := y.Young - y.survivor
		if start < y.From.End() {
			y.From.Size = y.fromNeeds
			start = max(start, y.From.End())
		}
		y.To = generations.Extent{Start: start, Size: y.Young - start}
	} else {
		end := max(2*y.grain, min(y.Young-y.survivor, y.From.Start))
		start := max(y.grain, end-y.survivor)
		y.To = generations.Extent{Start: start, Size: end - start}
	}
	y.Eden = min(y.From.Start, y.To.Start)
	if !atLeastSize {
		y.Eden = min(y.Eden, y.eden)
	}
}
