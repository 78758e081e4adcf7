package collectionset

import (
	"cmp"
	"slices"
)

// Groups returns the candidates by compact group, in order of context and then age. Within a
// group they run from the highest address down, as OpenJ9 lists them.
func (v View) Groups() [][]Candidate {
	sorted := slices.Clone(v.Candidates)
	slices.SortFunc(sorted, func(a, b Candidate) int {
		return cmp.Or(compareGroups(a, b), cmp.Compare(b.Region, a.Region))
	})
	var groups [][]Candidate
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && compareGroups(sorted[0], sorted[n]) == 0 {
			n++
		}
		groups, sorted = append(groups, sorted[:n:n]), sorted[n:]
	}
	return groups
}

func compareGroups(a, b Candidate) int {
	return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.Age, b.Age))
}

// stride picks k regions spread evenly over a group, the last one always among them. Of ten
// regions, three are the fourth, the seventh and the tenth.
func stride(group []Candidate, k int) []Candidate {
	var picked []Candidate
	n := len(group)
	k = min(max(0, k), n)
	for i, candidate := range group {
		if (i+1)*k/n > i*k/n {
			picked = append(picked, candidate)
		}
	}
	return picked
}

// best returns choices for the up to n candidates with the highest score above floor. Ties go to
// the candidate that comes first.
func best(candidates []Candidate, n int, floor float64, reason Reason, score func(Candidate) float64) []Choice {
	if n <= 0 {
		return nil
	}
	var choices []Choice
	for _, candidate := range candidates {
		if s := score(candidate); s > floor {
			choices = append(choices, candidate.Choose(reason, s))
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Score, a.Score) })
	return choices[:min(n, len(choices))]
}
