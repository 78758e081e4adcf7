package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
	"github.com/regionsim/regionsim/sim"
)

// habits records the program Habits, and runs it alone.
type habits struct {
	line      []string
	recording string
}

func (h habits) record(t *testing.T, args string) (stdout, stderr string) {
	res := command(t, slices.Concat(h.line, strings.Fields(args))...)
	require.Zero(t, res.code, res.stderr)
	return res.stdout, res.stderr
}

func (h habits) alone(t *testing.T, args string) string {
	java := slices.Concat(h.line[slices.Index(h.line, "java"):], strings.Fields(args))
	output, err := exec.CommandContext(t.Context(), java[0], java[1:]...).Output()
	require.NoError(t, err)
	return string(output)
}

func (h habits) replay(t *testing.T, jvmFlags string) (summary sim.Summary) {
	res := command(t, "run", h.recording, "--format", "json", "--jvm-flags", jvmFlags)
	require.Zero(t, res.code, res.stderr)
	require.NoError(t, json.Unmarshal([]byte(res.stdout), &summary))
	return summary
}

func TestRecordingDoesNoHarm(t *testing.T) {
	long.Only(t)
	var h habits
	h.line, h.recording = churn(t)
	t.Chdir(t.TempDir())
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o600)) }

	t.Run("the user's log is untouched and ZGC gives way, wherever they are asked for", func(t *testing.T) {
		const options = "-XX:+UseZGC -Xmx64m -Xlog:gc*:file=gc.log::filecount=0 -Dword=kept"
		write("gc.log", "mine")
		write("options", options)
		check := func(t *testing.T, option string) {
			stdout, stderr := h.record(t, option+" Habits arguments")
			assert.Equal(t, "[arguments] kept\n", stdout)
			assert.Contains(t, stderr, "leaves out -Xlog:gc*")
			log, _ := os.ReadFile("gc.log")
			assert.Equal(t, "mine", string(log))
		}
		check(t, "@options")
		check(t, "-XX:VMOptionsFile=options")
		for _, variable := range launcher.Variables() {
			t.Run(variable, func(t *testing.T) {
				t.Setenv(variable, options)
				check(t, "")
			})
		}
	})

	t.Run("a collector that never collects gives way", func(t *testing.T) {
		_, stderr := h.record(t, "-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -XX:-UseTLAB Habits gc 5")
		assert.NotContains(t, stderr, "would not make")
	})

	t.Run("the program gets its own arguments", func(t *testing.T) {
		write("main", `-Dword="a \\ 'b'" Habits arguments "" @x`)
		stdout, _ := h.record(t, "@main -XX:+UseG1GC @main")
		assert.Equal(t, h.alone(t, "@main -XX:+UseG1GC @main"), stdout)
		assert.Contains(t, stdout, "-XX:+UseG1GC")
	})

	t.Run("a child JVM gets the variables, and is not recorded", func(t *testing.T) {
		t.Setenv(launcher.ToolOptions, "-Dword=inherited")
		stdout, _ := h.record(t, "Habits child")
		assert.Equal(t, "[arguments] inherited\n", stdout)
	})

	t.Run("an array that G1 takes has room", func(t *testing.T) {
		h.record(t, "-XX:+UseG1GC -Xmx250m -Xmn100m Habits array 235")
	})

	t.Run("the program sees its own heap", func(t *testing.T) {
		for _, options := range []string{"-XX:+UseG1GC -Xmx100m", "-XX:+UseParallelGC -XX:MaxRAM=1g"} {
			stdout, _ := h.record(t, options+" Habits memory")
			assert.Equal(t, h.alone(t, options+" Habits memory"), stdout)
		}
	})

	t.Run("System.gc() is recorded even where it is disabled, and played as the flags say", func(t *testing.T) {
		for _, option := range []string{"", "-XX:+DisableExplicitGC"} {
			h.record(t, option+" Habits gc 10")
			for flag, full := range map[string]int{
				"": 10, "-XX:+DisableExplicitGC": 0, "-XX:+ExplicitGCInvokesConcurrent": 0,
			} {
				assert.EqualValues(t, full, h.replay(t, "-XX:+UseG1GC -Xmx256m "+flag).Pauses["full"], flag)
			}
		}
	})

	t.Run("only a program whose references were cleared is told so", func(t *testing.T) {
		_, stderr := h.record(t, "Habits weak")
		assert.Contains(t, stderr, "the recorder changed what it does")
		_, stderr = h.record(t, "Habits soft")
		assert.NotContains(t, stderr, "cleared")
	})

	t.Run("sizes follow the layout", func(t *testing.T) {
		h.record(t, "Habits map")
		for _, layout := range []string{
			"", "-Xmx40g", "-XX:ObjectAlignmentInBytes=32", "-XX:-UseCompressedClassPointers",
		} {
			flags := "-XX:+UseG1GC -Xms64m -Xmx1g " + layout
			output := strings.Fields(h.alone(t, flags+" Habits map"))
			measured, err := strconv.ParseFloat(output[len(output)-1], 64)
			require.NoError(t, err)
			const churned = 10_000 * 120
			assert.InEpsilon(t, measured+churned, float64(h.replay(t, flags).BytesAllocated), 0.025, layout)
		}
	})

	t.Run("the program keeps the files that its shell opened", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("the descriptors are opened by a shell")
		}
		write("three", "mine")
		args := slices.Concat([]string{"-c", `exec regionsim "$@" 3<three`, "sh"}, h.line,
			[]string{"Habits", "print", "/dev/fd/3"})
		stdout, err := exec.CommandContext(t.Context(), "sh", args...).Output()
		require.NoError(t, err)
		assert.Equal(t, "mine", string(stdout))
	})

	t.Run("a kill leaves no JVM and no file, and ps shows no secret", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows removes no file that is open")
		}
		t.Setenv(launcher.LastOptions, "-Dword=secret")
		cmd := exec.CommandContext(t.Context(), "regionsim", append(h.line, "Habits", "hang")...)
		pipe, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		stdout := bufio.NewReader(pipe)
		shown, _ := stdout.ReadString('\n')
		assert.Regexp(t, `java @\S+ hang\n`, shown)
		require.NoError(t, cmd.Process.Kill())
		rest, _ := io.ReadAll(stdout) // it ends when the JVM does
		assert.Equal(t, "hook\n", string(rest))
		_ = cmd.Wait()
		left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*regionsim-*"))
		assert.Empty(t, left)
	})
}
