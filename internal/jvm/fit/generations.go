package fit

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// What is particular to a log of Serial or Parallel.

func serialOf(run gclog.Run, intervals []interval, _ int) jvm {
	return generationsOf("-XX:+UseSerialGC", run, intervals)
}

func parallelOf(run gclog.Run, intervals []interval, workers int) jvm {
	j := generationsOf("-XX:+UseParallelGC", run, intervals)
	j.flags = append(j.flags, fmt.Sprint("-XX:ParallelGCThreads=", workers), "-XX:-UseAdaptiveSizePolicy")
	return j
}

// generationsOf gives the generations fixed sizes. The committed size in these logs leaves out the
// empty survivor space.
func generationsOf(selection string, run gclog.Run, intervals []interval) jvm {
	const grain = units.MiB // stands in for a region where sizes are rounded
	j := jvm{selection: selection, peak: peakCommitted(run), regionSize: grain, largeObject: grain}
	j.jdk = rulesOf(run.JVM.Version, grain)
	var survivors, thresholds []float64
	for _, in := range intervals {
		j.resized = j.resized || in.Committed != intervals[0].Committed
		survivors = append(survivors, float64(in.SurvivorLimit))
		if in.DesiredSurvivors > 0 {
			thresholds = append(thresholds, float64(in.MaxThreshold))
		}
	}
	survivor := units.Bytes(median(survivors))
	j.heap = (j.peak + survivor).AlignUp(2 * grain)
	eden := steadyValue(intervals, func(in interval) units.Bytes { return in.EdenTarget })
	if eden > 0 {
		j.young = eden + 2*survivor
	}
	if survivor > 0 {
		ratio := max(1, math.Round(meanEden(intervals)/float64(survivor)))
		j.flags = append(j.flags, fmt.Sprintf("-XX:SurvivorRatio=%.0f", ratio))
	}
	if most := median(thresholds); len(thresholds) > 0 && most < gclog.MaxAge {
		j.flags = append(j.flags, fmt.Sprintf("-XX:MaxTenuringThreshold=%.0f", most))
	}
	return j
}
