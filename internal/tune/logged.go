package tune

import (
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
)

// AsLogged returns a scenario that has the collector, the heap and the workers of a calibration log,
// but for those that its own file names. Advice is for the JVM that wrote the log, and its times hold
// only with that JVM's workers.
func AsLogged(s scenario.Scenario, log *gclog.Log, workers int) (scenario.Scenario, error) {
	logged := log.Longest().JVM
	if logged.PreTouch {
		if err := s.ApplyJVMFlags(preTouchFlag); err != nil {
			return s, err
		}
	}
	if !namedByFile(s, experiment.HeapKey) && logged.MaxHeap > 0 {
		s.Heap.Size = logged.MaxHeap
	}
	if !namedByFile(s, collectorKey) {
		s.Collector = scenario.Collector(log.Collector.Name)
	}
	if namedByFile(s, workersKey) {
		return s, nil
	}
	err := s.SetFrom("--calibrate", workersKey, strconv.Itoa(workers))
	return s, err
}

// namedByFile reports whether a file of the user's sets a key. A built-in scenario is no one's choice.
func namedByFile(s scenario.Scenario, key string) bool {
	file, _ := s.Origin(key)
	return slices.Contains(s.Inputs(), file)
}
