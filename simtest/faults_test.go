package simtest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/scenario"
)

// fault is a bug to plant in a copy of a source file. In the replacement, $0 is the code that it
// replaces, and PLANTED is true when this fault is switched on.
type fault struct {
	name, file, code, replacement string
	collector                     scenario.Collector
	// caught matches the kit's report. With replays, `regionsim run --verify` must say the same.
	caught  string
	replays bool
}

var faults = []fault{
	{
		name: "dropped barrier", file: "heap/barrier.go", collector: scenario.G1,
		code: "h.remember(holder, from, slot, to)", replacement: "if !PLANTED { $0 }",
		caught: `remembered-set: region \d+ does not remember`, replays: true,
	},
	{
		name: "dropped marking barrier", file: "heap/barrier.go", collector: scenario.Balanced,
		code: "h.shadeForMutator(value, to)", replacement: "if !PLANTED { $0 }",
		caught: `is reachable but was reclaimed; path: root -> object \d+ in region \d+, slot \d+ -> `, replays: true,
	},
	{
		name: "lost remembered-set entry", file: "heap/evacuate.go", collector: scenario.Balanced,
		code: "e.remember(holder, from, slot, to)", replacement: "if !PLANTED || slot < slotsPerCard { $0 }",
		caught: `remembered-set: region \d+ does not remember slot \d{3}`, replays: true,
	},
	{
		name: "overlapping buffers", file: "plab/allocator.go", collector: scenario.G1,
		code: "a.shared.Start = cut.End", replacement: "$0; if PLANTED { a.shared.Start = cut.Start + least }",
		caught: `overlap: `, replays: true,
	},
	{
		name: "missed alignment", file: "plab/copycache.go", collector: scenario.Balanced,
		code: "return size.AlignUp(", replacement: "if PLANTED { return size }; $0",
		caught: `alignment: object \d+ starts at byte`, replays: true,
	},
	{
		name: "missed survivor alignment", file: "plab/allocator.go", collector: scenario.Balanced,
		code: "b.top += pad", replacement: "if PLANTED { return true }; $0",
		caught: `alignment: \d+ survivors aligned to \d+ bytes cannot fit`,
	},
	{
		name: "leaked leaf", file: "heap/large.go", collector: scenario.Balanced,
		code: "delete(h.large, id)", replacement: "$0; if PLANTED && len(large.rest) > 1 { large.rest = " +
			"large.rest[1:] }",
		caught: `accounting: leaf region \d+ has leaked`, replays: true,
	},
	{
		name: "overflowed region collected", file: "sim/balanced/choose.go", collector: scenario.Balanced,
		code: "case c.heap.Tracking(id) != heap.Complete:\n\t\t\treport",
		replacement: "case PLANTED && role.Age <= c.config.NurseryMaxAge:\n" +
			"set = append(set, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})\n$0",
		caught: `remembered-set: the collection set has region \d+, whose remembered set is overflowed`, replays: true,
	},
	{
		name: "lost store", file: "heap/barrier.go", collector: scenario.G1,
		code: "*cell = 0", replacement: "if !PLANTED { $0 }",
		caught: `slot \d+ (of o\d+ no longer holds|does not hold)`, replays: true,
	},
	{
		name: "census with a side effect", file: "heap/census.go", collector: scenario.Balanced,
		code: "h.materializeCohorts()", replacement: "$0; if PLANTED { h.stores++ }",
		caught: `observers: without the verifier and the details`,
	},
	{
		name: "early out-of-memory", file: "sim/g1/g1.go", collector: scenario.G1,
		code:        "return c.vm.EscalateUntil(",
		replacement: "if PLANTED && demand.Large > 1 { return sim.ErrOutOfMemory }; $0",
		caught:      `out-of-memory: `,
	},
}

// TestPlantedFaultsAreCaught builds one binary with every fault, each behind an environment variable.
func TestPlantedFaultsAreCaught(t *testing.T) {
	long.Only(t)
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "planted.exe")
	build := exec.Command("go", "test", "-c", "-vet=off",
		"-ldflags=-s -w", "-overlay", plant(t), "-o", binary, "./testdata/planted")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "a fault no longer compiles:\n%s", output)
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			f.check(t, binary)
		})
	}
}

func (f fault) check(t *testing.T, binary string) {
	dir := t.TempDir()
	run := func(planted string, args ...string) (string, error) {
		command := exec.Command(binary, args...)
		command.Dir, command.Env = dir,
			append(os.Environ(), "PLANTED="+planted, "PLANTED_COLLECTOR="+string(f.collector))
		output, err := command.CombinedOutput()
		return string(output), err
	}
	report, err := run(f.name)
	require.Error(t, err, "the fault was not caught")
	require.Regexp(t, f.caught, report)
	t.Log(report)

	saved, err := scenario.Load(filepath.Join(dir, "TestCheck.yaml"))
	require.NoError(t, err)
	assert.LessOrEqual(t, len(saved.Workload.Script), 60, "the case should be small enough to read")

	replay := []string{"run", "--verify", "TestCheck.yaml", "--flight-recorder", "memorysize=1m"}
	if f.replays {
		output, err := run(f.name, replay...)
		require.Error(t, err)
		assert.Regexp(t, f.caught, output)
		if strings.Contains(output, "failed verification") {
			assert.FileExists(t, filepath.Join(dir, "regionsim-flight.jsonl"))
		}
	}
	output, err := run("none", replay...)
	if err != nil {
		assert.Contains(t, output, "ran out of memory", "without the fault the case should pass")
	}
}

// plant writes the patched files, and returns the path of the overlay that puts them in place.
func plant(t *testing.T) string {
	root, dir := corpus.Root(t), t.TempDir()
	sources := map[string]string{}
	for _, f := range faults {
		path := filepath.Join(root, f.file)
		if sources[path] == "" {
			original, err := os.ReadFile(path)
			require.NoError(t, err)
			sources[path] = strings.ReplaceAll(string(original), "\r\n", "\n")
		}
		require.Equal(t, 1, strings.Count(sources[path], f.code),
			"the fault %q needs %q exactly once in %s; update it to match the code", f.name, f.code, f.file)
		patch := strings.NewReplacer("$0", f.code, "PLANTED",
			fmt.Sprintf("(planted == %q)", f.name)).Replace(f.replacement)
		sources[path] = strings.Replace(sources[path], f.code, patch, 1)
		sources[filepath.Join(filepath.Dir(path), "planted.go")] = fmt.Sprintf(
			"package %s\nimport \"os\"\nvar planted = os.Getenv(\"PLANTED\")\n", filepath.Base(filepath.Dir(path)))
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, source := range sources {
		overlay.Replace[path] = filepath.Join(dir, fmt.Sprintf("%d.go", len(overlay.Replace)))
		require.NoError(t, os.WriteFile(overlay.Replace[path], []byte(source), 0o666))
	}
	text, err := json.Marshal(overlay)
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, text, 0o666))
	return path
}
