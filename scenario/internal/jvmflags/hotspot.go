package jvmflags

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/units"
)

// hotSpotRules has the -XX: flags that mean something to the model. The ranges are HotSpot's.
var hotSpotRules = map[string]rule{
	"MaxHeapSize":      sizeAs("mx"),
	"InitialHeapSize":  sizeAs("ms"),
	"NewSize":          sizeAs("mns"),
	"MaxNewSize":       sizeAs("mnx"),
	"G1HeapRegionSize": ranged(0, int64(512*units.MiB), regionSize),

	"ObjectAlignmentInBytes":   number("heap.object_alignment", 8, 256),
	"SurvivorAlignmentInBytes": onlyIn(number("heap.survivor_alignment", 0, unbounded), 11),
	"UseCompactObjectHeaders":  onlyIn(toggled(compactHeaders), 25),
	"ParallelGCThreads":        number("workers", 1, unbounded),
	"UseNUMA":                  toggled(useNUMA),

	"NewRatio":              number("g1.new_ratio", 1, unbounded),
	"G1NewSizePercent":      percent("g1.min_young_percent"),
	"G1MaxNewSizePercent":   percent("g1.max_young_percent"),
	"G1ReservePercent":      number("g1.reserve_percent", 0, 50),
	"MaxGCPauseMillis":      number("g1.pause_target_ms", 1, unbounded),
	"GCPauseIntervalMillis": number("g1.pause_interval_ms", 1, unbounded),
	"G1ConfidencePercent":   percent("g1.confidence_percent"),
	"G1UsePreventiveGC":     onlyIn(toggle("g1.preventive_gc"), 17),

	"SurvivorRatio":        number("g1.survivor_ratio", 1, unbounded),
	"TargetSurvivorRatio":  percent("g1.target_survivor_percent"),
	"MaxTenuringThreshold": number("g1.max_tenuring_threshold", 0, 16),
	"AlwaysTenure":         pinTenuring("0"),
	"NeverTenure":          pinTenuring("16"),

	"InitiatingHeapOccupancyPercent":     percent("g1.ihop_percent"),
	"G1UseAdaptiveIHOP":                  toggle("g1.adaptive_ihop"),
	"G1AdaptiveIHOPNumInitialSamples":    number("g1.ihop_samples", 1, unbounded),
	"G1MixedGCLiveThresholdPercent":      percent("g1.mixed_live_percent"),
	"G1HeapWastePercent":                 percent("g1.heap_waste_percent"),
	"G1MixedGCCountTarget":               ranged(0, unbounded, mixedCountTarget),
	"G1OldCSetRegionThresholdPercent":    percent("g1.mixed_max_percent"),
	"G1RetainRegionLiveThresholdPercent": onlyIn(percent("g1.retain_live_percent"), 25),
	"MarkSweepDeadRatio":                 percent("g1.dead_percent"),
	"G1EagerReclaimHumongousObjects":     onlyIn(toggle("g1.eager_reclaim"), 11, 17),
	"G1EagerReclaimRemSetThreshold":      ranged(0, unbounded, eagerReclaimLimit),

	"YoungPLABSize":              number("g1.plab.young_size", 1, unbounded),
	"OldPLABSize":                number("g1.plab.old_size", 1, unbounded),
	"MinTLABSize":                number("g1.plab.min_size", 1, unbounded),
	"ResizePLAB":                 toggle("g1.plab.resize"),
	"ParallelGCBufferWastePct":   percent("g1.plab.buffer_waste_percent"),
	"TargetPLABWastePct":         number("g1.plab.target_waste_percent", 1, 100),
	"G1LastPLABAverageOccupancy": {apply: lastOccupancy},
	"PLABWeight":                 percent("g1.plab.weight_percent"),

	// The model has one marking thread, uses every worker, and allocates straight into eden.
	"ConcGCThreads":               unless("1"),
	"UseDynamicNumberOfGCThreads": unlessToggled(false),
	"UseTLAB":                     unlessToggled(false),
	"UseAdaptiveSizePolicy":       unlessToggled(false),
	"UseStringDeduplication":      unlessToggled(false),
	"DisableExplicitGC":           unlessToggled(false),
	"ExplicitGCInvokesConcurrent": unlessToggled(false),
	"UseCompressedOops":           unlessToggled(true),
	"UseCompressedClassPointers":  unlessToggled(true),
}

