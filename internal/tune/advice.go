package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
)

// Advice is the answer to a [Request].
type Advice struct {
	Line Line
	// Met is set if every goal holds in every trial.
	Met bool
	// Before is the run with the user's flags alone, and Predicted the run with the line.
	Before, Predicted report.Summary
	Figures           []Change
	Reasons           []Reason
	// Notes are sentences on how far the advice reaches, and Warnings what may make it wrong.
	Notes, Warnings []string
	// Runs is how many the search took.
	Runs int

	tuner *tuner
	point point
}

// Change is one figure before and after.
type Change struct {
	Figure string `json:"figure"`
	// Before is nil if that run did not complete.
	Before *float64 `json:"before"`
	After  float64  `json:"after"`
	// Worst is the worst of the trials.
	Worst float64 `json:"worst"`
	// Goals are those on this figure, and Missed the ones that some trial misses.
	Goals  []string `json:"goals,omitempty"`
	Missed []string `json:"missed,omitempty"`
}

// Reason says what a flag buys.
type Reason struct {
	Flag string `json:"flag"`
	Buys string `json:"buys"`
}

// verdict is all the trials of one point.
type verdict []outcome

func (t *tuner) verdictAt(ctx context.Context, p point) (verdict, error) {
	// A judge runs the missing trials side by side.
	j := judge{try: t.try, jobs: t.Jobs}
	if err := j.advance(ctx, []*record{{point: p}}, len(trials)); err != nil {
		return nil, err
	}
	v := make(verdict, len(trials))
	for i := range v {
		v[i], _ = t.outcomeAt(ctx, p, i)
	}
	return v, nil
}

func (v verdict) predicted() outcome { return v[len(v)-1] }

func (v verdict) completed() bool {
	return !slices.ContainsFunc(v, func(o outcome) bool { return !o.completed() })
}

func (v verdict) trouble() (most int) {
	for _, o := range v {
		most = max(most, o.trouble)
	}
	return most
}

func (v verdict) misses(goal Goal) bool { return goal.miss(v.worst(goal)) > 0 }

// worst returns the value of the goal's figure that is least to its liking.
func (v verdict) worst(goal Goal) float64 {
	worst := v.predicted().figures[goal.Figure]
	for _, o := range v {
		worst = goal.worse(worst, o.figures[goal.Figure])
	}
	return worst
}

func (best finalist) advise(ctx context.Context, before outcome, others []finalist) (*Advice, error) {
	t := best.tuner
	v, err := t.verdictAt(ctx, best.point)
	if err != nil {
		return nil, err
	}
	a := &Advice{
		Line: t.lineAt(best.point), Met: best.score.miss == 0,
		Before: before.summary, Predicted: v.predicted().summary,
		Figures: t.changes(before, v), Notes: t.notesOn(best.point, v), tuner: t, point: best.point,
	}
	if a.Reasons, err = t.reasons(ctx, best.point, v); err != nil {
		return nil, err
	}
	if len(others) > 0 {
		reason, err := best.reasonOver(ctx, v, others)
		if err != nil {
			return nil, err
		}
		a.Reasons = slices.Insert(a.Reasons, 0, reason)
	}
	if err := t.confirm(t.Source, a.Line); err != nil {
		return nil, err
	}
	// The user's flags may have had more to warn of than the line repeats.
	advised, err := Line{Flags: a.Line.Flags[len(t.words):], Sets: a.Line.Sets}.apply(t.given)
	a.Warnings = slices.Concat(advised.Warnings(), v.predicted().warnings, t.costWarnings(others), t.warningsOn(a, v))
	a.Runs = int(t.runs.Load())
	return a, err
}

