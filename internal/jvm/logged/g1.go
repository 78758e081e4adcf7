package logged

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of G1.

// g1Flag matches the flags of a JDK 7 or 8 header that mean the same in the simulator.
var g1Flag = lazy.Regexp(`-XX:(?:MaxGCPauseMillis|InitiatingHeapOccupancyPercent|SurvivorRatio|TargetSurvivorRatio|` +
	`MaxTenuringThreshold|G1ReservePercent|G1HeapWastePercent|G1MixedGCCountTarget|G1MixedGCLiveThresholdPercent|` +
	`G1NewSizePercent|G1MaxNewSizePercent)=\d+`)

var regionSizeFlag = lazy.Regexp(`-XX:G1HeapRegionSize=(\w+)`)

// largestEarlyRegion is the limit on G1HeapRegionSize up to JDK 17.
const largestEarlyRegion = 32 * units.MiB

func g1Of(run gclog.Run, intervals Intervals) Settings {
	j := Settings{selection: "-XX:+UseG1GC", JDK: rulesOf(run), Peak: peakCommitted(run)}
	j.InitialHeap = firstCommitted(run)
	j.limitHeap(run.JVM.MaxHeap)
	if j.InitialHeap == 0 && slices.ContainsFunc(intervals, func(in Interval) bool { return in.Committed < j.Heap }) {
		j.note("The real heap shrank. The simulated one keeps the most that was committed.")
	}
	j.RegionSize = cmp.Or(run.JVM.RegionSize, earlyRegionSize(run.JVM.Flags, j.Heap))
	if j.RegionSize > largestEarlyRegion {
		j.JDK = max(j.JDK, 21)
	}
	j.LargeObject, j.Young = humongousSize(intervals, j.RegionSize), j.fixedYoung(intervals)
	j.flags = []string{
		"-XX:G1HeapRegionSize=" + j.RegionSize.String(), fmt.Sprint("-XX:ParallelGCThreads=", Workers(run)),
	}
	j.flags = append(j.flags, tenuringFlags(intervals, j.RegionSize)...)
	if target := run.JVM.PauseTarget; target >= 1 && target != g1.DefaultConfig().PauseTarget {
		j.flags = append(j.flags, fmt.Sprintf("-XX:MaxGCPauseMillis=%.0f", target))
	}
	if run.JVM.Legacy {
		j.flags = append(j.flags, "-XX:-G1UseAdaptiveIHOP")
	}
	for _, flag := range g1Flag().FindAllString(run.JVM.Flags, -1) {
		j.take(flag, &j.flags)
	}
	return j
}

// firstCommitted returns the heap's size at the first pause that gives it.
func firstCommitted(run gclog.Run) units.Bytes {
	return run.Pauses[slices.IndexFunc(run.Pauses, func(p gclog.Pause) bool { return p.Committed > 0 })].Committed
}

// earlyRegionSize is for a log that does not give the size. JDK 7 and 8 round the flag down to a
// power of two, and without it aim for 2,048 regions.
func earlyRegionSize(flags string, heap units.Bytes) units.Bytes {
	size := PowerOfTwoAbove(heap / 2048)
	if match := regionSizeFlag().FindStringSubmatch(flags); match != nil {
		stated, _ := units.ParseBytes(match[1])
		size = PowerOfTwoAbove(stated+1) / 2
	}
	return min(max(size, units.MiB), largestEarlyRegion)
}

// humongousSize estimates the size of a humongous object, which matters where their allocation starts
// pauses: each one may. Objects of one size add a multiple of it between two pauses, so the estimate is
// the greatest number of regions that divides four in five of the additions.
func humongousSize(intervals Intervals, regionSize units.Bytes) units.Bytes {
	added := intervals.Where(func(in Interval) bool { return in.InHumongous > 0 })
	if !slices.ContainsFunc(added, func(in Interval) bool { return in.Trigger() == gclog.ByHumongous }) {
		return regionSize
	}
	regions := func(in Interval) units.Bytes { return (in.InHumongous + regionSize/2) / regionSize }
	for size := added.median(regions); size > 1; size-- {
		if added.share(func(in Interval) bool { return regions(in)%size == 0 }) >= 0.8 {
			return size * regionSize
		}
	}
	return regionSize
}

func youngTarget(in Interval) units.Bytes { return in.EdenTarget + in.Survivor.After }

// fixedYoung returns the young size if it all but never changed, unless that is only because G1
// held it at its upper bound.
func (j Settings) fixedYoung(intervals Intervals) units.Bytes {
	young := intervals.steady(youngTarget)
	bound := j.Heap / j.RegionSize * units.Bytes(g1.DefaultConfig().MaxYoungPercent) / 100 * j.RegionSize
	if young == bound || young >= j.Heap {
		return 0
	}
	return young
}

// maxThreshold returns MaxTenuringThreshold, if the log has the line that states it.
func maxThreshold(intervals Intervals) (threshold int, stated bool) {
	i := slices.IndexFunc(intervals, func(in Interval) bool { return in.DesiredSurvivors > 0 })
	if i < 0 {
		return 0, false
	}
	return min(int(intervals[i].MaxThreshold), gclog.MaxAge), true // JDK 7 takes more, but cannot count that far
}

// tenuringFlags works back from the survivor limit, the desired survivor size and the threshold.
func tenuringFlags(intervals Intervals, regionSize units.Bytes) []string {
	defaults := g1.DefaultConfig()
	var ratios, percents []int
	for i, in := range intervals {
		if i == 0 || in.SurvivorLimit == 0 || in.ID != intervals[i-1].ID+1 {
			continue
		}
		target, limit := float64(youngTarget(intervals[i-1])/regionSize), float64(in.SurvivorLimit/regionSize)
		ratio := defaults.SurvivorRatio
		if math.Ceil(target/float64(ratio)) != limit {
			ratio = max(1, int(math.Ceil(target/limit)))
		}
		ratios = append(ratios, ratio)
		if in.DesiredSurvivors > 0 {
			percent := math.Round(100 * float64(in.DesiredSurvivors) / float64(in.SurvivorLimit))
			percents = append(percents, min(100, int(percent)))
		}
	}
	var flags []string
	if len(ratios) > 0 && Median(ratios) != defaults.SurvivorRatio {
		flags = append(flags, fmt.Sprint("-XX:SurvivorRatio=", Median(ratios)))
	}
	if len(percents) > 0 && Median(percents) != defaults.TargetSurvivorPercent {
		flags = append(flags, fmt.Sprint("-XX:TargetSurvivorRatio=", Median(percents)))
	}
	if most, stated := maxThreshold(intervals); stated && most != int(defaults.MaxTenuringThreshold) {
		flags = append(flags, fmt.Sprint("-XX:MaxTenuringThreshold=", most))
	}
	return flags
}
