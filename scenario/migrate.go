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
