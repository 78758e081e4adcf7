package generations

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Policy sizes the generations and sets the tenuring threshold at the end of each pause. It sees only
// figures, and changes nothing but its own state.
type Policy interface {
	AfterScavenge(Collection) Verdict
	AfterFull(Collection) Verdict
}

// Collection is what a pause did, and the generations as it left them.
type Collection struct {
	Layout    Layout
	Used      Usage
	Threshold region.Age
	// End is the time since start-up, and Duration the pause's part of it.
	End, Duration units.Millis
	// SystemGC is set if the program asked for a collection of the whole heap.
	SystemGC bool
	// Threads is the number of the program's threads.
	Threads int
	// PaddedPromotion is what the next scavenge is expected to promote, at worst.
	PaddedPromotion units.Bytes

	// The rest is set for a scavenge alone.

	// Failed is a promotion failure, and Overflowed means that to-space was too small.
	Failed, Overflowed bool
	// Promoted is the bytes that went to the old generation, and OldGrowth what it grew by to take them.
	Promoted, OldGrowth units.Bytes
	Ages                survivor.AgeTable
}

// Usage is the bytes in use in each space.
type Usage struct{ Eden, From, To, Old units.Bytes }

// Verdict is what a [Policy] wants from now on. Every space must still hold what is in it.
type Verdict struct {
	Layout    Layout
	Threshold region.Age
	// DesiredSurvivors is the part of survivor space that the threshold aims to fill, or 0.
	DesiredSurvivors units.Bytes
	Reasons          []sim.Decision
	// FullBecause, unless it is empty, is why a full collection must follow the scavenge at once.
	FullBecause string
	// GiveUpBecause, unless it is empty, is why the waiting allocation must fail even if it fits.
	GiveUpBecause string
}

// Unchanged returns the verdict that leaves all as it is.
func (c Collection) Unchanged() Verdict { return Verdict{Layout: c.Layout, Threshold: c.Threshold} }

// Because records a decision.
func (v *Verdict) Because(choice sim.Quantity, reason string, inputs ...sim.Quantity) {
	v.Reasons = append(v.Reasons, sim.Decision{Choice: choice, Reason: reason, Inputs: inputs})
}

// SetThreshold changes the tenuring threshold, and records why.
func (v *Verdict) SetThreshold(threshold region.Age, reason string, inputs ...sim.Quantity) {
	v.Threshold = threshold
	v.Because(sim.Quantity{Name: "next tenuring threshold", Value: float64(threshold)}, reason, inputs...)
}

// SetOld changes the old generation's size, and records why unless it has that size already.
func (v *Verdict) SetOld(size units.Bytes, reason string, inputs ...sim.Quantity) {
	if size != v.Layout.Old {
		v.Layout.Old = size
		v.Because(sim.InBytes(oldSize, size), reason, inputs...)
	}
}

// oldSize names the decisions that resize the old generation.
const oldSize = "size of the old generation"
