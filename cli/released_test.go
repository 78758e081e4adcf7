package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const releasedFiles = "testdata/released"

func linesOf(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func succeeds(t *testing.T, args ...string) outcome {
	t.Helper()
	got := command(t, args...)
	require.Zero(t, got.code, got.stderr)
	return got
}

func TestReleasedSweepsMerge(t *testing.T) {
	t.Chdir(releasedFiles)
	for _, line := range linesOf(t, "sweeps.txt") {
		name, _, _ := strings.Cut(line, " ")
		first, second := name+"-1.csv", name+"-2.csv"
		t.Run(name, func(t *testing.T) {
			merged := succeeds(t, "merge", second, first)
			assert.ElementsMatch(t, append(linesOf(t, first), linesOf(t, second)[1:]...), strings.Fields(merged.stdout))
			assert.Contains(t, merged.stderr, "the model has changed")
		})
	}
}
