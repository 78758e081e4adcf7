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

// Catalog is the collectors and policies that a scenario can name. The zero value has the built-in
// ones. Adding to a copy leaves the original as it was.
type Catalog struct {
	// extended is nil until something is added, and is replaced whole by each addition.
	extended []collector.Definition
}

func (c Catalog) definitions() []collector.Definition {
	if c.extended == nil {
		return builtinCollectors
	}
	return c.extended
}

// Collectors returns the built-in collectors and then those that were added.
func (c Catalog) Collectors() []collector.Definition { return slices.Clone(c.definitions()) }

// AddCollector makes a name valid for the key collector, with that collector's block of keys and its
// JVM flags. To read a file that uses them, call [Catalog.Load] afterwards.
func (c *Catalog) AddCollector(definition collector.Definition) error {
	if err := definition.Validate(); err != nil {
		return err
	}
	if c.definitionOf(Collector(definition.Name)) != nil || c.hasKey(definition.Name) {
		return fmt.Errorf("collector %q: a collector or a key has that name already", definition.Name)
	}
	c.extended = append(c.Collectors(), definition)
	return nil
}

// AddPolicy makes a name valid for the key of one of a collector's slots, such as
// balanced.selector, in place of any policy that has that name. The policy's settings become the
// keys COLLECTOR.NAME.KEY. To read a file that uses them, call [Catalog.Load] afterwards.
func (c *Catalog) AddPolicy(key string, policy collector.Policy) error {
	slot := c.slot(key)
	if slot == nil {
		fix := suggest.Fix(key, c.slotKeys())
		return fmt.Errorf("policy %.40q: %.80q is not a policy's key; %s", policy.Name, key, fix)
	}
	if err := slot.Check(policy); err != nil {
		return err
	}
	owner, _, _ := strings.Cut(key, ".")
	block := owner + "." + policy.Name
	if replaced, _ := findPolicy(*slot, policy.Name); hasKeys(policy) && !hasKeys(replaced) && c.hasKey(block) {
		return fmt.Errorf("policy %q: its settings would go under %s, which is taken; give it another name",
			policy.Name, block)
	}
	// Every selector is handed View.Rand, and may draw on it without saying so.
	policy.Seeded = policy.Seeded || key == selectorKey

	c.extended = c.Collectors()
	definition := c.definitionOf(Collector(owner))
	definition.Slots = slices.Clone(definition.Slots)
	c.slot(key).Policies = append(slices.Clip(slot.Policies), policy)
	return nil
}

// Keys returns every dotted key that [Scenario.Set] takes, but for those within a list's items.
func (c Catalog) Keys() []string {
	s := c.defaults()
	return append([]string{jvmFlagsKey}, keys.List(s.tree(&s))...)
}

// Choices returns the values of a key that has few: the collector, a policy or a switch. For any
// other key it returns nil.
func (c Catalog) Choices(key string) []string {
	if key == collectorKey {
		return c.collectorNames()
	}
	if slot := c.slot(key); slot != nil {
		return policyNames(*slot)
	}
	if value, _ := c.defaults().Get(key); value == "true" || value == "false" {
		return []string{"true", "false"}
	}
	return nil
}

// defaults returns the default settings, with this catalogue.
func (c Catalog) defaults() Scenario {
	s := Default()
	s.Catalog = c
	return s
}

// hasKey reports whether a file could have a key, in any spelling.
func (c Catalog) hasKey(key string) bool {
	blank := document{Scenario: c.defaults()}
	return blank.tree().Has(key)
}

func (c Catalog) collectorNames() []string {
	var names []string
	for _, definition := range c.definitions() {
		names = append(names, definition.Name)
	}
	return names
}

// definitionOf returns the named collector, or nil.
func (c Catalog) definitionOf(name Collector) *collector.Definition {
	all := c.definitions()
	for i := range all {
		if all[i].Name == string(name) {
			return &all[i]
		}
	}
	return nil
}

// slot returns the slot with the given whole key, or nil.
func (c Catalog) slot(key string) *collector.Slot {
	name, within, _ := strings.Cut(key, ".")
	if definition := c.definitionOf(Collector(name)); definition != nil {
		for i := range definition.Slots {
			if definition.Slots[i].Key == within {
				return &definition.Slots[i]
			}
		}
	}
	return nil
}

// slots yields the slots of every collector, by their whole keys.
func (c Catalog) slots() iter.Seq2[string, collector.Slot] {
	return func(yield func(string, collector.Slot) bool) {
		for _, definition := range c.definitions() {
			for _, slot := range definition.Slots {
				if !yield(definition.Name+"."+slot.Key, slot) {
					return
				}
			}
		}
	}
}

func (c Catalog) slotKeys() []string {
	var all []string
	for key := range c.slots() {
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

// policyNames returns the values of a slot's key, in alphabetical order.
func policyNames(slot collector.Slot) []string {
	names := []string{slot.Default}
	for _, policy := range slot.Policies {
		names = append(names, policy.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasKeys(policy collector.Policy) bool {
	return policy.Name != "" && !keys.Empty(policy.NewConfig())
}
