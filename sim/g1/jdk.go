package g1

import (
	"cmp"
	"math/bits"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// rules is what differs between the G1 of one JDK and another. Package plab has the differences in
// how buffers are sized.
type rules struct {
	// eagerLimit is the default of G1EagerReclaimRemSetThreshold, for a region of so many MiB.
	eagerLimit func(mib int) int

	// preventivePauses come early, when the survivors might not fit (G1UsePreventiveGC).
	preventivePauses bool
	// edenEntersReserve tests an eden against all free regions, and then lets it have up to half of the
	// reserve, even if it is then below its lower bound.
	edenEntersReserve bool
	// sizesEdenForMixed gives eden the time that the old regions leave, and not its least size.
	sizesEdenForMixed bool
	// forecastsExtraRegion predicts the survivors of one region more than eden has.
	forecastsExtraRegion bool
	// confidenceIsTrust turns G1ConfidencePercent round: the higher it is, the less a prediction is padded.
	confidenceIsTrust bool

	// rebuildShare is the time from Remark to Cleanup, as a share of the marking time. Rebuilding remembered
	// sets walks the live objects again, but in address order. It was measured on six programs.
	rebuildShare units.Millis
	// undoesCycles calls off the cycle that a humongous object started, if the pause freed enough.
	undoesCycles bool
	// prunesCandidates drops the worst candidates once. Otherwise mixed pauses stop when little garbage is left.
	prunesCandidates bool
	// pruneByGarbage drops the candidates with the least garbage, and not the least efficient.
	pruneByGarbage bool
	// retainsFailedRegions retries a sparse region that failed evacuation in the next pause.
	retainsFailedRegions bool

	// skipsDenseRegions lets a full collection leave nearly full regions where they are (MarkSweepDeadRatio).
	skipsDenseRegions bool
	// movesHumongous lets the last full collection before out-of-memory move humongous objects.
	movesHumongous bool

	// timesEveryPause counts Remark and Cleanup in the share of time that makes the heap grow, and holds
	// a pause against the time since the one before. Otherwise it is held against the mean of ten such times.
	timesEveryPause bool
	// resizesAtRemark applies the free ratios at Remark, and not only after a full collection.
	resizesAtRemark bool
	// resizesWithoutEden leaves eden out of what is in use then, and counts the waiting allocation.
	resizesWithoutEden bool

	// archive is the objects that the JDK's default class-sharing archive brings into the heap.
	archive archive
	// limitsOverhead has UseGCOverheadLimit apply to G1.
	limitsOverhead bool
}

// rulesOf returns a JDK's rules.
func rulesOf(jdk int) rules {
	r := rules{
		eagerLimit:           func(mib int) int { return max(10, 8*mib) },
		preventivePauses:     jdk == 17,
		edenEntersReserve:    jdk >= 21,
		sizesEdenForMixed:    jdk >= 21,
		forecastsExtraRegion: jdk == 17 || jdk == 21,
		confidenceIsTrust:    jdk >= 25,
		rebuildShare:         1.0 / 2,
		undoesCycles:         jdk >= 17,
		prunesCandidates:     jdk >= 17,
		pruneByGarbage:       jdk >= 25,
		retainsFailedRegions: jdk >= 25,
		skipsDenseRegions:    jdk >= 17,
		movesHumongous:       jdk >= 21,
		timesEveryPause:      jdk >= 17,
		resizesAtRemark:      jdk >= 17,
		resizesWithoutEden:   jdk >= 21,
		archive:              archiveOf(jdk),
		limitsOverhead:       jdk >= 25,
	}
	if jdk >= 21 {
		r.rebuildShare = 1.0 / 3
	}
	switch jdk {
	case 11:
		r.eagerLimit = func(mib int) int { return 4 * bits.Len(uint(mib)) }
	case 17:
		r.eagerLimit = func(mib int) int { return 8 * mib }
	case 21:
		r.eagerLimit = func(mib int) int { return max(12, 8*mib) }
	}
	return r
}

// minRegionSize is HotSpot's smallest. A heap with smaller regions is a scale model.
const minRegionSize = units.MiB

// regionSize returns the size that the JVM picks when none is given.
func regionSize(geometry heap.Config, jdk int) units.Bytes {
	initial := min(cmp.Or(geometry.InitialSize, geometry.Size), geometry.Size)
	return ergonomics.G1RegionSize(ergonomics.Heap{Initial: initial, Max: geometry.Size}, jdk)
}
