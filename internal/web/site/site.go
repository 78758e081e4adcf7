// Package site writes the page as static files, with the simulator compiled to WebAssembly.
package site

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/internal/web/document"
	"github.com/regionsim/regionsim/scenario"
)

//go:embed worker.js
var worker []byte

const (
	pageName   = "index.html"
	moduleName = "simulator.wasm.gz"
)

// Check refuses a folder in which a site would replace one of its own inputs, or any file that is not
// part of an earlier site.
func Check(dir string, scenarios []scenario.Scenario) error {
	kind := outfile.Kind{}
	if outfile.Page.Matches(filepath.Join(dir, pageName)) {
		kind = outfile.Generated
	}
	names := append(slices.Sorted(maps.Keys(new(Simulator).files())), pageName)
	var inputs []string
	for i, s := range lessonsFirst(scenarios) {
		inputs = append(inputs, s.Inputs()...)
		if trace := tracePath(i, s); trace != "" {
			names = append(names, trace)
		}
		names = append(names, runPath(i, 0), runPath(i, 1))
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if err := outfile.Check(path, kind, inputs...); err != nil {
			return err
		}
	}
	return nil
}

// Write writes a site into dir. It offers the scenarios, each as [scenario.Load] returned it, with
// the lessons first.
func Write(ctx context.Context, dir string, scenarios []scenario.Scenario, simulator *Simulator) error {
	if err := Check(dir, scenarios); err != nil {
		return err
	}
	scenarios = lessonsFirst(scenarios)
	files := simulator.files()
	page, err := render(ctx, scenarios, files)
	if err != nil {
		return err
	}
	// The page goes first, since it marks the folder as a site: an interrupted command can be repeated.
	if err := write(filepath.Join(dir, pageName), bytes.NewReader(page)); err != nil {
		return err
	}
	for name, content := range files {
		if err := write(filepath.Join(dir, name), bytes.NewReader(content)); err != nil {
			return err
		}
	}
	for i, s := range scenarios {
		if trace := tracePath(i, s); trace != "" {
			if err := copyFile(filepath.Join(dir, trace), s.Workload.Trace); err != nil {
				return err
			}
		}
	}
	return nil
}

// render returns the page, and adds to its files the runs of the lessons.
func render(ctx context.Context, scenarios []scenario.Scenario, files map[string][]byte) ([]byte, error) {
	lab, err := web.NewLab(scenarios)
	if err != nil {
		return nil, err
	}
	stored := make([]web.Stored, len(scenarios))
	for i, s := range scenarios {
		doc, err := document.Of(s)
		if err != nil {
			return nil, err
		}
		stored[i] = web.Stored{Text: doc.Text, Trace: tracePath(i, s)}
		if s.Lesson == nil {
			continue
		}
		if stored[i].Runs, err = prepare(ctx, lab, i, files); err != nil {
			return nil, err
		}
	}
	// Browsers keep files, and must not pair this page with those of an earlier one.
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		digest.Write(files[name])
	}
	lab.Edition = fmt.Sprintf("%.8x", digest.Sum(nil))
	var page bytes.Buffer
	err = lab.WriteSitePage(&page, stored, len(files[moduleName]))
	return page.Bytes(), err
}

// prepare adds the runs of the nth scenario to the files, and returns their paths.
func prepare(ctx context.Context, lab *web.Lab, nth int, files map[string][]byte) (paths []string, err error) {
	answers, err := lab.Prepare(ctx, nth)
	if err != nil {
		return nil, err
	}
	for side, answer := range answers {
		paths = append(paths, runPath(nth, side))
		if files[paths[side]], err = gzipped(answer); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// runPath is where the site keeps a run of its nth scenario: side 0 as written, and side 1 with its change.
func runPath(nth, side int) string { return fmt.Sprintf("runs/%d%c.json.gz", nth, 'a'+side) }

func (s *Simulator) files() map[string][]byte {
	return map[string][]byte{moduleName: s.module, "wasm_exec.js": s.support, "worker.js": worker}
}

func lessonsFirst(scenarios []scenario.Scenario) []scenario.Scenario {
	return slices.SortedStableFunc(slices.Values(scenarios), func(a, b scenario.Scenario) int {
		return cmp.Compare(rank(a), rank(b))
	})
}

func rank(s scenario.Scenario) int {
	if s.Lesson != nil {
		return 0
	}
	return 1
}

// tracePath is where the site keeps the trace of its nth scenario, or "" if that reads none from a file.
func tracePath(nth int, s scenario.Scenario) string {
	if !slices.Contains(s.Inputs(), s.Workload.Trace) {
		return ""
	}
	return path.Join("traces", strconv.Itoa(nth), filepath.Base(s.Workload.Trace))
}

func copyFile(to, from string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return write(to, file)
}

// write makes one file of a site that has passed [Check].
func write(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return outfile.Write(path, outfile.Generated, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}
