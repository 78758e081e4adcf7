package web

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

	"github.com/regionsim/regionsim/scenario"
)

func newTestServer(t testing.TB, names ...string) *server {
	var scenarios []scenario.Scenario
	for _, name := range names {
		scenarios = append(scenarios, builtin(t, name))
	}
	s, err := newServer(scenarios)
	require.NoError(t, err)
	return s
}

// endlessServer offers one source, "endless", that would run for days.
func endlessServer(t *testing.T) *server {
	endless, err := scenario.Read("endless", strings.NewReader(
		"{heap: {size: 8m, region_size: 64k}, workload: {phases: [{allocate: 1000t, populations: [{size: 32, lifetime: 1k}]}]}}"))
	require.NoError(t, err)
	endless.Name = "endless"
	s, err := newServer([]scenario.Scenario{endless})
	require.NoError(t, err)
	return s
}

func startServer(t testing.TB, s *server) *httptest.Server {
	started := httptest.NewServer(s.handler("lectern.test"))
	t.Cleanup(started.Close)
	return started
}

func newRunRequest(ctx context.Context, t testing.TB, started *httptest.Server, source string, settings map[string]string) *http.Request {
	body, err := json.Marshal(runRequest{source, settings})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, started.URL+"/run", strings.NewReader(string(body)))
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

func ask(t testing.TB, started *httptest.Server, source string, settings map[string]string) (response runResponse) {
	status, body := send(t, started, newRunRequest(t.Context(), t, started, source, settings))
	require.Equal(t, http.StatusOK, status, body)
	require.NoError(t, json.Unmarshal([]byte(body), &response))
	return response
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	started := startServer(t, newTestServer(t, "humongous"))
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
	started := startServer(t, newTestServer(t, "generations"))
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
		status, body := send(t, started, newRunRequest(t.Context(), t, started, c.source, map[string]string{c.key: c.value}))
		assert.Equal(t, 4, status/100, c.key)
		assert.Contains(t, body, c.want)
	}
}

func TestDownloadedFileGivesTheSameRun(t *testing.T) {
	started := startServer(t, newTestServer(t, "aging"))
	served := ask(t, started, "aging", map[string]string{"workers": "4", "balanced.selector": "oracle"}).Run
	saved, err := scenario.Read("aging.yaml", strings.NewReader(served.File))
	require.NoError(t, err)
	assert.Equal(t, served.Totals, runOf(t, saved).Totals)
	assert.NotEqual(t, served.Totals, ask(t, started, "aging", nil).Run.Totals)
}

// A slider that is moved alone must never lead to an impossible setting.
func TestEveryOptionOfALessonIsValid(t *testing.T) {
	for _, source := range newTestServer(t, lessonNames(t)...).sources {
		for _, c := range source.controlsFor(source.scenario) {
			assert.Contains(t, c.values, c.Value, c.Key)
			for _, value := range c.values {
				changed, err := source.with(map[string]string{c.Key: value})
				require.NoError(t, err)
				assert.NoError(t, changed.Validate(), "%s with %s=%s", changed.Name, c.Key, value)
				spelled, _ := changed.Get(c.Key)
				assert.Equal(t, value, spelled, c.Key)
			}
		}
	}
}

func TestSourcesWithOneNameAreKeptApart(t *testing.T) {
	assert.NotNil(t, newTestServer(t, "aging", "aging").find("aging (2)"))
}

func TestRunsAreBounded(t *testing.T) {
	byPauses, byTime := endlessServer(t), endlessServer(t)
	byPauses.maxPauses, byTime.maxTime = 5, 30*time.Millisecond

	result := ask(t, startServer(t, byPauses), "endless", nil).Run
	assert.Len(t, result.Frames, 5)
	assert.Contains(t, result.Notices[0], "Stopped after 5 pauses")
	assert.Contains(t, ask(t, startServer(t, byTime), "endless", nil).Run.Notices[0], "Stopped after 30ms")
}

func TestRunStopsWhenItsClientGoes(t *testing.T) {
	s := endlessServer(t)
	s.maxTime, s.maxPauses = time.Hour, 1<<30
	started := startServer(t, s)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	request := newRunRequest(ctx, t, started, "endless", nil)
	go func() { _, _ = started.Client().Do(request) }()

	require.Eventually(t, func() bool { return len(s.slots) == 1 }, 20*time.Second, time.Millisecond)
	leave()
	require.Eventually(t, func() bool { return len(s.slots) == 0 }, 20*time.Second, time.Millisecond)
}

// BenchmarkLessonAnswer is the server's share of the wait after a slider moves.
func BenchmarkLessonAnswer(b *testing.B) {
	names := lessonNames(b)
	started := startServer(b, newTestServer(b, names...))
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NotNil(b, ask(b, started, name, nil).Run)
			}
		})
	}
}
