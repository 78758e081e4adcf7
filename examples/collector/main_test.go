package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/simtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mysim": main}) }

func toolkit(t *testing.T) scenario.Scenario {
	s := scenario.Default()
	require.NoError(t, s.AddCollector(definition()))
	return s
}

// A window that trails the queue's tail finds only garbage, while every other collector copies or
// marks the whole queue again and again.
func TestOlderFirstCopiesNothingOfAQueue(t *testing.T) {
	s, err := toolkit(t).Load("queue.yaml")
	require.NoError(t, err)
	for _, d := range s.Collectors() {
		s.Collector = scenario.Collector(d.Name)
		run, err := s.NewRun()
		require.NoError(t, err)
		m, err := run.Measure(t.Context())
		require.NoError(t, err)
		require.Equal(t, sim.OK, m.Outcome, d.Name)
		if d.Name != name {
			assert.Greater(t, m.MarkCons, 0.3, d.Name)
			continue
		}
		assert.Less(t, m.MarkCons, 0.01)
		assert.Greater(t, m.Pauses[sim.Partial], 100)
		assert.Zero(t, m.Pauses[sim.Full])
	}
}

const shop = `
heap: {size: 1m, region_size: 8k}
workload:
  threads: 2
  phases:
    - populations: [{count: 1, size: 48, lifetime: immortal, tree: {depth: 9}}]
    - allocate: 3m
      populations:
        - {share: 90, size: {uniform: {min: 16, max: 400}}, lifetime: {exponential: {mean: 16k}}}
        - {share: 8, size: 128, cache: {entries: 400}}
        - {share: 2, size: 20k, lifetime: 200k}
`

// user runs commands on one scenario under one collector.
type user struct {
	*testing.T
	collector.Definition
	dir string
}

func (u user) try(args ...string) (stdout, stderr string, err error) {
	var complaints strings.Builder
	cmd := exec.CommandContext(u.Context(), "mysim", args...)
	cmd.Dir, cmd.Stderr = u.dir, &complaints
	out, err := cmd.Output()
	return string(out), complaints.String(), err
}

func (u user) do(command string, args ...string) string {
	u.Helper()
	stdout, stderr, err := u.try(append([]string{command, "shop.yaml", "--collector", u.Name}, args...)...)
	require.NoError(u, err, stderr)
	return stdout
}

type summary struct {
	Collector    string
	Pauses       map[sim.PauseKind]int
	TotalPauseMs float64 `json:"total_pause_ms"`
}

func (s summary) pauses() (count int) {
	for _, n := range s.Pauses {
		count += n
	}
	return count
}

func decode(t *testing.T, text string) (s summary) {
	require.NoError(t, json.Unmarshal([]byte(text), &s))
	return s
}

func TestEveryCollectorGoesThroughEveryTool(t *testing.T) {
	long.Only(t)
	for _, d := range toolkit(t).Collectors() {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			u := user{t, d, t.TempDir()}
			require.NoError(t, os.WriteFile(filepath.Join(u.dir, "shop.yaml"), []byte(shop), 0o600))
			run := decode(t, u.do("run", "--verify", "--format", "json"))
			require.Equal(t, d.Name, run.Collector)
			require.Greater(t, run.pauses(), 2)

			u.listsThePauses(run)
			u.readsItsOwnLog(run, "verbosegc", d.Tables)
			u.readsItsOwnLog(run, "xlog", d.JVM.Flag != "" && !d.Tables)
			u.experiments(run)

			options := simtest.Options{
				Collector: definition(), Set: map[string]string{"collector": d.Name}, Cases: 10, Seed: 1, Dir: u.dir,
			}
			assert.Greater(t, simtest.Check(t, options)["pause"], 10)
		})
	}
}

func (u user) listsThePauses(run summary) {
	count := run.pauses()
	assert.Equal(u, count, strings.Count(u.do("run", "--format", "jsonl"), "\n"))
	assert.Equal(u, count+1, strings.Count(u.do("run", "--format", "csv"), "\n"))

	text := u.do("run", "--explain", "--map", "--html", "page.html")
	assert.Contains(u, text, "Summary: "+u.Title)
	assert.Equal(u, count, strings.Count(text, "\nPause "))
	assert.Equal(u, count, strings.Count(text, "\nMap of pause "))
	assert.GreaterOrEqual(u, strings.Count(text, "\n  - "), 2*count, "each pause has its sentences")
	page, err := os.ReadFile(filepath.Join(u.dir, "page.html"))
	require.NoError(u, err)
	assert.Contains(u, string(page), `"title":"`+u.Title+`"`)
}

// readsItsOwnLog requires a real JVM's format to read back to the run. Without a JVM there is no reader.
func (u user) readsItsOwnLog(run summary, format string, hasReader bool) {
	log, stderr, err := u.try("run", "shop.yaml", "--collector", u.Name, "--format", format)
	if err != nil {
		assert.False(u, hasReader, stderr)
		assert.Contains(u, stderr, format, "a refusal names the format")
		return
	}
	if !hasReader {
		assert.Equal(u, run.pauses(), strings.Count(log, "ms\n"))
		return
	}
	require.NoError(u, os.WriteFile(filepath.Join(u.dir, "gc.log"), []byte(log), 0o600))
	stdout, stderr, err := u.try("log", "gc.log", "--format", "json")
	require.NoError(u, err, stderr)
	read := decode(u.T, stdout)
	assert.Equal(u, run.pauses(), read.pauses())
	assert.InEpsilon(u, run.TotalPauseMs, read.TotalPauseMs, 0.01)
}

func (u user) experiments(run summary) {
	rows, err := csv.NewReader(strings.NewReader(u.do("sweep", "--vary", "heap.size=1m,2m",
		"--plot", "cost.svg"))).ReadAll()
	require.NoError(u, err)
	require.Len(u, rows, 3)
	counted := 0
	for i, column := range rows[0] {
		if kind, ok := strings.CutPrefix(column, "pauses_"); ok {
			var count int
			require.NoError(u, json.Unmarshal([]byte(rows[1][i]), &count))
			assert.Equal(u, run.Pauses[sim.PauseKind(kind)], count, column)
			counted += count
		}
	}
	assert.Equal(u, run.pauses(), counted)
	assert.FileExists(u, filepath.Join(u.dir, "cost.svg"))

	assert.Regexp(u, `\n  2m .* \d\.\d{3} `,
		u.do("compare", "--vary", "heap.size=1m,2m", "--seeds", "2", "--figure", "gc_cpu_ms"))

	var least struct {
		Bytes json.Number `json:"min_heap_bytes"`
	}
	require.NoError(u, json.Unmarshal([]byte(u.do("minheap", "--format", "json")), &least))
	assert.Contains(u, u.do("run", "--heap", least.Bytes.String()), "Outcome           ok")
}
