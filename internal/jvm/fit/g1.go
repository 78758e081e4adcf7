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
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of G1.

// g1Of gives the heap the most that was committed, as a fixed size.
func g1Of(run gclog.Run, intervals []interval, workers int) jvm {
	j := jvm{selection: "-XX:+UseG1GC", peak: peakCommitted(run)}
	j.heap = j.peak
	for _, in := range intervals {
		j.resized = j.resized || in.Committed != intervals[0].Committed
	}
	j.resized = j.resized || j.heap < run.JVM.MaxHeap
	j.regionSize = cmp.Or(run.JVM.RegionSize, min(max(powerOfTwoAbove(j.heap/2048), units.MiB), 32*units.MiB))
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
		if !slices.Contains(j.flags, flag) {
			j.flags = append(j.flags, flag)
		}
	}
	return j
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
			thresholds = append(thresholds, float64(in.MaxThreshold))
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
