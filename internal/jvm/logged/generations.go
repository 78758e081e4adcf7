package logged

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of Serial or Parallel.

// The flags of a JDK 7 or 8 header that mean the same in the simulator: those that size the young
// generation, and the others.
var (
	youngSizeFlag  = lazy.Regexp(`-XX:(?:NewSize|MaxNewSize|NewRatio|SurvivorRatio)=\d+`)
	generationFlag = lazy.Regexp(`-XX:(?:MaxTenuringThreshold|TargetSurvivorRatio|PretenureSizeThreshold|` +
		`GCTimeRatio|MaxGCPauseMillis|M(?:in|ax)HeapFreeRatio)=\d+`)
)

// defaultYoungShare divides the heap to give the young generation, as NewRatio=2 does.
const defaultYoungShare = 3

func serialOf(run gclog.Run, intervals Intervals) Settings {
	j := generationsOf("-XX:+UseSerialGC", run, intervals)
	j.ownSizing = slices.Concat(j.fixedSizing, j.ownSizing) // its survivor ratio holds at any size
	// In a heap that may grow, a young generation of the default share grows with it.
	if j.InitialHeap > 0 && isDefaultYoung(j.Young, j.InitialHeap) {
		j.Young = 0
	}
	return j
}

func parallelOf(run gclog.Run, intervals Intervals) Settings {
	j := generationsOf("-XX:+UseParallelGC", run, intervals)
	j.flags = append(j.flags, fmt.Sprint("-XX:ParallelGCThreads=", Workers(run)))
	j.fixedSizing = append(j.fixedSizing, "-XX:-UseAdaptiveSizePolicy")
	// Adaptive sizing moves the bounds within the young generation, but in a fixed heap not that of the old one.
	old := intervals.median(func(in Interval) units.Bytes { return in.Committed - in.EdenTarget - in.SurvivorLimit })
	young := (j.Heap - old) / units.MiB * units.MiB
	if j.InitialHeap == 0 && intervals[0].EdenTarget > 0 && young > 0 && !isDefaultYoung(young, j.Heap) {
		j.ownSizing = append(j.ownSizing, "-Xmn"+young.String())
	}
	return j
}

func isDefaultYoung(young, heap units.Bytes) bool {
	return max(young-heap/defaultYoungShare, heap/defaultYoungShare-young) <= 2*units.MiB
}

func generationsOf(selection string, run gclog.Run, intervals Intervals) Settings {
	j := Settings{selection: selection, JDK: rulesOf(run), RegionSize: units.MiB, LargeObject: units.MiB}
	first, peak := wholeHeaps(intervals)
	j.InitialHeap, j.Peak = first, max(peak, peakCommitted(run))
	if stated := run.JVM.InitialHeap; stated > 0 && run.FromStart {
		j.InitialHeap, j.Peak = stated, max(j.Peak, stated)
	}
	j.Peak = min(j.Peak, cmp.Or(run.JVM.MaxHeap, j.Peak))
	if fixed := run.FixedHeap().AlignUp(2 * units.MiB); fixed > 0 {
		j.InitialHeap, j.Peak = fixed, fixed
	}
	j.limitHeap(run.JVM.MaxHeap)

	survivor := intervals.median(func(in Interval) units.Bytes { return in.SurvivorLimit })
	if eden := intervals.steady(func(in Interval) units.Bytes { return in.EdenTarget }); eden > 0 {
		j.Young = eden + 2*survivor
	}
	if survivor > 0 {
		eden := intervals.median(func(in Interval) units.Bytes { return in.EdenTarget })
		ratio := max(1, math.Round(float64(eden)/float64(survivor)))
		j.fixedSizing = []string{fmt.Sprintf("-XX:SurvivorRatio=%.0f", ratio)}
	}
	if most, stated := maxThreshold(intervals); stated && most < gclog.MaxAge {
		j.flags = append(j.flags, fmt.Sprint("-XX:MaxTenuringThreshold=", most))
	}
	for _, flag := range youngSizeFlag().FindAllString(run.JVM.Flags, -1) {
		j.take(flag, &j.ownSizing)
	}
	for _, flag := range generationFlag().FindAllString(run.JVM.Flags, -1) {
		j.take(flag, &j.flags)
	}
	return j
}

// wholeHeaps returns the heap's first and greatest size. A pause's line leaves out the empty survivor
// space, which is the one that the next pause fills and logs.
func wholeHeaps(intervals Intervals) (first, peak units.Bytes) {
	const alignment = 2 * units.MiB
	for i, in := range intervals[:len(intervals)-1] {
		whole := (in.Committed + intervals[i+1].SurvivorLimit).AlignUp(alignment)
		first, peak = cmp.Or(first, whole), max(peak, whole)
	}
	return first, peak
}
