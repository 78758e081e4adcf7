package jvmflags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// limit makes the limits of the line's container the machine.
func (t *translator) limit(limits ergonomics.Machine) {
	if limits.Memory > 0 {
		t.flag = "the container's limit on memory"
		t.set(memoryKey, limits.Memory.String())
		t.set(containerKey, "true")
	}
	if limits.Processors > 0 {
		t.flag = "the container's limit on processors"
		t.set(processorsKey, strconv.Itoa(limits.Processors))
	}
}

// The flags that ergonomics reads follow. Each leaves to it the keys that the flag bears on.

func maxRAM(t *translator, value int64) {
	t.flags.MaxRAM = units.Bytes(value)
	t.leave(heapKey, initialKey)
}

func heapLimit(t *translator, value int64) {
	t.flags.HeapLimit = units.Bytes(value)
	t.leave(heapKey)
}

func maxRAMPercent(t *translator, percent float64) {
	t.flags.MaxRAMPercent = &percent
	t.leave(heapKey)
}

func minRAMPercent(t *translator, percent float64) {
	t.flags.MinRAMPercent = &percent
	t.leave(heapKey)
}

func initialRAMPercent(t *translator, percent float64) {
	t.flags.InitialRAMPercent = &percent
	t.leave(initialKey)
}

func percentage(use func(t *translator, percent float64)) rule {
	return rule{apply: func(t *translator, text string) error {
		percent, err := strconv.ParseFloat(text, 64)
		if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
			return fmt.Errorf("this needs a number from 0 to 100, not %.40q", text)
		}
		use(t, percent)
		return nil
	}}
}

// fraction is the older spelling of a percentage, in which 4 means 25%.
func fraction(use func(t *translator, percent float64)) rule {
	return ranged(1, unbounded, func(t *translator, value int64) { use(t, 100/float64(value)) })
}

// processorCount takes -1 and 0, which leave the count to the machine.
func processorCount(t *translator, text string) error {
	if text == "-1" {
		text = "0"
	}
	return ranged(0, unbounded, func(t *translator, count int64) {
		if t.flags.Processors = int(count); count > 0 {
			t.leave(workersKey)
		}
	}).apply(t, text)
}

// g1RegionSize counts only under G1, and is rounded as the JDK does. JDK 11 and 17 stop at 32m.
func g1RegionSize(t *translator, value int64) {
	t.flags.RegionSize = units.Bytes(value)
	if setting := t.set(regionKey, ""); t.flags.RegionSize > 32*units.MiB {
		setting.JDKs, setting.Binding = []int{21, 25}, true
	}
}

// joined spells the flags that decide one key together.
func joined(flags ...string) string {
	return strings.Join(slices.Compact(strings.Fields(strings.Join(flags, " "))), " ")
}