// otherCollectors names the collectors that HotSpot has besides G1.
var otherCollectors = map[string]string{
	"UseSerialGC": "the Serial collector", "UseParallelGC": "the Parallel collector", "UseParallelOldGC": "the Parallel collector",
	"UseConcMarkSweepGC": "the CMS collector", "UseParNewGC": "the ParNew collector", "UseZGC": "ZGC",
	"UseShenandoahGC": "Shenandoah", "UseEpsilonGC": "Epsilon", "UseNoGC": "OpenJ9's nogc policy",
}

// unmodelledFlags are well-known GC flags that the model lacks. [gcFlag] would catch them, but
// their names are wanted for telling a slip of the finger from a flag that exists.
var unmodelledFlags = strings.Fields(`
	MinHeapSize SoftMaxHeapSize OldSize MaxRAM MaxRAMPercentage MinRAMPercentage InitialRAMPercentage
	MaxRAMFraction MinRAMFraction InitialRAMFraction MinHeapFreeRatio MaxHeapFreeRatio GCTimeRatio GCTimeLimit
	G1ExpandByPercentOfAvailable G1OldCSetGroupSize HeapSizePerGCThread ResizeTLAB TLABSize
	TLABWasteTargetPercent TLABAllocationWeight TLABRefillWasteFraction TLABWasteIncrement
	InitialTenuringThreshold InitialSurvivorRatio MinSurvivorRatio MaxGCMinorPauseMillis ResizeOldPLAB
	OldPLABWeight ParallelRefProcEnabled ParallelCMSThreads UseNUMAInterleaving ActiveProcessorCount
	ParallelGCMaxThreads ZTenuringThreshold`)

var (
	// gcFlag matches the name of a flag that can change what a collector does.
	gcFlag = regexp.MustCompile(`GC|^G1|[TP]LAB|Heap|Survivor|Tenur|NUMA|RAM|Young|^(Max)?New|Scaveng|^Mark[SB]|` +
		`AdaptiveSize|Deduplication|SoftRef|RefProc|Promot|CardMark|^CMS|^Z[A-Z]|^Shenandoah|^Epsilon`)
	// bystander matches the name of a flag that only reports, or is about other memory.
	bystander = regexp.MustCompile(`Print|Log|Trace|Verify|Dump|Verbose|CodeHeap|NativeHeap|NewCode|HeapBase|Unlock`)
)

func hotSpotNames() []string {
	return slices.Concat([]string{"UseG1GC"}, slices.Sorted(maps.Keys(hotSpotRules)),
		slices.Sorted(maps.Keys(otherCollectors)), unmodelledFlags)
}

// hotSpot handles what follows "-XX:".
func (t *translator) hotSpot(text string) error {
	name, value, valued := strings.Cut(text, "=")
	signed := strings.IndexAny(name, "+-") == 0
	if signed {
		name, value = name[1:], strconv.FormatBool(name[0] == '+')
	}
	r, known := hotSpotRules[name]
	if name == "UseG1GC" || otherCollectors[name] != "" {
		r, known = pickCollector(name), true
	}
	switch {
	case !known:
		return t.unknownHotSpot(name)
	case r.toggle && (!signed || valued):
		return fmt.Errorf("this flag is on or off; write -XX:+%s or -XX:-%s", name, name)
	case !r.toggle && (signed || !valued):
		return fmt.Errorf("this flag takes a value; write -XX:%s=VALUE", name)
	}
	return r.apply(t, value)
}

func (t *translator) unknownHotSpot(name string) error {
	meant, slip := nearMiss(name, hotSpotNames())
	switch {
	case slip && t.ignoreUnrecognized:
		t.skipAs(fmt.Sprintf("%s (did you mean %s?)", t.flag, meant))
	case slip:
		return fmt.Errorf("no such flag; did you mean %s?", abbreviate(strings.Replace(t.flag, name, meant, 1)))
	case name == "Flags" || name == "VMOptionsFile":
		t.skipAs(t.flag + " (not expanded)")
	case name == meant || gcFlag.MatchString(name) && !bystander.MatchString(name):
		t.skipAs(t.flag)
	}
	return nil
}

