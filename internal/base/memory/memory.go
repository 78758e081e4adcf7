// Package memory stops a command shortly before the host's memory runs out. Go cannot recover from
// that: the runtime prints a dump, or the kernel kills the process without a word.
package memory

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/regionsim/regionsim/units"
)

// interval is the time between two looks. A simulation grows by some 10 MiB in it.
const interval = 10 * time.Millisecond

// limit is one bound on the process's memory.
type limit struct {
	// name completes "all that ... allows".
	name string
	size units.Bytes
	// used returns what counts against it now.
	used func() units.Bytes
	// step is the most that can be added to that at once, besides what is asked for.
	step units.Bytes
}

// near leaves room for the work to notice that it has to stop.
func (l limit) near() bool { return l.used()+l.step+min(l.size/16, 256*units.MiB) > l.size }

// ExhaustedError says that the process has come close to a limit on its memory.
type ExhaustedError struct {
	// Used is the memory that the command's data had.
	Used  units.Bytes
	limit limit
}

func (e *ExhaustedError) Error() string {
	return fmt.Sprintf("stopped at %s of memory, which is all that %s of %s allows",
		e.Used.Rounded(), e.limit.name, e.limit.size.Rounded())
}

// Watch returns a context that is cancelled when the process comes close to the machine's free memory,
// its container's limit or a limit of its own. The cause is then an [*ExhaustedError].
func Watch(parent context.Context) (context.Context, context.CancelFunc) {
	return watch(parent, limits)
}

func watch(parent context.Context, findLimits func() []limit) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		var known []limit
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			if known == nil { // only now, so that a short command pays nothing
				known = findLimits()
			}
			for _, l := range known {
				if l.near() {
					cancel(&ExhaustedError{Used: resident(), limit: l})
					return
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func limits() []limit {
	found := systemLimits()
	if size, err := memlimit.FromCgroup(); err == nil {
		found = append(found, limit{name: "the container's limit", size: units.Bytes(size), used: resident})
	}
	return found
}

// resident returns the memory that Go has taken from the system and not given back.
func resident() units.Bytes {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return units.Bytes(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
