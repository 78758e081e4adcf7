package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// Bounds on what a browser may ask for. Its settings are bounded by the controls' options.
const (
	maxRequestBytes = 4 << 10
	maxRunTime      = 20 * time.Second
	maxRunPauses    = 100_000
)

var errTooManyPauses = errors.New("too many pauses")

// listing is a source as the page's menu shows it.
type listing struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Lesson bool   `json:"lesson"`
}

// runRequest is the body of POST /run. Source is only ever looked up in the server's list.
type runRequest struct {
	Source   string            `json:"source"`
	Settings map[string]string `json:"settings"`
}

// runResponse has a run, or else the reason why offered settings are impossible together.
type runResponse struct {
	Run     *run   `json:"run,omitempty"`
	Problem string `json:"problem,omitempty"`
}

type server struct {
	sources []*source
	page    []byte
	// slots bounds the runs under way, and with them the memory.
	slots     chan struct{}
	maxTime   time.Duration
	maxPauses int
}

// NewHandler returns the server of the page with controls. It runs the given scenarios and nothing
// else, and opens on the first. Host is the name that it listens on.
//
// It has two routes: GET / is the page, and POST /run answers a source and settings with a run.
func NewHandler(host string, scenarios []scenario.Scenario) (http.Handler, error) {
	s, err := newServer(scenarios)
	if err != nil {
		return nil, err
	}
	return s.handler(host), nil
}

func newServer(scenarios []scenario.Scenario) (*server, error) {
	s := &server{slots: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))), maxTime: maxRunTime, maxPauses: maxRunPauses}
	var listings []listing
	lessons := 0
	for _, each := range scenarios {
		each.Name = s.freeName(filepath.Base(each.Name))
		source, err := newSource(each)
		if err != nil {
			return nil, err
		}
		entry := listing{Name: each.Name, Title: each.Name}
		if each.Lesson != nil && each.Lesson.Title != "" {
			lessons++
			entry.Lesson, entry.Title = true, fmt.Sprintf("%d. %s", lessons, each.Lesson.Title)
		}
		s.sources, listings = append(s.sources, source), append(listings, entry)
	}
	var html bytes.Buffer
	err := page{Sources: listings}.write(&html)
	s.page = html.Bytes()
	return s, err
}

func (s *server) find(name string) *source {
	if i := slices.IndexFunc(s.sources, func(each *source) bool { return each.scenario.Name == name }); i >= 0 {
		return s.sources[i]
	}
	return nil
}

// freeName numbers a name that an earlier source has taken.
func (s *server) freeName(name string) string {
	free := name
	for n := 2; s.find(free) != nil; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	return free
}

func (s *server) handler(host string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(s.page)
	})
	routes.HandleFunc("POST /run", s.serveRun)
	return guard{name: host, next: routes}
}

func (s *server) serveRun(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(w, r)
	if err != nil {
		http.Error(w, "bad request: "+err.Error(), http.StatusBadRequest)
		return
	}
	source := s.find(request.Source)
	if source == nil {
		http.Error(w, fmt.Sprintf("no source is called %.60q; name files on the command line of regionsim serve", request.Source), http.StatusNotFound)
		return
	}
	configured, err := source.with(request.Settings)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var response runResponse
	if response.Run, err = s.run(r.Context(), configured); err == nil {
		response.Run.Controls = source.controlsFor(configured)
	} else {
		response.Problem = source.problem(err)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(response)
}

// readRequest reads the body to its end, after which net/http notices a client that goes.
func readRequest(w http.ResponseWriter, r *http.Request) (request runRequest, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	return request, err
}

// run runs a scenario until it ends, meets a bound, or ctx is cancelled.
func (s *server) run(ctx context.Context, configured scenario.Scenario) (*run, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ready, err := configured.NewRun()
	if err != nil {
		return nil, err
	}
	recorder, err := Record(configured, ready.Simulator)
	if err != nil {
		return nil, err
	}
	notices, err := s.execute(ctx, ready)
	if err != nil {
		return nil, err
	}
	result, err := recorder.finish(notices)
	if err != nil {
		return nil, err
	}
	file, err := configured.YAML()
	result.File = string(file)
	return result, err
}

// execute returns the run's warnings. Meeting a bound is one of them: what ran is still shown.
func (s *server) execute(ctx context.Context, ready *scenario.Run) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, s.maxTime)
	defer cancel()
	ready.Simulator.Observe(func(p *sim.Pause) error {
		if p.ID+1 >= s.maxPauses {
			return errTooManyPauses
		}
		return ctx.Err()
	}, 0)

	const stopped = "Stopped after %s, the most that a served run may take. Download the settings and use regionsim run --html to see it all."
	switch _, err := ready.Execute(ctx); {
	case errors.Is(err, errTooManyPauses):
		return []string{fmt.Sprintf(stopped, prose.Count(s.maxPauses, "pause"))}, nil
	case errors.Is(err, context.DeadlineExceeded):
		return []string{fmt.Sprintf(stopped, s.maxTime)}, nil
	default:
		return ready.Warnings(), err
	}
}
