package fit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of OpenJ9's Balanced.

// The options of a header that bear on the collector. The sizes that the header resolves are taken
// from there instead.
var (
	collectorOption = lazy.Regexp(`^-X(?:X?gc:|m(?:in|ax)[tf]|numa:)`)
	regionOption    = lazy.Regexp(`(?i)^-XX?gc:regionSize\w*=\w+$`)
	edenBound       = lazy.Regexp(`^-Xmn[sx]\d`)
)

func balancedOf(run gclog.Run, intervals []interval, workers int) jvm {
	j := jvm{selection: "-Xgcpolicy:balanced", peak: peakCommitted(run)}
	j.heap = max(j.peak, run.JVM.MaxHeap)
	if j.initialHeap = run.JVM.InitialHeap; !run.FromStart || j.initialHeap == 0 {
		j.initialHeap = cmp.Or(intervals[0].Committed, j.heap)
	}
	j.regionSize = cmp.Or(run.JVM.RegionSize, regionSizeFromEden(intervals))
	j.largeObject = 2 * j.regionSize
	j.flags = []string{fmt.Sprint("-Xgcthreads", workers)}
	if j.regionSize < units.MiB {
		j.flags = append(j.flags, "-XXgc:regionSizeWithOverride="+j.regionSize.String())
	} else {
		j.flags = append(j.flags, "-Xgc:regionSize="+j.regionSize.String())
	}
	if run.JVM.Flags == "" {
		j.young = steadyValue(intervals, func(in interval) units.Bytes { return in.EdenTarget })
	}
	for option := range strings.FieldsSeq(run.JVM.Flags) {
		j.takeOption(option)
	}
	return j
}

func (j *jvm) takeOption(option string) {
	size, isEden := strings.CutPrefix(option, "-Xmn")
	probe := scenario.Default()
	switch {
	case regionOption().MatchString(option) || !isEden && !collectorOption().MatchString(option):
	case probe.ApplyJVMFlags(j.selection+" -Xmx"+j.heap.String()+" "+option) != nil:
		j.refused = append(j.refused, option)
	case edenBound().MatchString(option):
		j.youngBounds = append(j.youngBounds, option)
	case isEden:
		j.young, _ = units.ParseBytes(size)
	default:
		j.flags = append(j.flags, option)
	}
}

// regionSizeFromEden is for a log that has lost its header.
func regionSizeFromEden(intervals []interval) units.Bytes {
	var sizes []float64
	for _, in := range intervals {
		if regions := in.Balanced.FromEden.Regions; regions > 0 {
			sizes = append(sizes, float64(in.eden)/float64(regions))
		}
	}
	const unfilled = 0.75 // eden's regions are not quite full
	return max(units.KiB, powerOfTwoAbove(units.Bytes(unfilled*median(sizes))))
}

// pointsFromCopies has three things to go by. Eden's survival is stated. What is copied out of other
// regions is mostly the same objects at their second collection, since the nursery takes age 1 too.
// And what lives longer shows as the growth of the heap between sweeps.
func pointsFromCopies(intervals []interval) []point {
	var eden, first, second, followed, growth float64
	for i, in := range intervals {
		b := in.Balanced
		eden += float64(in.eden)
		first += float64(b.FromEden.Copied + b.FromEden.InPlace)
		second += float64(b.FromOthers.Copied + b.FromOthers.InPlace)
		if i > 0 && in.length == in.Allocated && in.Follows && !b.SweptOrCompacted && !intervals[i-1].EvacuationFailed {
			before := intervals[i-1]
			followed += float64(in.eden)
			// A pause that shrinks the heap has found garbage in older regions, which hides what it added.
			growth += float64(max(0, in.Heap.After-in.Humongous.After-before.Heap.After+before.Humongous.After))
		}
	}
	alive := max(leastAlive, first/eden)
	again := min(alive, second/eden)
	size := meanEden(intervals)
	points := []point{{0, size, alive, 1}, {size, 2 * size, again, 1}}
	if followed > 0 {
		const old = 8 // edens
		points = append(points, point{old * size, (old + 1) * size, min(again, growth/followed), 1})
	}
	return points
}

// balancedMarkRate returns the bytes that one worker marks in a second, or 0 if the log shows no
// marking. OpenJ9 counts only the objects that it scans, so what a marking found is taken from the
// heap that it left. The scanned bytes serve if no marking got that far.
func balancedMarkRate(run gclog.Run, workers int) units.Bytes {
	var found, scanned, firstPause pace
	var phase units.Millis
	whole, ended := false, false // the log has the phase from its start; the next collection sweeps
	for i := range run.Pauses {
		p, b := &run.Pauses[i], run.Pauses[i].Balanced
		if b.MarkStarted {
			phase = 0
		}
		whole, phase = b.MarkStarted || whole && p.Follows, phase+b.MarkTime
		scanned.add(b.Scanned, b.MarkTime)
		objects := p.Heap.After - p.Humongous.After
		switch {
		case p.Committed == 0:
		case p.Kind == sim.Global && !whole:
			found.add(objects, b.MarkTime)
		case p.Kind == sim.Global, p.Kind == sim.Partial && ended && whole:
			found.add(objects, phase)
			whole = false
		case i == 0 && p.Kind == sim.Partial && p.Survived == 0 && b.FromEden.InPlace > 0:
			firstPause.add(objects, b.TraceTime)
		}
		ended = b.MarkEnded
	}
	return cmp.Or(found.rate(), scanned.rate(), firstPause.rate()) / units.Bytes(workers)
}

// incrementCosts returns what each mark increment took besides its marking. The simulator charges
// those pauses the same constant as a partial collection, so they belong in its fit.
func incrementCosts(run gclog.Run) []float64 {
	var costs []float64
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.Kind == sim.MarkIncrement {
			costs = append(costs, float64(max(0, p.Duration-p.Balanced.TraceTime)))
		}
	}
	return costs
}
