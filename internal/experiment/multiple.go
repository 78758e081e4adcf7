package experiment

import (
	"context"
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
	case err != nil || factor.unit != multiple:
		return nil, badInput("%.40q is not a heap size; write it like 64m, or like 1.5x for a multiple of the minimum heap", text)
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

// workloadOf names the workload of a configuration by the workload keys that are varied.
func (e *Experiment) workloadOf(values []string) string {
	return settings(e.keys(), values, func(i int) bool { return strings.HasPrefix(e.design.Axes[i].Key, workloadPrefix) })
}

// Prepare finds the minimum heaps that multiples need, and checks the sizes that result. There is
// one for each workload: that of the base's settings, whatever policies are varied.
func (e *Experiment) Prepare(ctx context.Context, search Search, found func(workload string, size units.Bytes)) error {
	if e.minHeaps == nil {
		return nil
	}
	for index := range e.Configurations() {
		values := e.values(index)
		if workload := e.workloadOf(values); e.minHeaps[workload] == 0 {
			size, err := e.findMinHeap(ctx, search, values)
			if err != nil {
				return err
			}
			e.minHeaps[workload] = size
			found(workload, size)
		}
		s, err := e.Scenario(e.firstRun(index))
		if err == nil {
			err = s.Validate()
		}
		if err != nil {
			return e.inConfiguration(index, err)
		}
	}
	return nil
}

func (e *Experiment) findMinHeap(ctx context.Context, search Search, values []string) (units.Bytes, error) {
	if e.design.MinHeap != 0 {
		return e.design.MinHeap, nil
	}
	s := e.design.Base
	for i, axis := range e.design.Axes {
		if strings.HasPrefix(axis.Key, workloadPrefix) {
			if err := s.Set(axis.Key, values[i]); err != nil {
				return 0, err
			}
		}
	}
	least, err := search.MinHeap(ctx, s)
	return least.Size, err
}
