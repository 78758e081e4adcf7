// Package document turns any file that a user has, be it a scenario, a trace, a recording or a GC
// log, into the text of a scenario. That text is what the static site stores, edits and runs.
package document

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/scenario"
)

// Document is a scenario as text.
type Document struct {
	// Name is that of the file, without its folder.
	Name string `json:"name"`
	Text string `json:"text"`
	// Made is set if the text is not the user's own, but was made for a trace or a log.
	Made bool `json:"made,omitempty"`
	// Notices say what was lost on the way, and Report how well a fitted scenario matches its log.
	Notices []string `json:"notices,omitempty"`
	Report  string   `json:"report,omitempty"`
}

// Open reads files that belong together: one scenario or trace, a scenario and the trace that it
// names, or the files of one GC log. A scenario with a mistake opens too, so that it can be mended.
// While it fits a log, it calls progress with the share that is done.
func Open(ctx context.Context, progress func(share float64), paths ...string) (Document, error) {
	var refused []string
	for _, path := range paths {
		s, err := scenario.Load(path)
		if err != nil {
			refused = append(refused, path)
		} else if uses(s, paths) {
			return Of(s)
		}
	}
	if len(refused) == 1 && isMeantAsScenario(refused[0]) {
		text, err := textOf(refused[0])
		return Document{Name: filepath.Base(refused[0]), Text: string(text)}, err
	}
	if len(refused) < len(paths) {
		return Document{}, fmt.Errorf("%s cannot be opened together; open one at a time, or a scenario with its trace",
			prose.List(paths))
	}
	log, err := logfile.Open(paths...)
	if err != nil {
		return Document{}, refusal(paths[0], err)
	}
	return fitted(ctx, log, progress)
}

// uses reports whether a scenario accounts for all the files, so that none is dropped in silence.
func uses(s scenario.Scenario, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		return path != s.Name && filepath.Base(path) != filepath.Base(s.Workload.Trace)
	})
}

// Of returns the document of a scenario that has just been loaded, comments and all.
func Of(s scenario.Scenario) (Document, error) {
	name := filepath.Base(s.Name)
	if s.Name == s.Workload.Trace {
		return Document{Name: name, Text: fmt.Sprintf("version: 1\nworkload:\n  trace: %q\n", name), Made: true}, nil
	}
	text, err := textOf(s.Name)
	return Document{Name: name, Text: string(text)}, err
}

func textOf(source string) ([]byte, error) {
	if slices.Contains(scenario.Builtins(), source) {
		return scenario.BuiltinFile(source)
	}
	file, err := textio.Open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func fitted(ctx context.Context, log *gclog.Log, progress func(share float64)) (Document, error) {
	result, err := fit.Scenario(ctx, log, progress)
	if err != nil {
		return Document{}, err
	}
	var report strings.Builder
	err = result.WriteText(&report)
	name := filepath.Base(log.Files[0])
	return Document{
		Name: name, Text: string(result.YAML), Made: true, Notices: web.NoticesOf(log.Warnings), Report: report.String(),
	}, err
}
