package cli

import (
	"context"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
)

// calibration is a cost model, and the log that it was drawn from.
type calibration struct {
	fit.Calibration
	log *gclog.Log
}

// calibrate gives the scenario the cost model of a real log. It returns nil if there is no log.
func (a *app) calibrate(ctx context.Context, s *scenario.Scenario, paths []string) (*calibration, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	log, err := a.readLog(ctx, paths)
	if err != nil {
		return nil, err
	}
	c, err := fit.CalibrateFor(ctx, *s, log)
	if err != nil {
		return nil, err
	}
	for _, warning := range c.Warnings {
		a.warn("--calibrate: %s", warning)
	}
	if c.GuessedMarking {
		a.warn("--calibrate: the log has no marking cycle, so the speed of marking is estimated from that of copying; " +
			"for a tight heap, calibrate on a log that has some")
	}
	s.Cost = c.Cost
	return &calibration{c, log}, nil
}

// compareWorkers speaks up because the workers are a setting, which calibration leaves alone.
func (a *app) compareWorkers(c *calibration, s scenario.Scenario) {
	if c == nil {
		return
	}
	logged, simulated := c.Workers, s.Workers
	if string(s.Collector) == gclog.Serial.Name { // it has one worker, whatever the setting
		simulated = 1
	}
	switch {
	case logged == simulated:
	case simulated != s.Workers:
		a.warn("--calibrate: the log's pauses had %d workers and this collector has one, so its pause times are scaled", logged)
	default:
		a.warn("--calibrate: the log's pauses had %s and this run has %d, so its pause times are scaled; "+
			"to match the log, add --set workers=%d", prose.Count(logged, "worker"), simulated, logged)
	}
}
