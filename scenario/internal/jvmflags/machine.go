package jvmflags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// HotSpot's ergonomics (Arguments::set_heap_size).
const (
	// smallHeap is the default of MaxHeapSize. A machine too small for it gives MinRAMPercentage instead.
	smallHeap units.Bytes = 130862280
	// leastOld is OldSize, which the smallest heap holds besides the young generation.
	leastOld units.Bytes = 5452592
	// leastHeap is the two with the default NewSize, aligned.
	leastHeap = 8 * units.MiB
	// eachCPUWorks is how many processors get a GC thread each. Five in eight of the others do.
	eachCPUWorks = 8
)

// share is a flag's percentage of the machine's memory.
type share struct {
	flag    string
	percent float64
}

// of returns the share of the memory, with a default for a flag that was not given.
func (s share) of(memory units.Bytes, usual float64) units.Bytes {
	if s.flag != "" {
		usual = s.percent
	}
	return units.Bytes(float64(memory) * usual / 100)
}

// machine is what the flags say of the computer, from which a JVM draws its defaults.
type machine struct {
	memory, processors sized
	shares             [3]share
}

// The shares, by the first word of their flags.
const (
	maxShare = iota
	minShare
	initialShare
)

func memorySize(t *translator, value int64) { t.machine.memory = sized{t.flag, units.Bytes(value)} }

// processorCount takes -1 and 0, which leave the count to the machine.
func processorCount(t *translator, text string) error {
	if t.machine.processors = (sized{}); text == "-1" || text == "0" {
		return nil
	}
	return ranged(1, unbounded, func(t *translator, count int64) {
		t.machine.processors = sized{t.flag, units.Bytes(count)}
	}).apply(t, text)
}

func memoryPercentage(which int) rule {
	return rule{apply: func(t *translator, text string) error {
		percent, err := strconv.ParseFloat(text, 64)
		if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
			return fmt.Errorf("this needs a number from 0 to 100, not %.40q", text)
		}
		t.machine.shares[which] = share{t.flag, percent}
		return nil
	}}
}

// memoryFraction is the older spelling, in which 4 means 25%.
func memoryFraction(which int) rule {
	return ranged(1, unbounded, func(t *translator, value int64) { t.machine.shares[which] = share{t.flag, 100 / float64(value)} })
}

// workers applies ActiveProcessorCount, unless the line gives the GC threads itself.
func (t *translator) workers() {
	count := int64(t.machine.processors.value)
	if count == 0 || t.find("workers") != nil {
		return
	}
	if count > eachCPUWorks && t.policy == "" {
		count = eachCPUWorks + (count-eachCPUWorks)*5/8
	}
	t.flag = t.machine.processors.flag
	t.set("workers", strconv.FormatInt(count, 10))
}

// sizeFromMemory draws the maximum and the initial heap from the machine's memory, where the line
// does not give them.
func (t *translator) sizeFromMemory() {
	m := t.machine
	if m.memory.flag == "" {
		t.skipShares()
		return
	}
	start := t.initialHeap
	if start.flag == "" {
		start = sized{joined(m.memory.flag, m.shares[initialShare].flag), t.defaultStart()}
	}
	if t.maxHeap.flag == "" {
		t.maxHeap = sized{joined(m.memory.flag, m.shares[maxShare].flag, m.shares[minShare].flag), max(t.defaultMaximum(), t.initialHeap.value)}
	}
	if t.initialHeap.flag == "" {
		t.initialHeap = sized{start.flag, min(start.value, t.maxHeap.value)}
		t.floor = sized{start.flag, t.smallestHeap()}
	}
}

// skipShares names the percentages that would have sized the heap, had the memory been known.
func (t *translator) skipShares() {
	for which, size := range [...]sized{maxShare: t.maxHeap, minShare: t.maxHeap, initialShare: t.initialHeap} {
		if flag := t.machine.shares[which].flag; flag != "" && size.flag == "" {
			t.skipAs(flag + " (add -XX:MaxRAM=SIZE, the machine's memory)")
		}
	}
}

func (t *translator) defaultMaximum() units.Bytes {
	memory, most := t.machine.memory.value, t.machine.shares[maxShare]
	if t.policy != "" { // OpenJ9
		if most.flag != "" {
			return most.of(memory, 0)
		}
		return min(max(memory/4, min(memory/2, 512*units.MiB)), 25*units.GiB)
	}
	if small := t.machine.shares[minShare].of(memory, 50); small < smallHeap {
		return max(small, leastHeap).AlignUp(2 * units.MiB)
	}
	return max(most.of(memory, 25), smallHeap).AlignUp(2 * units.MiB)
}

func (t *translator) defaultStart() units.Bytes {
	usual := 100.0 / 64
	if t.policy != "" {
		usual = 0
	}
	return max(t.smallestHeap(), t.machine.shares[initialShare].of(t.machine.memory.value, usual))
}

// smallestHeap is the size that HotSpot's heap may shrink to, if no flag gives one.
func (t *translator) smallestHeap() units.Bytes {
	if given := t.find(minHeapKey); given != nil && given.Value != "0" {
		size, _ := units.ParseBytes(given.Value)
		return size
	}
	if t.policy != "" {
		return leastHeap
	}
	return max(leastHeap, leastOld+t.minYoung.value)
}

// joined spells the flags that decide one key together.
func joined(flags ...string) string {
	return strings.Join(slices.Compact(strings.Fields(strings.Join(flags, " "))), " ")
}
