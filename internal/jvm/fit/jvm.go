package fit

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// jvm is the settings that a log states or implies.
type jvm struct {
	jdk int
	// heap is the most that was committed, since the simulated heap cannot grow.
	heap, regionSize units.Bytes
	resized          bool
	// young is zero if G1 chose it.
	young units.Bytes
	// flags are the other settings, where they differ from the defaults.
	flags []string
}

func jvmOf(run gclog.Run, intervals []interval, workers int) jvm {
	var j jvm
	for _, in := range intervals {
		j.resized = j.resized || in.Committed != intervals[0].Committed
	}
	for i := range run.Pauses {
		j.heap = max(j.heap, run.Pauses[i].Committed)
	}
	j.resized = j.resized || j.heap < run.JVM.MaxHeap
	j.regionSize = cmp.Or(run.JVM.RegionSize, min(max(powerOfTwoAbove(j.heap/2048), units.MiB), 32*units.MiB))
	j.jdk = rulesOf(run.JVM.Version, j.regionSize)
	j.young = j.fixedYoung(intervals)
	j.flags = append([]string{fmt.Sprint("-XX:ParallelGCThreads=", workers)}, tenuringFlags(intervals, j.regionSize)...)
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

func powerOfTwoAbove(b units.Bytes) units.Bytes { return 1 << bits.Len64(uint64(max(1, b)-1)) }

// rulesOf picks the nearer of the two sets of rules that the simulator has.
func rulesOf(version string, regionSize units.Bytes) int {
	feature, _, _ := strings.Cut(version, ".")
	if n, _ := strconv.Atoi(feature); n >= 21 || regionSize > 32*units.MiB {
		return 25
	}
	return 17
}

func youngTarget(in interval) units.Bytes { return in.EdenTarget + in.Survivor.After }

// fixedYoung returns the young size if it all but never changed, unless that is only because G1
// held it at its upper bound.
func (j jvm) fixedYoung(intervals []interval) units.Bytes {
	var targets []float64
	for _, in := range intervals {
		targets = append(targets, float64(youngTarget(in)))
	}
	young := units.Bytes(median(targets))
	same := sum(intervals, func(in interval) units.Bytes { return one(youngTarget(in) == young) })
	bound := j.heap / j.regionSize * units.Bytes(g1.DefaultConfig().MaxYoungPercent) / 100 * j.regionSize
	if same < 0.9*float64(len(intervals)) || young == bound || young >= j.heap {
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

func (j jvm) commandLine(young units.Bytes) string {
	flags := []string{"-XX:+UseG1GC", "-Xmx" + j.heap.String()}
	if young > 0 {
		flags = append(flags, "-Xmn"+young.String())
	}
	flags = append(flags, "-XX:G1HeapRegionSize="+j.regionSize.String())
	return strings.Join(append(flags, j.flags...), " ")
}
