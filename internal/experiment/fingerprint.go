package experiment

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/regionsim/regionsim/scenario"
)

// fingerprint names the experiment by all that decides its rows. It starts with a letter, so that
// a spreadsheet never takes it for a number.
func (e *Experiment) fingerprint(header []string) (string, error) {
	base := e.design.Base
	base.Description, base.Lesson, base.Workload.Trace = "", nil, "" // a trace counts by its content
	base.Seed = 0
	settings, err := base.YAML()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q %d %d\n", header, settings, e.design.Axes, e.design.Heap, e.seeds, e.minHeapList())
	if err := e.copyInputs(hash); err != nil {
		return "", err
	}
	return fmt.Sprintf("x%x", hash.Sum(nil)[:8]), nil
}

// copyInputs writes what the settings only name: the content of each trace, and the code of a
// selector that is not built in. Whoever edits a selector must not be handed the old code's rows.
func (e *Experiment) copyInputs(w io.Writer) error {
	builtIn, ownCode, seen := scenario.Default().Selectors(), false, map[string]bool{}
	for index := range e.Configurations() {
		s, _, err := e.configure(e.values(index))
		if err != nil {
			return err
		}
		if !seen[s.Workload.Trace] {
			digest, err := s.TraceDigest()
			if err != nil {
				return err
			}
			seen[s.Workload.Trace] = true
			fmt.Fprintln(w, digest)
		}
		selector, _ := s.Get(SelectorKey)
		ownCode = ownCode || !slices.Contains(builtIn, selector)
	}
	if !ownCode {
		return nil
	}
	if err := copyProgram(w); err != nil {
		return fmt.Errorf("cannot fingerprint the selector's program: %w", err)
	}
	return nil
}

func (e *Experiment) minHeapList() []int64 {
	var sizes []int64
	for _, workload := range slices.Sorted(maps.Keys(e.minHeaps)) {
		sizes = append(sizes, int64(e.minHeaps[workload]))
	}
	return sizes
}

func copyProgram(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.Open(path)
	if err != nil {
		return err
	}
	defer program.Close()
	_, err = io.Copy(w, program)
	return err
}
