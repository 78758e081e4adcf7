package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
)

func TestCtrlCPrintsTheSummarySoFar(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	cmd := exec.CommandContext(t.Context(), "regionsim", "run", "--set", "workload.phases.serve.allocate=10t", "--format", "json", "--explain")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	explanations, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(explanations).ReadString('\n')
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	_, _ = io.Copy(io.Discard, explanations)
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())

	var summary sim.Summary
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &summary))
	assert.Equal(t, sim.Interrupted, summary.Outcome)
	assert.Positive(t, summary.TotalPause)
}

func TestARunThatOutgrowsTheHostEndsInOneLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has this limit")
	}
	build, _ := debug.ReadBuildInfo()
	if slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector's own memory would use up the limit")
	}
	lists := filepath.Join(t.TempDir(), "lists.yaml")
	require.NoError(t, os.WriteFile(lists, []byte(`heap: {size: 32g}
workload: {phases: [{allocate: 1t, populations: [{size: 48, lifetime: 1m, list: {length: 10}}]}]}`), 0o600))
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -d 524288 && exec regionsim run "$0"`, lists)
	output, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())
	assert.Regexp(t, `^regionsim: stopped at .*ulimit -d.* of 512 MiB .* its 32 GiB would need about \d+`, string(output))
	assert.Equal(t, 1, strings.Count(string(output), "\n"))
}
