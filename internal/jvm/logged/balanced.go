package logged

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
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

func balancedOf(run gclog.Run, intervals Intervals) Settings {
	j := Settings{selection: "-Xgcpolicy:balanced", Peak: peakCommitted(run), InitialHeap: run.JVM.InitialHeap}
	if !run.FromStart || j.InitialHeap == 0 {
		j.InitialHeap = cmp.Or(intervals[0].Committed, j.Peak)
	}
	j.limitHeap(run.JVM.MaxHeap)
	j.RegionSize = cmp.Or(run.JVM.RegionSize, regionSizeFromEden(intervals))
	j.LargeObject = 2 * j.RegionSize
	j.flags = []string{fmt.Sprint("-Xgcthreads", Workers(run))}
	if j.RegionSize < units.MiB {
		j.flags = append(j.flags, "-XXgc:regionSizeWithOverride="+j.RegionSize.String())
	} else {
		j.flags = append(j.flags, "-Xgc:regionSize="+j.RegionSize.String())
	}
	if run.JVM.Flags == "" {
		j.Young = intervals.steady(func(in Interval) units.Bytes { return in.EdenTarget })
		j.note("The log does not list the JVM's options, so all but its sizes are taken to be OpenJ9's defaults.")
	}
	for option := range strings.FieldsSeq(run.JVM.Flags) {
		switch size, isEden := strings.CutPrefix(option, "-Xmn"); {
		case edenBound().MatchString(option):
			j.take(option, &j.ownSizing)
		case isEden:
			j.Young, _ = units.ParseBytes(size) // 0 leaves eden to the collector
		case collectorOption().MatchString(option) && !regionOption().MatchString(option):
			j.take(option, &j.flags)
		}
	}
	return j
}

// regionSizeFromEden is for a log that has lost its header.
func regionSizeFromEden(intervals Intervals) units.Bytes {
	counted := intervals.Where(func(in Interval) bool { return in.Balanced.FromEden.Regions > 0 })
	used := counted.median(func(in Interval) units.Bytes {
		return in.InEden / units.Bytes(in.Balanced.FromEden.Regions)
	})
	return max(units.KiB, PowerOfTwoAbove(used*3/4)) // eden's regions are not quite full
}
