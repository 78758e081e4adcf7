package experiment

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/regionsim/regionsim/internal/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	// confirmations is how many sizes on each side of the answer are run to confirm it.
	confirmations = 8
	// largestHeap is where the search gives up.
	largestHeap = 16 * units.TiB
)

// MinHeap is the smallest heap in which a workload was seen to complete.
type MinHeap struct {
	Size units.Bytes `json:"min_heap_bytes"`
	// Step is the distance between the sizes that the collector can have.
	Step units.Bytes `json:"step_bytes"`
	// Every size from ConfirmedFrom to ConfirmedTo was tried. None below Size completed.
	ConfirmedFrom units.Bytes `json:"confirmed_from_bytes"`
	ConfirmedTo   units.Bytes `json:"confirmed_to_bytes"`
	// LargerFailures are the sizes above Size that ran out of memory all the same.
	LargerFailures []units.Bytes `json:"larger_failures_bytes"`
	// Limit, unless empty, says why the settings allow no smaller heap, which therefore was not run.
	Limit string `json:"limit,omitempty"`
	// Tried is the number of sizes tried.
	Tried int `json:"sizes_tried"`
}

// WriteJSON writes the result as one indented object.
func (m MinHeap) WriteJSON(w io.Writer) error { return writeJSON(w, m) }

