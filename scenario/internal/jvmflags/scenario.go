package jvmflags

import (
	"strconv"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// The keys that ergonomics reads or fills in.
const (
	collectorKey      = "collector"
	jdkKey            = "jdk"
	workersKey        = "workers"
	dynamicWorkersKey = "dynamic_workers"
	explicitGCKey     = "disable_explicit_gc"
	heapKey           = "heap.size"
	initialKey        = "heap.initial_size"
	regionKey         = "heap.region_size"
	alignmentKey      = "heap.object_alignment"
	minObjectKey      = "heap.min_object_size"
	referencesKey     = "layout.compressed_references"
	classPointersKey  = "layout.compressed_class_pointers"
	memoryKey         = "machine.memory"
	processorsKey     = "machine.processors"
	containerKey      = "machine.container"
)

// minHeapFlag is the flag of the setting, if a collector has one, below which its heap does not shrink.
const minHeapFlag = "-XX:MinHeapSize"

// Scenario is the keys that command lines are laid over.
type Scenario struct {
	// Collectors bring the flags that pick them, and those of their settings.
	Collectors []collector.Definition
	// File is the scenario file that holds the line in hand, if one does.
	File string
	// Fitted is set for a scenario that was fitted to a log.
	Fitted bool

	// Get returns the value of a key, or "" if there is no such key.
	Get func(key string) string
	// Origin returns what last set a key.
	Origin func(key string) Origin
	// Free reports whether a key is left to ergonomics: nobody has set it, by name or through its field.
	Free func(key string) bool
}

// Origin is the file and the flag that set a key. Either may be empty.
type Origin struct {
	File, Flag string
	// FromLine says that the flag is a JVM's, and not one of the command's own.
	FromLine bool
}

func (s Scenario) size(key string) units.Bytes {
	size, _ := units.ParseBytes(s.Get(key))
	return size
}

// given is size for a key that somebody has set, and otherwise 0.
func (s Scenario) given(key string) units.Bytes {
	if key == "" || s.Free(key) {
		return 0
	}
	return s.size(key)
}

func (s Scenario) number(key string) int {
	n, _ := strconv.Atoi(s.Get(key))
	return n
}

func (s Scenario) machine() ergonomics.Machine {
	return ergonomics.Machine{
		Memory: s.size(memoryKey), Processors: s.number(processorsKey), Container: s.Get(containerKey) == "true",
	}
}

// collector returns the one in use. One that is not known has no definition.
func (s Scenario) collector() collector.Definition {
	name := s.Get(collectorKey)
	for _, d := range s.Collectors {
		if d.Name == name {
			return d
		}
	}
	return collector.Definition{Name: name}
}

// pickedBy returns the collector that a flag picks, or nil.
func (s Scenario) pickedBy(flag string) *collector.Definition {
	for i, d := range s.Collectors {
		if d.JVM.Flag == flag {
			return &s.Collectors[i]
		}
	}
	return nil
}
