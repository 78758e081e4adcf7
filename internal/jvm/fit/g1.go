package fit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of G1.

func g1Of(run gclog.Run, intervals []interval, workers int) jvm {
	j := jvm{selection: "-XX:+UseG1GC", peak: peakCommitted(run)}
	limit := cmp.Or(run.JVM.MaxHeap, statedSize(run.JVM.Flags, "MaxHeapSize"))
	j.heap = max(j.peak, limit)
	j.regionSize = cmp.Or(run.JVM.RegionSize, statedRegionSize(run.JVM.Flags), min(max(powerOfTwoAbove(j.heap/2048), units.MiB), 32*units.MiB))
	if first := firstCommitted(run); first < j.heap {
		j.initialHeap, j.guessedMaxHeap = first, limit == 0
	} else {
		j.resized = slices.ContainsFunc(intervals, func(in interval) bool { return in.Committed < j.heap })
	}
	j.jdk, j.largeObject = rulesOf(run.JVM.Version, j.regionSize), j.regionSize
	j.young = j.fixedYoung(intervals)
	j.flags = []string{"-XX:G1HeapRegionSize=" + j.regionSize.String(), fmt.Sprint("-XX:ParallelGCThreads=", workers)}
	j.flags = append(j.flags, tenuringFlags(intervals, j.regionSize)...)
	if target := run.JVM.PauseTarget; target >= 1 && target != g1.DefaultConfig().PauseTarget {
		j.flags = append(j.flags, fmt.Sprintf("-XX:MaxGCPauseMillis=%.0f", target))
	}
	if run.JVM.Legacy {
		j.flags = append(j.flags, "-XX:-G1UseAdaptiveIHOP")
	}
	for _, flag := range statedFlag.FindAllString(run.JVM.Flags, -1) {
		j.takeStated(flag)
	}
	return j
}

// takeStated adds a flag of the log's header, in place of what was worked out for it.
func (j *jvm) takeStated(flag string) {
	name, _, _ := strings.Cut(flag, "=")
	if probe := scenario.Default(); probe.ApplyJVMFlags(j.selection+" "+flag) != nil {
		j.refused = append(j.refused, flag)
		return
	}
	j.flags = append(slices.DeleteFunc(j.flags, func(other string) bool { return strings.HasPrefix(other, name+"=") }), flag)
}

// statedSize returns the value of a flag in the header of a log of JDK 7 or 8, or 0.
func statedSize(flags, name string) units.Bytes {
	for flag := range strings.FieldsSeq(flags) {
		if value, ok := strings.CutPrefix(flag, "-XX:"+name+"="); ok {
			size, _ := units.ParseBytes(value)
			return size
		}
	}
	return 0
}

// statedRegionSize rounds down to a power of two, as those releases do.
func statedRegionSize(flags string) units.Bytes {
	if size := statedSize(flags, "G1HeapRegionSize"); size > 0 {
		return min(max(powerOfTwoAbove(size+1)/2, units.MiB), 32*units.MiB)
	}
	return 0
}

// statedFlag matches the flags of a JDK 7 or 8 header that mean the same in the simulator.
var statedFlag = regexp.MustCompile(`-XX:(?:MaxGCPauseMillis|InitiatingHeapOccupancyPercent|SurvivorRatio|TargetSurvivorRatio|` +
	`MaxTenuringThreshold|G1ReservePercent|G1HeapWastePercent|G1MixedGCCountTarget|G1MixedGCLiveThresholdPercent|` +
	`G1NewSizePercent|G1MaxNewSizePercent)=\d+`)

// rulesOf picks the nearest JDK that the simulator has, of those that take the region size.
func rulesOf(version string, regionSize units.Bytes) int {
	feature, _, _ := strings.Cut(version, ".")
	switch n, _ := strconv.Atoi(feature); {
	case n >= 23:
		return 25
	case n >= 19 || regionSize > 32*units.MiB:
		return 21
	case n >= 1 && n <= 13:
		return 11
	}
	return 17
}

func youngTarget(in interval) units.Bytes { return in.EdenTarget + in.Survivor.After }

// fixedYoung returns the young size if it all but never changed, unless that is only because G1
// held it at its upper bound.
func (j jvm) fixedYoung(intervals []interval) units.Bytes {
	young := steadyValue(intervals, youngTarget)
	bound := j.heap / j.regionSize * units.Bytes(g1.DefaultConfig().MaxYoungPercent) / 100 * j.regionSize
	if young == bound || young >= j.heap {
		return 0
	}
	return young
}

// tenuringFlags works back from the survivor limit, the desired survivor size and the threshold.
func tenuringFlags(intervals []interval, regionSize units.Bytes) []string {
	defaults := g1.DefaultConfig()
	var ratios, percents, thresholds []float64
	for i, in := range intervals {
		if in.DesiredSurvivors > 0 {
			thresholds = append(thresholds, float64(min(in.MaxThreshold, gclog.MaxAge))) // JDK 7 takes more, but cannot count that far
		}
		if i == 0 || in.SurvivorLimit == 0 || in.ID != intervals[i-1].ID+1 {
			continue
		}
		target, limit := float64(youngTarget(intervals[i-1])/regionSize), float64(in.SurvivorLimit/regionSize)
		ratio := float64(defaults.SurvivorRatio)
		if math.Ceil(target/ratio) != limit {
			ratio = max(1, math.Ceil(target/limit))
		}
		ratios = append(ratios, ratio)
		if in.DesiredSurvivors > 0 {
			percents = append(percents, min(100, math.Round(100*float64(in.DesiredSurvivors)/float64(in.SurvivorLimit))))
		}
	}
	var flags []string
	add := func(name string, seen []float64, standard int) {
		if value := int(median(seen)); len(seen) > 0 && value != standard {
			flags = append(flags, fmt.Sprintf("-XX:%s=%d", name, value))
		}
	}
	add("SurvivorRatio", ratios, defaults.SurvivorRatio)
	add("TargetSurvivorRatio", percents, defaults.TargetSurvivorPercent)
	add("MaxTenuringThreshold", thresholds, int(defaults.MaxTenuringThreshold))
	return flags
}
