package fit

import (
	"context"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// maxTrials bounds the trials that explore, and maxPolishes those that follow under Balanced.
const (
	maxTrials   = 9
	maxPolishes = 3
)

// Exploring ends after patience trials in a row that take less than progressMade off the misfit.
const (
	patience     = 2
	progressMade = 0.01
)

// search looks for the tuning that reproduces the log best.
type search struct {
	*model
	progress func(share float64)

	trials     int
	best       *Fit
	bestTuning tuning
}

func (s *search) polishes() int {
	if s.log.Collector == gclog.Balanced {
		return maxPolishes
	}
	return 0
}

// trial reports whether a tuning is clearly better than all before it.
func (s *search) trial(ctx context.Context, t tuning) (fit *Fit, better bool, err error) {
	done, most := float64(s.trials), float64(maxTrials+s.polishes())
	fit, err = s.try(ctx, t, func(share float64) { s.progress((done + share) / most) })
	if err != nil {
		return nil, false, err
	}
	s.trials++
	better = s.best == nil || fit.misfit() < s.best.misfit()-progressMade
	if s.best == nil || fit.misfit() < s.best.misfit() {
		s.best, s.bestTuning = fit, t
	}
	return fit, better, nil
}

// explore adjusts every part of the tuning at once, each by the figure that it bears on most.
func (s *search) explore(ctx context.Context) error {
	t := s.firstTuning()
	for stale := 0; s.trials < maxTrials && stale < patience; {
		fit, better, err := s.trial(ctx, t)
		if err != nil {
			return err
		}
		stale++
		if better || fit.farOff() {
			stale = 0
		}
		if s.trials == 1 && s.mayBeBrief() { // the log cannot tell the two apart without simulation
			t.brief = true
			if _, _, err := s.trial(ctx, t); err != nil {
				return err
			}
			t, fit = s.bestTuning, s.best
		}
		next := s.retune(t, fit.Simulated)
		if next == t {
			break
		}
		t = next
	}
	return nil
}

// polish scales the best survival as a whole until the total copied agrees. What Balanced copies out
// of older regions depends on which ones it selects, so exploring may not reach that figure.
func (s *search) polish(ctx context.Context) error {
	t, got := s.bestTuning, s.best.Simulated
	for range s.polishes() {
		factor := nudge(got.Copied(), s.real.Copied(), copiedSlack)
		if factor == 1 || got.OutOfMemory {
			break
		}
		t.survival, t.tenure = t.survival*factor, t.tenure*factor
		fit, _, err := s.trial(ctx, t)
		if err != nil {
			return err
		}
		got = fit.Simulated
	}
	return nil
}
