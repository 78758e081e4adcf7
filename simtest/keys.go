package simtest

import (
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario"
)

// assignment gives a key a value, as --set does.
type assignment struct{ key, value string }

type assignments []assignment

func (list assignments) has(key string) bool {
	return slices.ContainsFunc(list, func(a assignment) bool { return a.key == key })
}

func (list assignments) apply(s scenario.Scenario) (scenario.Scenario, error) {
	for _, a := range list {
		if err := s.Set(a.key, a.value); err != nil {
			return s, err
		}
	}
	return s, nil
}

// applyAccepted leaves out any value that the collector refuses beside the earlier ones.
func (list assignments) applyAccepted(s scenario.Scenario) scenario.Scenario {
	if all, err := list.apply(s); err == nil && !isRefused(all) {
		return all
	}
	if len(list) <= 1 {
		return s
	}
	half := len(list) / 2
	return list[half:].applyAccepted(list[:half].applyAccepted(s))
}

// defaultsOf returns the default settings, with the collectors and policies that were added to s.
func defaultsOf(s scenario.Scenario) scenario.Scenario { return s.ReadTrace("", nil) }

// changes returns the keys whose values are not their defaults, the workload's left out.
func changes(s scenario.Scenario) (changed assignments) {
	defaults := defaultsOf(s)
	for _, key := range s.Keys() {
		// JVM flags are in the keys that they have set.
		if key == "jvm_flags" || strings.HasPrefix(key, "workload.") {
			continue
		}
		standard, _ := defaults.Get(key)
		if value, err := s.Get(key); err == nil && value != standard {
			changed = append(changed, assignment{key, value})
		}
	}
	return changed
}

// onlyChanges returns the same settings for a file, which would list every key that was ever set, even
// one that has been reset since.
func onlyChanges(s scenario.Scenario) scenario.Scenario {
	fresh, err := changes(s).apply(defaultsOf(s))
	if err != nil {
		return s
	}
	return fresh
}
