package scenario

import (
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// Definition describes the scenario's collector. One that is not known has nothing but its name.
func (s Scenario) Definition() collector.Definition {
	if definition := s.definitionOf(s.Collector); definition != nil {
		return *definition
	}
	return collector.Definition{Name: string(s.Collector), Title: string(s.Collector)}
}

// CollectorOf returns the collector whose block has a key, or "" for a key that all share.
func (s Scenario) CollectorOf(key string) Collector {
	block, _, _ := strings.Cut(s.tree(&s).Proper(key), ".")
	if s.definitionOf(Collector(block)) == nil {
		return ""
	}
	return Collector(block)
}

// Uses reports whether a key has a bearing on this scenario's run: it belongs neither to another
// collector nor to a policy that is not chosen.
func (s Scenario) Uses(key string) bool {
	key = s.tree(&s).Proper(key)
	return !s.ofIdleCollector(key) && !s.ofIdlePolicy(key)
}

// ofIdleCollector reports whether a properly spelled key belongs to a collector that is not in use.
func (s Scenario) ofIdleCollector(key string) bool {
	block, _, _ := strings.Cut(key, ".")
	return Collector(block) != s.Collector && s.definitionOf(Collector(block)) != nil
}

// block returns a pointer to a new config with the values that have been set under a key. Fields
// that are not keys come from newConfig each time, so parallel runs share nothing.
func (s Scenario) block(key string, newConfig func() any) any {
	config := newConfig()
	if set, ok := s.blocks[key]; ok && !keys.Empty(config) && keys.SameType(config, set) {
		keys.Copy(config, set)
	}
	return config
}

// tree returns the keys of root, which is s or holds it, and gives s blocks of its own to change.
func (s *Scenario) tree(root any) keys.Tree {
	added := s.collectorNames()[len(builtinCollectors):]
	tree := keys.Tree{Root: root, MoreChoices: map[string][]string{collectorKey: added}}
	blocks := map[string]any{}
	graft := func(key string, pointer any) {
		blocks[key] = pointer
		tree.Grafts = append(tree.Grafts, keys.Graft{Key: key, Pointer: pointer})
	}
	for _, definition := range s.definitions() {
		graft(definition.Name, s.block(definition.Name, definition.NewConfig))
		for _, slot := range definition.Slots {
			key := definition.Name + "." + slot.Key
			graft(key, new(s.writtenPolicy(key, slot)))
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
