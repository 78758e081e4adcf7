package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// finalist is the best that the search found for one collector.
type finalist struct {
	*tuner
	candidate
}

// searchEach searches every candidate, all in the same heaps.
func (t *tuner) searchEach(ctx context.Context, region units.Bytes) ([]finalist, error) {
	starts := t.Candidates
	if len(starts) == 0 {
		starts = []Start{t.Start}
	}
	finalists := make([]finalist, len(starts))
	for i, start := range starts {
		r := t.Request
		r.Start = start
		own, err := newTuner(r, t.runs)
		if err != nil {
			return nil, err
		}
		own.heaps, finalists[i].tuner = t.heaps, own
		if err := own.planKnobs(region); err != nil {
			return nil, err
		}
	}
	for i, f := range finalists {
		var err error
		if finalists[i].candidate, err = f.search().run(ctx); err != nil {
			return nil, err
		}
	}
	return finalists, nil
}

// isForRival reports whether an axis is a setting of another candidate.
func (t *tuner) isForRival(axis experiment.Axis) bool {
	owner := t.given.CollectorOf(axis.Key)
	return owner != t.given.Collector &&
		slices.ContainsFunc(t.Candidates, func(s Start) bool { return s.Given.Collector == owner })
}

// choose returns the best finalist and the others. The present collector stays unless another gains as
// much as any flag must.
func choose(finalists []finalist, present scenario.Collector) (best finalist, others []finalist) {
	best = slices.MinFunc(finalists, func(a, b finalist) int {
		return cmp.Or(a.standing().compare(b.standing()), a.score.compare(b.score))
	})
	for _, f := range finalists {
		if f.given.Collector == present && f.score.rivals(best.score) && f.standing().costsLike(best.standing()) {
			best = f
		}
	}
	return best, slices.DeleteFunc(finalists, func(f finalist) bool { return f.tuner == best.tuner })
}

// standing is the score with the heap as its cost, if that is what is minimised.
func (f finalist) standing() score {
	s := f.score
	if f.minimizesHeap() {
		s.cost = float64(f.heap())
	}
	return s
}

func (f finalist) heap() units.Bytes { return f.heaps.sizes[f.point[heapDimension]] }

// reasonOver says how each of the other collectors does at its best.
func (f finalist) reasonOver(ctx context.Context, advised verdict, others []finalist) (Reason, error) {
	var sentences []string
	for _, other := range others {
		v, err := other.verdictAt(ctx, other.point)
		if err != nil {
			return Reason{}, err
		}
		loss := other.loss(advised, v)
		switch rivals := other.score.rivals(f.score); {
		case rivals && other.standing().cost <= f.standing().cost:
			loss = "too little is gained to change the collector"
		case rivals && f.minimizesHeap():
			loss = fmt.Sprintf("the heap is %v", other.heap())
		}
		sentences = append(sentences, fmt.Sprintf("With %s at its best, %s.", other.title(), loss))
	}
	hasCycle := func(f finalist) bool { return f.given.Definition().Cycle != "" }
	if slices.Contains(f.figures(), gcTimeFigure) && (hasCycle(f) || slices.ContainsFunc(others, hasCycle)) {
		sentences = append(sentences, gcTimeFigure+" counts pauses and stalls, and no work beside the program.")
	}
	flag := cmp.Or(strings.Join(selection(f.given), " "), "--collector "+string(f.given.Collector))
	return Reason{flag, strings.Join(sentences, " ")}, nil
}

func (f *frame) title() string { return f.given.Definition().Title }
