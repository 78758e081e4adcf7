package lifetimes

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// Neighbouring rows share a few deaths, so a small table remembers what was found out about the latest.
const (
	recentBits   = 10
	recentDeaths = 1 << recentBits
)

// slotOf is Fibonacci hashing, since checkpoints are about evenly spaced.
func slotOf(death units.Bytes) uint64 { return uint64(death) * 0x9e3779b97f4a7c15 >> (64 - recentBits) }

// checkpointsOf returns the distinct deaths, in order.
func checkpointsOf(rows *rowList) []units.Bytes {
	var deaths []units.Bytes
	var recent [recentDeaths]units.Bytes // this spares most of the sort
	for r := range rows.all() {
		if seen := &recent[slotOf(r.death)]; *seen != r.death && r.death != heap.Never {
			deaths, *seen = append(deaths, r.death), r.death
		}
	}
	slices.Sort(deaths)
	return slices.Compact(deaths)
}

// gapsOf returns the distance of each checkpoint from the one before, or from the start.
func gapsOf(checkpoints []units.Bytes) []units.Bytes {
	gaps := slices.Clone(checkpoints)
	for i := 1; i < len(gaps); i++ {
		gaps[i] -= checkpoints[i-1]
	}
	return gaps
}

// medianOver returns the median of a value that each gap has, over the bytes allocated and not over the
// gaps: a program's start has many short ones. It is 0 if there are none.
func medianOver[V cmp.Ordered](gaps []units.Bytes, values []V) (median V) {
	order, left := make([]int, len(gaps)), units.Bytes(0)
	for i, gap := range gaps {
		order[i], left = i, left+gap
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	for _, i := range order {
		if median, left = values[i], left-2*gaps[i]; left <= 0 {
			break
		}
	}
	return median
}

func medianGap(checkpoints []units.Bytes) units.Bytes {
	gaps := gapsOf(checkpoints)
	return medianOver(gaps, gaps)
}

// sightings finds the checkpoints around a death.
type sightings struct {
	checkpoints []units.Bytes
	recent      [recentDeaths]struct {
		death units.Bytes
		index int
	}
}

// indexOf returns the number of the checkpoint that found a death.
func (s *sightings) indexOf(death units.Bytes) int {
	known := &s.recent[slotOf(death)]
	if known.death != death {
		known.death = death
		known.index, _ = slices.BinarySearch(s.checkpoints, death)
	}
	return known.index
}

// before returns the checkpoint before a death, or 0 for the first.
func (s *sightings) before(death units.Bytes) units.Bytes {
	if i := s.indexOf(death); i > 0 {
		return s.checkpoints[i-1]
	}
	return 0
}
