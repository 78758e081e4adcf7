package record

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/record/holders"
	"github.com/regionsim/regionsim/units"
)

// A replay's time goes by the rows, and a long run needs fewer of them for each byte than a short one. Its length
// is known only afterwards, and so are the samples' fates. Taking every so many of those that share a fate gives
// the rows of a larger interval, with far less left to chance.

const (
	// enoughRows is the size to which a recording is thinned. With more, a replay takes longer.
	enoughRows = 1 << 16
	// mostThinning is the factor on the interval at which that stops, so that a pause still has rows to copy.
	mostThinning = 8
)

// thinning returns the factor on the interval that suits so many samples.
func thinning(samples int) units.Bytes {
	return units.Bytes(min(max(1, samples/enoughRows), mostThinning))
}

// thin keeps the samples that an interval so many times as large might have given, and says what became of each.
func (r *Recording) thin(factor units.Bytes) []holders.Fate {
	fates := make([]holders.Fate, len(r.samples))
	for row, s := range r.samples {
		if fates[row] = (holders.Fate{Kept: factor == 1, Gone: holders.Never}); s.died != 0 {
			fates[row].Gone = holders.Row(r.checkpoints[s.died-1])
		}
	}
	if factor == 1 {
		return fates
	}
	wide := r.interval * factor
	// A sample is kept whenever the chances so far pass a whole number.
	owed := 0.5
	for _, row := range r.byFate() {
		size := r.samples[row].size
		if owed += float64(count(size, r.interval)) / float64(count(size, wide)); owed >= 1 {
			fates[row].Kept, owed = true, owed-1
		}
	}
	r.keep(fates)
	r.interval = wide
	return fates
}

// byFate orders the rows by the checkpoints that followed their deaths and their births, and then by site and size.
func (r *Recording) byFate() []int32 {
	order := make([]int32, len(r.samples))
	for row := range order {
		order[row] = int32(row)
	}
	slices.SortFunc(order, func(a, b int32) int {
		s, t := &r.samples[a], &r.samples[b]
		return cmp.Or(cmp.Compare(s.died, t.died), cmp.Compare(s.born, t.born),
			cmp.Compare(s.site, t.site), cmp.Compare(s.size, t.size), cmp.Compare(a, b))
	})
	return order
}

// keep drops the other samples. Checkpoints and calls of System.gc() keep their places among those that stay.
func (r *Recording) keep(fates []holders.Fate) {
	before, samples := make([]int, len(fates)+1), r.samples[:0]
	for row, s := range r.samples {
		if fates[row].Kept {
			samples = append(samples, s)
		}
		before[row+1] = len(samples)
	}
	r.samples = samples
	for _, moments := range [][]int{r.checkpoints, r.explicit} {
		for i, rows := range moments {
			moments[i] = before[rows]
		}
	}
}
