package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/regionsim/regionsim/internal/base/memory"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// interruptGrace is how long work gets to notice Ctrl-C by itself.
const interruptGrace = 300 * time.Millisecond

// interruptible runs work that may block on a pipe or a terminal, where no context reaches it. After
// Ctrl-C such work is left behind, since the process is about to end.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	return awaitUnlessBlocked(ctx, work, func() bool { return true })
}

// awaitUnlessBlocked is interruptible for work that is worth waiting for, unless it may be blocked.
func awaitUnlessBlocked[T any](ctx context.Context, work func() (T, error), mayBeBlocked func() bool) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		for waiting := true; waiting; {
			select {
			case r = <-done:
				waiting = false
			case <-time.After(interruptGrace):
				waiting = !mayBeBlocked() && exhausted(ctx) == nil
			}
		}
	}
	if ctx.Err() != nil {
		r.err = ctx.Err() // Ctrl-C also stops whatever fed the pipe, and that is no fault of the input
	}
	return r.value, r.err
}

// exhausted returns the reason if a command was stopped for want of the host's memory.
func exhausted(ctx context.Context) *memory.ExhaustedError {
	cause, _ := errors.AsType[*memory.ExhaustedError](context.Cause(ctx))
	return cause
}

// explainExhaustion replaces the error of a command that was stopped for want of memory, unless it says so already.
func explainExhaustion(ctx context.Context, err error) error {
	cause := exhausted(ctx)
	if err == nil || cause == nil || errors.Is(err, cause) {
		return err
	}
	return fmt.Errorf("%w; use a smaller heap or young generation, fewer --jobs, or more memory", cause)
}

// memoryNeed says what a run would need, from how much of its heap it had filled.
func memoryNeed(cause *memory.ExhaustedError, summary sim.Summary, heap units.Bytes) error {
	if summary.FinalBytes == 0 {
		return nil
	}
	need := units.Bytes(float64(cause.Used) * float64(heap) / float64(summary.FinalBytes))
	return fmt.Errorf("%w, with %s of objects in the simulated heap; filling its %s would need about %s, "+
		"so use a smaller heap or young generation, or more memory",
		cause, summary.FinalBytes.Rounded(), heap.Rounded(), need.Rounded())
}
