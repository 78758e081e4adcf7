package experiment

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/regionsim/regionsim/units"
)

// identity is all that names an experiment, but for the minimum heaps, which come between its halves.
type identity struct {
	request string // the settings, values and seeds
	inputs  []byte // the digests of the traces, and the program if it has added code
}

// fingerprint names the experiment by all that was asked for. It starts with a letter, so that a
// spreadsheet never takes it for a number.
func (id *identity) fingerprint(minHeaps map[string]units.Bytes) string {
	var sizes []int64
	for _, workload := range slices.Sorted(maps.Keys(minHeaps)) {
		sizes = append(sizes, int64(minHeaps[workload]))
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %d\n", id.request, sizes)
	hash.Write(id.inputs)
	return fmt.Sprintf("x%x", hash.Sum(nil)[:8])
}

// identify reads the traces, so it is done once.
func (e *Experiment) identify() (*identity, error) {
	if e.identity != nil {
		return e.identity, nil
	}
	base := e.design.Base
	base.Description, base.Lesson, base.Workload.Trace = "", nil, "" // a trace counts by its content
	base.Seed = 0
	settings, err := base.YAML()
	if err != nil {
		return nil, err
	}
	var axes []string
	for _, axis := range e.design.Axes {
		axes = append(axes, fmt.Sprintf("{%q %q}", axis.Key, axis.Values))
	}
	id := &identity{request: fmt.Sprintf("%q %s %q %d", settings, axes, e.design.Heap, e.seeds)}
	if id.inputs, err = e.traceDigests(); err != nil {
		return nil, err
	}
	if e.addedCode { // whoever edits a selector or a collector must not be handed the old code's rows
		program, err := readProgram()
		if err != nil {
			return nil, fmt.Errorf("cannot fingerprint this program's own code: %w", err)
		}
		id.inputs = append(id.inputs, program...)
	}
	e.identity = id
	return id, nil
}

// traceDigests has a line for each trace, in the order of their first runs.
func (e *Experiment) traceDigests() ([]byte, error) {
	var digests []byte
	seen := map[string]bool{}
	for values := range e.combinations(func(axis Axis) bool { return slices.Contains(e.traceKeys, axis.Key) }) {
		s, _, err := e.configure(values)
		if err != nil {
			return nil, err
		}
		if seen[s.Workload.Trace] {
			continue
		}
		digest, err := s.TraceDigest()
		if err != nil {
			return nil, err
		}
		seen[s.Workload.Trace], digests = true, fmt.Appendln(digests, digest)
	}
	return digests, nil
}

func readProgram() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
