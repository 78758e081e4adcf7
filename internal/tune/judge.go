package tune

import (
	"context"
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/internal/experiment"
)

// point is one choice of settings: for each dimension, the index of its value. The first dimension is
// the heap, whose sizes ascend. In the others, 0 leaves the setting as it is.
type point []int

const heapDimension = 0

// with returns a copy that differs in one dimension.
func (p point) with(dimension, index int) point {
	changed := slices.Clone(p)
	changed[dimension] = index
	return changed
}

func (p point) key() string { return fmt.Sprint([]int(p)) }

// judge scores a point by the worst of its trials, and runs no more of them than a comparison needs.
// What it runs does not depend on jobs.
type judge struct {
	trials int
	// try runs one trial of a point. It is called from several goroutines.
	try  func(ctx context.Context, p point, trial int) (score, error)
	jobs int

	records map[string]*record
}

// record is the worst of a point's first trials.
type record struct {
	point point
	score score
	tried int
}

// best returns the best of some points, or the first of those that are equally good.
func (j *judge) best(ctx context.Context, points ...point) (point, score, error) {
	var records []*record
	for _, p := range points {
		if r := j.record(p); !slices.Contains(records, r) {
			records = append(records, r)
		}
	}
	due := slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return r.tried > 0 })
	for upTo := 1; ; upTo = j.trials {
		if err := j.advance(ctx, due, upTo); err != nil {
			return nil, score{}, err
		}
		// Further trials only make a score worse, so a leader that has had them all has won.
		leader := slices.MinFunc(records, func(a, b *record) int { return a.score.compare(b.score) })
		if leader.tried == j.trials || leader.score.failed {
			return leader.point, leader.score, nil
		}
		due = []*record{leader}
	}
}

func (j *judge) record(p point) *record {
	if j.records == nil {
		j.records = map[string]*record{}
	}
	if j.records[p.key()] == nil {
		j.records[p.key()] = &record{point: p}
	}
	return j.records[p.key()]
}

// advance runs the trials that the records lack, up to the given number.
func (j *judge) advance(ctx context.Context, records []*record, upTo int) error {
	type task struct {
		record *record
		trial  int
		score  score
	}
	var tasks []*task
	for _, r := range records {
		for trial := r.tried; trial < upTo; trial++ {
			tasks = append(tasks, &task{record: r, trial: trial})
		}
	}
	err := experiment.ForEach(ctx, j.jobs, tasks, func(ctx context.Context, t *task) (err error) {
		t.score, err = j.try(ctx, t.record.point, t.trial)
		return err
	})
	if err != nil {
		return err
	}
	for _, t := range tasks {
		t.record.score, t.record.tried = t.record.score.worst(t.score), t.trial+1
	}
	return nil
}
