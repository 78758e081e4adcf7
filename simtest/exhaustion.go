package simtest

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// auditOutOfMemory requires that the collector tried its last resort, and that the request really
// may not fit: it packs what is live as badly as a sliding compactor could.
func auditOutOfMemory(last *sim.Pause, geometry heap.Config, live []heap.Cohort, request units.Bytes) error {
	f := findings{when: "at out-of-memory"}
	if last == nil || last.Cause != sim.CauseLastResort {
		f.add(invariantOutOfMemory, "no last-resort collection came first")
		return f.err()
	}
	p := packing{geometry: geometry, humongous: last.G1 != nil}
	for _, c := range live {
		p.add(c.Size, c.Count)
	}
	free, needed := len(last.After)-p.regions(), p.regionsOf(request)
	if p.humongous {
		// Humongous objects may stay where they are, and cut the free regions into runs that are each one short.
		needed += p.largeObjects * (needed - 1)
	} else if p.isLarge(request) {
		needed++ // for the spine
	}
	f.require(free < needed, invariantOutOfMemory, "%+v is live, which leaves at least %d regions of %v for a request of %d bytes",
		total(live), free, geometry.RegionSize, request)
	return f.err()
}

// packing bounds the regions that some objects take after a compaction.
type packing struct {
	geometry                   heap.Config
	humongous                  bool
	small, widest              units.Bytes
	largeObjects, largeRegions int
}

func (p *packing) isLarge(size units.Bytes) bool {
	if p.humongous {
		return size > p.geometry.RegionSize/2
	}
	return size > p.geometry.RegionSize-p.geometry.ObjectAlignment
}

func (p *packing) regionsOf(size units.Bytes) int {
	return int((size + p.geometry.RegionSize - 1) / p.geometry.RegionSize)
}

func (p *packing) add(size units.Bytes, count int64) {
	if !p.isLarge(size) {
		p.small += units.Bytes(count) * footprint(p.geometry, size)
		p.widest = max(p.widest, footprint(p.geometry, size))
		return
	}
	p.largeObjects += int(count)
	p.largeRegions += int(count) * p.regionsOf(size)
	if !p.humongous {
		// A spine may take a region, and leave the one before it nearly empty.
		p.largeRegions += 2 * int(count)
	}
}

// regions uses the rule that a region is closed only when the next object does not fit: so it has
// less than the widest object free, and two regions in a row hold more than one could.
func (p *packing) regions() int {
	if p.small == 0 {
		return p.largeRegions
	}
	size := p.geometry.RegionSize
	return p.largeRegions + 1 + int(p.small/max(size/2, size-p.widest))
}
