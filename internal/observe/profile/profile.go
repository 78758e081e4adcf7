// Package profile describes a workload apart from any collector: its live size over time, how long
// its objects live, their sizes, and the ages of the objects that its pointers join.
//
// Times and ages are in bytes allocated. An object's age counts from the end of its allocation, and
// it dies at the moment when it was last reachable.
package profile

import (
	"context"
	"fmt"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Profile is what is known of one run of a workload.
type Profile struct {
	Allocations    int64       `json:"allocations"`
	BytesAllocated units.Bytes `json:"bytes_allocated"`
	// PeakLive is the most live bytes at a multiple of Resolution, or at the end. The true peak is at
	// most Resolution higher, plus the size of one object.
	PeakLive   units.Bytes `json:"peak_live_bytes"`
	PeakClock  units.Bytes `json:"peak_clock_bytes"`
	Resolution units.Bytes `json:"resolution_bytes"`
	// CheckpointGap is, for a recording, how closely its deaths are known. Otherwise it is 0.
	CheckpointGap    units.Bytes `json:"checkpoint_gap_bytes"`
	FinalLive        units.Bytes `json:"final_live_bytes"`
	FinalLiveObjects int64       `json:"final_live_objects"`

	Live     []LiveSample `json:"live"`
	Survival []Survival   `json:"survival"`
	Sizes    []SizeClass  `json:"sizes"`
	// Sites is empty unless the workload says where it allocates.
	Sites      []Site      `json:"sites"`
	LastingAge units.Bytes `json:"lasting_age_bytes"`
	// Pointers is nil if the workload stores none.
	Pointers *Pointers `json:"pointers"`
	// Nepotism is nil but for a recording with pointers.
	Nepotism *Nepotism `json:"nepotism,omitempty"`
	// Notes say what a reader must know before trusting the figures.
	Notes []string `json:"notes"`
}

// LiveSample is the live bytes at a clock, and the most that were seen since the sample before.
type LiveSample struct {
	Clock units.Bytes `json:"clock_bytes"`
	Live  units.Bytes `json:"live_bytes"`
	Peak  units.Bytes `json:"peak_live_bytes"`
}

// Survival is the share of bytes and of objects that outlive an age.
type Survival struct {
	Age     units.Bytes `json:"age_bytes"`
	Bytes   float64     `json:"bytes_share"`
	Objects float64     `json:"objects_share"`
}

// SizeClass is the objects of more than half MaxSize, and at most that.
type SizeClass struct {
	MaxSize units.Bytes `json:"max_size_bytes"`
	Objects int64       `json:"objects"`
	Bytes   units.Bytes `json:"bytes"`
}

// Pointers describes the stores of references other than null.
type Pointers struct {
	Stores int64 `json:"stores"`
	// ToYounger is those whose holder is older than its target, which a generational barrier may have to remember.
	ToYounger int64        `json:"to_younger"`
	ToOlder   int64        `json:"to_older"`
	Ages      []PointerAge `json:"ages"`
}

// PointerAge counts the stores in which something was more than half MaxAge old, and at most that.
// The first class starts at 0.
type PointerAge struct {
	MaxAge  units.Bytes `json:"max_age_bytes"`
	Holders int64       `json:"holders"`
	Targets int64       `json:"targets"`
	// Distances goes by the difference between the two ages.
	Distances int64 `json:"distances"`
}

// The heap in which a workload is profiled. Only its rows cost memory, and objects that are known
// by their lifetime take no room in it.
const (
	heapSize   = 256 * units.GiB
	regionSize = 8 * units.MiB
	// guard is how much a GarCoSim trace may leave unanchored before the oldest of it counts as garbage.
	guard = 64 * units.MiB
)

// Run is a profile that is ready to be taken, once.
type Run struct {
	run    *scenario.Run
	tracer *tracer
	given  scenario.Scenario
}

// NewRun takes the workload and the seed from a scenario. The rest of it bears only on [Nepotism].
func NewRun(s scenario.Scenario) (*Run, error) {
	t, given := newTracer(), s
	definition := collector.Define(planName, func() struct{} { return struct{}{} },
		func(shared sim.Config, _ struct{}) (*sim.Simulator, error) {
			config := sim.DefaultConfig()
			config.Seed, config.Heap.Size, config.Heap.RegionSize = shared.Seed, heapSize, regionSize
			return sim.New(config, t.plan())
		})
	definition.Kinds = []collector.Kind{{Name: sim.Full, Traits: collector.WholeHeap}}
	if err := s.AddCollector(definition); err != nil {
		return nil, err
	}
	s.Collector, s.Fitted, s.FinalGC, s.Workload.Perturb = planName, nil, false, false
	run, err := s.NewRun()
	return &Run{run, t, given}, err
}

// SetLastingAge sets the age beyond which a site's objects count as lasting.
func (r *Run) SetLastingAge(age units.Bytes) { r.tracer.sites.lastingAge = age }

// Progress returns the share of the workload that has run. Any goroutine may call it.
func (r *Run) Progress() float64 { return r.run.Progress() }

// Warnings returns what was odd about the workload.
func (r *Run) Warnings() []string { return r.run.Warnings() }

// Execute runs the workload.
func (r *Run) Execute(ctx context.Context) (Profile, error) {
	t := r.tracer
	heard := &probe.Probe{Guard: guard, Abandoned: t.abandon}
	summary, err := r.run.Execute(probe.With(ctx, heard))
	if err == nil && summary.Outcome != sim.OK {
		err = fmt.Errorf("the workload's objects with pointers take more than the limit of %s for a profile",
			heapSize.Rounded())
	}
	if err != nil {
		return Profile{}, err
	}
	t.finish()
	p := t.tally.profile()
	p.CheckpointGap = heard.CheckpointGap
	p.Sites, p.LastingAge = t.sites.ranked(), t.sites.lastingAge
	p.Notes = p.notes(t.abandoned)
	if r.run.ReportOptions().Links {
		p.Nepotism, err = measureNepotism(ctx, r.given)
	}
	return p, err
}

func (p Profile) notes(abandoned units.Bytes) []string {
	notes := []string{}
	if p.CheckpointGap > 0 {
		notes = append(notes, fmt.Sprintf("This is a recording: a sample of objects, "+
			"whose deaths were found at checkpoints about %s apart. "+
			"Survival at lower ages rests on the samples that a checkpoint met young, and between checkpoints "+
			"the live size, its peak included, is an estimate.", p.CheckpointGap.Rounded()))
	}
	if p.CheckpointGap > 0 && len(p.Sites) == 0 {
		notes = append(notes, "The recording names no allocation sites. A new one, from regionsim record, "+
			"would show which code makes the lasting objects.")
	}
	if p.Resolution > 1 {
		notes = append(notes,
			fmt.Sprintf("The live size was taken every %s, so a brief peak may be missed by that much and one object.",
				p.Resolution.Rounded()))
	}
	if abandoned > 0 {
		notes = append(notes, fmt.Sprintf("%s of objects were never rooted or stored, and count as dead from birth.",
			abandoned.Rounded()))
	}
	return notes
}
