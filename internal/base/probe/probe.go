// Package probe lets a profile or a calibration hear what a trace's replay knows and its operations do not show.
package probe

import (
	"context"

	"github.com/regionsim/regionsim/units"
)

// Probe is carried by the context of a run that is being studied.
type Probe struct {
	// Guard replaces the bytes of unanchored objects that a replay keeps alive, which otherwise
	// follow the heap's size.
	Guard units.Bytes
	// Abandoned is told of each such object that is let go unanchored, as a heap.Ref, before it loses its root.
	Abandoned func(ref uint64)
	// CheckpointGap is set by a recording to the median distance between its checkpoints.
	CheckpointGap units.Bytes
	// BusyThreads is set by a recording to the threads that allocate nine tenths of it, or 0 if it names none.
	BusyThreads int
}

type key struct{}

// With returns a context that carries a probe.
func With(ctx context.Context, p *Probe) context.Context { return context.WithValue(ctx, key{}, p) }

// From returns a context's probe, or nil.
func From(ctx context.Context) *Probe {
	p, _ := ctx.Value(key{}).(*Probe)
	return p
}
