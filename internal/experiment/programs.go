package experiment

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/workload/trace"
)

// variesProgram reports whether each value of an axis is another program.
func variesProgram(axis Axis) bool { return axis.Key == ProgramKey || axis.Key == traceKey }

// first returns the program that stands for all of them in what they share, such as the catalogue.
func (e *Experiment) first() scenario.Scenario { return e.design.Programs[0] }

// program returns the scenario that the values of a configuration vary.
func (e *Experiment) program(values []string) scenario.Scenario {
	if len(e.design.Programs) == 1 {
		return e.first()
	}
	last := len(values) - 1
	return e.design.Programs[slices.Index(e.design.Axes[last].Values, values[last])]
}

func (e *Experiment) addProgramAxis() error {
	if len(e.design.Programs) == 1 {
		return nil
	}
	if slices.ContainsFunc(e.design.Axes, variesProgram) {
		return badInput("the programs are both listed and given by --vary %s; drop one", traceKey)
	}
	var paths []string
	for _, program := range e.design.Programs {
		path := filepath.Clean(program.Name)
		if slices.Contains(paths, path) {
			return badInput("the program %.200s is listed twice", program.Name)
		}
		paths = append(paths, path)
	}
	e.design.Axes = append(slices.Clip(e.design.Axes), Axis{ProgramKey, shortNames(paths)})
	return nil
}

// shortNames names each file by the first of these that no other shares: its name without extensions,
// its folder, its name, and its path.
func shortNames(paths []string) []string {
	folder := func(path string) string { return strings.Trim(filepath.Base(filepath.Dir(path)), "./") }
	names := make([]string, len(paths))
	for _, shorten := range []func(string) string{stem, folder, filepath.Base, filepath.Clean} {
		uses := map[string]int{}
		for i, path := range paths {
			if names[i] == "" {
				uses[shorten(path)]++
			} else {
				uses[names[i]]++
			}
		}
		for i, path := range paths {
			if names[i] == "" && uses[shorten(path)] == 1 {
				names[i] = shorten(path)
			}
		}
	}
	for i, path := range paths {
		if names[i] == "" { // its path is what another file is called
			names[i] = "./" + path
		}
	}
	return names
}

// stem returns a file's name without its extension and that of its compression.
func stem(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// implyCollector runs the programs under the one collector whose settings are varied, unless the user
// has chosen a collector. Under the one that a recording happened to be made with, they would vary nothing.
func (e *Experiment) implyCollector() error {
	var owner scenario.Collector
	var owned string
	for _, key := range e.keys() {
		switch of := e.first().CollectorOf(key); {
		case key == collectorKey, of != "" && owner != "" && of != owner:
			return nil
		case of != "":
			owner, owned = of, key
		}
	}
	if owner == "" || e.flagsChooseCollector() {
		return nil
	}
	for i := range e.design.Programs {
		program := &e.design.Programs[i]
		if program.Collector == owner || program.NamesCollector() {
			continue
		}
		if err := program.SetFrom("--vary "+owned, collectorKey, string(owner)); err != nil {
			return err
		}
		e.implied = fmt.Sprintf("the collector is %s, since %s is varied", owner, owned)
	}
	return nil
}

// flagsChooseCollector reports whether a varied line of JVM flags names a collector.
func (e *Experiment) flagsChooseCollector() bool {
	at := slices.Index(e.keys(), jvmFlagsKey)
	return at >= 0 && slices.ContainsFunc(e.design.Axes[at].Values, func(line string) bool {
		s := scenario.Default()
		s.Catalog = e.first().Catalog
		return s.ApplyJVMFlags(line) == nil && s.NamesCollector()
	})
}

// ImpliedCollector says which collector the varied keys have chosen. It is empty if they changed none.
func (e *Experiment) ImpliedCollector() string { return e.implied }

func (e *Experiment) perturbRecordings() error {
	// A varied trace may be no recording.
	if !e.design.Perturb || slices.Contains(e.keys(), traceKey) {
		return nil
	}
	for i := range e.design.Programs {
		program := &e.design.Programs[i]
		if file, flag := program.Origin(perturbKey); file+flag != "" || program.Workload.Trace == "" {
			continue
		}
		recording, err := program.Trace()
		if err != nil {
			return err
		}
		program.Workload.Perturb = recording.Format() == trace.Lifetimes
	}
	return nil
}

// programNames returns what the values of an axis of programs are called in a comparison.
func programNames(axis Axis) []string {
	if axis.Key == ProgramKey {
		return axis.Values
	}
	return shortNames(axis.Values)
}

// CheckHeldOut refuses names that do not divide the experiment's programs in two.
func (e *Experiment) CheckHeldOut(names []string) error {
	var programs []string
	if at := slices.IndexFunc(e.design.Axes, variesProgram); at > 0 {
		programs = programNames(e.design.Axes[at])
	}
	_, err := heldOutAmong(programs, names)
	return err
}

// heldOutAmong returns which programs have one of the names, or are the file of that name.
func heldOutAmong(programs, names []string) ([]bool, error) {
	heldOut := make([]bool, len(programs))
	for _, name := range names {
		name = strings.TrimSpace(name)
		at := slices.Index(programs, name)
		for _, short := range []string{name, stem(name), filepath.Base(filepath.Dir(name))} {
			if at < 0 {
				at = slices.IndexFunc(programs, func(program string) bool { return strings.EqualFold(program, short) })
			}
		}
		switch {
		case len(programs) < 2:
			return nil, badInput("--held-out sets some programs apart from others; list at least two")
		case at < 0:
			return nil, badInput("--held-out: there is no program %.80q; %s", name, suggest.Fix(name, programs))
		}
		heldOut[at] = true
	}
	if len(names) > 0 && !slices.Contains(heldOut, false) {
		return nil, badInput("--held-out names every program, so there is nothing to set them apart from")
	}
	return heldOut, nil
}
