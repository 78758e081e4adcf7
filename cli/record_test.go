package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// churn compiles the test program, and returns the start of a command that records it.
func churn(t *testing.T) (line []string, recording string) {
	for _, tool := range []string{"java", "javac", "cc"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("recording needs a JDK and a C compiler, and %s is not on PATH", tool)
		}
	}
	dir := filepath.Join(t.TempDir(), "a, b é")
	require.NoError(t, os.Mkdir(dir, 0o700))
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("TMPDIR", dir)
	classes := t.TempDir()
	javac := exec.Command("javac", "--release", "17", "-d", classes, "Churn.java", "Compress.java", "Habits.java")
	javac.Dir = filepath.Join(corpus.Root(t), "testdata", "java")
	if output, err := javac.CombinedOutput(); bytes.Contains(output, []byte("release")) {
		t.Skipf("recording needs JDK 17 or later: %s", output)
	} else {
		require.NoError(t, err, "%s", output)
	}
	recording = filepath.Join(dir, "churn, 1.csv.gz")
	return []string{"record", "-o", recording, "--interval", "1k", "--", "java", "-cp", classes}, recording
}

func replay(t *testing.T, recording string) (summary sim.Summary, stderr string) {
	res := command(t, "run", recording, "--collector", "g1", "--final-gc", "--format", "json")
	require.Zero(t, res.code, res.stderr)
	require.NoError(t, json.Unmarshal([]byte(res.stdout), &summary))
	return summary, res.stderr
}

func TestRecord(t *testing.T) {
	line, recording := churn(t)
	record := func(ctx context.Context, stdout io.Writer, args ...string) (code int, stderr string) {
		var messages bytes.Buffer
		a := &app{stdin: strings.NewReader("typed\n"), stdout: stdout, stderr: &messages}
		return a.execute(ctx, append(line, args...)), messages.String()
	}

	t.Run("the recording has the program's allocation and live set", func(t *testing.T) {
		var stdout bytes.Buffer
		code, stderr := record(t.Context(), &stdout, "Churn", "4", "40", "echo")
		require.Zero(t, code, stderr)
		assert.Equal(t, []string{"churned", "typed"}, strings.Fields(stdout.String()))
		assert.Regexp(t, `(?s)times slower.*JVM's own count`, stderr)
		summary, warnings := replay(t, recording)
		assert.Empty(t, warnings)
		assert.InEpsilon(t, float64(40*units.MiB), float64(summary.BytesAllocated), 0.05)
		assert.InEpsilon(t, (40.0/16+0.125)*float64(units.MiB), float64(summary.FinalBytes), 0.12,
			"one array in 16, and the rings")
		assert.Regexp(t, `lasting +of all lasting.*\n.* byte\[\] at Churn\.`, command(t, "profile", recording).stdout)
	})

	t.Run("a program that fails replaces no complete recording", func(t *testing.T) {
		complete, err := os.ReadFile(recording)
		require.NoError(t, err)
		code, stderr := record(t.Context(), io.Discard, "Churn", "1", "4", "7")
		assert.Equal(t, 7, code, stderr)
		kept, _ := os.ReadFile(recording)
		assert.Equal(t, complete, kept)
		_, warnings := replay(t, strings.Replace(recording, ".csv", ".partial.csv", 1))
		assert.Contains(t, warnings, "failed with exit code 7")
	})

	t.Run("a thread in a critical section does not keep the dead alive", func(t *testing.T) {
		long.Only(t)
		code, stderr := record(t.Context(), io.Discard, "Compress")
		require.Zero(t, code, stderr)
		var profile struct {
			Peak float64 `json:"peak_live_bytes"`
		}
		res := command(t, "profile", recording, "--format", "json")
		require.NoError(t, json.Unmarshal([]byte(res.stdout), &profile))
		assert.Less(t, profile.Peak, 4e6, "the ring holds 2 MB")
	})

	t.Run("a journal that cannot be written leaves an earlier recording alone", func(t *testing.T) {
		long.Only(t)
		if runtime.GOOS == "windows" {
			t.Skip("the limit on a file's size is set by a shell")
		}
		earlier, err := os.ReadFile(recording)
		require.NoError(t, err)
		args := slices.Concat([]string{"-c", `ulimit -f 200 && exec regionsim "$@"`, "sh"}, line,
			[]string{"Churn", "1", "40", "0"})
		output, err := exec.CommandContext(t.Context(), "sh", args...).CombinedOutput()
		assert.EqualError(t, err, "exit status 1")
		assert.Contains(t, string(output), "could not keep its journal")
		kept, _ := os.ReadFile(recording)
		assert.Equal(t, earlier, kept)
	})

	t.Run("Ctrl-C leaves a partial recording", func(t *testing.T) {
		long.Only(t)
		if runtime.GOOS == "windows" {
			t.Skip("on Windows only a console can send Ctrl-C")
		}
		require.NoError(t, os.Remove(recording))
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		reader, writer := io.Pipe()
		defer writer.Close()
		go func() {
			_, _ = bufio.NewReader(reader).ReadString('\n')
			interrupt()
		}()
		code, stderr := record(ctx, writer, "Churn", "2", "12", "wait")
		assert.NotZero(t, code)
		assert.Contains(t, stderr, "marked as partial")
		summary, warnings := replay(t, recording)
		assert.Contains(t, warnings, "interrupted")
		assert.InEpsilon(t, float64(12*units.MiB), float64(summary.BytesAllocated), 0.1)
	})

	t.Run("a crash leaves a partial recording", func(t *testing.T) {
		long.Only(t)
		code, stderr := record(t.Context(), io.Discard,
			"-Xmx16m", "-XX:+ExitOnOutOfMemoryError", "Churn", "1", "8", "leak")
		assert.Equal(t, 3, code, stderr)
		summary, warnings := replay(t, recording)
		assert.Contains(t, warnings, "exit code 3")
		assert.Greater(t, summary.FinalBytes, 10*units.MiB)
	})
}
