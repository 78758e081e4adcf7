package cli

import (
	"context"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
)

// calibrate gives the scenario the cost model of a real log. It returns the number of workers that
// the log had, or 0 if there is no log.
func (a *app) calibrate(ctx context.Context, s *scenario.Scenario, paths []string) (workers int, err error) {
	if len(paths) == 0 {
		return 0, nil
	}
	log, err := a.readLog(ctx, paths)
	if err != nil {
		return 0, err
	}
	calibration, err := fit.CalibrateFor(ctx, *s, log)
	if err != nil {
		return 0, err
	}
	for _, warning := range calibration.Warnings {
		a.warn("--calibrate: %s", warning)
	}
	if calibration.GuessedMarking {
		a.warn("--calibrate: the log has no marking cycle, so the speed of marking is estimated from that of copying; " +
			"for a tight heap, calibrate on a log that has some")
	}
	s.Cost = calibration.Cost
	return calibration.Workers, nil
}

// compareWorkers speaks up because the workers are a setting, which calibration leaves alone.
func (a *app) compareWorkers(logged int, s scenario.Scenario) {
	simulated := s.Workers
	if string(s.Collector) == gclog.Serial.Name { // it has one worker, whatever the setting
		simulated = 1
	}
	switch {
	case logged == 0 || logged == simulated:
	case simulated != s.Workers:
		a.warn("--calibrate: the log's pauses had %d workers and this collector has one, so its pause times are scaled", logged)
	default:
		a.warn("--calibrate: the log's pauses had %s and this run has %d, so its pause times are scaled; "+
			"to match the log, add --set workers=%d", prose.Count(logged, "worker"), simulated, logged)
	}
}
