package cli

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/tgc"
)

func TestTheDemoFitsAScreenAndShowsEverything(t *testing.T) {
	demo := command(t, "run")
	require.Equal(t, outcome{stdout: demo.stdout}, demo)
	lines := strings.Split(demo.stdout, "\n")
	assert.InDelta(t, 200, len(lines), 25)
	for _, line := range lines {
		assert.LessOrEqual(t, len(line), 100, line)
	}
	assert.Contains(t, demo.stdout, "--tgc-every 1")
	for _, row := range tgc.Glossary()[:16] {
		assert.Regexp(t, `(?m)^ *`+row.Label+` .*[1-9]`, demo.stdout, "%s is zero in every printed table", row.Label)
	}
	assert.Equal(t, demo, command(t, "run", "demo"))

	pauses := command(t, "run", "--format", "jsonl").stdout
	assert.Contains(t, pauses, `"reason":"rate-of-return"`)
	assert.Contains(t, pauses, `"reason":"core-sample"`)
	tables := regexp.MustCompile(`(?m)^ *RegCnt`).FindAllString(command(t, "run", "--tgc-every", "1").stdout, -1)
	assert.Len(t, tables, strings.Count(pauses, `"regions_by_age"`))
}

func TestDynamicSelectionHasWorkInH2(t *testing.T) {
	pauses := command(t, "run", "h2", "--region-size", "128k", "--format", "jsonl").stdout
	assert.Contains(t, pauses, `"reason":"rate-of-return"`)
	assert.Contains(t, pauses, `"reason":"core-sample"`)
}

func TestAnAddedSelectorRunsByName(t *testing.T) {
	first := WithSelector("first", func() collectionset.Selector {
		return collectionset.SelectorFunc(func(view collectionset.View) []collectionset.Choice {
			if len(view.Candidates) == 0 {
				return nil
			}
			return []collectionset.Choice{view.Candidates[0].Choose("lowest-address", 0)}
		})
	})
	args := []string{"run", "--set", "balanced.selector=first", "--format", "jsonl"}
	assert.Contains(t, commandWith(t, []Option{first}, args...).stdout, `"reason":"lowest-address"`)
	assert.Equal(t, exitUsage, command(t, args...).code)
}

// endless starts a run that would print for hours, and returns once it has printed something.
func endless(t *testing.T, flags ...string) (cmd *exec.Cmd, closeOutput func() error, stderr *bytes.Buffer) {
	cmd = exec.CommandContext(t.Context(), "regionsim", "run", "--set", "workload.phases.serve.allocate=10t", "--format", "jsonl")
	cmd.Args = append(cmd.Args, flags...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	stderr = &bytes.Buffer{}
	cmd.Stderr = stderr
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return cmd, stdout.Close, stderr
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	cmd, closeOutput, stderr := endless(t)
	require.NoError(t, closeOutput())
	assert.NoError(t, cmd.Wait())
	assert.Empty(t, stderr.String())
}

// Nobody empties the pipe here, so the run is soon stuck in a write, where no context reaches it.
func TestCtrlCEndsTheRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	for _, stop := range stopSignals() {
		dir := t.TempDir()
		cmd, _, stderr := endless(t, "--html", filepath.Join(dir, "report.html"))
		require.NoError(t, cmd.Process.Signal(stop))
		require.Error(t, cmd.Wait())
		assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())
		assert.Equal(t, "regionsim: interrupted\n", stderr.String())
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestTheManualHasEveryFlagOfRun(t *testing.T) {
	page, err := os.ReadFile("../docs/commands.md")
	require.NoError(t, err)
	flags := regexp.MustCompile(`(?m)^ +(--[a-z-]+) `).FindAllStringSubmatch(command(t, "run", "--help").stdout, -1)
	require.NotEmpty(t, flags)
	for _, flag := range flags {
		inFirstCell := regexp.MustCompile("(?m)^\\|[^|]* `" + flag[1] + "[ `]")
		assert.True(t, inFirstCell.Match(page), "docs/commands.md has no row for %s", flag[1])
	}
}
