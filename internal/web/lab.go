package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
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
	About  about  `json:"about"`
	Stored
}

// Stored is a source as a static site holds it.
type Stored struct {
	// Text is the scenario file.
	Text string `json:"text,omitempty"`
	// Trace is the path, within the site, of the trace that it names.
	Trace string `json:"trace,omitempty"`
	// Runs are the paths of the answers from [Lab.Prepare].
	Runs []string `json:"runs,omitempty"`
}

// runRequest is what the page asks for. Source is only ever looked up in the lab's list.
type runRequest struct {
	Source   string            `json:"source"`
	Settings map[string]string `json:"settings"`
	Want     want              `json:"want"`
}

// want is what a request asks for in the place of a run to show.
type want string

const (
	wantFile  want = "file"
	wantPrice want = "price"
)

// runResponse has what was wanted, or else the reason why offered settings are impossible together.
type runResponse struct {
	Run     *run   `json:"run,omitempty"`
	File    string `json:"file,omitempty"`
	Price   *price `json:"price,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Line is where the problem is in the source's own file, or 0.
	Line int `json:"line,omitempty"`
	// Missing is the name of a file that the source needs, if that is the problem.
	Missing string `json:"missing,omitempty"`
}

// Refusal returns the response that tells the page of an error in the named source.
func Refusal(source string, err error) []byte {
	var response runResponse
	response.Problem, response.Line = mistakeIn(source, err)
	if fault, ok := errors.AsType[*textio.Error](errors.Unwrap(err)); ok && errors.Is(err, fs.ErrNotExist) {
		response.Missing = filepath.Base(fault.File)
	}
	text, _ := json.Marshal(response) // text and a number cannot fail to be marshalled
	return text
}

// Lab is the logic of the page with controls: it runs the scenarios that it was given, as the page
// asks, and nothing else. It knows nothing of how requests reach it, and may answer several at once.
type Lab struct {
	// MaxTime and MaxPauses stop a run, of which the page then shows what there is.
	MaxTime   time.Duration
	MaxPauses int
	// Edition tells this lab from any other that has been at the same address.
	Edition string

	sources  []*source
	listings []listing
}

// NewLab returns a lab whose page opens on the first of the scenarios.
func NewLab(scenarios []scenario.Scenario) (*Lab, error) {
	l := &Lab{MaxTime: maxRunTime, MaxPauses: maxRunPauses, Edition: rand.Text()}
	lessons := map[string]int{} // so far in each course
	for _, each := range scenarios {
		path := each.Name
		each.Name = l.freeName(filepath.Base(each.Name))
		source, err := newSource(each)
		if err != nil {
			return nil, err
		}
		isNamesake := func(other scenario.Scenario) bool {
			return other.Name != path && filepath.Base(other.Name) == filepath.Base(path)
		}
		if slices.ContainsFunc(scenarios, isNamesake) {
			source.about.Name = path
		}
		entry := listing{Name: each.Name, Title: source.about.Name, About: source.about}
		if each.Lesson != nil && each.Lesson.Title != "" {
			lessons[each.Lesson.Course]++
			entry.Lesson, entry.Title = true, fmt.Sprintf("%d. %s", lessons[each.Lesson.Course], each.Lesson.Title)
			if source.about.Name != each.Name {
				entry.Title += " (" + source.about.Name + ")"
			}
		}
		l.sources, l.listings = append(l.sources, source), append(l.listings, entry)
	}
	return l, nil
}

// Warn gives every run of the lab's nth scenario the warnings that loading it brought.
func (l *Lab) Warn(nth int, warnings []string) {
	l.sources[nth].warnings = append(l.sources[nth].warnings, warnings...)
}

// WritePage writes the page, which asks for its runs with POST /run.
func (l *Lab) WritePage(w io.Writer) error {
	return page{Sources: l.listings, Edition: l.Edition}.write(w)
}

// WriteSitePage writes the page of a static site, which holds each source as it is stored and asks a
// worker for its runs. From the size of the simulator's file it tells how much of that has loaded.
func (l *Lab) WriteSitePage(w io.Writer, stored []Stored, simulatorBytes int) error {
	listings := slices.Clone(l.listings)
	for i := range listings {
		listings[i].Stored = stored[i]
	}
	return page{Sources: listings, Edition: l.Edition, SimulatorBytes: simulatorBytes}.write(w)
}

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
	response, err := l.respond(ctx, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(response)
}

func (l *Lab) respond(ctx context.Context, request runRequest) (response runResponse, err error) {
	source := l.find(request.Source)
	if source == nil {
		return response, fmt.Errorf("%w %.60q", ErrNoSource, request.Source)
	}
	configured, err := source.with(request.Settings)
	if err != nil {
		return response, err
	}
	switch request.Want {
	case wantFile:
		var file []byte
		file, err = configured.AsWritten()
		response.File = string(file)
	case wantPrice:
		response.Price, err = l.priceOf(ctx, configured)
	default:
		response.Run, err = l.run(ctx, source, configured)
	}
	if err != nil {
		return source.refusal(err), nil
	}
	return response, nil
}

// run runs a scenario until it ends, meets a bound, or ctx is cancelled.
func (l *Lab) run(ctx context.Context, from *source, configured scenario.Scenario) (*run, error) {
	ready, err := configured.NewRun()
	if err != nil {
		return nil, err
	}
	recorder, err := Record(configured, ready)
	if err != nil {
		return nil, err
	}
	stopped, err := l.execute(ctx, ready)
	if err != nil {
		return nil, err
	}
	result, err := recorder.finish(slices.Concat(stopped, from.warnings, configured.Warnings(), ready.Warnings()))
	if err != nil {
		return nil, err
	}
	result.about, result.Partial, result.Controls = from.about, stopped != nil, from.controlsFor(configured)
	return result, nil
}

// execute returns a notice if the run met a bound. That is no error: what ran is still shown.
func (l *Lab) execute(ctx context.Context, ready *scenario.Run) ([]string, error) {
	deadline := time.Now().Add(l.MaxTime)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	ready.Simulator.Observe(func(p *sim.Pause) error {
		if p.ID+1 >= l.MaxPauses {
			return errTooManyPauses
		}
		if time.Now().After(deadline) { // in WebAssembly no timer fires while the run goes on
			return context.DeadlineExceeded
		}
		return ctx.Err()
	}, 0)

	const stopped = "Stopped after %s, the most that a run in the page may take. " +
		"To see it all, download the settings and run them with the regionsim command."
	switch _, err := ready.Execute(ctx); {
	case errors.Is(err, errTooManyPauses):
		return []string{fmt.Sprintf(stopped, prose.Count(l.MaxPauses, "pause"))}, nil
	case errors.Is(err, context.DeadlineExceeded):
		return []string{fmt.Sprintf(stopped, l.MaxTime)}, nil
	default:
		return nil, err
	}
}
