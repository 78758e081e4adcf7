package web

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// filler follows the garbage that a collector has found, by marking or in a failed copy, and whose space
// it has not won back. The heap counts it as waste from then on, but a reader is looking for garbage.
type filler struct {
	// bytes is by region, as of the snapshot last.
	bytes []units.Bytes
	last  []sim.RegionState
}

// recount returns the pause with that garbage counted as dead objects, and how much of it the pause
// leaves. It must see every pause.
func (f *filler) recount(p *sim.Pause) (*sim.Pause, units.Bytes) {
	refilled := map[region.ID]bool{}
	for _, move := range p.Moves {
		refilled[move.To] = move.From != move.To || !p.EvacuationFailed || refilled[move.To]
	}
	compacted := map[region.ID]bool{}
	for _, c := range p.CollectionSet {
		compacted[c.Region] = refilled[c.Region]
	}
	shown := *p
	var left units.Bytes
	shown.Before, _ = f.advance(p.Before, compactedSince(p))
	shown.After, left = f.advance(p.After, compacted)
	shown.FloatingGarbage += left
	return &shown, left
}

// compactedSince returns the regions whose objects a phase has moved within them, for want of another.
func compactedSince(p *sim.Pause) map[region.ID]bool {
	compacted := map[region.ID]bool{}
	for _, move := range movesSince(p) {
		compacted[move.From] = compacted[move.From] || move.From == move.To
	}
	return compacted
}

// advance moves on to the next snapshot, and returns it recounted. The compacted regions have been
// filled anew since the last.
func (f *filler) advance(now []sim.RegionState, compacted map[region.ID]bool) ([]sim.RegionState, units.Bytes) {
	f.bytes = append(f.bytes, make([]units.Bytes, max(0, len(now)-len(f.bytes)))...)
	for id, earlier := range f.last[:min(len(f.last), len(now))] {
		later := now[id]
		if later.Serial != earlier.Serial || later.Used < earlier.Used || compacted[region.ID(id)] {
			f.bytes[id] = 0
			continue
		}
		// A region may also have grown, so the dead bytes can fall by more than its objects do.
		dropped := max(earlier.ObjectBytes-later.ObjectBytes, deadIn(earlier)-deadIn(later))
		f.bytes[id] += max(0, min(dropped, wasteIn(later)-wasteIn(earlier)))
	}
	f.last = now

	recounted := slices.Clone(now)
	var total units.Bytes
	for id := range recounted {
		f.bytes[id] = min(f.bytes[id], wasteIn(now[id]))
		recounted[id].ObjectBytes += f.bytes[id]
		total += f.bytes[id]
	}
	return recounted, total
}

func deadIn(r sim.RegionState) units.Bytes { return r.ObjectBytes - r.Live }

func wasteIn(r sim.RegionState) units.Bytes { return r.Used - r.ObjectBytes }