// WriteText writes the size on a line of its own, then how it was confirmed.
func (m MinHeap) WriteText(w io.Writer) error {
	text := fmt.Sprintf("Tried every size from %v to %v, in steps of %v. ", m.ConfirmedFrom, m.ConfirmedTo, m.Step)
	if m.Limit != "" {
		text += "The settings, not the workload, rule out a smaller one: " + m.Limit + ". "
	} else {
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
	_, err := fmt.Fprintf(w, "Minimum heap: %v (%d bytes)\n%s", m.Size, int64(m.Size), prose.Wrap("", text, textWidth))
	return err
}

// Search says how to look for a minimum heap.
type Search struct {
	// Seeds is how many seeds must complete, counting up from the scenario's. Zero means one.
	Seeds int
	Jobs  int
	// Progress, unless nil, is told of each size tried, never concurrently.
	Progress func()
}

// MinHeap finds the smallest heap in which the scenario completes.
func (search Search) MinHeap(ctx context.Context, s scenario.Scenario) (MinHeap, error) {
	start, err := startingHeap(s)
	if err != nil {
		return MinHeap{}, err
	}
	if _, err := s.TraceDigest(); err != nil { // a stream cannot be run twice
		return MinHeap{}, err
	}
	l := ladder{search: search, results: map[units.Bytes]bool{}}
	l.completes = func(ctx context.Context, size units.Bytes) (bool, error) { return search.completes(ctx, s, size) }
	high, err := l.bracket(ctx, start)
	if err != nil {
		return MinHeap{}, err
	}
	high, step, err := granularity(s, high)
	if err != nil {
		return MinHeap{}, err
	}
	least, err := l.narrow(ctx, high, step)
	if _, refusal := withHeap(s, least.Size-step).NewRun(); err == nil && refusal != nil {
		least.Limit = "the heap cannot be smaller than one region"
		if setting, ok := errors.AsType[*sim.SettingError](refusal); ok && least.Size > step {
			least.Limit = setting.Error()
		}
	}
	return least, err
}

func withHeap(s scenario.Scenario, size units.Bytes) scenario.Scenario {
	s.Heap.Size = size
	return s
}

// startingHeap returns the scenario's heap size, doubled until the other settings allow it.
func startingHeap(s scenario.Scenario) (units.Bytes, error) {
	err := s.Validate()
	if err == nil {
		return s.Heap.Size, nil
	}
	for size := 2 * units.KiB; size <= largestHeap; size *= 2 {
		if withHeap(s, size).Validate() == nil {
			return size, nil
		}
	}
	return 0, err
}

// granularity returns what the collector makes of a heap size, and the distance to the next that
// it takes as it is: a region, or more under G1's rounding.
func granularity(s scenario.Scenario, size units.Bytes) (resolved, step units.Bytes, err error) {
	run, err := withHeap(s, size).NewRun()
	if err != nil {
		return 0, 0, err
	}
	geometry := run.Simulator.Config().Heap
	for step = geometry.RegionSize; step < geometry.Size; step *= 2 {
		next, err := withHeap(s, geometry.Size+step).NewRun()
		if err != nil || next.Simulator.Config().Heap.Size == geometry.Size+step {
			break
		}
	}
	return geometry.Size, step, nil
}

// completes reports whether every seed runs to its end. A size that the other settings rule out
// does not complete.
func (search Search) completes(ctx context.Context, s scenario.Scenario, size units.Bytes) (bool, error) {
	s = withHeap(s, size)
	if s.Validate() != nil {
		return false, nil
	}
	for range max(1, search.Seeds) {
		run, err := s.NewRun()
		if err != nil {
			return false, err
		}
		summary, err := run.Execute(ctx)
		if err != nil || summary.Outcome != sim.OK {
			return false, err
		}
		s.Seed++
	}
	return true, nil
}

// ladder is one search. It tries no size twice, and which sizes it tries does not depend on the
// number of jobs.
type ladder struct {
	search    Search
	completes func(context.Context, units.Bytes) (bool, error)

	mutex   sync.Mutex
	results map[units.Bytes]bool
}

func (l *ladder) try(ctx context.Context, sizes ...units.Bytes) error {
	sizes = slices.DeleteFunc(slices.Clone(sizes), func(size units.Bytes) bool {
		_, tried := l.results[size]
		return tried || size <= 0
	})
	return forEach(ctx, l.search.Jobs, sizes, func(ctx context.Context, size units.Bytes) error {
		ok, err := l.completes(ctx, size)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.results[size] = ok
		if l.search.Progress != nil {
			l.search.Progress()
		}
		return err
	})
}

// bracket returns a size that completes while half of it does not.
func (l *ladder) bracket(ctx context.Context, size units.Bytes) (units.Bytes, error) {
	for ; ; size *= 2 {
		if size > largestHeap {
			return 0, fmt.Errorf("the workload completes in no heap that the settings allow, up to %v: %w", largestHeap, sim.ErrOutOfMemory)
		}
		if err := l.try(ctx, size); err != nil {
			return 0, err
		}
		if l.results[size] {
			break
		}
	}
	for ; ; size /= 2 {
		if err := l.try(ctx, size/2); err != nil || !l.results[size/2] {
			return size, err
		}
	}
}

// narrow bisects below a size that completes, then confirms what it found.
func (l *ladder) narrow(ctx context.Context, high, step units.Bytes) (MinHeap, error) {
	for low := high / 2 / step * step; high-low > step; {
		middle := low + (high-low)/step/2*step
		if err := l.try(ctx, middle); err != nil {
			return MinHeap{}, err
		}
		if l.results[middle] {
			high = middle
		} else {
			low = middle
		}
	}
	return l.confirm(ctx, high, step)
}

// confirm runs the sizes around the answer. Success is not monotonic: a larger heap has a larger
// eden, and collects at other moments. So a smaller size that completes becomes the new answer.
func (l *ladder) confirm(ctx context.Context, size, step units.Bytes) (MinHeap, error) {
	least := MinHeap{Size: size, Step: step, ConfirmedTo: size + confirmations*step, LargerFailures: []units.Bytes{}}
	for settled := false; !settled; {
		least.ConfirmedFrom = max(step, least.Size-confirmations*step)
		var sizes []units.Bytes
		for at := least.ConfirmedFrom; at <= least.ConfirmedTo; at += step {
			sizes = append(sizes, at)
		}
		if err := l.try(ctx, sizes...); err != nil {
			return MinHeap{}, err
		}
		first := slices.IndexFunc(sizes, func(at units.Bytes) bool { return l.results[at] })
		if first < 0 {
			return MinHeap{}, fmt.Errorf("a heap of %v completed once but not again; the selector is not deterministic", size)
		}
		settled, least.Size = sizes[first] == least.Size, sizes[first]
	}
	for at, ok := range l.results {
		if !ok && at > least.Size {
			least.LargerFailures = append(least.LargerFailures, at)
		}
	}
	slices.Sort(least.LargerFailures)
	least.Tried = len(l.results)
	return least, nil
}
