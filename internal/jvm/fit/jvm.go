package fit

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// jvm is the settings that a log states or implies.
type jvm struct {
	// jdk picks HotSpot's rules, and is 0 for OpenJ9.
	jdk int
	// heap is the largest that the simulated heap may be, and peak the most that the JVM committed.
	heap, peak, regionSize units.Bytes
	// initialHeap is zero if the simulated heap has a fixed size, and resized is then set if the
	// real one did not.
	initialHeap units.Bytes
	resized     bool
	// guessedMaxHeap is set if the heap grew, and the log does not give its limit.
	guessedMaxHeap bool
	// young is the young generation, or Balanced's eden. It is zero if the collector chose it.
	young units.Bytes
	// largeObject is a size that the collector does not allocate in eden.
	largeObject units.Bytes

	// selection is the flag that picks the collector, and flags the other settings where they differ
	// from the defaults. youngBounds hold only while the collector chooses the young size.
	selection          string
	flags, youngBounds []string
	// refused are the log's own flags that the simulator does not take.
	refused []string
}

// jvmReaders has the collectors for which a scenario can be fitted.
var jvmReaders = map[*gclog.Collector]func(run gclog.Run, intervals []interval, workers int) jvm{
	gclog.G1: g1Of, gclog.Balanced: balancedOf, gclog.Serial: serialOf, gclog.Parallel: parallelOf,
}

func peakCommitted(run gclog.Run) units.Bytes {
	var peak units.Bytes
	for i := range run.Pauses {
		peak = max(peak, run.Pauses[i].Committed)
	}
	return peak
}

// firstCommitted returns the heap's size at the first pause that gives it.
func firstCommitted(run gclog.Run) units.Bytes {
	return run.Pauses[slices.IndexFunc(run.Pauses, func(p gclog.Pause) bool { return p.Committed > 0 })].Committed
}

func powerOfTwoAbove(b units.Bytes) units.Bytes { return 1 << bits.Len64(uint64(max(1, b)-1)) }

// steadyValue returns what a size was in all but a few intervals, or 0 if it changed.
func steadyValue(intervals []interval, of func(interval) units.Bytes) units.Bytes {
	var sizes []float64
	for _, in := range intervals {
		sizes = append(sizes, float64(of(in)))
	}
	usual := units.Bytes(median(sizes))
	if sum(intervals, func(in interval) units.Bytes { return one(of(in) == usual) }) < 0.9*float64(len(intervals)) {
		return 0
	}
	return usual
}

// roomFor returns the heap in which the JVM could have had a young generation of the given size.
func (j jvm) roomFor(young units.Bytes) units.Bytes {
	if j.jdk == 0 {
		return j.peak
	}
	return min(j.peak, (young * 100 / units.Bytes(g1.DefaultConfig().MaxYoungPercent)).AlignUp(j.regionSize))
}

func (j jvm) commandLine(young units.Bytes) string {
	flags := []string{j.selection, "-Xmx" + j.heap.String()}
	switch {
	case j.initialHeap == 0 && j.jdk > 0:
		flags = append(flags, "-Xms"+j.heap.String())
	case j.initialHeap == 0:
	case young != j.young: // a young size fixed at its mean might not fit the heap that the JVM began with
		flags = append(flags, "-Xms"+max(j.initialHeap, j.roomFor(young)).String())
	default:
		flags = append(flags, "-Xms"+j.initialHeap.String())
	}
	sizing := j.youngBounds
	if young > 0 {
		sizing = []string{"-Xmn" + young.String()}
	}
	return strings.Join(slices.Concat(flags, sizing, j.flags), " ")
}
