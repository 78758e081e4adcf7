package web

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// control is a slider or menu for one scenario key.
type control struct {
	Key     string   `json:"key"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	Menu    bool     `json:"menu"`
	Options []option `json:"options"`
	Value   string   `json:"value"`
	// Own is the value that the source gives it.
	Own string `json:"own"`
	// Extra is set for one that a lesson leaves out until it is asked for.
	Extra bool `json:"extra,omitempty"`

	values []string
	spell  func(value string) string
}

// option is a value in the spelling of [scenario.Scenario.Get], and how people read it.
type option struct {
	Value string `json:"value"`
	Label string `json:"label"`
	// Bytes is the value of a heap's size, for an axis.
	Bytes units.Bytes `json:"bytes,omitempty"`
}

// standardControls returns the controls of every source: the collector, the heap's size, the
// collectors' own settings, and then the rest. Config is the source's, resolved.
func standardControls(s scenario.Scenario, config sim.Config) []control {
	titles := map[string]string{}
	for _, definition := range s.Collectors() {
		titles[definition.Name] = prose.Capital(definition.Title)
	}
	first := []control{{
		Key: "collector", Label: "Collector", Help: "The collector that runs the program.", Menu: true,
		values: s.Choices("collector"), spell: func(name string) string { return titles[name] },
	}}
	var own []control
	rest := []control{{
		Key: jdkKey, Label: "JDK", Help: "Whose rules HotSpot's collectors follow.",
		Menu: true, values: []string{"11", "17", "21", "25"},
	}}
	for _, setting := range s.Settings() {
		switch {
		case setting.Control.Label == "":
		case s.CollectorOf(setting.Key) != "":
			own = append(own, controlOf(s, config, setting))
		case setting.Key == heapSizeKey || setting.Key == initialSizeKey:
			first = append(first, controlOf(s, config, setting))
		default:
			rest = append(rest, controlOf(s, config, setting))
		}
	}
	// A menu of policies has nothing to offer until one is added.
	own = slices.DeleteFunc(own, func(c control) bool { return c.Menu && len(c.values) < 2 })
	return slices.Concat(first, own, rest)
}

const heapSizeKey = "heap.size"

// The shared keys that only some collectors heed.
const (
	jdkKey         = "jdk"
	initialSizeKey = "heap.initial_size"
	alignmentKey   = "heap.survivor_alignment"
	workersKey     = "workers"
)

// mattersTo reports whether moving the control could change a scenario's run.
func (c control) mattersTo(s scenario.Scenario) bool {
	d := s.Definition()
	evacuates := len(d.PauseKinds(collector.Evacuates)) > 0
	switch c.Key {
	case jdkKey: // Most of the releases on offer have no generational ZGC.
		return d.JVM.HotSpot() && !d.Concurrent
	case initialSizeKey:
		return d.Resizes
	case alignmentKey:
		return evacuates
	case workersKey:
		return evacuates || !d.Concurrent
	}
	return s.Uses(c.Key)
}

func controlOf(s scenario.Scenario, config sim.Config, setting collector.Setting) control {
	c := control{
		Key: setting.Key, Label: setting.Control.Label, Help: strings.ReplaceAll(setting.Help, "`", ""),
		spell: func(value string) string { return spellAs(setting.Control, value) },
	}
	values := setting.Control.Values.For(config.Heap)
	if len(values) == 0 {
		values = s.Choices(setting.Key)
	}
	for _, value := range values {
		// A value that the key cannot take is left out, so that the page never asks for it.
		change, err := canonical(s, scenario.Change{Key: c.Key, Value: value})
		if err == nil && !slices.Contains(c.values, change.Value) {
			c.values = append(c.values, change.Value)
		}
	}
	if c.Key == heapSizeKey {
		// The slider goes down until memory runs out, but not below what the other settings need.
		c.values = slices.DeleteFunc(c.values, func(size string) bool {
			smaller := s
			return magnitude(size) < float64(config.Heap.Size) && (smaller.Set(c.Key, size) != nil || smaller.Validate() != nil)
		})
	}
	c.Menu = slices.ContainsFunc(c.values, func(value string) bool { return math.IsNaN(magnitude(value)) })
	return c
}

// lessonControl makes a menu for a key that has no standard control. It is named by the end of the
// key: "Jobs queue unlink" for workload.phases.0.populations.jobs.queue.unlink.
func lessonControl(key string) control {
	words := strings.Split(key, ".")
	words = words[max(slices.Index(words, "populations")+1, min(1, len(words)-1)):]
	label := strings.ReplaceAll(strings.Join(words, " "), "_", " ")
	return control{
		Key: key, Label: prose.Capital(label), Help: "The one setting that this lesson changes.",
		Menu: true, spell: spellAny,
	}
}

// offering returns c with its options, among them the extra values.
func (c control) offering(extra ...string) control {
	for _, value := range extra {
		if !slices.Contains(c.values, value) {
			c.values = append(c.values, value)
		}
	}
	if !c.Menu {
		slices.SortStableFunc(c.values, func(a, b string) int { return cmp.Compare(magnitude(a), magnitude(b)) })
	}
	for _, value := range c.values {
		next := option{Value: value, Label: value}
		if c.spell != nil {
			next.Label = c.spell(value)
		}
		if c.Key == heapSizeKey {
			next.Bytes = units.Bytes(magnitude(value))
		}
		c.Options = append(c.Options, next)
	}
	return c
}

// magnitude reads a slider's value, which is a number or a size. Anything else is NaN.
func magnitude(value string) float64 {
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		return number
	}
	if size, err := units.ParseBytes(value); err == nil {
		return float64(size)
	}
	return math.NaN()
}

func spellAs(c collector.Control, value string) string {
	switch {
	case value == "0" && c.Zero != "":
		return c.Zero
	case c.Scale != 0:
		return (units.Bytes(magnitude(value)) * c.Scale).Rounded()
	}
	return spellAny(value)
}

// spellAny spells a value of a key whose type is not known. Only a size ends in a unit.
func spellAny(value string) string {
	if size, err := units.ParseBytes(value); err == nil && strings.ContainsAny(value, "kmgt") {
		return size.Rounded()
	}
	return cmp.Or(map[string]string{"true": "on", "false": "off"}[value], value)
}
