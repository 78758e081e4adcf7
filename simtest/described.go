package simtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// A collector's own settings are drawn from their descriptions, so that the kit knows none by name.

func (sp space) drawPolicies(t *rapid.T, s scenario.Scenario) (drawn assignments) {
	for _, slot := range s.Definition().Slots {
		if key := string(s.Collector) + "." + slot.Key; !sp.held.has(key) {
			drawn = append(drawn, assignment{key, oneOf(t, key, append([]string{slot.Default}, s.Choices(key)...)...)})
		}
	}
	return drawn
}

// drawDescribed draws the settings of the collector, and of the policies that it has been given.
func (sp space) drawDescribed(t *rapid.T, s scenario.Scenario) (drawn assignments) {
	for _, setting := range described(s) {
		if sp.held.has(setting.Key) {
			continue
		}
		var value string
		if values := setting.Often.For(s.Heap); len(values) > 0 {
			often(t, setting.Key, &value, values...)
		}
		if chance(t, setting.Key, 3) {
			if values := rareValues(s, setting); len(values) > 0 {
				value = oneOf(t, setting.Key, values...)
			}
		}
		if value != "" {
			drawn = append(drawn, assignment{setting.Key, value})
		}
	}
	return drawn
}

// described returns the settings in the block of the scenario's collector, its slots left out. Those
// of a policy that does not run are among them, and have no effect.
func described(s scenario.Scenario) []collector.Setting {
	block := string(s.Collector) + "."
	return slices.DeleteFunc(s.Settings(), func(setting collector.Setting) bool {
		key, inBlock := strings.CutPrefix(setting.Key, block)
		isSlot := func(slot collector.Slot) bool { return slot.Key == key }
		return !inBlock || slices.ContainsFunc(s.Definition().Slots, isSlot)
	})
}

// rareValues are a setting's Seldom. If it names no values for tests, they are the stops of its
// control and the ends of its range, or both positions of a switch.
func rareValues(s scenario.Scenario, setting collector.Setting) []string {
	if setting.Often != "" || setting.Seldom != "" {
		return setting.Seldom.For(s.Heap)
	}
	values := append(setting.Control.Values.For(s.Heap), s.Choices(setting.Key)...)
	if r := setting.Range; r != (collector.Range{}) {
		values = append(values, strconv.FormatFloat(r.Min, 'f', -1, 64), strconv.FormatFloat(r.Max, 'f', -1, 64))
	}
	return values
}

// checkDescriptions refuses a value for tests that its key cannot take, which would never be tried.
func checkDescriptions(s scenario.Scenario) error {
	geometry := heap.Config{Size: 64 * units.KiB, RegionSize: units.KiB}
	for _, setting := range s.Settings() {
		for _, value := range (setting.Often + " " + setting.Seldom).For(geometry) {
			if err := s.Set(setting.Key, value); err != nil {
				return fmt.Errorf("a value in the setting's Often or Seldom: %w", err)
			}
			if number, err := strconv.ParseFloat(value, 64); err == nil && !setting.Range.Contains(number) {
				return fmt.Errorf("a value in the setting's Often or Seldom: %s: %s is out of its range",
					setting.Key, value)
			}
		}
	}
	return nil
}
