package scenario

import (
	"slices"

	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// retiredKey is in scenarios that earlier releases stored. Whether cohorts are linked is now the workload's to
// say: those of a recording are, and those of other workloads are not.
const retiredKey = "balanced.linked_cohorts"

// dropRetired takes that key out of a mapping, in whichever way it is nested below the given prefix.
func dropRetired(mapping *yamltree.Node, prefix string) {
	mapping.Entries = slices.DeleteFunc(mapping.Entries, func(entry yamltree.Entry) bool {
		if prefix == "" && entry.Value.Kind == yamltree.Mapping {
			dropRetired(entry.Value, entry.Key+".")
		}
		return keys.SameName(prefix+entry.Key, retiredKey)
	})
}

// completeFittedCosts is for a scenario that an earlier release fitted to a log. Its rates hold the whole cost of
// marking and copying, so the costs that have been added since must not come on top of them.
func (s *Scenario) completeFittedCosts() {
	if s.Fitted == nil || !s.isSet("cost.copy_rate") || s.isSet("cost.calibrated") {
		return
	}
	s.Cost.Calibrated = true
	if !s.isSet("cost.mark_object_ns") {
		s.Cost.MarkObjectNanos = 0
	}
	if !s.isSet("cost.reference_ns") {
		s.Cost.ReferenceNanos = 0
	}
}
