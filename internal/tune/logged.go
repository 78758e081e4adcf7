package tune

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
)

// AsLogged returns a start for a source that was calibrated on a log. It has the log's heap and workers,
// unless its own file names them. Advice is for the JVM that wrote the log, and its times hold only with
// that JVM's workers.
func AsLogged(source scenario.Scenario, log *gclog.Log) (Start, error) {
	start := Start{Source: source, Given: source, Logged: scenario.Collector(log.Collector.Name)}
	s, logged := &start.Given, log.Longest().JVM
	if logged.PreTouch {
		if err := s.ApplyJVMFlags(preTouchFlag); err != nil {
			return start, err
		}
	}
	if !namedByFile(source, experiment.HeapKey) && logged.MaxHeap > 0 {
		s.Heap.Size = logged.MaxHeap
	}
	if namedByFile(source, workersKey) || logged.Workers == 0 || log.Collector == gclog.Serial {
		return start, nil
	}
	err := s.SetFrom("--calibrate", workersKey, strconv.Itoa(logged.Workers))
	return start, err
}

// namedByFile reports whether a file of the user's sets a key. A built-in scenario is no one's choice.
func namedByFile(s scenario.Scenario, key string) bool {
	file, _ := s.Origin(key)
	return slices.Contains(s.Inputs(), file)
}

// NamesCollector reports whether the user has chosen the collector, with a flag or in a file.
func (s Start) NamesCollector() bool {
	file, flag := s.Given.Origin(collectorKey)
	return file == "" && flag != "" || namedByFile(s.Given, collectorKey)
}

// borrowsCosts reports whether the costs were measured under another collector.
func (s Start) borrowsCosts() bool {
	measured := s.Logged
	if measured == "" && s.Source.Fitted != nil {
		measured = s.Source.Collector
	}
	return measured != "" && measured != s.Given.Collector
}

// hasCosts reports whether the costs are the program's own, from a log or from the scenario's file.
func (s Start) hasCosts() bool {
	file, flag := s.Given.Origin("cost.copy_rate")
	return s.Logged != "" || file != "" || flag != ""
}

// costError is how much higher than the model's the real costs are taken to be, at worst.
func (s Start) costError() float64 {
	switch {
	case s.borrowsCosts():
		return borrowedError
	case s.Given.Definition().Concurrent: // All its work shares the processors with the program.
		return markingError
	}
	return calibratedError
}

// costWarnings names the collectors whose times no log of their own has shown.
func (t *tuner) costWarnings(others []finalist) []string {
	timed := slices.DeleteFunc(t.figures(), func(name string) bool { return !isTime(name) })
	if len(timed) == 0 {
		return nil
	}
	if !t.hasCosts() {
		return []string{fmt.Sprintf("the advice on %s rests on default costs, which can be off by a factor of two; "+
			"add --calibrate with a GC log of the program", prose.List(timed))}
	}
	var titles []string
	for _, f := range append([]finalist{{tuner: t}}, others...) {
		if f.borrowsCosts() {
			titles = append(titles, f.title())
		}
	}
	if len(titles) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("no log shows the costs of %s, and another collector's can be off by a factor of two, "+
		"so the search allowed for that; for closer advice, add --calibrate with a log under %s",
		prose.List(titles), prose.Alternatives(titles))}
}
