package web

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// stranded is the garbage in each region that a failed evacuation left in place. The collector
// overwrites it with filler, so the heap counts it as waste, but a reader is looking for garbage.
type stranded map[region.ID]units.Bytes

// recount returns the pause with that garbage counted as dead objects, and how much of it the pause
// leaves. It must see every pause.
func (s stranded) recount(p *sim.Pause) (*sim.Pause, units.Bytes) {
	if len(s) == 0 && !p.EvacuationFailed {
		return p, 0
	}
	shown := *p
	shown.Before, _ = s.addTo(p.Before)
	for _, c := range p.CollectionSet {
		delete(s, c.Region)
		before, after := shown.Before[c.Region], p.After[c.Region]
		if p.EvacuationFailed && after.Used == before.Used { // it was neither freed nor compacted
			s[c.Region] = max(0, before.ObjectBytes-after.ObjectBytes)
		}
	}
	for id := range s {
		if p.After[id].Used < p.Before[id].Used {
			delete(s, id)
		}
	}
	var left units.Bytes
	shown.After, left = s.addTo(p.After)
	return &shown, left
}

func (s stranded) addTo(regions []sim.RegionState) (recounted []sim.RegionState, total units.Bytes) {
	recounted = slices.Clone(regions)
	for id, garbage := range s {
		r := &recounted[id]
		garbage = min(garbage, r.Used-r.ObjectBytes)
		r.ObjectBytes += garbage
		total += garbage
	}
	return recounted, total
}
