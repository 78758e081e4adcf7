package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServePrintsItsAddressAndRunsTheSourceGiven(t *testing.T) {
	assert.Contains(t, servedRun(t, "--heap", "8m"), `"regions":16,`)
}

func TestServeTakesAHeapMultipleForEverySource(t *testing.T) {
	assert.Contains(t, servedRun(t, "generations", "--heap", "1.5x", "--min-heap", "8m"), `"regions":24,`)
}

func TestServeShowsTheWarningsOfACalibration(t *testing.T) {
	log := filepath.Join("..", "testdata", "programs", "h2", "xmn32.log.gz")
	assert.Contains(t, servedRun(t, "--calibrate", log, "--set", "workers=8"), "had 2 workers and this run has 8")
}

// servedRun serves a small scenario after any sources among the arguments, and returns its run.
func servedRun(t *testing.T, args ...string) string {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	require.NoError(t, os.WriteFile(path, []byte("workload: {script: [{collect: global}]}"), 0o600))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		a := &app{stdin: strings.NewReader(""), stdout: stdout, stderr: io.Discard}
		exited <- a.execute(ctx, slices.Concat([]string{"serve", "--addr", "127.0.0.1:0"}, args, []string{path}))
	}()

	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, line)
	response, err := http.Post(strings.TrimSpace(line)+"run", "application/json", strings.NewReader(`{"source": "mine.yaml"}`))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)

	interrupt()
	assert.Equal(t, exitOK, <-exited)
	return string(body)
}
