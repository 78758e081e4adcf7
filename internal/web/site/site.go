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

// Write writes a site into dir. It offers the scenarios, each as [scenario.Load] returned it, with
// the lessons first.
func Write(ctx context.Context, dir string, scenarios []scenario.Scenario, simulator *Simulator) error {
	scenarios = slices.Clone(scenarios)
	slices.SortStableFunc(scenarios, func(a, b scenario.Scenario) int { return cmp.Compare(rank(a), rank(b)) })
	lab, err := web.NewLab(scenarios)
	if err != nil {
		return err
	}
	stored := make([]web.Stored, len(scenarios))
	for i, s := range scenarios {
		if stored[i], err = store(dir, path.Join("traces", strconv.Itoa(i)), s); err != nil {
			return err
		}
	}
	// Browsers keep files, and must not pair this page with the simulator of an earlier one.
	lab.Edition = fmt.Sprintf("%.8x", sha256.Sum256(slices.Concat(simulator.module, worker)))
	var page bytes.Buffer
	if err := lab.WriteSitePage(ctx, &page, stored); err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"simulator.wasm.gz": simulator.module, "wasm_exec.js": simulator.support, "worker.js": worker, "index.html": page.Bytes(),
	} {
		if err := write(filepath.Join(dir, name), bytes.NewReader(content)); err != nil {
			return err
		}
	}
	return nil
}

func rank(s scenario.Scenario) int {
	if s.Lesson != nil {
		return 0
	}
	return 1
}

// store copies a scenario's trace, if it reads one from a file, into a folder of the site.
func store(dir, folder string, s scenario.Scenario) (web.Stored, error) {
	doc, err := document.Of(s)
	if err != nil || !slices.Contains(s.Inputs(), s.Workload.Trace) {
		return web.Stored{Text: doc.Text}, err
	}
	trace, err := os.Open(s.Workload.Trace)
	if err != nil {
		return web.Stored{}, err
	}
	defer trace.Close()
	stored := web.Stored{Text: doc.Text, Trace: path.Join(folder, filepath.Base(s.Workload.Trace))}
	return stored, write(filepath.Join(dir, stored.Trace), trace)
}

func write(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Commit()
}
