// Package examples_test runs the examples as a user would.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
)

const module = "github.com/regionsim/regionsim"

const scenario = `
heap: {size: 2m, region_size: 4k}
workload:
  phases:
    - allocate: 12m
      populations:
        - {share: 80, size: 256, lifetime: {exponential: {mean: 8k}}}
        - {share: 20, size: 256, lifetime: {weibull: {scale: 3m, shape: 3}}}
`

// sbatch stands in for Slurm's: it runs the job's tasks one after another.
const sbatch = `#!/bin/sh
set -e
tasks=1
while [ "$1" != /dev/stdin ]; do
	case $1 in --array=1-*) tasks=${1#*=1-} ;; esac
	shift
done
shift
job=$(cat)
for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh -c "$job" job "$@"; done
echo 1
`

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

var goBlock = regexp.MustCompile("(?s)\n```go\n(.*?)```\n")

func TestEachTutorialListsItsExample(t *testing.T) {
	for page, files := range map[string][]string{
		"policies.md":           {"selector/main.go", "g1policy/main.go", "g1policy/main_test.go"},
		"collector-tutorial.md": {"collector/main.go", "collector/invariants_test.go"},
	} {
		var listed, written []string
		for _, block := range goBlock.FindAllStringSubmatch(read(t, "../docs/"+page), -1) {
			listed = append(listed, block[1])
		}
		for _, file := range files {
			written = append(written, read(t, file))
		}
		assert.Equal(t, strings.Join(written, "\n"), strings.Join(listed, "\n"), "copy %v into %s", files, page)
	}
}

// workspace is a module of a user's own, which holds one example and depends on this one.
type workspace struct{ dir, program string }

// newModule returns a workspace with the given files, and no program yet.
func newModule(t *testing.T, files map[string]string) workspace {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	w := workspace{dir: filepath.Join(t.TempDir(), "my policy")}

	// Our own requirements stand in for `go mod tidy`, which would need the network.
	files["go.sum"] = read(t, "../go.sum")
	files["go.mod"] = strings.Replace(read(t, "../go.mod"), "module "+module, "module example.com/mysim", 1) +
		"require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(root) + "\n"
	for name, content := range files {
		path := filepath.Join(w.dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return w
}

func newWorkspace(t *testing.T, example string) workspace {
	w := newModule(t, map[string]string{"main.go": read(t, example+"/main.go"), "small.yaml": scenario})
	w.program = filepath.Join(w.dir, "mysim.exe")
	w.run(t, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", w.program)
	return w
}

func (w workspace) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = w.dir, &stderr, append(os.Environ(), "REGIONSIM="+w.program, "GOWORK=off")
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

func TestTheLibrarysListingsPrintWhatThePageShows(t *testing.T) {
	long.Only(t)
	page := read(t, "../docs/library.md")
	listings := regexp.MustCompile("(?s)\n```go\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, listings)
	require.Len(t, listings, strings.Count(page, "```go"), "every listing shows its output")
	for _, listing := range listings {
		w := newModule(t, map[string]string{"main.go": listing[1]})
		assert.Equal(t, listing[2], w.run(t, "go", "run", "-buildvcs=false", "."))
	}
}

func TestACollectorFromASeparateModule(t *testing.T) {
	long.Only(t)
	w := newWorkspace(t, "collector")
	text := w.run(t, w.program, "run", "small.yaml", "--collector", "older-first", "--verify", "--explain")
	assert.Contains(t, text, "because the window moves on")
}

func TestAG1PolicyFromASeparateModule(t *testing.T) {
	long.Only(t)
	w := newWorkspace(t, "g1policy")
	text := w.run(t, w.program, "run", "small.yaml", "--collector", "g1", "--verify", "--explain",
		"--set", "g1.marking_policy=pacer", "--set", "g1.pacer.growth_percent=30")
	assert.Contains(t, strings.Join(strings.Fields(text), " "), "may outgrow the live data by 30%")
}

func TestASelectorFromASeparateModule(t *testing.T) {
	long.Only(t)
	w := newWorkspace(t, "selector")
	pauses := w.run(t, w.program, "run", "small.yaml", "--set", "balanced.selector=cost-benefit",
		"--verify", "--format", "jsonl")
	assert.Contains(t, pauses, `"reason":"cost-benefit"`)
	assert.Contains(t, w.run(t, w.program, "minheap", "small.yaml", "--region-size", "32k"), "Minimum heap: ")

	selectors := []string{"small.yaml", "--vary", "balanced.selector=nursery-only,cost-benefit,oracle", "--seeds", "3"}
	comparison := w.run(t, w.program, append([]string{"compare", "--plot", "figure.svg"}, selectors...)...)
	assert.Regexp(t, `cost-benefit .* \d\.\d+ to \d\.\d+ `, comparison)
	assert.Contains(t, read(t, filepath.Join(w.dir, "figure.svg")), ">cost-benefit<")

	whole := w.run(t, w.program, append([]string{"sweep"}, selectors...)...)
	assert.Equal(t, 3, strings.Count(whole, "\ncost-benefit,"))

	t.Run("GNU parallel", func(t *testing.T) {
		version, _ := exec.Command("parallel", "--version").Output()
		if runtime.GOOS == "windows" || !strings.HasPrefix(string(version), "GNU parallel") {
			t.Skip("GNU parallel is not installed")
		}
		script, err := filepath.Abs("cluster/parallel.sh")
		require.NoError(t, err)
		w.run(t, "sh", append([]string{script, "4", "my runs.csv"}, selectors...)...)
		assert.Equal(t, whole, read(t, filepath.Join(w.dir, "my runs.csv")))
	})

	t.Run("Slurm", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("the script needs a Unix shell")
		}
		require.NoError(t, os.WriteFile(filepath.Join(w.dir, "sbatch"), []byte(sbatch), 0o755))
		t.Setenv("PATH", w.dir+":"+os.Getenv("PATH"))
		script, err := filepath.Abs("cluster/slurm.sh")
		require.NoError(t, err)
		w.run(t, "sh", append([]string{script, "4", "array runs.csv"}, selectors...)...)
		assert.Equal(t, whole, read(t, filepath.Join(w.dir, "array runs.csv")))
	})

	t.Run("an edited selector starts afresh", func(t *testing.T) {
		if runtime.GOOS == "darwin" {
			t.Skip("macOS may refuse to run a program that was changed after it was signed")
		}
		sweep := append([]string{"sweep", "-o", "runs.csv"}, selectors...)
		w.run(t, w.program, sweep...)
		// Bytes at the end of a program change its fingerprint as an edit would, without a second build.
		program, err := os.ReadFile(w.program)
		require.NoError(t, err)
		edited := filepath.Join(w.dir, "edited.exe")
		require.NoError(t, os.WriteFile(edited, append(program, 0), 0o755))
		cmd := exec.Command(edited, sweep...)
		cmd.Dir = w.dir
		out, _ := cmd.CombinedOutput()
		assert.Contains(t, string(out), "it holds another experiment")
	})
}
