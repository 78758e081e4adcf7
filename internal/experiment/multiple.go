package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// maxMultiple is far above any real use, and keeps the product within a size.
const maxMultiple = 10_000

// ErrNoMultiple refuses a minimum heap that nothing would use.
var ErrNoMultiple = badInput("--min-heap says what 1x is, but no heap size is a multiple; add --heap 2x or the like")

// IsMultiple reports whether a heap size is written as a multiple of the minimum heap, like "1.5x".
func IsMultiple(text string) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimSpace(text)), "x")
}

// CheckMultiple refuses a multiple that could never give a size.
func CheckMultiple(text string) error {
	_, err := parseMultiple(text)
	return err
}

func parseMultiple(text string) (*big.Rat, error) {
	factor, err := parseQuantity(text)
	switch {
	case err != nil || factor.unit != Multiple:
		return nil, badInput("%.40q is not a heap size; "+
			"write it like 64m, or like 1.5x for a multiple of the minimum heap", text)
	case factor.value.Sign() <= 0 || factor.value.Cmp(big.NewRat(maxMultiple, 1)) > 0:
		return nil, badInput("%s: a multiple of the minimum heap must be above 0 and at most %d", text, maxMultiple)
	}
	return factor.value, nil
}

// SetHeapMultiple sizes the heap at a multiple of a minimum heap. The collector then rounds the
// size to whole regions, as it does any other.
func SetHeapMultiple(s *scenario.Scenario, text string, minHeap units.Bytes) error {
	factor, err := parseMultiple(text)
	if err != nil {
		return err
	}
	return s.Set(HeapKey, factor.Mul(factor, big.NewRat(int64(minHeap), 1)).FloatString(0))
}

func isWorkloadKey(key string) bool {
	return key == ProgramKey || strings.HasPrefix(key, workloadPrefix)
}

func variesWorkload(axis Axis) bool { return isWorkloadKey(axis.Key) }

// workloadOf names the workload of a configuration by the workload keys that are varied.
func (e *Experiment) workloadOf(values []string) string {
	return settings(e.keys(), values, func(i int) bool { return variesWorkload(e.design.Axes[i]) })
}

func (e *Experiment) workloadOfRun(run int) string {
	return e.workloadOf(e.values((run - 1) / len(e.seeds)))
}

// Yardstick is the size that 1x stands for.
type Yardstick struct {
	// Workload has the varied workload keys that it belongs to, if any.
	Workload string
	Size     units.Bytes
	// Recalled is set if the size is that of the file that is resumed.
	Recalled bool
}

// Recall takes the minimum heaps that a file states, so that resuming it needs no search. It does
// nothing if the design gives one.
func (e *Experiment) Recall(f *File) {
	if e.minHeaps == nil || e.design.MinHeap != 0 || !f.resumable() || f.earlier.runs != e.runs() {
		return
	}
	for _, run := range f.earlier.finished() {
		workload := e.workloadOfRun(run)
		if e.minHeaps[workload] != 0 {
			continue
		}
		if size, err := units.ParseBytes(f.earlier.record(run).results[minHeapColumn]); err == nil {
			e.minHeaps[workload] = size
		}
	}
}

// Prepare finds the minimum heaps that multiples need, and checks the sizes that result. There is
// one for each workload: that of the settings that are not varied.
func (e *Experiment) Prepare(ctx context.Context, search Search, found func(Yardstick)) error {
	if e.minHeaps == nil {
		return nil
	}
	if err := e.findMinHeaps(ctx, search, found); err != nil {
		return err
	}
	for _, index := range e.ownConfigurations() {
		s, err := e.scenario(e.firstRun(index))
		if err == nil {
			err = cmp.Or(ctx.Err(), s.Validate())
		}
		if err != nil {
			return e.inConfiguration(index, err)
		}
	}
	return nil
}

// findMinHeaps searches for those that were not recalled. A search is mostly one run after another, so
// several share the jobs.
func (e *Experiment) findMinHeaps(ctx context.Context, search Search, found func(Yardstick)) error {
	type task struct {
		Yardstick
		values []string
	}
	var tasks, missing []*task
	for values := range e.combinations(variesWorkload) {
		workload := e.workloadOf(values)
		t := &task{Yardstick{workload, e.minHeaps[workload], e.minHeaps[workload] != 0}, values}
		if tasks = append(tasks, t); !t.Recalled {
			missing = append(missing, t)
		}
	}
	jobs := search.Jobs
	search.Jobs /= max(1, len(missing))
	err := ForEach(ctx, jobs, missing, func(ctx context.Context, t *task) (err error) {
		if t.Size, err = e.findMinHeap(ctx, search, t.values); err != nil && t.Workload != "" {
			return fmt.Errorf("with %s: %w", t.Workload, err)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, t := range tasks {
		e.minHeaps[t.Workload] = t.Size
		found(t.Yardstick)
	}
	return nil
}

// baseline returns the settings that are not varied, with the workload of a configuration.
func (e *Experiment) baseline(values []string) (scenario.Scenario, error) {
	s := e.program(values)
	if file, flag := s.Origin(perturbKey); e.design.Perturb && file+flag == "" {
		s.Workload.Perturb = false // 1x is what minheap prints for the same flags
	}
	for i, axis := range e.design.Axes {
		if !variesWorkload(axis) || axis.Key == ProgramKey {
			continue
		}
		if err := s.Set(axis.Key, values[i]); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (e *Experiment) findMinHeap(ctx context.Context, search Search, values []string) (units.Bytes, error) {
	if e.design.MinHeap != 0 {
		return e.design.MinHeap, nil
	}
	s, err := e.baseline(values)
	if err != nil {
		return 0, err
	}
	least, err := search.MinHeap(ctx, s)
	return least.Size, err
}