func (t *tuner) changes(before outcome, v verdict) []Change {
	names := t.known(heapFigure, gcTimeFigure, tailFigure)
	if v.predicted().summary.WholeHeapPauses > 0 { // they may be too rare for a percentile to show
		names = append(names, t.known(longestFigure)...)
	}
	if t.given.Definition().Concurrent {
		names = append(names, t.known(stallsFigure, stopFigure, cpuFigure)...)
	}
	for _, name := range t.figures() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var changes []Change
	for _, name := range names {
		c := Change{Figure: name, After: v.predicted().figures[name], Worst: v.worst(Goal{Figure: name})}
		if value, known := before.figures[name]; known && before.completed() {
			c.Before = &value
		}
		for _, goal := range t.Goals {
			if goal.Figure != name {
				continue
			}
			if len(c.Missed) == 0 {
				c.Worst = v.worst(goal)
			}
			if c.Goals = append(c.Goals, goal.String()); v.misses(goal) {
				c.Missed = append(c.Missed, goal.String())
			}
		}
		changes = append(changes, c)
	}
	return changes
}

func (t *tuner) notesOn(p point, v verdict) []string {
	notes := slices.Clone(t.notes)
	if flags := t.inherited(t.optionsAt(p)); len(flags) > 0 {
		notes = append(notes, "Kept as the scenario has it: "+strings.Join(flags, " ")+".")
	}
	if t.heaps.note != "" {
		notes = append(notes, t.heaps.note)
	}
	if s := v.predicted().summary; s.PromotedBytes > 0 && s.ConcurrentCycles+s.WholeHeapPauses == 0 {
		notes = append(notes, t.oldGenerationNote())
	}
	o := v.predicted()
	if slices.Contains(t.figures(), gcTimeFigure) && o.asLogged > o.figures[gcTimeFigure]*(1+leastGain) {
		notes = append(notes, fmt.Sprintf("%s counts from the program's start to its end. "+
			"`regionsim log` counts from the first pause to the last, so expect about %s there.",
			gcTimeFigure, report.Describe(gcTimeFigure).Spell(o.asLogged)))
	}
	if t.needsPauses() && slices.ContainsFunc(t.Goals, v.misses) {
		notes = append(notes, fmt.Sprintf("Heaps so large that the run has under %d %ss were passed over. "+
			"To judge them, %s.", fewPauses, t.collection(), t.longerRun()))
	}
	if t.given.Definition().Concurrent {
		notes = append(notes, "Here a stall counts as a pause, and in "+gcTimeFigure+
			". The work beside the program is in "+cpuFigure+" alone.")
	}
	if !t.NamesCollector() && t.given.Definition().JVM.HotSpot() && len(t.Candidates) == 0 {
		notes = append(notes, fmt.Sprintf("Only %s was searched. To choose among collectors, "+
			"give --calibrate a log of each.", t.title()))
	}
	return notes
}

// oldGenerationNote is for a run that promotes, and ends before it has paid for that.
func (t *tuner) oldGenerationNote() string {
	pause := ""
	if t.given.Definition().Cycle == "" {
		pause = fmt.Sprintf(", which %s does in one long pause", t.title())
	}
	return fmt.Sprintf("The run ends before the old generation is first collected%s. For a program that goes on, %s.",
		pause, t.longerRun())
}

func (t *tuner) longerRun() string {
	if t.given.Workload.Trace == "" {
		return "tune a longer workload"
	}
	return "record it for longer, or repeat the recording with --set workload.replays=N"
}

// fewPauses is the number under which one pause more or less outweighs the model's error.
const fewPauses = 5

func (t *tuner) warningsOn(a *Advice, v verdict) []string {
	var warnings []string
	if v.trouble() > 0 {
		warnings = append(warnings, fmt.Sprintf("even the best settings that were found may have %s, "+
			"and there the model is least exact; allow a larger heap", t.troubleOf(v)))
	}
	if count := v.predicted().collections(); count < fewPauses {
		warnings = append(warnings, fmt.Sprintf("the advised run has only %s, so the advice holds for a run of this "+
			"length alone; for a program that goes on, %s", prose.Count(count, t.collection()), t.longerRun()))
	}
	for _, c := range a.Figures {
		if len(c.Missed) > 0 {
			spell := report.Describe(c.Figure).Spell
			warnings = append(warnings, fmt.Sprintf("no settings were found that meet %s with room for the model's "+
				"error; the nearest give %s, and %s at worst", prose.List(c.Missed), spell(c.After), spell(c.Worst)))
		}
	}
	return warnings
}
