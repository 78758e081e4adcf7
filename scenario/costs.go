package scenario

import (
	"reflect"
	"slices"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
)

// collectorsCosts returns the default costs of the scenario's collector.
func (s Scenario) collectorsCosts() sim.CostModel {
	costs := sim.DefaultConfig().Cost
	if definition := s.definitionOf(s.Collector); definition != nil && definition.Costs != nil {
		definition.Costs(&costs)
	}
	return costs
}

// deriveCosts gives each cost that was set neither by its key nor through its field the collector's default.
// Calibrated costs belong together, and stay as they are.
func (s *Scenario) deriveCosts() {
	if s.Cost.Calibrated {
		return
	}
	before := reflect.ValueOf(s.defaultCosts)
	s.defaultCosts = s.collectorsCosts()
	costs, after := reflect.ValueOf(&s.Cost).Elem(), reflect.ValueOf(s.defaultCosts)
	for i := range costs.NumField() {
		cost, key := costs.Field(i), costKey(i)
		if cost.Comparable() && cost.Equal(before.Field(i)) && !s.isSet(key) {
			cost.Set(after.Field(i))
		}
	}
}

// Costs returns those that a run has. They are the scenario's, unless they were calibrated for the other kind of
// collector: the pauses of G1 say nothing of ZGC's work beside the program, nor the reverse. Then the log gives only
// the program's pace, and the rest are the collector's defaults or what a flag has set.
func (s Scenario) Costs() sim.CostModel {
	if !s.calibratedForOtherKind() {
		return s.Cost
	}
	costs := s.collectorsCosts()
	costs.AllocationRate, costs.Startup, costs.StartupSize = s.Cost.AllocationRate, s.Cost.Startup, s.Cost.StartupSize
	own, given := reflect.ValueOf(&costs).Elem(), reflect.ValueOf(s.Cost)
	for i := range own.NumField() {
		key := costKey(i)
		file, flag := s.Origin(key)
		if s.isSet(key) && (file == "" || flag != "" || slices.Contains(concurrentCosts, key)) {
			own.Field(i).Set(given.Field(i))
		}
	}
	costs.Calibrated, costs.CalibratedFor = true, string(s.Collector)
	return costs
}

// concurrentCosts mean nothing to a collector that works in pauses, so a file that has them beside such a
// collector's calibration has them for the other kind.
var concurrentCosts = []string{"cost.load_barrier_percent", "cost.mark_roots_ms", "cost.weak_roots_ms"}

func (s Scenario) calibratedForOtherKind() bool {
	logged, own := s.definitionOf(Collector(s.Cost.CalibratedFor)), s.definitionOf(s.Collector)
	return s.Cost.Calibrated && logged != nil && own != nil && logged.Concurrent != own.Concurrent
}

// costSource says where a run's times come from.
func (s Scenario) costSource() report.CostSource {
	switch {
	case s.calibratedForOtherKind():
		return report.PacedCosts
	case s.Cost.Calibrated:
		return report.CalibratedCosts
	case s.hasCustomCosts():
		return report.CustomCosts
	}
	return report.DefaultCosts
}

// hasCustomCosts reports whether a cost is neither the collector's default nor one that its JVM brings.
// AlwaysPreTouch makes fresh pages free, which is no cost of the user's own.
func (s Scenario) hasCustomCosts() bool {
	usual := s.collectorsCosts()
	if s.Cost.TouchRate == 0 {
		usual.TouchRate = 0
	}
	costs, defaults := reflect.ValueOf(s.Cost), reflect.ValueOf(usual)
	for i := range costs.NumField() {
		_, brought := s.jvm.derived[costKey(i)]
		if !brought && !reflect.DeepEqual(costs.Field(i).Interface(), defaults.Field(i).Interface()) {
			return true
		}
	}
	return false
}

// costKey returns the key of a field of [sim.CostModel].
func costKey(field int) string {
	return "cost." + reflect.TypeFor[sim.CostModel]().Field(field).Tag.Get("yaml")
}
