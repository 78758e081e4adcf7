package scenario

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Moment picks the pause that makes a lesson's point by what happens in it, so that the lesson still
// finds it under other settings. It is the first pause that meets every condition that is given.
type Moment struct {
	Kind sim.PauseKind `yaml:"kind"`
	With Event         `yaml:"with"`
	// After is the bytes that must have been allocated.
	After units.Bytes `yaml:"after"`
	// Phase is the picture of that pause to show.
	Phase PausePhase `yaml:"phase"`
	// Reveals is the picture that shows the answer, if that is another.
	Reveals PausePhase `yaml:"reveals"`
}

// Event is something that may happen in a pause.
type Event string

// The events.
const (
	Promotion        Event = "promotion"
	NoPromotion      Event = "no-promotion"
	SurvivorOverflow Event = "survivor-overflow"
	DeadCopied       Event = "dead-copied"
	NoRoom           Event = "no-room"
	SetOverflow      Event = "set-overflow"
	RateOfReturn     Event = "rate-of-return"
	HeapGrowth       Event = "heap-growth"
	RemoteRegion     Event = "remote-region"
	Stall            Event = "stall"
	OutOfMemory      Event = "out-of-memory"
)

// Choices lists the events.
func (Event) Choices() []string {
	return []string{
		string(Promotion), string(NoPromotion), string(SurvivorOverflow), string(DeadCopied), string(NoRoom),
		string(SetOverflow), string(RateOfReturn), string(HeapGrowth), string(RemoteRegion), string(Stall),
		string(OutOfMemory),
	}
}

// PausePhase is one of the page's pictures of a pause.
type PausePhase string

// Choices lists the pictures in their order.
func (PausePhase) Choices() []string { return []string{"running", "before", "chosen", "after"} }

// Panel names one of the page's tables or charts.
type Panel string

// ObjectsPanel is the picture of objects and pointers.
const ObjectsPanel Panel = "objects"

// Choices lists the tables, then the charts, and then that picture.
func (Panel) Choices() []string {
	return []string{
		"tgc", "plabs", "ages", "numa", "flows", "occupancy", "pause-times", "copying", "by-age", "locality",
		"timeline", string(ObjectsPanel),
	}
}
