package simtest

import (
	"cmp"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/scenario"
)

// Options say what [Check] checks. The zero value is every built-in collector, with its built-in policies.
type Options struct {
	// Collector, unless it is the zero value, is a collector of your own, and the one of every case.
	Collector collector.Definition
	// Policies are policies of your own, by the key that takes each, such as "balanced.selector".
	// Every case has them all.
	Policies map[string]collector.Policy
	// Selector, unless it is nil, makes the selector of each run. It is short for an entry in Policies.
	Selector func() collectionset.Selector
	// SelectorName is its name in a saved scenario: the one that your command registers. Empty is "custom".
	SelectorName string

	// Set holds keys at the given values, as --set spells them. The other keys are drawn.
	Set map[string]string
	// Settings, unless it is nil, gives each case's configuration, and nothing else is drawn. Use
	// rapid.Just for a single one. The fields above are applied to what it gives.
	Settings *rapid.Generator[scenario.Scenario]

	// Cases is the number of random cases. Zero is 100.
	Cases int
	// Seed picks the cases. The same options always give the same ones.
	Seed uint64
	// Dir is where a failure is saved. Empty is testdata/simtest.
	Dir string
}

const selectorKey = "balanced.selector"

func (o Options) policies() map[string]collector.Policy {
	all := map[string]collector.Policy{}
	maps.Copy(all, o.Policies)
	if o.Selector != nil {
		all[selectorKey] = collector.NamePolicy(cmp.Or(o.SelectorName, "custom"), o.Selector)
	}
	return all
}

// addCode makes the options' collector and policies known to a scenario.
func (o Options) addCode(s scenario.Scenario) (scenario.Scenario, error) {
	if o.Collector.Name != "" {
		if err := s.AddCollector(o.Collector); err != nil {
			return s, err
		}
	}
	policies := o.policies()
	for _, key := range slices.Sorted(maps.Keys(policies)) {
		if err := s.AddPolicy(key, policies[key]); err != nil {
			return s, err
		}
	}
	return s, nil
}

// held returns the keys that are the same in every case.
func (o Options) held() (held assignments) {
	values := map[string]string{}
	if o.Collector.Name != "" {
		values[collectorKey] = o.Collector.Name
	}
	for key, policy := range o.policies() {
		values[key] = policy.Name
	}
	maps.Copy(values, o.Set)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		held = append(held, assignment{key, values[key]})
	}
	return held
}

const collectorKey = "collector"

// settings returns the generator of the cases' settings, or the first mistake in the options.
func (o Options) settings() (*rapid.Generator[scenario.Scenario], error) {
	sp := space{held: o.held()}
	base, err := o.addCode(scenario.Default())
	if err != nil {
		return nil, err
	}
	if sp.base, err = sp.held.apply(base); err != nil {
		return nil, err
	}
	if o.Settings != nil {
		return rapid.Map(o.Settings, o.applyTo), nil
	}
	// A key of a collector's own, held at a value, means that collector.
	for _, a := range sp.held {
		name := sp.base.CollectorOf(a.key)
		if sp.held.has(collectorKey) {
			name = sp.base.Collector
		}
		if name != "" && !slices.Contains(sp.collectors, name) {
			sp.collectors = append(sp.collectors, name)
		}
	}
	return sp.settings(), checkDescriptions(sp.base)
}

// applyTo is for options that have been found sound.
func (o Options) applyTo(s scenario.Scenario) scenario.Scenario {
	held := o.held()
	if slices.Contains(s.Choices(collectorKey), o.Collector.Name) {
		o.Collector = collector.Definition{} // it has been added already
	}
	s, _ = o.addCode(s)
	s, _ = held.apply(s)
	return s
}
