package collector_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func TestEveryBuiltInDefinitionIsValid(t *testing.T) {
	for _, d := range scenario.Default().Collectors() {
		assert.NoError(t, d.Validate())
	}
}

func withConfig[C any]() collector.Definition {
	d := collector.Define("odd", func() (c C) { return c },
		func(sim.Config, C) (*sim.Simulator, error) { return nil, nil })
	d.Kinds = eagerDefinition().Kinds
	return d
}

func TestMistakesInADefinitionAreNamed(t *testing.T) {
	type withMap struct {
		Ages map[int]int `yaml:"ages"`
	}
	for want, spoil := range map[string]func(*collector.Definition){
		"make it with collector.Define": func(d *collector.Definition) { *d = collector.Definition{Name: "bare"} },
		"must start with a letter":      func(d *collector.Definition) { d.Name = "my.gc" },
		"list its kinds":                func(d *collector.Definition) { d.Kinds = nil },
		"listed twice":                  func(d *collector.Definition) { d.Kinds = append(d.Kinds, d.Kinds...) },
		`the setting "triger"`:          func(d *collector.Definition) { d.Settings[0].Key = "triger" },
		"is not like -XX:Name": func(d *collector.Definition) {
			d.Settings[0].Flags = collector.Flags("NewRatio")
		},
		"is not like -XX:+UseG1GC": func(d *collector.Definition) { d.JVM.Flag = "UseEagerGC" },
		"make it with collector.DefineSlot": func(d *collector.Definition) {
			d.Slots = []collector.Slot{collector.DefineSlot("rule", "own", func(*withMap) *error { return nil })}
		},
		"must be a struct":        func(d *collector.Definition) { *d = withConfig[int]() },
		"Ages: a scenario cannot": func(d *collector.Definition) { *d = withConfig[withMap]() },
	} {
		d := eagerDefinition()
		spoil(&d)
		assert.ErrorContains(t, d.Validate(), want)
	}
}

func TestAPlanMustBeTheOneDescribed(t *testing.T) {
	renamed, otherKinds, empty := eagerDefinition(), eagerDefinition(), withConfig[struct{}]()
	renamed.Name, otherKinds.Kinds = "lazy", []collector.Kind{{Name: sim.Young}}
	for want, d := range map[string]collector.Definition{
		`its plan is named "eager"`: renamed, `has "full" pauses`: otherKinds, "gives no simulator": empty,
	} {
		_, err := d.New(sim.DefaultConfig(), d.NewConfig())
		assert.ErrorContains(t, err, want)
	}
}

func TestRangesAreSpelledInTheFieldsType(t *testing.T) {
	type buffers struct {
		Size  units.Bytes `yaml:"size"`
		Share float64     `yaml:"share"`
	}
	type nested struct {
		Buffers buffers `yaml:"buffers"`
	}
	settings := []collector.Setting{
		{Key: "buffers.size", Range: collector.Between(1024, 1<<20)}, {
			Key: "buffers.share", Range: collector.Percent(),
		},
	}
	check := func(b buffers) error { return collector.CheckRanges("gc", settings, nested{b}) }
	assert.NoError(t, check(buffers{units.MiB, 100}))
	assert.EqualError(t, check(buffers{2 * units.MiB, 0}), "gc.buffers.size: 2m is out of range; use 1k to 1m")
	assert.ErrorContains(t, check(buffers{units.KiB, math.NaN()}), "gc.buffers.share: NaN is out of range")
}

func TestValuesFollowTheHeap(t *testing.T) {
	values := collector.Values("0 heap 3*heap/4 heap/64 region/4 2*region on")
	geometry := heap.Config{Size: 10 * units.MiB, RegionSize: units.MiB}
	assert.Equal(t, []string{"0", "10m", "7m", "2m", "256k", "2m", "on"}, values.For(geometry))
}
