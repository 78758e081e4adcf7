package balanced

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// pace is what a global sweep settles until the next one. Space is in regions.
type pace struct {
	// compactRatio is the bytes to defragment for each byte of free space that is used up.
	compactRatio float64
	// headroom should be left when the next global mark phase ends.
	headroom float64
	// freeTenure is the free space besides eden, its survivors and the headroom, once the heap is defragmented.
	freeTenure float64
}

// fragmentation is the heap at the end of the partial collection that swept it. Space is in regions.
type fragmentation struct {
	// live is the objects in the regions worth defragmenting, and gain the rest of those regions.
	live, gain float64
	// spare is the free regions, less eden and its survivors.
	spare float64
	// discardRatio is the waste for each byte copied.
	discardRatio float64
	// regions is the size of the whole heap.
	regions    int
	regionSize units.Bytes
}

// plan paces defragmentation so that it ends as free memory does. It is a pure policy.
func (f fragmentation) plan(config GlobalMarkConfig) (pace, sim.Decision) {
	free := max(0, f.gain+f.spare)
	p := pace{headroom: config.headroom(free, f.regionSize)}
	p.freeTenure = max(0, free-p.headroom)
	reason := "the work should end as free memory does"
	if room := p.freeTenure - float64(f.live*f.discardRatio); room > 0 {
		p.compactRatio = f.live / room
	} else {
		p.compactRatio, reason = float64(f.regions+1), "there is no free memory to spread the work over"
	}
	return p, sim.Decision{
		Choice: sim.Quantity{Name: decidedPace, Value: p.compactRatio}, Reason: reason,
		Inputs: []sim.Quantity{
			regionCount("objects to move", f.live), regionCount("to gain", f.gain), regionCount("free outside eden then", p.freeTenure),
		},
	}
}
