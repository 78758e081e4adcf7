// Package server puts a [web.Lab] on HTTP, for a browser on the user's own machine.
package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"runtime"

	"github.com/regionsim/regionsim/internal/web"
)

// maxRequestBytes is far more than a source's name and every control's value take.
const maxRequestBytes = 4 << 10

type server struct {
	lab  *web.Lab
	page []byte
	// slots bounds the runs under way, and with them the memory.
	slots chan struct{}
}

// New returns the server of a lab. Host is the name that it listens on.
//
// It has two routes: GET / is the page, and POST /run answers a source and settings with a run.
func New(host string, lab *web.Lab) (http.Handler, error) {
	s, err := newServer(lab)
	if err != nil {
		return nil, err
	}
	return s.handler(host), nil
}

func newServer(lab *web.Lab) (*server, error) {
	var html bytes.Buffer
	err := lab.WritePage(&html)
	return &server{lab: lab, page: html.Bytes(), slots: make(chan struct{}, max(2, runtime.GOMAXPROCS(0)))}, err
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
	// A page that an earlier server gave out sees from this that it must load again.
	w.Header().Set("Regionsim-Edition", s.lab.Edition)
	// Once the body has been read to its end, net/http notices a client that goes.
	request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, "bad request: "+err.Error(), http.StatusBadRequest)
		return
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-r.Context().Done():
		return
	}
	answer, err := s.lab.Answer(r.Context(), request)
	switch {
	case errors.Is(err, web.ErrNoSource):
		http.Error(w, err.Error()+"; name files on the command line of regionsim serve", http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	}
}
