package experiment

import (
	"context"
	"slices"
	"sync"

	"github.com/regionsim/regionsim/units"
)

// Close to its minimum heap a program does little but collect, and a run can take a hundred times
// as long as usual. So the answer is confirmed on as many sizes each way as fit in a budget of
// bytes traced, which unlike a time limit gives the same answer on any machine.
const (
	confirmationBudget = 4 * units.GiB
	maxConfirmations   = 8
	// Fewer sizes matter above the answer, where a failure is only worth a warning.
	minConfirmationsBelow, minConfirmationsAbove = 3, 1
)

// trial is what came of one heap size.
type trial struct {
	completed bool
	traced    units.Bytes
	warnings  []string
	// stalls are those of the scenario as it is, with its own seed.
	stalls int
}

// ladder is one search for a minimum heap. It tries no size twice, and which sizes it tries does
// not depend on the number of jobs.
type ladder struct {
	search Search
	live   units.Bytes
	run    func(context.Context, units.Bytes) (trial, error)
	step   units.Bytes

	mutex  sync.Mutex
	trials map[units.Bytes]trial
}

func newLadder(search Search, live units.Bytes, run func(context.Context, units.Bytes) (trial, error)) *ladder {
	return &ladder{search: search, live: live, run: run, trials: map[units.Bytes]trial{}}
}

// climb starts from the live data, which is usually close, and strides upward to a size that
// completes. Then it bisects and confirms.
func (l *ladder) climb(ctx context.Context, stepAt func(units.Bytes) (units.Bytes, error)) (MinHeap, error) {
	low, stride := l.live, l.live/64
	for ; low < LargestHeap; stride *= 4 {
		var err error
		if l.step, err = stepAt(low + stride); err != nil {
			return MinHeap{}, err
		}
		low, stride = low/l.step*l.step, max(l.step, stride/l.step*l.step)
		if err := l.try(ctx, low+stride, low+2*stride); err != nil { // two, for a second core
			return MinHeap{}, err
		}
		for range 2 {
			if l.trials[low+stride].completed {
				return l.bisect(ctx, low, low+stride)
			}
			low += stride
		}
	}
	return MinHeap{}, errNeverCompletes(LargestHeap)
}

func (l *ladder) try(ctx context.Context, sizes ...units.Bytes) error {
	sizes = slices.DeleteFunc(slices.Clone(sizes), func(size units.Bytes) bool {
		_, tried := l.trials[size]
		return tried
	})
	return ForEach(ctx, l.search.Jobs, sizes, func(ctx context.Context, size units.Bytes) error {
		result, err := l.run(ctx, size)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.trials[size] = result
		if l.search.Progress != nil {
			l.search.Progress()
		}
		return err
	})
}

func (l *ladder) bisect(ctx context.Context, low, high units.Bytes) (MinHeap, error) {
	for high-low > l.step {
		middle := low + (high-low)/l.step/2*l.step
		if err := l.try(ctx, middle); err != nil {
			return MinHeap{}, err
		}
		if l.trials[middle].completed {
			high = middle
		} else {
			low = middle
		}
	}
	return l.confirm(ctx, high)
}

// confirm runs the sizes around the answer. Success is not monotonic: a larger heap has a larger
// eden, and collects at other moments. So a smaller size that completes becomes the new answer.
func (l *ladder) confirm(ctx context.Context, size units.Bytes) (MinHeap, error) {
	affordable := min(maxConfirmations, confirmationBudget/max(1, l.trials[size].traced))
	below, above := max(minConfirmationsBelow, affordable)*l.step, max(minConfirmationsAbove, affordable)*l.step
	least := MinHeap{
		Size: size, Step: l.step, PeakLive: l.live, ConfirmedTo: size + above, LargerFailures: []units.Bytes{},
	}
	for settled := false; !settled; {
		floor := min(least.Size, l.live/l.step*l.step+l.step) // the live data cannot fit in less
		if affordable > 0 {
			floor = min(floor, least.Size-l.step) // but a run is better proof than a census
		}
		least.ConfirmedFrom = max(l.step, floor, least.Size-below)
		var sizes []units.Bytes
		for at := least.ConfirmedFrom; at <= least.ConfirmedTo; at += l.step {
			sizes = append(sizes, at)
		}
		if err := l.try(ctx, sizes...); err != nil {
			return MinHeap{}, err
		}
		first := sizes[slices.IndexFunc(sizes, func(at units.Bytes) bool { return l.trials[at].completed })]
		settled, least.Size = first == least.Size, first
	}
	for at, result := range l.trials {
		if !result.completed && at > least.Size {
			least.LargerFailures = append(least.LargerFailures, at)
		}
	}
	slices.Sort(least.LargerFailures)
	least.Tried = len(l.trials)
	return least, nil
}

// firstToComplete returns the smallest size that completes and is no less than the given one.
func (l *ladder) firstToComplete(ctx context.Context, from units.Bytes) (units.Bytes, error) {
	for size := from.AlignUp(l.step); size < LargestHeap; size += l.step {
		if err := l.try(ctx, size); err != nil || l.trials[size].completed {
			return size, err
		}
	}
	return 0, errNeverCompletes(LargestHeap)
}
