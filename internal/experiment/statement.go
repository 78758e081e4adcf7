package experiment

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
)

// statement says in a row's own cells what was run, for a reader who has only the file.
type statement map[string]string // by column

// stater returns a function that gives the statement of any run.
func (e *Experiment) stater() func(run int) statement {
	shared := statement{modelColumn: strconv.Itoa(model()), settingsColumn: e.fixedSettings()}
	return func(run int) statement {
		s, values := maps.Clone(shared), e.values((run-1)/len(e.seeds))
		s[sourceColumn] = report.Cell(filepath.Base(e.program(values).Name))
		if size, ok := e.minHeaps[e.workloadOfRun(run)]; ok {
			s[minHeapColumn] = strconv.FormatInt(int64(size), 10)
		}
		return s
	}
}

// unstated are the keys and groups that the settings leave out. A program's phases are too long for
// every row, and a JVM's flags appear as the keys that they set.
var unstated = []string{
	"description", "lesson", "fitted", jvmFlagsKey, SeedKey, "workload.phases", "workload.script",
}

// fixedSettings spells, as KEY=VALUE, the collector and each key that is not at its default. It leaves
// out those that differ between runs, as the heap's size does when jvm_flags is varied.
func (e *Experiment) fixedSettings() string {
	samples := e.samples()
	first, defaults := samples[0], scenario.Default()
	defaults.Catalog = first.Catalog
	var pairs []string
	for _, key := range first.Keys() {
		group, _, _ := strings.Cut(key, ".")
		if slices.Contains(unstated, key) || slices.Contains(unstated, group) || slices.Contains(e.keys(), key) {
			continue
		}
		value, _ := first.Get(key)
		usual, _ := defaults.Get(key)
		differs := func(s scenario.Scenario) bool {
			other, _ := s.Get(key)
			return other != value
		}
		switch {
		case value == usual && key != collectorKey, slices.ContainsFunc(samples[1:], differs):
		case key != traceKey:
			pairs = append(pairs, key+"="+value)
		case value != first.Name: // its folder may differ between the machines of a cluster
			pairs = append(pairs, key+"="+filepath.Base(value))
		}
	}
	return strings.Join(pairs, " ")
}

// samples returns the first run's scenario, and those that differ from it in one value. Of a list of
// numbers they have only the last.
func (e *Experiment) samples() []scenario.Scenario {
	indices, stride := []int{0}, e.configurations()
	for _, axis := range e.design.Axes {
		stride /= len(axis.Values)
		from := 1
		if axis.Numeric() && !variesProgram(axis) {
			from = len(axis.Values) - 1
		}
		for i := from; i < len(axis.Values); i++ {
			indices = append(indices, i*stride)
		}
	}
	var samples []scenario.Scenario
	for _, index := range indices {
		s, _ := e.scenario(e.firstRun(index)) // the shard that has this run reports its error
		samples = append(samples, s)
	}
	return samples
}

// statement returns that of the table's first row, among its other results. It is nil if there is no row.
func (t *Table) statement() statement {
	if t.Len() == 0 {
		return nil
	}
	return t.record(t.finished()[0]).results
}

// difference says, in brackets, where the table's statement departs from another. It is empty if
// they show no difference, which then lies in the values, the seeds, the program or added code.
func (t *Table) difference(other statement) string {
	own := t.statement()
	if own[sourceColumn] == "" || other[sourceColumn] == "" {
		return ""
	}
	lacking := func(these, those statement) string {
		others := strings.Fields(those[settingsColumn])
		only := slices.DeleteFunc(strings.Fields(these[settingsColumn]), func(pair string) bool {
			return slices.Contains(others, pair)
		})
		return cmp.Or(strings.Join(abridge(only), " "), "the default")
	}
	for _, column := range []string{sourceColumn, settingsColumn, minHeapColumn} {
		switch here, there := own[column], other[column]; {
		case here == there || here == "" || there == "":
		case column == minHeapColumn && slices.ContainsFunc(t.keys(), isWorkloadKey): // each workload has its own
		case column == sourceColumn && slices.Contains(t.keys(), ProgramKey):
		case column == settingsColumn:
			return fmt.Sprintf(" (it has %.400s in place of %.400s)", lacking(own, other), lacking(other, own))
		default:
			return fmt.Sprintf(" (its %s is %.80s, not %.80s)", column, here, there)
		}
	}
	return ""
}

// fingerprint hashes all that decides the rows. It starts with a letter, so that a spreadsheet never
// takes it for a number.
func (e *Experiment) fingerprint() (string, error) {
	hash := sha256.New()
	for _, program := range e.design.Programs {
		program.Description, program.Lesson, program.Seed = "", nil, 0
		program.Workload.Trace = "" // a trace counts by its content
		settings, err := program.YAML()
		if err != nil {
			return "", err
		}
		// Two command lines can give the same keys here, and others once the machine or the JDK is varied.
		flags, _ := program.Get(jvmFlagsKey)
		fmt.Fprintf(hash, "%d %q %q\n", model(), settings, strings.Fields(flags))
	}
	fmt.Fprintf(hash, "%q %d %v\n", e.design.Heap, e.seeds, e.minHeaps)
	for _, axis := range e.design.Axes {
		fmt.Fprintf(hash, "%q %q\n", axis.Key, axis.Values)
	}
	if err := e.writeTraceDigests(hash); err != nil {
		return "", err
	}
	if e.addedCode { // whoever edits a selector or a collector must not be handed the old code's rows
		program, err := readProgram()
		if err != nil {
			return "", fmt.Errorf("cannot fingerprint this program's own code: %w", err)
		}
		hash.Write(program)
	}
	return fmt.Sprintf("x%x", hash.Sum(nil)[:8]), nil
}

// writeTraceDigests writes a line for each trace, in the order of their first runs.
func (e *Experiment) writeTraceDigests(w io.Writer) error {
	seen := map[string]bool{}
	for values := range e.combinations(func(axis Axis) bool { return slices.Contains(e.traceKeys, axis.Key) }) {
		s, _, err := e.configure(values)
		if err != nil {
			return err
		}
		if seen[s.Workload.Trace] {
			continue
		}
		seen[s.Workload.Trace] = true
		digest, err := s.TraceDigest()
		if err != nil {
			return err
		}
		fmt.Fprintln(w, digest)
	}
	return nil
}

func readProgram() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
