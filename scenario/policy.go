package scenario

import (
	"iter"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/suggest"
)

// UsesAddedCode reports whether the run's collector, or a policy that it runs, is not built in. The
// settings alone then do not decide the result.
func (s Scenario) UsesAddedCode() bool {
	var builtin Catalog
	if builtin.definitionOf(s.Collector) == nil {
		return true
	}
	for slot, policy := range s.chosenPolicies() {
		original := builtin.slot(string(s.Collector) + "." + slot.Key)
		if _, index := findPolicy(slot, policy.Name); index >= len(original.Policies) {
			return true
		}
	}
	return false
}

// Seeded reports whether another seed could give another result. A selector that was added always could.
func (s Scenario) Seeded() bool {
	for _, policy := range s.chosenPolicies() {
		if policy.Seeded {
			return true
		}
	}
	return s.Workload.Synthetic != nil || s.Workload.Perturb || s.Definition().Seeded
}

// Clairvoyant reports whether a policy of the run says that it uses what no real collector could know.
func (s Scenario) Clairvoyant() bool {
	for _, policy := range s.chosenPolicies() {
		if policy.Clairvoyant {
			return true
		}
	}
	return false
}

// writtenPolicy returns the value of a slot's key as it was written.
func (s Scenario) writtenPolicy(key string, slot collector.Slot) string {
	if name, ok := s.blocks[key].(*string); ok {
		return *name
	}
	return slot.Default
}

// policyName returns the value of a slot's key in its proper spelling, and whether it has one.
func (s Scenario) policyName(key string, slot collector.Slot) (string, bool) {
	written := s.writtenPolicy(key, slot)
	if written == "" {
		return slot.Default, true
	}
	if name, ok := suggest.Choice(written, policyNames(slot)); ok {
		return name, true
	}
	return written, false
}

// chosenPolicies yields the named policies that the run will have, by their slots.
func (s Scenario) chosenPolicies() iter.Seq2[collector.Slot, collector.Policy] {
	return func(yield func(collector.Slot, collector.Policy) bool) {
		for _, slot := range s.Definition().Slots {
			name, _ := s.policyName(string(s.Collector)+"."+slot.Key, slot)
			if policy, index := findPolicy(slot, name); index >= 0 && !yield(slot, policy) {
				return
			}
		}
	}
}

// policyConfig returns the settings of a policy of the collector in use.
func (s Scenario) policyConfig(policy collector.Policy) any {
	if !hasKeys(policy) {
		return policy.NewConfig()
	}
	return s.block(string(s.Collector)+"."+policy.Name, policy.NewConfig)
}

// ofIdlePolicy reports whether a key is among the settings of a policy that the collector in use
// has, but does not run.
func (s Scenario) ofIdlePolicy(key string) bool {
	for _, slot := range s.Definition().Slots {
		chosen, _ := s.policyName(string(s.Collector)+"."+slot.Key, slot)
		for _, policy := range slot.Policies {
			within := strings.HasPrefix(key+".", string(s.Collector)+"."+policy.Name+".")
			if within && hasKeys(policy) && policy.Name != chosen {
				return true
			}
		}
	}
	return false
}

func (s Scenario) checkPolicyNames() error {
	for key, slot := range s.slots() {
		if name, ok := s.policyName(key, slot); !ok {
			return s.refuse(key, "there is no %s %.40q; %s", slot.Noun(), name, suggest.Fix(name, policyNames(slot)))
		}
	}
	return nil
}
