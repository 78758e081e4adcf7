package fit

import (
	"context"
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Replay runs the whole scenario, and returns its pauses as a log would show them. It calls progress
// with the share that is done.
func (f *Fit) Replay(ctx context.Context, progress func(share float64)) (gclog.Run, error) {
	s, err := read(f.YAML)
	if err != nil {
		return gclog.Run{}, err
	}
	if s.Definition().Concurrent {
		replay, err := logOf(ctx, s, math.Inf(1), progress)
		return replay.afterWarmup(), err
	}
	var replay gclog.Run
	var clock units.Bytes
	var resumed units.Millis
	_, err = observe(ctx, s, progress, func(p *sim.Pause) error {
		if p.Clock > s.Warmup {
			logged := gclog.Pause{
				ID: p.ID, Kind: p.Kind, Start: p.Start, Duration: p.Duration, Timed: true,
				Heap: gclog.Change{Before: p.UsedBefore, After: p.UsedAfter}, Committed: p.CommittedAfter,
				Allocated: p.Clock - clock, Mutator: p.Start - resumed, Follows: len(replay.Pauses) > 0,
			}
			if p.Kind == sim.Young {
				logged.Promoted = p.Copied.Promoted
			}
			replay.Pauses = append(replay.Pauses, logged)
		}
		clock, resumed = p.Clock, p.Start+p.Duration
		return nil
	})
	return replay, err
}
