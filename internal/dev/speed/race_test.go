//go:build linux

// Package speed_test has the benchmarks of docs/performance.md. Each reports a ratio of medians,
// from rounds in which the things compared take turns, and fails if the ratio is past its limit.
package speed_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/units"
)

// asCommand makes the test binary the command regionsim.
const asCommand = "REGIONSIM_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// regionsim returns a command line: the words of the first argument, and then the others as they are.
func regionsim(words string, more ...string) []string {
	return slices.Concat([]string{os.Args[0]}, strings.Fields(words), more)
}

// cost is a command's wall-clock time and its peak resident size.
type cost struct{ seconds, bytes float64 }

// race runs the commands in turn, once in each round of the benchmark, and returns their median costs.
func race(b *testing.B, commands ...[]string) []cost {
	seconds, bytes := make([][]float64, len(commands)), make([][]float64, len(commands))
	for b.Loop() {
		for i, args := range commands {
			cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
			cmd.Env = append(os.Environ(), asCommand+"=1")
			start := time.Now()
			output, err := cmd.CombinedOutput()
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
			require.NoError(b, err, "%s", output)
			peak := units.Bytes(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * units.KiB
			bytes[i] = append(bytes[i], float64(peak))
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		costs[i] = cost{median(seconds[i]), median(bytes[i])}
	}
	b.ReportMetric(0, "ns/op") // the time of a whole round means nothing
	return costs
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// atMost reports a figure, and fails if it is past its limit.
func atMost(b *testing.B, limit, value float64, unit string) {
	b.ReportMetric(value, unit)
	b.Logf("%.3g %s", value, unit) // A benchmark that fails prints no metric.
	if value > limit {
		b.Errorf("%.3g %s is past the limit of %g", value, unit, limit)
	}
}

func saved(b *testing.B, text string) string {
	path := filepath.Join(b.TempDir(), "input")
	require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
	return path
}
