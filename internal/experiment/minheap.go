package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// LargestHeap is where a search gives up.
const LargestHeap = 16 * units.TiB

// MinHeap is the smallest heap in which a workload was seen to complete.
type MinHeap struct {
	Size units.Bytes `json:"min_heap_bytes"`
	// Simulated is the smallest heap in which the simulation completes. Size is larger by a margin if the
	// question is about a real program in a real JVM.
	Simulated units.Bytes `json:"simulated_min_heap_bytes"`
	// Step is the distance between the sizes that the collector can have.
	Step units.Bytes `json:"step_bytes"`
	// PeakLive is the most reachable bytes that a census saw. No smaller heap can be enough.
	PeakLive units.Bytes `json:"peak_live_bytes"`
	// Every size from ConfirmedFrom to ConfirmedTo was tried. None below Simulated completed.
	ConfirmedFrom units.Bytes `json:"confirmed_from_bytes"`
	ConfirmedTo   units.Bytes `json:"confirmed_to_bytes"`
	// LargerFailures are the sizes above Simulated that ran out of memory all the same.
	LargerFailures []units.Bytes `json:"larger_failures_bytes"`
	// Limit, unless empty, says why the settings allow no smaller heap, which therefore was not run.
	Limit string `json:"limit,omitempty"`
	// Stalls is how often the program waits for a concurrent collector in a heap of that size.
	Stalls int `json:"allocation_stalls,omitempty"`
	// Tried is the number of sizes tried.
	Tried int `json:"sizes_tried"`
	// Warnings are those of the run in that heap, such as a recording that is cut off.
	Warnings []string `json:"-"`
}

// WriteJSON writes the result as one indented object.
func (m MinHeap) WriteJSON(w io.Writer) error { return writeJSON(w, m) }

// WriteText writes the size on a line of its own, then how it was confirmed.
func (m MinHeap) WriteText(w io.Writer) error {
	text := fmt.Sprintf("Live data reached %s. Tried every size from %v to %v, in steps of %v. ",
		m.PeakLive.Rounded(), m.ConfirmedFrom, m.ConfirmedTo, m.Step)
	if m.Size > m.Simulated {
		text = fmt.Sprintf("The simulation completes in %v, and the rest is room for the data of a real JVM that "+
			"a recording or a log misses. %s", m.Simulated, text)
	}
	switch {
	case m.Limit != "":
		text += "The settings, not the workload, rule out a smaller one: " + m.Limit + ". "
	case m.ConfirmedFrom == m.Simulated:
		text += "A smaller one cannot hold that data. "
	default:
		text += "Every smaller one failed. "
	}
	var failures []string
	for _, size := range m.LargerFailures {
		failures = append(failures, size.String())
	}
	if len(failures) == 0 {
		text += "Every larger one completed."
	} else {
		text += "Success is not monotonic: " + prose.List(failures) + " ran out of memory."
	}
	if m.Stalls > 0 {
		text += fmt.Sprintf(" In %v the program has %s; `regionsim tune --minimize heap_bytes` finds a heap without.",
			m.Size, prose.Count(m.Stalls, "allocation stall"))
	}
	_, err := fmt.Fprintf(w, "Minimum heap: %v (%d bytes)\n%s", m.Size, int64(m.Size), prose.Wrap("", text, textWidth))
	return err
}

// Search says how to look for a minimum heap.
type Search struct {
	// Seeds is how many seeds must complete, counting up from the scenario's. Zero means one.
	Seeds int
	Jobs  int
	// Progress, unless nil, is told of each size tried, from any goroutine.
	Progress func()
}

