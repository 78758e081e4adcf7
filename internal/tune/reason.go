package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
)

// reasons compares the advice with the same less each flag in turn.
func (t *tuner) reasons(ctx context.Context, p point, with verdict) ([]Reason, error) {
	var reasons []Reason
	if len(t.heaps.sizes) > 1 {
		reason, err := t.heapReason(ctx, p, with)
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, reason)
	}
	for i, k := range t.knobs {
		if p[1+i] == 0 {
			continue
		}
		without, err := t.verdictAt(ctx, p.with(1+i, 0))
		if err != nil {
			return nil, err
		}
		o := k[p[1+i]-1]
		buys := "Without it, " + t.loss(with, without) + "."
		if o.flags == "" {
			buys += " No JVM flag sets it."
		}
		reasons = append(reasons, Reason{o.String(), buys})
	}
	return reasons, nil
}

// lessHeap is the share of the advised heap that it is compared with.
const lessHeap = 0.8

func (t *tuner) heapReason(ctx context.Context, p point, with verdict) (Reason, error) {
	size := t.heaps.sizes[p[heapDimension]]
	var words []string
	for _, o := range t.heapOptions(size) {
		words = append(words, o.String())
	}
	reason := Reason{Flag: strings.Join(words, " "), Buys: "It is the smallest heap that was searched."}
	if p[heapDimension] == 0 {
		return reason, nil
	}
	at, _ := slices.BinarySearch(t.heaps.sizes, scaled(size, lessHeap))
	at = min(at, p[heapDimension]-1)
	// The first setting is most often a young size, which a smaller heap needs another of.
	rival := candidate{point: p.with(heapDimension, at)}
	if len(t.knobs) > 0 {
		var err error
		if rival, err = t.search().scan(ctx, rival.point, heapDimension+1); err != nil {
			return reason, err
		}
	}
	smaller, err := t.verdictAt(ctx, rival.point)
	if err == nil {
		reason.Buys = fmt.Sprintf("In %v, %s.", t.heaps.sizes[at], t.loss(with, smaller))
	}
	return reason, err
}

// loss says in a clause how other settings do worse than the advice.
func (t *tuner) loss(advised, other verdict) string {
	if slices.ContainsFunc(other, func(o outcome) bool { return o.refusal != nil }) {
		return "the other settings do not fit"
	}
	if !other.completed() {
		return "the heap may run out"
	}
	var clauses []string
	if other.trouble() > advised.trouble() {
		clauses = append(clauses, "there may be "+t.troubleOf(other))
	}
	if slices.ContainsFunc(other, t.isBrief) && !slices.ContainsFunc(advised, t.isBrief) {
		clauses = append(clauses, "the run has too few "+t.collection()+"s to judge")
	}
	if goal, ok := t.mostHarmed(advised, other); ok {
		spell := report.Describe(goal.Figure).Spell
		clauses = append(clauses, fmt.Sprintf("%s may reach %s instead of %s",
			goal.Figure, spell(other.worst(goal)), spell(advised.worst(goal))))
	}
	if len(clauses) == 0 {
		return "the figures are no worse"
	}
	return strings.Join(clauses, ", and ")
}

// mostHarmed returns the goal that other settings miss by the most beyond the advice, or else the cost if that grows.
func (t *tuner) mostHarmed(advised, other verdict) (harmed Goal, ok bool) {
	most := 0.0
	for _, goal := range t.Goals {
		if harm := goal.miss(other.worst(goal)) - goal.miss(advised.worst(goal)); harm > most {
			harmed, most = goal, harm
		}
	}
	if most > 0 {
		return harmed, true
	}
	cost := Goal{Figure: t.costFigure()}
	return cost, other.worst(cost) > advised.worst(cost)
}

// collection names what [outcome.collections] counts.
func (t *tuner) collection() string {
	if t.given.Definition().Concurrent {
		return "cycle"
	}
	return "pause"
}

// troubleOf names the stalls, or the pauses that [isTrouble] counts, in the collector's own words.
func (t *tuner) troubleOf(v verdict) string {
	if t.given.Definition().Concurrent {
		return prose.Count(v.trouble(), "allocation stall")
	}
	return fmt.Sprintf("%s for want of room, such as %ss",
		prose.Count(v.trouble(), "pause"), t.given.Definition().Failure)
}
