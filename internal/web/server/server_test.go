package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/scenario"
)

func builtin(t testing.TB, name string) scenario.Scenario {
	s, err := scenario.Load(name)
	require.NoError(t, err)
	return s
}

func serverOf(t testing.TB, scenarios ...scenario.Scenario) *server {
	lab, err := web.NewLab(scenarios)
	require.NoError(t, err)
	s, err := newServer(lab)
	require.NoError(t, err)
	return s
}

func startServer(t testing.TB, s *server) *httptest.Server {
	started := httptest.NewServer(s.handler("lectern.test"))
	t.Cleanup(started.Close)
	return started
}

func newRunRequest(
	ctx context.Context, t testing.TB, started *httptest.Server, source string, settings map[string]string,
) *http.Request {
	body, err := json.Marshal(map[string]any{"source": source, "settings": settings})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, started.URL+"/run",
		strings.NewReader(string(body)))
	require.NoError(t, err)
	return request
}

func send(t testing.TB, started *httptest.Server, request *http.Request) (status int, body string) {
	response, err := started.Client().Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	started := startServer(t, serverOf(t, builtin(t, "humongous")))
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"localhost:8080", "", http.StatusOK},
		{"LOCALHOST:8080", "http://localhost:8080", http.StatusOK},
		{"127.0.0.1:8080", "http://127.0.0.1:8080", http.StatusOK},
		{"[::1]:8080", "", http.StatusOK},
		{"lectern.test", "http://lectern.test", http.StatusOK},
		{"other.test:8080", "", http.StatusForbidden},
		{"other.test:8080", "http://other.test:8080", http.StatusForbidden},
		{"localhost.other.test", "", http.StatusForbidden},
		{"192.0.2.1:8080", "", http.StatusForbidden},
		{"localhost:8080", "http://other.test", http.StatusForbidden},
		{"localhost:8080", "http://localhost:3000", http.StatusForbidden},
		{"localhost:8080", "null", http.StatusForbidden},
	} {
		front, err := http.NewRequestWithContext(t.Context(), http.MethodGet, started.URL, nil)
		require.NoError(t, err)
		for _, request := range []*http.Request{front, newRunRequest(t.Context(), t, started, "humongous", nil)} {
			request.Host = c.host
			request.Header.Set("Origin", c.origin)
			status, _ := send(t, started, request)
			assert.Equal(t, c.want, status, "%s %+v", request.Method, c)
		}
	}
}

func TestBrowserCanNameOnlyWhatIsOffered(t *testing.T) {
	started := startServer(t, serverOf(t, builtin(t, "generations")))
	path := filepath.Join(t.TempDir(), "mine.yaml")
	file, err := builtin(t, "generations").YAML()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, file, 0o600))

	for _, c := range []struct{ source, key, value, want string }{
		{path, "workers", "1", "no source is called"},
		{"generations", "workload.trace", path, "is not a setting of this page"},
		{"generations", "jvm_flags", "-Xmx1t", "is not a setting of this page"},
		{"generations", "heap.size", "1t", `heap.size cannot be "1t" here`},
		{"generations", "workers", strings.Repeat("1", maxRequestBytes), "request body too large"},
	} {
		status, body := send(t, started,
			newRunRequest(t.Context(), t, started, c.source, map[string]string{c.key: c.value}))
		assert.Equal(t, 4, status/100, c.key)
		assert.Contains(t, body, c.want)
	}
}

func TestRunStopsWhenItsClientGoes(t *testing.T) {
	endless := builtin(t, "generations")
	require.NoError(t, endless.Set("workload.phases.serve.allocate", "1000t"))
	s := serverOf(t, endless)
	s.lab.MaxTime, s.lab.MaxPauses = time.Hour, 1<<30
	started := startServer(t, s)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	request := newRunRequest(ctx, t, started, "generations", nil)
	go func() { _, _ = started.Client().Do(request) }()

	require.Eventually(t, func() bool { return len(s.slots) == 1 }, 20*time.Second, time.Millisecond)
	leave()
	require.Eventually(t, func() bool { return len(s.slots) == 0 }, 20*time.Second, time.Millisecond)
}
