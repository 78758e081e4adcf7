package cli

import (
	"context"
	"os"
	"slices"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/scenario"
)

// compose gives the request the scenario as the user has it, and the collectors to choose among.
func (f *tuneFlags) compose(ctx context.Context, r *tune.Request, args []string) error {
	starts, err := f.starts(ctx, args)
	if err != nil {
		return err
	}
	r.Start = startFor(starts, starts[0].Given.Collector)
	r.JVMFlags, r.Keys = f.scenario.jvmFlags, f.scenario.keys()
	f.scenario.warnOfIdlePolicies(r.Given)

	isCollector := func(axis experiment.Axis) bool { return axis.Key == "collector" }
	at := slices.IndexFunc(r.Axes, isCollector)
	if at < 0 {
		if len(starts) > 1 && !r.NamesCollector() {
			r.Candidates = starts
		}
		return nil
	}
	names := r.Axes[at].Values
	if r.Axes = slices.Delete(r.Axes, at, at+1); slices.ContainsFunc(r.Axes, isCollector) {
		return usageErrorf("--vary collector is given twice; list all its values in one")
	}
	r.Candidates, err = candidates(starts, names)
	return err
}

// candidates returns a start for each of the named collectors.
func candidates(starts []tune.Start, names []string) ([]tune.Start, error) {
	var all []tune.Start
	for _, name := range names {
		named := starts[0].Given
		if err := named.SetFrom("--vary", "collector", name); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(s tune.Start) bool { return s.Given.Collector == named.Collector }) {
			continue
		}
		start := startFor(starts, named.Collector)
		if err := start.Given.SetFrom("--vary", "collector", name); err != nil {
			return nil, err
		}
		all = append(all, start)
	}
	return all, nil
}

// startFor returns the start that has a collector's own costs, or else the first.
func startFor(starts []tune.Start, collector scenario.Collector) tune.Start {
	return starts[max(0, slices.IndexFunc(starts, func(s tune.Start) bool { return s.Logged == collector }))]
}

// starts returns the scenario as each collector's log calibrates it, or as it is if there is no log.
func (f *tuneFlags) starts(ctx context.Context, args []string) ([]tune.Start, error) {
	uncalibrated := *f.scenario
	uncalibrated.calibrate = nil
	source, err := uncalibrated.source(args)
	if err != nil {
		return nil, err
	}
	var starts []tune.Start
	for _, paths := range byCollector(f.scenario.calibrate) {
		start, err := f.start(ctx, source, paths)
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
	}
	return starts, nil
}

func (f *tuneFlags) start(ctx context.Context, source scenario.Scenario, logs []string) (tune.Start, error) {
	start := tune.Start{Source: source, Given: source}
	c, err := f.app.calibrate(ctx, &source, logs)
	if c != nil {
		start, err = tune.AsLogged(source, c.log)
	}
	if err != nil {
		return start, err
	}
	if start.Given, err = f.scenario.overlay(start.Given); err != nil {
		return start, err
	}
	start.Source.JDK = start.Given.JDK // it decides what some flags mean
	if start.Logged == start.Given.Collector {
		f.app.compareWorkers(c, start.Given)
	}
	return start, nil
}

// byCollector sorts the files of --calibrate into one log for each collector. A file that does not name
// its collector, or cannot be read twice, stays with the one before it. There is always one group.
func byCollector(paths []string) [][]string {
	if len(paths) < 2 {
		return [][]string{paths}
	}
	groups, at := [][]string{nil}, 0
	var collectors []*gclog.Collector
	for _, path := range paths {
		if c := collectorOfLog(path); c != nil {
			if at = slices.Index(collectors, c); at < 0 {
				at, collectors = len(collectors), append(collectors, c)
			}
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], path)
	}
	return groups
}

// collectorOfLog returns nil if it cannot tell. Any error is left for calibration to report.
func collectorOfLog(path string) *gclog.Collector {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	log, err := logfile.Open(path)
	if err != nil || log.Collector == gclog.SerialOrParallel || log.Collector == gclog.Unnamed {
		return nil
	}
	return log.Collector
}
