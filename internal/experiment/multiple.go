package experiment

import (
	"cmp"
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
	case err != nil || factor.unit != Multiple:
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

func variesWorkload(axis Axis) bool { return strings.HasPrefix(axis.Key, workloadPrefix) }

// workloadOf names the workload of a configuration by the workload keys that are varied.
func (e *Experiment) workloadOf(values []string) string {
	return settings(e.keys(), values, func(i int) bool { return variesWorkload(e.design.Axes[i]) })
}

// Yardstick is the size that 1x stands for.
type Yardstick struct {
	// Workload has the varied workload keys that it belongs to, if any.
	Workload string
	Size     units.Bytes
}

// Prepare finds the minimum heaps that multiples need, and checks the sizes that result. There is
// one for each workload: that of the base's settings, whatever policies are varied.
func (e *Experiment) Prepare(ctx context.Context, search Search, found func(Yardstick)) error {
	if e.minHeaps == nil {
		return nil
	}
	for values := range e.combinations(variesWorkload) {
		size, err := e.findMinHeap(ctx, search, values)
		if err != nil {
			return err
		}
		e.minHeaps[e.workloadOf(values)] = size
		found(Yardstick{e.workloadOf(values), size})
	}
	for _, index := range e.ownConfigurations() {
		s, err := e.Scenario(e.firstRun(index))
		if err == nil {
			err = cmp.Or(ctx.Err(), s.Validate())
		}
		if err != nil {
			return e.inConfiguration(index, err)
		}
	}
	return nil
}

// baseline returns the base's settings with the workload of a configuration.
func (e *Experiment) baseline(values []string) (scenario.Scenario, error) {
	s := e.design.Base
	for i, axis := range e.design.Axes {
		if !variesWorkload(axis) {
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
