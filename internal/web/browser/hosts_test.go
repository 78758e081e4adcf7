package browser

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/internal/web/server"
	"github.com/regionsim/regionsim/internal/web/site"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// host puts sources behind a page with controls, and returns its address.
type host func(t testing.TB, sources ...string) string

func served(t testing.TB, sources ...string) string {
	return listen(t, serverOf(t, labOf(t, sources...)))
}

func static(t testing.TB, sources ...string) string {
	return listen(t, siteOf(t, sources...)) + sitePath
}

func labOf(t testing.TB, sources ...string) *web.Lab {
	lab, err := web.NewLab(load(t, sources...))
	require.NoError(t, err)
	return lab
}

func serverOf(t testing.TB, lab *web.Lab) http.Handler {
	handler, err := server.New("localhost", lab)
	require.NoError(t, err)
	return handler
}

var compiled = sync.OnceValues(func() (*site.Simulator, error) { return site.Compile(context.Background()) })

// sitePath shows that a site needs no root of its own.
const sitePath = "/~teacher/gc/"

// siteOf returns a plain file server.
func siteOf(t testing.TB, sources ...string) http.Handler {
	simulator, err := compiled()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, site.Write(t.Context(), filepath.Join(dir, sitePath), load(t, sources...), simulator))
	return http.FileServer(http.Dir(dir))
}

func listen(t testing.TB, handler http.Handler) string {
	started := httptest.NewServer(handler)
	t.Cleanup(started.Close)
	return started.URL
}

func load(t testing.TB, sources ...string) (scenarios []scenario.Scenario) {
	for _, source := range sources {
		s, err := scenario.Load(source)
		require.NoError(t, err)
		scenarios = append(scenarios, s)
	}
	return scenarios
}

func builtin(t testing.TB, name string) scenario.Scenario { return load(t, name)[0] }

func lessons(t testing.TB) (names []string) {
	for _, name := range scenario.Builtins() {
		if builtin(t, name).Lesson != nil {
			names = append(names, name)
		}
	}
	return names
}

func fileOf(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// pausesOf runs a scenario as the command does.
func pausesOf(t testing.TB, s scenario.Scenario) (pauses []*sim.Pause, measured scenario.Measurement) {
	ready, err := s.NewRun()
	require.NoError(t, err)
	ready.Simulator.Observe(func(p *sim.Pause) error {
		pauses = append(pauses, p)
		return nil
	}, 0)
	measured, err = ready.Measure(t.Context())
	require.NoError(t, err)
	return pauses, measured
}

// endless runs out of memory at once, and with a larger heap runs for days.
const endless = `{collector: g1, heap: {size: 4m, region_size: 64k}, workload: {phases: [
	{allocate: 6m, populations: [{size: 1k, lifetime: immortal}]}, {allocate: 1000t, populations: [{size: 32, lifetime: 1k}]}]}}`

const shopTrace = "../../../cli/testdata/released/shop.trace"

func contentOf(t testing.TB, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
