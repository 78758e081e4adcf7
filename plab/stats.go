package plab

import "github.com/regionsim/regionsim/units"

// Stats accounts for one destination in one pause, summed over the workers (G1EvacStats).
// Allocated = Used + Wasted + Unused.
type Stats struct {
	// Allocated is the size of all buffers handed out.
	Allocated units.Bytes `json:"allocated"`
	// Wasted is what was left in buffers that were retired for a new one.
	Wasted units.Bytes `json:"wasted"`
	// Unused is what was left in the buffers still open when the pause ended.
	Unused units.Bytes `json:"unused"`
	// Used is the objects in buffers, with their alignment padding.
	Used units.Bytes `json:"used"`
	// DirectAllocated is the objects placed straight into a region.
	DirectAllocated units.Bytes `json:"direct_allocated"`
	// RegionEndWaste is the space left in regions that were closed because a request did not fit.
	RegionEndWaste units.Bytes `json:"region_end_waste"`
	// Padding is the part of Used that survivor alignment spent.
	Padding units.Bytes `json:"padding"`
	// UndoWaste is copies that lost a race. Simulated workers never race, so it stays 0.
	UndoWaste units.Bytes `json:"undo_waste"`
	// RegionsFilled is the regions allocated into.
	RegionsFilled int `json:"regions_filled"`
	// Refills is the requests for a new buffer, failed ones included ("num plab filled").
	Refills int `json:"refills"`
	// DirectAllocations is the number of objects in DirectAllocated.
	DirectAllocations int `json:"direct_allocations"`
	// FailureUsed is the live bytes in regions that failed evacuation. Only G1's old space has it.
	FailureUsed units.Bytes `json:"failure_used"`
	// FailureWasted is the rest of those regions.
	FailureWasted units.Bytes `json:"failure_wasted"`
	// Size is a worker's first buffer in this pause. Only G1 has one size for all workers.
	Size units.Bytes `json:"size"`
	// Calculated is the sample that ResizePLAB drew from this pause, or 0 without resizing.
	Calculated units.Bytes `json:"calculated"`
	// Actual is the resulting size for all workers together, or 0 without resizing.
	Actual units.Bytes `json:"actual"`
}

// Copied returns the bytes placed in the destination, as HotSpot's log counts them.
func (s Stats) Copied() units.Bytes { return s.Used + s.DirectAllocated }

// Waste returns the space that was taken for copies and holds none. Padding is not part of it.
func (s Stats) Waste() units.Bytes { return s.Wasted + s.Unused + s.UndoWaste + s.RegionEndWaste }

// Add adds the counters of other to s. It leaves the three sizes alone.
func (s *Stats) Add(other Stats) {
	s.Allocated += other.Allocated
	s.Wasted += other.Wasted
	s.Unused += other.Unused
	s.Used += other.Used
	s.DirectAllocated += other.DirectAllocated
	s.RegionEndWaste += other.RegionEndWaste
	s.Padding += other.Padding
	s.UndoWaste += other.UndoWaste
	s.RegionsFilled += other.RegionsFilled
	s.Refills += other.Refills
	s.DirectAllocations += other.DirectAllocations
	s.FailureUsed += other.FailureUsed
	s.FailureWasted += other.FailureWasted
}

// WasteShare returns the share, from 0 to 1, of the space taken for copies that holds none.
func (s Stats) WasteShare() float64 {
	return float64(s.Waste()) / float64(max(1, s.Waste()+s.Copied()))
}
