package site

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func TestASiteReplacesOnlyAnEarlierSite(t *testing.T) {
	t.Chdir(t.TempDir())
	const recording = "birth,death,size,count\n0,,56,100\n"
	put := func(path, content string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	publish := func(source, dir string) error {
		s, err := scenario.Load(source)
		require.NoError(t, err)
		return Write(t.Context(), dir, []scenario.Scenario{s}, &Simulator{module: []byte("module")})
	}
	put("app.csv", recording)
	require.NoError(t, publish("app.csv", "site"))
	require.NoError(t, publish("app.csv", "site"))
	require.ErrorContains(t, publish("site/traces/0/app.csv", "site"), "would overwrite the input")

	for _, name := range []string{"index.html", "worker.js", "traces/0/app.csv"} {
		dir := t.TempDir()
		put(filepath.Join(dir, name), recording)
		require.ErrorContains(t, publish("app.csv", dir), "would overwrite a file that regionsim did not write")
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, entries, 1)
	}
}
