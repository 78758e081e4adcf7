package web

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/observe/explain"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// opening is the pause that the page shows first.
type opening struct {
	Pause int                 `json:"pause"`
	Phase scenario.PausePhase `json:"phase"`
	// Found is set if the lesson's moment came. Otherwise the pause is only the most like it.
	Found bool `json:"found"`
}

// opener watches a run for the moment that a lesson opens on.
type opener struct {
	moment scenario.Moment
	// least is the number of the first pause that counts.
	least int
	// best is the first pause that meets the most of the moment's conditions.
	best      shot
	closeness closeness
}

// closeness says how much of a moment a pause has. Each step includes those before it.
type closeness int

const (
	tooEarly closeness = iota
	lateEnough
	collecting
	ofTheKind
	withTheEvent
)

func newOpener(lesson *scenario.Lesson) opener {
	if lesson == nil {
		return opener{}
	}
	return opener{moment: lesson.OpensOn, least: lesson.OpensAt}
}

// see must be given every pause.
func (o *opener) see(s shot) {
	if now := o.closenessOf(s.Pause); now > o.closeness || o.closeness == tooEarly {
		o.best, o.closeness = s, now
	}
}

func (o *opener) closenessOf(p *sim.Pause) closeness {
	m := o.moment
	switch {
	case p.ID < o.least || p.Clock < m.After:
		return tooEarly
	case m.Kind != "" && p.Kind != m.Kind && len(p.CollectionSet) == 0:
		return lateEnough
	case m.Kind != "" && p.Kind != m.Kind:
		return collecting
	case m.With != "" && !happens(m.With, p):
		return ofTheKind
	}
	return withTheEvent
}

// finish returns the opening of a run that has had its last pause, or nil if it had none.
func (o *opener) finish(last shot, outOfMemory bool) *opening {
	if o.moment.With == scenario.OutOfMemory && outOfMemory {
		o.best, o.closeness = last, withTheEvent
	}
	if o.best.Pause == nil {
		return nil
	}
	return &opening{Pause: o.best.ID, Phase: cmp.Or(o.moment.Phase, "before"), Found: o.closeness == withTheEvent}
}

func happens(event scenario.Event, p *sim.Pause) bool {
	switch event {
	case scenario.Promotion:
		return p.Copied.Promoted > 0
	case scenario.NoPromotion:
		return p.Copied.Promoted+p.Copied.OldMoved == 0
	case scenario.SurvivorOverflow:
		return p.Tenuring != nil && p.Tenuring.Overflow > 0
	case scenario.DeadCopied:
		return explain.DeadCopied(p) > p.Work.CopiedBytes/2
	case scenario.NoRoom:
		return p.EvacuationFailed
	case scenario.SetOverflow:
		return report.OverflowedSets(p) > 0
	case scenario.RateOfReturn:
		return slices.ContainsFunc(p.CollectionSet, func(c collectionset.Choice) bool {
			return c.Reason == collectionset.ReasonRateOfReturn
		})
	case scenario.HeapGrowth:
		return p.CommittedAfter > p.CommittedBefore
	case scenario.RemoteRegion:
		return explain.RemoteRegions(p) > 0
	case scenario.Stall:
		return len(p.Since.Stalls) > 0
	case scenario.OutOfMemory: // only the end of the run tells
	}
	return false
}
