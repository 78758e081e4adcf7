package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// catalog is the collectors that a scenario can name, each with its policies. It is never changed:
// an addition makes a new one.
type catalog []collector.Definition

func (s Scenario) catalog() *catalog {
	if s.collectors == nil {
		return &builtins
	}
	return s.collectors
}

func (c catalog) names() []string {
	var names []string
	for _, definition := range c {
		names = append(names, definition.Name)
	}
	return names
}

// find returns the named collector, or nil.
func (c catalog) find(name Collector) *collector.Definition {
	for i := range c {
		if c[i].Name == string(name) {
			return &c[i]
		}
	}
	return nil
}

// slot returns the slot with the given whole key, or nil.
func (c catalog) slot(key string) *collector.Slot {
	name, within, _ := strings.Cut(key, ".")
	if definition := c.find(Collector(name)); definition != nil {
		for i := range definition.Slots {
			if definition.Slots[i].Key == within {
				return &definition.Slots[i]
			}
		}
	}
	return nil
}

// AddCollector makes a name valid for the key collector, and gives the scenario that collector's
// block of keys and its JVM flags. To read a file that uses them, call [Scenario.Load] afterwards.
func (s *Scenario) AddCollector(definition collector.Definition) error {
	if err := definition.Validate(); err != nil {
		return err
	}
	spare := document{Scenario: *s}
	if s.catalog().find(Collector(definition.Name)) != nil || spare.tree().Has(definition.Name) {
		return fmt.Errorf("collector %q: a collector or a key has that name already", definition.Name)
	}
	s.collectors = new(append(slices.Clip(*s.catalog()), definition))
	return nil
}

// Collectors returns the built-in collectors and then those that were added.
func (s Scenario) Collectors() []collector.Definition { return slices.Clone(*s.catalog()) }

// Definition describes the scenario's collector. One that is not known has nothing but its name.
func (s Scenario) Definition() collector.Definition {
	if definition := s.catalog().find(s.Collector); definition != nil {
		return *definition
	}
	return collector.Definition{Name: string(s.Collector), Title: string(s.Collector)}
}

// CollectorOf returns the collector whose block has a key, or "" for a key that all share.
func (s Scenario) CollectorOf(key string) Collector {
	block, _, _ := strings.Cut(s.tree(&s).Proper(key), ".")
	if s.catalog().find(Collector(block)) == nil {
		return ""
	}
	return Collector(block)
}

// ofIdleCollector reports whether a properly spelled key belongs to a collector that is not in use.
func (s Scenario) ofIdleCollector(key string) bool {
	block, _, _ := strings.Cut(key, ".")
	return Collector(block) != s.Collector && s.catalog().find(Collector(block)) != nil
}

// Uses reports whether a key has a bearing on this scenario's run: it belongs neither to another
// collector nor to a policy that is not chosen.
func (s Scenario) Uses(key string) bool {
	key = s.tree(&s).Proper(key)
	return !s.ofIdleCollector(key) && !s.ofIdlePolicy(key)
}

// UsesAddedCode reports whether the run's collector, or a policy that it runs, is not built in. The
// settings alone then do not decide the result.
func (s Scenario) UsesAddedCode() bool {
	if builtins.find(s.Collector) == nil || s.hasUnnamedPolicy() {
		return true
	}
	for slot, policy := range s.chosenPolicies() {
		if s.isAdded(slot, policy) {
			return true
		}
	}
	return false
}

// block returns a pointer to a config that shares nothing that a key can change. What is not a key
// comes from newConfig each time, so that parallel runs do not share it either.
func (s Scenario) block(key string, newConfig func() any) any {
	if field := s.field(key); field != nil {
		return field
	}
	config := newConfig()
	if set, ok := s.blocks[key]; ok && !keys.Empty(config) && keys.SameType(config, set) {
		keys.Copy(config, set)
	}
	return config
}

// tree returns the keys of root, which is s or holds it, and gives s blocks of its own to change.
func (s *Scenario) tree(root any) keys.Tree {
	tree := keys.Tree{Root: root, MoreChoices: map[string][]string{collectorKey: s.catalog().names()[len(builtins):]}}
	blocks := map[string]any{}
	graft := func(key string, pointer any) {
		blocks[key] = pointer
		tree.Grafts = append(tree.Grafts, keys.Graft{Key: key, Pointer: pointer})
	}
	for _, definition := range *s.catalog() {
		if s.field(definition.Name) == nil {
			graft(definition.Name, s.block(definition.Name, definition.NewConfig))
		}
		for _, slot := range definition.Slots {
			key := definition.Name + "." + slot.Key
			if field := s.field(key); field != nil {
				tree.Grafts = append(tree.Grafts, keys.Graft{Key: key, Pointer: field})
			} else {
				graft(key, new(s.writtenPolicy(key, slot)))
			}
			for i, policy := range slot.Policies {
				if _, current := findPolicy(slot, policy.Name); current == i && hasKeys(policy) {
					key := definition.Name + "." + policy.Name
					graft(key, s.block(key, policy.NewConfig))
				}
			}
		}
	}
	s.blocks = blocks
	return tree
}
