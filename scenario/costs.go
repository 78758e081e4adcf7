package scenario

import (
	"reflect"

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
		cost, key := costs.Field(i), "cost."+costs.Type().Field(i).Tag.Get("yaml")
		if cost.Comparable() && cost.Equal(before.Field(i)) && !s.isSet(key) {
			cost.Set(after.Field(i))
		}
	}
}

// costSource says where a run's times come from. AlwaysPreTouch makes fresh pages free, which is no cost of
// the user's own.
func (s Scenario) costSource() report.CostSource {
	defaults := s.collectorsCosts()
	if s.Cost.TouchRate == 0 {
		defaults.TouchRate = 0
	}
	switch {
	case s.Cost.Calibrated:
		return report.CalibratedCosts
	case reflect.DeepEqual(s.Cost, defaults):
		return report.DefaultCosts
	}
	return report.CustomCosts
}
