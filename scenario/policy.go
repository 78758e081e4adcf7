package scenario

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// AddPolicy makes a name valid for the key of one of a collector's slots, such as
// balanced.selector, in place of any policy that has that name. The policy's settings become the
// keys COLLECTOR.NAME.KEY. To read a file that uses them, call [Scenario.Load] afterwards.
func (s *Scenario) AddPolicy(key string, policy collector.Policy) error {
	slot := s.catalog().slot(key)
	if slot == nil {
		return fmt.Errorf("policy %.40q: %.80q is not a policy's key; %s", policy.Name, key, suggest.Fix(key, s.slotKeys()))
	}
	if err := slot.Check(policy); err != nil {
		return err
	}
	name, _, _ := strings.Cut(key, ".")
	replaced, _ := findPolicy(*slot, policy.Name)
	spare, block := *s, name+"."+policy.Name
	if hasKeys(policy) && !hasKeys(replaced) && spare.tree(&spare).Has(block) {
		return fmt.Errorf("policy %q: its settings would go under %s, which is taken; give it another name", policy.Name, block)
	}
	changed := slices.Clone(*s.catalog())
	definition := changed.find(Collector(name))
	definition.Slots = slices.Clone(definition.Slots)
	changed.slot(key).Policies = append(slices.Clip(slot.Policies), policy)
	s.collectors = &changed
	return nil
}

func hasKeys(policy collector.Policy) bool {
	return policy.Name != "" && !keys.Empty(policy.NewConfig())
}

// slots yields the slots of every collector, by their whole keys.
func (s Scenario) slots() iter.Seq2[string, collector.Slot] {
	return func(yield func(string, collector.Slot) bool) {
		for _, definition := range *s.catalog() {
			for _, slot := range definition.Slots {
				if !yield(definition.Name+"."+slot.Key, slot) {
					return
				}
			}
		}
	}
}

func (s Scenario) slotKeys() []string {
	var all []string
	for key := range s.slots() {
		all = append(all, key)
	}
	return all
}

// findPolicy returns a slot's policy of the given name, and its index or -1. Of several, the one
// that was added last counts.
func findPolicy(slot collector.Slot, name string) (collector.Policy, int) {
	for i, policy := range slices.Backward(slot.Policies) {
		if policy.Name == name {
			return policy, i
		}
	}
	return collector.Policy{}, -1
}

// isAdded reports whether a policy in a slot of the scenario's collector is not a built-in one.
func (s Scenario) isAdded(slot collector.Slot, policy collector.Policy) bool {
	builtin := builtins.slot(string(s.Collector) + "." + slot.Key)
	_, index := findPolicy(slot, policy.Name)
	return builtin == nil || index >= len(builtin.Policies)
}

// policyNames returns the values of a slot's key, in alphabetical order.
func policyNames(slot collector.Slot) []string {
	names := []string{slot.Default}
	for _, policy := range slot.Policies {
		names = append(names, policy.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// writtenPolicy returns the value of a slot's key as it was written.
func (s Scenario) writtenPolicy(key string, slot collector.Slot) string {
	for _, holder := range []any{s.field(key), s.blocks[key]} {
		if name, ok := holder.(*string); ok {
			return *name
		}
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

// isFilled reports whether Go code has put a policy in a field of the scenario, where it takes the
// place of the named one.
func (s Scenario) isFilled(key string, slot collector.Slot) bool {
	name, _, _ := strings.Cut(key, ".")
	config := s.field(name)
	return config != nil && slot.Filled(config)
}

// hasUnnamedPolicy reports whether the collector in use has a slot that is filled.
func (s Scenario) hasUnnamedPolicy() bool {
	return slices.ContainsFunc(s.Definition().Slots, func(slot collector.Slot) bool {
		return s.isFilled(string(s.Collector)+"."+slot.Key, slot)
	})
}

// chosenPolicies yields the named policies that the run will have, by their slots.
func (s Scenario) chosenPolicies() iter.Seq2[collector.Slot, collector.Policy] {
	return func(yield func(collector.Slot, collector.Policy) bool) {
		for _, slot := range s.Definition().Slots {
			key := string(s.Collector) + "." + slot.Key
			name, _ := s.policyName(key, slot)
			policy, index := findPolicy(slot, name)
			if index >= 0 && !s.isFilled(key, slot) && !yield(slot, policy) {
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
		slotKey := string(s.Collector) + "." + slot.Key
		chosen, _ := s.policyName(slotKey, slot)
		for _, policy := range slot.Policies {
			within := strings.HasPrefix(key+".", string(s.Collector)+"."+policy.Name+".")
			if within && hasKeys(policy) && (policy.Name != chosen || s.isFilled(slotKey, slot)) {
				return true
			}
		}
	}
	return false
}

func (s Scenario) checkPolicyNames() error {
	for key, slot := range s.slots() {
		if name, ok := s.policyName(key, slot); !ok && !s.isFilled(key, slot) {
			return s.refuse(key, "there is no %s %.40q; %s", slot.Noun(), name, suggest.Fix(name, policyNames(slot)))
		}
	}
	return nil
}

func (s Scenario) checkPoliciesAreNamed() error {
	for key, slot := range s.slots() {
		if s.isFilled(key, slot) {
			return s.refuse(key, "a file can only name a %s; give it a name with AddPolicy or AddSelector", slot.Noun())
		}
	}
	return nil
}
