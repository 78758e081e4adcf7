package scenario_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	version1  = "testdata/version1/scenario.yaml"
	tinyWork  = "workload: {script: [{allocate: {name: a, size: 16}}]}\n"
	recording = "birth,death,size,count\n0,6400,64,100\n6400,,32,10\n"
)

func read(t testing.TB, text string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Read("s.yaml", strings.NewReader(text))
	require.NoError(t, err)
	return s
}

func builtin(t testing.TB, name string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Load(name)
	require.NoError(t, err)
	return s
}

func get(t testing.TB, s scenario.Scenario, key string) string {
	t.Helper()
	value, err := s.Get(key)
	require.NoError(t, err)
	return value
}

func written(t testing.TB, s scenario.Scenario) string {
	t.Helper()
	text, err := s.YAML()
	require.NoError(t, err)
	return string(text)
}

// execute returns the summary of a run and all its pauses.
func execute(t testing.TB, s scenario.Scenario) (sim.Summary, []*sim.Pause) {
	t.Helper()
	run, err := s.NewRun()
	require.NoError(t, err)
	var pauses []*sim.Pause
	run.Simulator.Observe(func(p *sim.Pause) error {
		pauses = append(pauses, p)
		return nil
	}, 0)
	summary, err := run.Execute(t.Context())
	require.NoError(t, err)
	return summary, pauses
}

func TestVersion1AlwaysOpens(t *testing.T) {
	s, err := scenario.Load(version1)
	require.NoError(t, err)
	assert.Equal(t, 64*units.MiB, s.Heap.Size)
	assert.Equal(t, "8m", get(t, s, "g1.young_size"))
	assert.Equal(t, "12.5", get(t, s, "balanced.budget.percent"))
	assert.Equal(t, "oldest-first", get(t, s, "balanced.selector"))
	summary, _ := execute(t, s)
	assert.EqualValues(t, 1001, summary.Allocations)
	assert.EqualValues(t, 48+120, summary.FinalBytes)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	clean, err := os.ReadFile(version1)
	require.NoError(t, err)
	text := string(clean)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(clean)
	require.NoError(t, zipper.Close())

	for name, variant := range map[string]string{
		"byte-order mark":  "\ufeff" + text,
		"UTF-16":           utf16,
		"gzip":             zipped.String(),
		"CRLF and spaces":  strings.ReplaceAll(text, "\n", " \t\r\n\r\n"),
		"no final newline": strings.TrimSpace(text),
		"upper-case keys":  regexp.MustCompile(`[a-z_0-9]+: |g1\b|1\.5g|oldest-first|true`).ReplaceAllStringFunc(text, strings.ToUpper),
		"other spellings":  strings.NewReplacer("region_size", "regionSize", "12.5", "12.5%", "0.25", "250us", "1000", "1e3", "1.5g", "1536 MB/s").Replace(text),
	} {
		path := filepath.Join(t.TempDir(), "scénario 1.txt")
		require.NoError(t, os.WriteFile(path, []byte(variant), 0o600))
		s, err := scenario.Load(path)
		require.NoError(t, err, name)
		assert.Equal(t, written(t, read(t, text)), written(t, s), name)
	}
}

func TestBadInputNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"seed: 1\nheap:\n  regoin_size: 1m\n":                       `s.yaml:3: unknown key "heap.regoin_size"; did you mean heap.region_size?`,
		"eden_size: 1m\n":                                           `s.yaml:1: unknown key "eden_size"; did you mean balanced.eden_size?`,
		"heap_size: 1g\n":                                           `s.yaml:1: unknown key "heap_size"; did you mean heap.size?`,
		"balanced: {selecter: random}\n":                            "did you mean balanced.selector?",
		"heap: {size: 1,5g}\n":                                      "if a comma split a number",
		"zzzzzzzz: 1\n":                                             "the nearest known key is",
		"\nheap: 64m\n":                                             "s.yaml:2: heap is a group of keys (size, region_size, object_alignment, survivor_alignment, min_object_size, initial_size); write it as {size: 64m}",
		"heap: {size: 1g}\nheap.size: 2g\n":                         "s.yaml:2: heap.size is given twice, first on line 1",
		"heap:\n  size:\n":                                          "s.yaml:2: heap.size has no value",
		"heap:\n  size: 1,5g\n":                                     "a comma is ambiguous",
		"heap: {size: 99999999t}\n":                                 "too large",
		"cost: {pause_ms: NaN}\n":                                   "not a finite number",
		"seed: -1\n":                                                "cannot be negative",
		"workers: 1.5\n":                                            "not a whole number",
		"workers: 1e30\n":                                           "too large",
		"verify: maybe\n":                                           "neither true nor false",
		"g1: {plab: {old_size: 4k}}\n":                              "counts words",
		"collector: ballanced\n":                                    "did you mean balanced?",
		"future: 1\nversion: 2\n":                                   "s.yaml:2: this scenario is of version 2, which is newer",
		"version: one\n":                                            "write version: 1",
		"seed: 1\njvm_flags: -XX:+UseShenandoahGC\n":                "s.yaml:2: -XX:+UseShenandoahGC: Shenandoah is not simulated",
		"workload: {script: {collect: young}}\n":                    "takes a list",
		"description: caf\xe9\n":                                    "s.yaml:1: this line is not UTF-8",
		"# nothing\n":                                               "there is nothing in it",
		"just some words\n":                                         "neither a scenario",
		"seed: 1\n":                                                 "no program to run",
		"workload:\n  trace: missing.trace\n":                       "s.yaml:2: missing.trace: ",
		"workload: {trace: x, script: []}\n":                        "only one of",
		tinyWork + "balanced:\n  eden_size: 1g\n":                   "s.yaml:3: balanced.eden_size: ",
		tinyWork + "heap: {object_alignment: 24}\n":                 "s.yaml:2: heap.object_alignment: ",
		tinyWork + "jvm_flags: -Xmn1g -Xgcthreads2\n":               "s.yaml:2: -Xmn1g: balanced.eden_size: ",
		tinyWork + "balanced.selector: orcale\n":                    "s.yaml:2: balanced.selector: there is no selector \"orcale\"; did you mean oracle?",
		tinyWork + "tgc.tables: nmua\n":                             "s.yaml:2: tgc.tables: ",
		"workload:\n script:\n - collect: young\n - allocate: {}\n": "s.yaml:4: workload.script.1.allocate: needs a size",
	} {
		s, err := scenario.Read("s.yaml", strings.NewReader(text))
		if err == nil {
			err = s.Validate()
		}
		var input *textio.Error
		if assert.ErrorAs(t, err, &input, text) {
			assert.Contains(t, err.Error(), want)
		}
	}
}

func TestAnImpossibleSettingNamesWhatSetItLast(t *testing.T) {
	s := read(t, tinyWork+"workers: 4\n")
	require.NoError(t, s.SetFrom("--set workers=0", "workers", "0"))
	var setting *sim.SettingError
	require.ErrorAs(t, s.Validate(), &setting)
	assert.Equal(t, "workers", setting.Key)
	assert.Regexp(t, "^--set workers=0: workers: ", s.Validate().Error())
}

func TestSetReachesIntoTheWorkloadOfOneCopy(t *testing.T) {
	original := builtin(t, "demo")
	before := written(t, original)
	changed := original
	for key, value := range map[string]string{
		"workload.phases.serve.populations.sessions.lifetime": "{exponential: {mean: 4m}}",
		"workload.phases.0.populations.0.size":                "48",
		"Workload.Phases.Serve.Allocate":                      "10m",
	} {
		require.NoError(t, changed.Set(key, value))
		assert.Equal(t, value, get(t, changed, key))
	}
	require.NoError(t, changed.Validate())
	assert.Equal(t, before, written(t, original))

	assert.ErrorContains(t, changed.Set("workload.phases.7.allocate", "1m"), "or serve")
	assert.ErrorContains(t, changed.Set("heap", "64m"), "as in heap.size=64m")
	assert.ErrorContains(t, changed.Set("version", "1"), "not a setting")
	require.Error(t, changed.Set("heap", "{size: 1g, region_size: huge}"))
	assert.Equal(t, original.Heap, changed.Heap, "a refused value changes nothing")

	script := read(t, tinyWork)
	require.NoError(t, script.Set("workload.script.a.allocate.count", "3"))
	assert.EqualValues(t, 3, *script.Workload.Script[0].Allocate.Count)
	require.NoError(t, script.Set("workload.trace", "builtin:h2"))
	assert.Nil(t, script.Workload.Script)
}

