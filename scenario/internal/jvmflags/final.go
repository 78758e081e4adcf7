package jvmflags

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// A running JVM lists the flags that it chose itself among those that it was given. Some mean more when
// they are given: MaxNewSize then holds however small G1's heap is, and NewSize is Parallel's least young size.

// workedOut are the flags that every JVM works out from others, and lists.
var workedOut = strings.Fields(`ConcGCThreads G1ConcRefinementThreads G1EagerReclaimRemSetThreshold
	G1RemSetArrayOfCardsEntries G1RemSetHowlMaxNumBuckets G1RemSetHowlNumBuckets G1RemSetRegionEntries
	G1RemSetSparseRegionEntries GCDrainStackTargetSize MarkStackSize MarkStackSizeMax MinHeapDeltaBytes OldSize
	Flags VMOptionsFile`)

// finalFlags are those that a running JVM lists, by name.
type finalFlags map[string]string

func (f finalFlags) size(name string) units.Bytes {
	value, _ := integer(f[name])
	return units.Bytes(value)
}

// asGiven returns the flags that a JVM was given, as far as its list of them tells.
func (t *translator) asGiven(options []string) []string {
	f := finalFlags{}
	nameOf := func(option string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(option, "-XX:"), "=")
		return name
	}
	for _, option := range options {
		_, f[nameOf(option)], _ = strings.Cut(option, "=")
	}
	chosen := append(f.chosenSizes(t.scenario.number(jdkKey)), workedOut...)
	options = slices.DeleteFunc(options, func(option string) bool { return slices.Contains(chosen, nameOf(option)) })

	// JDK 8 and 11 do not list the least size. If the heap starts at its greatest, -Xms has said so.
	if f["MinHeapSize"] == "" && f["InitialHeapSize"] != "" && f["InitialHeapSize"] == f["MaxHeapSize"] ||
		f["MinHeapSize"] != "" && f["MinHeapSize"] == f["InitialHeapSize"] {
		options = append(options, "-Xms"+f["InitialHeapSize"])
	}
	// G1 has as many threads for refinement as for its pauses, and lists only those.
	if f["ParallelGCThreads"] == "" {
		t.workers = int(f.size("G1ConcRefinementThreads"))
	}
	return options
}

// chosenSizes names the sizes that are what ergonomics would have made them.
func (f finalFlags) chosenSizes(jdk int) []string {
	heap := ergonomics.Heap{Initial: f.size("InitialHeapSize"), Max: f.size("MaxHeapSize")}
	var names []string
	if f.size("SoftMaxHeapSize") == heap.Max {
		names = append(names, "SoftMaxHeapSize")
	}
	if region := f.size("G1HeapRegionSize"); region > 0 && f["NewSize"] == "" {
		percent := units.Bytes(numberOr(f["G1MaxNewSizePercent"], 60))
		if f.size("MaxNewSize") == heap.Max/region*percent/100*region || f["NewRatio"] != "" {
			names = append(names, "MaxNewSize")
		}
	} else if grain := f.grain(); grain > 0 && heap.Initial > 0 && heap.Max > 0 {
		unasked := ergonomics.Generations{Heap: heap, NewRatio: numberOr(f["NewRatio"], 2), Grain: grain, JDK: jdk}
		if unasked.Young() == (ergonomics.Young{Initial: f.size("NewSize"), Max: f.size("MaxNewSize")}) {
			names = append(names, "NewSize", "MaxNewSize")
		}
	}
	return names
}

// grain returns the alignment of the generations, or 0 for a collector that has no such.
func (f finalFlags) grain() units.Bytes {
	if _, serial := f["+UseSerialGC"]; serial {
		return ergonomics.SerialGrain
	}
	if _, parallel := f["+UseParallelGC"]; parallel {
		return ergonomics.ParallelGrain
	}
	return 0
}

func numberOr(text string, usual int) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 && n < unbounded {
		return n
	}
	return usual
}
