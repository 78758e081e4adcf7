package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// Bounds on a run that a browser asks for. Its settings are bounded by the controls' options.
const (
	maxRunTime   = 20 * time.Second
	maxRunPauses = 100_000
)

// ErrNoSource is a request for a scenario that the lab does not offer.
var ErrNoSource = errors.New("no source is called")

var errTooManyPauses = errors.New("too many pauses")

// listing is a source as the page's menu shows it.
type listing struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Lesson bool   `json:"lesson"`
}

// runRequest is what the page asks for. Source is only ever looked up in the lab's list.
type runRequest struct {
	Source   string            `json:"source"`
	Settings map[string]string `json:"settings"`
}

// runResponse has a run, or else the reason why offered settings are impossible together.
type runResponse struct {
	Run     *run   `json:"run,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Lab is the logic of the page with controls: it runs the scenarios that it was given, as the page
// asks, and nothing else. It knows nothing of how requests reach it, and may answer several at once.
type Lab struct {
	// MaxTime and MaxPauses stop a run, of which the page then shows what there is.
	MaxTime   time.Duration
	MaxPauses int

	sources  []*source
	listings []listing
}

// NewLab returns a lab whose page opens on the first of the scenarios.
func NewLab(scenarios []scenario.Scenario) (*Lab, error) {
	l := &Lab{MaxTime: maxRunTime, MaxPauses: maxRunPauses}
	lessons := 0
	for _, each := range scenarios {
		each.Name = l.freeName(filepath.Base(each.Name))
		source, err := newSource(each)
		if err != nil {
			return nil, err
		}
		entry := listing{Name: each.Name, Title: each.Name}
		if each.Lesson != nil && each.Lesson.Title != "" {
			lessons++
			entry.Lesson, entry.Title = true, fmt.Sprintf("%d. %s", lessons, each.Lesson.Title)
		}
		l.sources, l.listings = append(l.sources, source), append(l.listings, entry)
	}
	return l, nil
}

// WritePage writes the page, which asks for its runs with POST /run.
func (l *Lab) WritePage(w io.Writer) error { return page{Sources: l.listings}.write(w) }

func (l *Lab) find(name string) *source {
	if i := slices.IndexFunc(l.sources, func(each *source) bool { return each.scenario.Name == name }); i >= 0 {
		return l.sources[i]
	}
	return nil
}

// freeName numbers a name that an earlier source has taken.
func (l *Lab) freeName(name string) string {
	free := name
	for n := 2; l.find(free) != nil; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	return free
}

// Answer takes a request as JSON and returns the response as JSON. Settings that are offered but
// cannot run together are a response too; an error is a request that the page would never make.
func (l *Lab) Answer(ctx context.Context, body []byte) ([]byte, error) {
	var request runRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, fmt.Errorf("bad request: %w", err)
	}
	source := l.find(request.Source)
	if source == nil {
		return nil, fmt.Errorf("%w %.60q", ErrNoSource, request.Source)
	}
	configured, err := source.with(request.Settings)
	if err != nil {
		return nil, err
	}
	result, err := l.run(ctx, configured)
	if err != nil {
		return json.Marshal(runResponse{Problem: source.problem(err)})
	}
	result.Controls = source.controlsFor(configured)
	return json.Marshal(runResponse{Run: result})
}

// run runs a scenario until it ends, meets a bound, or ctx is cancelled.
func (l *Lab) run(ctx context.Context, configured scenario.Scenario) (*run, error) {
	ready, err := configured.NewRun()
	if err != nil {
		return nil, err
	}
	recorder, err := Record(configured, ready.Simulator)
	if err != nil {
		return nil, err
	}
	notices, err := l.execute(ctx, ready)
	if err != nil {
		return nil, err
	}
	result, err := recorder.finish(slices.Concat(configured.Warnings(), notices))
	if err != nil {
		return nil, err
	}
	file, err := configured.YAML()
	result.File = string(file)
	return result, err
}

// execute returns the run's warnings. Meeting a bound is one of them: what ran is still shown.
func (l *Lab) execute(ctx context.Context, ready *scenario.Run) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, l.MaxTime)
	defer cancel()
	ready.Simulator.Observe(func(p *sim.Pause) error {
		if p.ID+1 >= l.MaxPauses {
			return errTooManyPauses
		}
		return ctx.Err()
	}, 0)

	const stopped = "Stopped after %s, the most that a served run may take. Download the settings and use regionsim run --html to see it all."
	switch _, err := ready.Execute(ctx); {
	case errors.Is(err, errTooManyPauses):
		return []string{fmt.Sprintf(stopped, prose.Count(l.MaxPauses, "pause"))}, nil
	case errors.Is(err, context.DeadlineExceeded):
		return []string{fmt.Sprintf(stopped, l.MaxTime)}, nil
	default:
		return ready.Warnings(), err
	}
}