// nearMiss returns the nearest name, and whether word is so near that it must be a slip. The JVMs
// have a thousand flags that are not listed here, so the bar is high.
func nearMiss(word string, names []string) (string, bool) {
	nearest, edits := suggest.Nearest(word, names)
	if edits <= min(4, 1+len(nearest)/8) {
		return nearest, word != nearest
	}
	for _, name := range names {
		if 5*len(word) >= 3*len(name) && strings.HasPrefix(name, word) {
			return name, true // it has lost its end
		}
	}
	return nearest, false
}

var (
	misspeltSize = regexp.MustCompile(`^(?i)[-–—]*x{1,2}:?(mx|ms|mn[sx]?)[=:]?(\d.*)$`)
	misspeltXX   = regexp.MustCompile(`^(?i)[-–—]*x{1,3}[:;]?([+-]?)(\w+)(=.*)?$`)
	misspeltGC   = regexp.MustCompile(`^(?i)[-–—]*x{0,2}:?gc-?pol[a-z]*[:=](\w+)$`)
)

// misspelt returns the flag that a word stands for if only its prefix is wrong, as in -xmx1g or
// -XX+UseG1GC, and otherwise "".
func misspelt(word string) string {
	if match := misspeltSize.FindStringSubmatch(word); match != nil {
		return "-X" + strings.ToLower(match[1]) + match[2]
	}
	if match := misspeltGC.FindStringSubmatch(word); match != nil {
		return "-Xgcpolicy:" + match[1]
	}
	if match := misspeltXX.FindStringSubmatch(word); match != nil {
		if name, ok := suggest.Choice(match[2], hotSpotNames()); ok {
			return "-XX:" + match[1] + name + match[3]
		}
	}
	return ""
}

func pickCollector(name string) rule {
	return toggled(func(t *translator, on bool) {
		t.collectors = slices.DeleteFunc(t.collectors, func(picked string) bool { return picked == name })
		if on {
			t.collectors = append(t.collectors, name)
		} else if name == "UseG1GC" {
			t.g1Off = t.flag
		}
	})
}

// regionSize rounds up to a power of two of at least 1m. Only JDK 25 goes above 32m.
func regionSize(t *translator, value int64) {
	size := units.Bytes(0)
	if value > 0 {
		size = max(units.MiB, 1<<bits.Len64(uint64(value-1)))
	}
	if setting := t.set("heap.region_size", size.String()); size > 32*units.MiB {
		setting.JDKs, setting.Binding = []int{25}, true
	}
}

func compactHeaders(t *translator, on bool) {
	if on {
		t.set("heap.min_object_size", "8")
	} else {
		t.set("heap.min_object_size", "16")
	}
}

func useNUMA(t *translator, on bool) {
	if on {
		t.NUMA = t.flag
		t.unset("numa.nodes")
	} else {
		t.NUMA = ""
		t.set("numa.nodes", "1")
	}
}

// pinTenuring is AlwaysTenure or NeverTenure. Turning one off leaves the threshold where it is.
func pinTenuring(threshold string) rule {
	return toggled(func(t *translator, on bool) {
		if on {
			t.set("g1.max_tenuring_threshold", threshold)
		}
	})
}

// mixedCountTarget takes 0 as 1, as G1Policy does.
func mixedCountTarget(t *translator, value int64) {
	t.set("g1.mixed_count_target", strconv.FormatInt(max(1, value), 10))
}

// eagerReclaimLimit cannot pass on 0, which in a scenario asks for the default.
func eagerReclaimLimit(t *translator, value int64) {
	if t.unset("g1.eager_reclaim_limit"); value == 0 {
		t.skipAs(t.flag)
	} else {
		t.set("g1.eager_reclaim_limit", strconv.FormatInt(value, 10))
	}
}

func lastOccupancy(t *translator, text string) error {
	if value, err := strconv.ParseFloat(text, 64); err != nil || !(value >= 0.001 && value <= 100) {
		return errors.New("this is outside the allowed range, 0.001 to 100")
	}
	t.set("g1.plab.last_occupancy_percent", text)
	return nil
}
