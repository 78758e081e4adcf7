package collector

import (
	"strings"

	"github.com/regionsim/regionsim/sim"
)

// JVM ties a collector to a real one. The zero JVM is for a collector that no JVM has.
type JVM struct {
	// Flag picks the collector: "-XX:+UseG1GC" or "-Xgcpolicy:balanced".
	Flag string
	// Defaults come with that flag, by their whole keys. They give way to any key that is set.
	Defaults map[string]string
	// Log returns the lines of HotSpot's unified log between a pause's first line and its last,
	// given the resolved settings. If it is nil, those are the lines of the pause's tenuring.
	Log func(sim.Config, *sim.Pause) []LogLine
}

// HotSpot reports whether the collector is one of HotSpot's. Such a one follows the key jdk, and
// its runs can be written as -Xlog.
func (j JVM) HotSpot() bool { return strings.HasPrefix(j.Flag, "-XX:+") }

// LogLine is a line of HotSpot's unified log, such as {"info", "gc,heap", "Old regions: 0->2"}.
type LogLine struct{ Level, Tags, Text string }

// Flag is a JVM flag that sets one [Setting]. It takes a whole number in the setting's range,
// unless its fields say otherwise.
type Flag struct {
	// Name is the flag without its value: "-XX:SurvivorRatio", "-Xgc:targetPausetime", or
	// "-XX:+ResizePLAB" for a switch.
	//
	// "-Xmns" and "-Xmnx" are the young generation's bounds, under any of their spellings. "-Xmn" is
	// its size when the two are equal, or the larger one for a collector that takes neither.
	Name string
	// Value, unless it is empty, is what the flag gives by its name alone. A switch that is turned
	// off then changes nothing.
	Value string
	// Least is the least number that the JVM takes, where the setting goes lower.
	Least int64
	// Fraction is set if the number need not be whole.
	Fraction bool
	// Words maps special values to the setting's own, or to "" for one that is not modelled.
	Words map[string]string
	// JDKs, unless it is nil, lists the only releases that have the flag.
	JDKs []int
}

// Flags returns flags that need nothing but their names.
func Flags(names ...string) []Flag {
	flags := make([]Flag, len(names))
	for i, name := range names {
		flags[i].Name = name
	}
	return flags
}
