package collector

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/regionsim/regionsim/sim"
)

// Policy is one named way to take a collector's decision, such as a selector. Make it with
// [DefinePolicy] or [NamePolicy].
type Policy struct {
	// Name is the value that picks it for a [Slot]. If it has settings, they are the keys
	// COLLECTOR.NAME.KEY.
	Name string
	// Settings describes those keys. A tagged field that is not listed is a key all the same.
	Settings []Setting
	// Seeded is set if it draws on the run's seed.
	Seeded bool
	// Clairvoyant is set if it uses what no real collector could know: the future, or what is alive
	// without tracing it. Comparisons mark such a policy.
	Clairvoyant bool

	makes  reflect.Type
	recipe recipe[any]
}

// Hindsight is a clairvoyant policy that has several ways to decide. A scenario's run first plays its
// workload once for each, and then has the policy take the way with the least GC work. A script is not
// rehearsed, and neither is a simulator that is driven by hand: the policy then keeps the way that it has.
type Hindsight interface {
	// Ways returns how many there are.
	Ways() int
	// Take picks one of them, from 0, before the run begins.
	Take(way int)
}

// DefinePolicy returns a policy whose settings are the struct C, by its yaml tags. P must fit the
// slot that it is added to. Every run calls build for a P of its own, so a policy may keep state.
// The shared settings are as they were written: a region size may still be 0.
//
// If C has the method Warnings(sim.Config) []string, users see what it returns before a run.
func DefinePolicy[C, P any](name string, defaults func() C, build func(sim.Config, C) (P, error)) Policy {
	policy := Policy{Name: name, makes: reflect.TypeFor[P]()}
	if build != nil {
		policy.recipe = newRecipe(defaults, func(shared sim.Config, config C) (any, error) {
			return build(shared, config)
		})
	}
	return policy
}

// NamePolicy is [DefinePolicy] for a policy with no settings.
func NamePolicy[P any](name string, newPolicy func() P) Policy {
	none := func() struct{} { return struct{}{} }
	return DefinePolicy(name, none, func(sim.Config, struct{}) (policy P, _ error) {
		if newPolicy != nil {
			policy = newPolicy()
		}
		return policy, nil
	})
}

// NewConfig returns a pointer to a new C of [DefinePolicy], which holds the defaults.
func (p Policy) NewConfig() any { return p.recipe.defaults() }

// Slot is a decision of a collector that a [Policy] can take. Make it with [DefineSlot].
type Slot struct {
	// Setting describes the key whose value names the policy, such as "selector".
	Setting
	// Default is the name that the key starts with. If no policy has that name, the config's field
	// stays nil, for the collector's own rule.
	Default string
	// Policies are the built-in ones.
	Policies []Policy

	takes reflect.Type
	// field finds the policy's place in a config, or returns the zero Value for another type's.
	field func(config any) reflect.Value
}

// DefineSlot returns the slot for one field of a collector's config C. P is an interface, and the
// field has the yaml tag "-".
func DefineSlot[C, P any](key, defaultName string, field func(*C) *P, policies ...Policy) Slot {
	return Slot{
		Setting: Setting{Key: key}, Default: defaultName, Policies: policies, takes: reflect.TypeFor[P](),
		field: func(config any) reflect.Value {
			typed, ok := config.(*C)
			if !ok || field == nil {
				return reflect.Value{}
			}
			return reflect.ValueOf(field(typed)).Elem()
		},
	}
}

// Noun returns what messages call the slot's policies: "selector", "young policy".
func (s Slot) Noun() string { return strings.ReplaceAll(s.Key, "_", " ") }

// Fill builds a policy from its own config, which is checked first, and puts it in the config of
// the named collector.
func (s Slot) Fill(collector string, config any, policy Policy, shared sim.Config, policyConfig any) error {
	if err := CheckRanges(collector+"."+policy.Name, policy.Settings, policyConfig); err != nil {
		return err
	}
	made, err := policy.recipe.build(shared, policyConfig)
	if err != nil {
		return err
	}
	if made == nil {
		return &sim.SettingError{
			Key:     collector + "." + s.Key,
			Problem: fmt.Sprintf("the function that was added for %s gives no %s", policy.Name, s.Noun()),
		}
	}
	s.field(config).Set(reflect.ValueOf(made))
	return nil
}

// Hindsight returns the policy that a config has in the slot, if it has hindsight, and otherwise nil.
func (s Slot) Hindsight(config any) Hindsight {
	policy, _ := reflect.TypeAssert[Hindsight](s.field(config))
	return policy
}
