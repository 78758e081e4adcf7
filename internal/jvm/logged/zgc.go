package logged

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// edensOf returns the young collections of the longest run of one of ZGC's logs, or an error if they
// are too few to estimate anything from.
func edensOf(log *gclog.Log) ([]gclog.Eden, error) {
	run := log.Longest()
	edens := run.Edens()
	seen := 0
	for _, eden := range edens {
		heap := max(run.JVM.MaxHeap, eden.Committed)
		if max(eden.Eden, eden.Live, eden.Promoted, eden.HeapBefore) > heap+units.MiB { // a log rounds its sizes
			return nil, Errorf(log, "cycle %d shows more bytes than its heap of %s can hold; the log is damaged",
				eden.Cycle.ID, heap.Rounded())
		}
		if eden.Eden > 0 {
			seen++
		}
	}
	switch {
	case seen >= FewestPauses:
		return edens, nil
	case seen == 0 && len(run.Cycles) > 1:
		return nil, Errorf(log, "this log of ZGC does not show what its cycles marked and moved; log with -Xlog:gc*")
	}
	return nil, Errorf(log, "a fit takes at least %d young collections, and the log has %d; let the program run longer",
		FewestPauses, seen)
}

// zgcIntervals describes each young collection as the pause of a copying collector that keeps the same
// objects, whether ZGC moved them or left them where they lay.
func zgcIntervals(edens []gclog.Eden) (intervals Intervals) {
	var before *survivor.AgeTable
	for _, eden := range edens {
		p := &gclog.Pause{
			ID: eden.Cycle.ID, Kind: sim.Young, Cause: eden.Cycle.Cause, Timed: eden.Timed, Follows: eden.Before != nil,
			Allocated: eden.Eden, Eden: gclog.Change{Before: eden.Eden}, Basis: gclog.Exact,
			Survived: max(0, eden.Live-eden.Promoted), Promoted: eden.Promoted, Threshold: eden.Threshold,
			Ages: new(survivor.AgeTable), AgesBefore: new(survivor.AgeTable), DesiredSurvivors: eden.Committed,
		}
		if eden.Before != nil {
			p.AgesBefore = before
		}
		if before = p.Ages; eden.Ages != nil {
			copy(p.Ages[1:], eden.Ages[:min(eden.Threshold, gclog.MaxAge)])
		}
		if eden.Eden > 0 {
			intervals = append(intervals, Interval{Pause: p, Length: eden.Eden, InEden: eden.Eden})
		}
	}
	return intervals
}

// StalledThreads returns the most threads that were stalled at one time, and so were busy. It is at least 1.
func StalledThreads(run gclog.Run) int {
	most := 1
	ends := map[string]units.Millis{} // by thread
	for _, stall := range run.Stalls {
		maps.DeleteFunc(ends, func(_ string, end units.Millis) bool { return end <= stall.Start })
		if stall.Timed {
			ends[stall.Thread] = stall.Start + stall.Duration
		}
		most = max(most, len(ends))
	}
	return most
}

func zgcOf(run gclog.Run) Settings {
	jvm := run.JVM
	j := Settings{
		JDK:        ergonomics.NearestJDK(cmp.Or(jvm.Release, latestJDK)),
		RegionSize: gclog.ZPage, InitialHeap: cmp.Or(jvm.InitialHeap, jvm.MinHeap),
	}
	j.selection = strings.Join(ergonomics.ZGC.Selection(j.JDK), " ")
	workers := jvm.ConcurrentWorkers
	for _, c := range run.Collections() {
		j.Peak, workers = max(j.Peak, c.Committed), max(workers, c.Workers)
	}
	j.limitHeap(jvm.MaxHeap)
	j.flags = append(j.flags, fmt.Sprintf("-XX:ConcGCThreads=%d", max(1, workers)))
	if jvm.FixedWorkers {
		j.flags = append(j.flags, "-XX:-UseDynamicNumberOfGCThreads")
	}
	if jvm.SoftMaxHeap > 0 && jvm.SoftMaxHeap < j.Heap {
		j.flags = append(j.flags, "-XX:SoftMaxHeapSize="+jvm.SoftMaxHeap.String())
	}
	j.inferDirector(run)
	return j
}

// latestJDK is taken for a log of ZGC that has lost its header.
const latestJDK = 25

// inferDirector finds the timers that started cycles, and whether the director's other rules were off.
func (j *Settings) inferDirector(run gclog.Run) {
	gaps, ended := map[bool][]units.Millis{}, map[bool]units.Millis{} // by whether the cycle is major
	byRule := false
	for i := range run.Cycles {
		c := &run.Cycles[i]
		byRule = byRule || slices.Contains([]string{"warmup", "proactive", "allocation rate", "high usage"}, c.Cause)
		if last, known := ended[c.Major]; known && c.Timed && c.Cause == "timer" {
			gaps[c.Major] = append(gaps[c.Major], c.Start-last)
		}
		if c.Timed && c.Ended {
			ended[c.Major] = c.Start + c.Duration
		}
	}
	for i, kind := range []string{"Minor", "Major"} {
		if gap := Median(gaps[i == 1]); gap > 0 {
			j.flags = append(j.flags, fmt.Sprintf("-XX:ZCollectionInterval%s=%.2f", kind, max(0.01, gap/1000)))
		}
	}
	// A run from its start has Warmup cycles by the time that its heap is a tenth full.
	if !byRule && run.FromStart {
		j.flags = append(j.flags, "-XX:+ZCollectionIntervalOnly")
	}
}
