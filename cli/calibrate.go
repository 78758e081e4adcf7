package cli

import (
	"cmp"
	"context"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/calibration"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/scenario"
)

// calibrated is a cost model, and the log that it was drawn from.
type calibrated struct {
	calibration.Calibration
	log *gclog.Log
}

// calibrate gives the scenario the cost model of a real log, and that log's machine, JDK, collector and
// workers where the user names none. It returns nil if there is no log.
func (a *app) calibrate(ctx context.Context, s *scenario.Scenario, paths []string) (*calibrated, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	log, err := a.readLog(ctx, paths)
	if err != nil {
		return nil, err
	}
	if err := s.Adopt(logged.EnvironmentOf(log)); err != nil {
		return nil, err
	}
	c, err := calibration.For(ctx, *s, log)
	if err != nil {
		return nil, err
	}
	for _, warning := range c.Warnings {
		a.warn("--calibrate: %s", warning)
	}
	s.Cost = c.Cost
	// A log that names no collector has only pauses, as Serial's has.
	s.Cost.CalibratedFor = cmp.Or(logged.EnvironmentOf(log).Collector, gclog.Serial.Name)
	return &calibrated{c, log}, nil
}

// compareWorkers speaks up if the user has chosen other workers than the log's, or a collector that has one.
func (a *app) compareWorkers(c *calibrated, s scenario.Scenario) {
	if c == nil || c.log.Collector == gclog.ZGC || s.Definition().Concurrent { // whose pauses have no work to share
		return
	}
	simulated := s.Workers
	if string(s.Collector) == gclog.Serial.Name { // it has one worker, whatever the setting
		simulated = 1
	}
	if simulated != c.Workers {
		a.warn("--calibrate: the log's pauses had %s and this run has %d; its pause times assume that workers "+
			"share the work evenly", prose.Count(c.Workers, "worker"), simulated)
	}
}
