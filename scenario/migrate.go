package scenario

import (
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// These keys are in scenarios that earlier releases stored.
const (
	// Whether cohorts are linked is now the workload's to say: those of a recording are, and those of
	// other workloads are not.
	linkedCohortsKey = "balanced.linked_cohorts"
	// A lesson now names its panel.
	readsTableKey = "lesson.reads_table"
)

// migrate rewrites those keys in a mapping, in whichever way they are nested below the given prefix.
func migrate(mapping *yamltree.Node, prefix string) {
	for i, entry := range mapping.Entries {
		if prefix == "" && entry.Value.Kind == yamltree.Mapping {
			migrate(entry.Value, entry.Key+".")
		}
		if keys.SameName(prefix+entry.Key, readsTableKey) && keys.IsTrue(entry.Value.Text) {
			mapping.Entries[i].Key = entry.Key[:strings.LastIndex(entry.Key, ".")+1] + "panel"
			mapping.Entries[i].Value = yamltree.Text("tgc")
		}
	}
	mapping.Entries = slices.DeleteFunc(mapping.Entries, func(entry yamltree.Entry) bool {
		return keys.SameName(prefix+entry.Key, linkedCohortsKey) || keys.SameName(prefix+entry.Key, readsTableKey)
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