func TestEveryKeyTakesItsOwnValue(t *testing.T) {
	for _, key := range scenario.Default().Keys() {
		s := scenario.Default()
		value := get(t, s, key)
		require.NoError(t, s.Set(key, value), key)
		assert.Equal(t, value, get(t, s, key), key)
	}
}

func TestBuiltinsAreValidAndSurviveWriting(t *testing.T) {
	require.Equal(t, []string{"demo", "h2"}, scenario.Builtins()[:2])
	for _, name := range scenario.Builtins() {
		s := builtin(t, name)
		require.NoError(t, s.Validate(), name)
		assert.Empty(t, s.Warnings(), name)
		again := read(t, written(t, s))
		assert.Equal(t, s.Workload, again.Workload, name)
		for _, key := range scenario.Default().Keys()[1:] {
			assert.Equal(t, get(t, s, key), get(t, again, key), "%s: %s", name, key)
		}
	}
}

func TestCopiesShareOneReadingOfARecording(t *testing.T) {
	dir := t.TempDir()
	file, trace := filepath.Join(dir, "s.yaml"), filepath.Join(dir, "app.csv")
	require.NoError(t, os.WriteFile(file, []byte("workload: {trace: app.csv}"), 0o600))
	require.NoError(t, os.WriteFile(trace, []byte(recording), 0o600))
	s, err := scenario.Load(file)
	require.NoError(t, err)
	assert.Equal(t, []string{file, trace}, s.Inputs())
	assert.False(t, s.Seeded())
	require.NoError(t, s.Validate())
	require.NoError(t, os.Remove(trace))

	var runs sync.WaitGroup
	for _, collector := range s.Collector.Choices() {
		runs.Go(func() {
			mine := s
			assert.NoError(t, mine.Set("collector", collector))
			summary, _ := execute(t, mine)
			assert.EqualValues(t, 110, summary.Allocations)
		})
	}
	runs.Wait()
}

func TestEachRunGetsItsOwnSelector(t *testing.T) {
	s, made := builtin(t, "h2"), 0
	plain := s
	require.NoError(t, s.AddPolicy("balanced.selector", collector.NamePolicy("mine", func() collectionset.Selector {
		made++
		return collectionset.NurseryOnly{}
	})))
	require.NoError(t, s.Set("balanced.selector", "MINE"))
	require.NoError(t, s.Validate())
	require.NoError(t, s.Validate())
	assert.Equal(t, 2, made)
	assert.NotContains(t, plain.Choices("balanced.selector"), "mine")
}

func FuzzRead(f *testing.F) {
	fixture, err := os.ReadFile(version1)
	require.NoError(f, err)
	f.Add(string(fixture))
	f.Add(`{"heap": {"size": "8m"}, "workload": {"script": [{"root": "a"}]}}`)
	f.Add("workload:\n  phases:\n  - &p {allocate: 1m, populations: [{size: {uniform: {min: 8, max: 9}}, lifetime: phase}]}\n  - {<<: *p, name: b}\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := scenario.Read("s.yaml", strings.NewReader(text))
		if err != nil {
			var input *textio.Error
			require.ErrorAs(t, err, &input)
			return
		}
		if s.Workload.Trace != "" {
			return // it would open whatever path the fuzzer made up
		}
		if s.Heap.Size < units.GiB && s.Validate() == nil {
			first := written(t, s)
			require.Equal(t, first, written(t, read(t, first)))
		}
	})
}

func FuzzSet(f *testing.F) {
	f.Add("heap.size", "1.5g")
	f.Add("workload.phases.serve.populations.0", "{size: {constant: 16}}")
	original := builtin(f, "demo")
	before := written(f, original)
	f.Fuzz(func(t *testing.T, key, value string) {
		s := original
		if s.Set(key, value) == nil {
			get(t, s, "workload")
		}
		require.Equal(t, before, written(t, original))
	})
}