// MinHeap finds the smallest heap in which the scenario completes.
func (search Search) MinHeap(ctx context.Context, s scenario.Scenario) (MinHeap, error) {
	if _, err := s.TraceDigest(); err != nil { // a stream cannot be run twice
		return MinHeap{}, err
	}
	if err := s.Fitted.RequireLeastHeap(); err != nil {
		return MinHeap{}, err
	}
	s.Census = false // the search reads no figure that needs it
	live, err := PeakLive(ctx, s)
	if err != nil {
		return MinHeap{}, err
	}
	l := newLadder(search, live, func(ctx context.Context, size units.Bytes) (trial, error) {
		return search.try(ctx, s, size)
	})
	least, err := l.climb(ctx, func(size units.Bytes) (units.Bytes, error) { return granularity(s, size) })
	if err != nil {
		return MinHeap{}, err
	}
	least.Simulated = least.Size
	if refusal := withHeap(s, least.Size-least.Step).Validate(); refusal != nil {
		least.Limit = "the collector rounds any heap up to this one"
		if setting, ok := errors.AsType[*sim.SettingError](refusal); ok && least.Size > least.Step {
			least.Limit = setting.Error()
		}
	}
	if standsForRealJVM(s) {
		from := slices.Max(append([]units.Bytes{withMargin(least.Simulated)}, least.LargerFailures...))
		if least.Size, err = l.firstToComplete(ctx, from); err != nil {
			return MinHeap{}, err
		}
	}
	least.Tried, least.Warnings = len(l.trials), l.trials[least.Size].warnings
	least.Stalls = l.trials[least.Size].stalls
	return least, nil
}

// PeakLive returns the most reachable bytes seen in a heap that is large enough.
func PeakLive(ctx context.Context, s scenario.Scenario) (units.Bytes, error) {
	size, err := allowedHeap(s, s.Heap.Size)
	if err != nil {
		return 0, err
	}
	for ; size <= LargestHeap; size *= 2 {
		run, err := withHeap(s, size).NewRun()
		if err != nil {
			break
		}
		var peak units.Bytes
		census := func(*sim.Pause) error {
			var live units.Bytes
			for _, state := range run.Simulator.Regions(sim.Census) {
				live += state.Live
			}
			peak = max(peak, live)
			return nil
		}
		run.Simulator.Observe(census, 0)
		if summary, err := run.Execute(ctx); err != nil || summary.Outcome == sim.OK {
			err = cmp.Or(err, census(nil))
			return peak, err
		}
	}
	return 0, errNeverCompletes(size / 2)
}

func errNeverCompletes(size units.Bytes) error {
	return fmt.Errorf("no heap up to %v is enough, and the settings allow no larger: %w", size, sim.ErrOutOfMemory)
}

// withHeap gives a scenario a heap as --heap does, so that what a JVM derives from the size follows it.
func withHeap(s scenario.Scenario, size units.Bytes) scenario.Scenario {
	if s.Set(HeapKey, size.String()) != nil {
		s.Heap.Size = size // Validate says what is wrong with it
	}
	return s
}

// allowedHeap doubles a heap size until the other settings allow it. If they never do, the error
// is that of the scenario as it stands.
func allowedHeap(s scenario.Scenario, size units.Bytes) (units.Bytes, error) {
	for size = max(size, units.KiB); size <= LargestHeap; size *= 2 {
		if withHeap(s, size).Validate() == nil {
			return size, nil
		}
	}
	return 0, cmp.Or(s.Validate(), errNeverCompletes(LargestHeap))
}

// granularity returns the distance between the heap sizes, near a given one, that the collector
// takes as they are: a region, or more under G1's rounding.
func granularity(s scenario.Scenario, size units.Bytes) (units.Bytes, error) {
	size, err := allowedHeap(s, size)
	if err != nil {
		return 0, err
	}
	run, err := withHeap(s, size).NewRun()
	if err != nil {
		return 0, err
	}
	geometry := run.Simulator.Config().Heap
	step := geometry.RegionSize
	for ; step < geometry.Size; step *= 2 {
		next, err := withHeap(s, geometry.Size+step).NewRun()
		if err != nil || next.Simulator.Config().Heap.Size == geometry.Size+step {
			break
		}
	}
	return step, nil
}

// try runs every seed in a heap of one size. A size that the other settings rule out does not complete.
func (search Search) try(ctx context.Context, s scenario.Scenario, size units.Bytes) (trial, error) {
	var result trial
	for i, s := range runsIn(s, size) {
		if s.Validate() != nil {
			return result, nil
		}
		for seed := range max(1, search.Seeds) {
			run, err := s.NewRun()
			if err != nil {
				return result, err
			}
			summary, err := run.Execute(ctx)
			if err != nil || summary.Outcome != sim.OK {
				return result, err
			}
			result.traced += units.Bytes(summary.MarkCons * float64(summary.BytesAllocated))
			if result.warnings = run.Warnings(); i == 0 && seed == 0 {
				result.stalls = summary.AllocationStalls
			}
			s.Seed++
		}
	}
	result.completed = true
	return result, nil
}
