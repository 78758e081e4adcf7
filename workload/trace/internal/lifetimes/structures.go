package lifetimes

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// A recording has no pointers, but when much long-lived data dies between two checkpoints, it was most
// likely one structure: an index's buffer, a compiler's tree. Its old part then keeps its young part
// alive, which is nepotism.
const (
	// burst is how many times the usual rate of such deaths marks a structure. Less would take the ups
	// and downs of a cache for one.
	burst = 4
	// leastShare is the part of the live data that a structure must have been.
	leastShare = 0.1
	// leastLife is what tells a member that no checkpoint saw alive from passing garbage.
	leastLife = units.MiB
)

// structure is the cohorts that die at one moment, and refer to each other.
type structure struct {
	// death is one byte after the birth of the cohort before next.
	death units.Bytes
	next  int
}

// findBursts returns, for each checkpoint, whether a structure died since the one before.
func findBursts(rows *rowList, s *sightings) []bool {
	n := len(s.checkpoints)
	// Both count only what some checkpoint saw alive: by the first to see it, and by the first to miss it.
	seen, missed := make([]float64, n+1), make([]float64, n+1)
	first := 0
	for r := range rows.all() {
		for first < n && s.checkpoints[first] <= r.birth {
			first++
		}
		if first < n && r.death > s.checkpoints[first] {
			seen[first] += r.bytes()
			missed[s.indexOf(r.death)] += r.bytes()
		}
	}
	gaps, rates := gapsOf(s.checkpoints), make([]float64, n)
	for i := 1; i < n; i++ {
		rates[i] = missed[i] / float64(gaps[i])
	}
	bursts, live := make([]bool, n), 0.0
	usual := medianOver(gaps, rates)
	for i := 1; i < n; i++ {
		live += seen[i-1] - missed[i-1]
		bursts[i] = missed[i] > leastShare*live && rates[i] > burst*usual
	}
	return bursts
}

// linker gathers the members of each structure, as the cohorts are made.
type linker struct {
	*sightings
	bursts []bool
	// leaning is, for each kind, its lasting bytes that die in bursts less those that die at other times.
	// It is nil without sites, since a size is shared by too much code to say anything.
	leaning []float64
	members map[int][]int // by checkpoint
}

func newLinker(rows *rowList, deaths *deathEstimator, hasSites bool) *linker {
	l := &linker{sightings: &deaths.sightings, bursts: findBursts(rows, &deaths.sightings), members: map[int][]int{}}
	if !hasSites || !slices.Contains(l.bursts, true) {
		return l
	}
	l.leaning = make([]float64, len(deaths.kinds))
	for r := range rows.all() {
		switch {
		case r.death == heap.Never || r.birth >= l.before(r.death):
		case l.bursts[l.indexOf(r.death)]:
			l.leaning[r.kind] += r.bytes()
		default:
			l.leaning[r.kind] -= r.bytes()
		}
	}
	return l
}

// consider takes a row's cohort, with the death that was drawn for it. A kind that mostly dies at other
// times is no part of a structure, and only happens to die with it.
func (l *linker) consider(r *row, cohort int, death units.Bytes) {
	if r.death == heap.Never || l.leaning != nil && l.leaning[r.kind] <= 0 {
		return
	}
	if at := l.indexOf(r.death); l.bursts[at] && (r.birth < l.checkpoints[at-1] || death-r.birth > leastLife) {
		l.members[at] = append(l.members[at], cohort)
	}
}

// link gives the members of each structure one death, in the middle of its interval. Those born after
// that keep their own.
func (l *linker) link(cohorts []heap.Cohort) (structures []structure) {
	var clock units.Bytes
	next := 0
	for at, burst := range l.bursts {
		if !burst {
			continue
		}
		middle := (l.checkpoints[at-1] + l.checkpoints[at]) / 2
		for ; next < len(cohorts) && clock < middle; next++ {
			clock += cohorts[next].Size * units.Bytes(cohorts[next].Count)
		}
		if next == len(cohorts) {
			break
		}
		for _, member := range l.members[at] {
			if member < next {
				cohorts[member].Death = clock + 1
			}
		}
		structures = append(structures, structure{clock + 1, next})
	}
	return structures
}
