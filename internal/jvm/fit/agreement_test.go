package fit

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
)

// randomScenario has a live set of up to half the heap, and may have a heap that grows, large objects,
// requested collections and outliers. Its objects pack well into PLABs, since a log counts their waste as
// occupancy, which no fit could tell from live data.
func randomScenario(r *rand.Rand, selection string) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	heap := 32 << r.IntN(2)
	flags := fmt.Sprintf("%s -Xmx%dm -Xms%dm %s", selection, heap, heap>>r.IntN(2), pick("", "-Xmn6m", "-Xmn10m"))
	var phases strings.Builder
	for range 1 + r.IntN(3) {
		share := 1 + r.IntN(8)
		fmt.Fprintf(&phases, `
    - allocate: %dm
      %s
      populations:
        - {share: 90, size: 4000, lifetime: {exponential: {mean: %dk}}}
        - {share: %d, size: 4000, lifetime: {exponential: {mean: %dm}}}
        %s`, 100+r.IntN(200), pick("", "", "collect: global", "collect: concurrent"), 1+r.IntN(300),
			share, 1+r.IntN(heap*30/share), pick("", "", "- {share: 5, size: 1500k, lifetime: 4m}"))
	}
	return fmt.Sprintf(`
jdk: %s
jvm_flags: %s
seed: %d
cost: {allocation_rate: %dm, copy_rate: %dm, pause_ms: %d, outliers: [%s]}
workload:
  phases:
    - {allocate: %dm, populations: [{size: 4000, lifetime: immortal}]}%s
`, pick("11", "17", "21", "25"), flags, r.IntN(1000), 50+r.IntN(500), 100+r.IntN(400), 1+r.IntN(3),
		pick("", "{every: 20, delay_ms: 80}"), 1+r.IntN(heap/6), phases.String())
}

// figuresOfLog returns the numbers that the command log gives, under the names of a run's figures.
func figuresOfLog(t *testing.T, log *gclog.Log) map[string]float64 {
	summary := log.Summary()
	text, err := json.Marshal(summary)
	require.NoError(t, err)
	var members map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(text, &members))
	figures := map[string]float64{}
	for name, member := range members {
		var value float64
		if json.Unmarshal(member, &value) == nil {
			figures[name] = value
		}
	}
	for kind, count := range summary.Pauses {
		figures[countFigure(kind)] = float64(count)
	}
	return figures
}

func agree(name string, got, want, tolerance float64) bool {
	unit := report.Describe(name).Unit
	if strings.Contains(name, "mu_") { // a utilisation is checked by the share that it leaves to pauses
		got, want = 1-got, 1-want
	} else if unit == "" && name != "mark_cons" && math.Abs(got-want) <= 1 && min(got, want) > 0 {
		return true
	}
	return math.Abs(got-want) <= tolerance*want
}

// A log begins at the first pause and ends at the last, and a run covers the whole program.
var differByTheEnds = []string{"bytes_allocated", "measured_ms", "gc_percent", "peak_committed_bytes"}

func TestRunLogAndFitAgreeOnEveryFigureThatTheVerdictClaims(t *testing.T) {
	seeds := 4
	if long.Wanted() {
		seeds = 40
	}
	selections := []string{"-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseParallelGC", "-Xgcpolicy:balanced"}
	for _, selection := range selections {
		t.Run(selection, func(t *testing.T) {
			t.Parallel()
			claims := 0
			for seed := range seeds {
				claims += checkAgreement(t, randomScenario(rand.New(rand.NewPCG(uint64(seed), 20)), selection))
			}
			t.Logf("%.1f claims a scenario", float64(claims)/float64(seeds))
			assert.Greater(t, claims, 15*seeds, "a verdict that claims nothing would agree with anything")
		})
	}
}

// checkAgreement returns the number of figures that the fit claimed.
func checkAgreement(t *testing.T, yaml string) (claims int) {
	log, truth := simulatedLog(t, yaml)
	_, s := fitOf(t, log)
	if truth.Outcome == sim.OutOfMemory {
		assert.Error(t, s.Fitted.RequireLeastHeap(), yaml)
	}
	logged := figuresOfLog(t, log)
	fitted, _ := runWith(t, s, "")
	for _, figure := range fitted.Figures {
		name := figure.Name
		ran, known := truth.Figure(name)
		if report.Describe(name).Span == report.Given || !known {
			continue
		}
		claims++
		assert.Contains(t, s.Fitted.Figures, name)
		read, inLog := logged[name]
		if !inLog { // the row that it rests on is a near relation, so it may be further off
			assert.True(t, agree(name, figure.Value, ran.Value, 2*usualTolerance),
				"%s: fit %g, run %g, of %s", name, figure.Value, ran.Value, yaml)
			continue
		}
		const rounding = 0.01
		assert.True(t, agree(name, figure.Value, read, usualTolerance+rounding),
			"%s: fit %g, log %g, of %s", name, figure.Value, read, yaml)
		if !slices.Contains(differByTheEnds, name) {
			assert.True(t, agree(name, read, ran.Value, rounding),
				"%s: log %g, run %g, of %s", name, read, ran.Value, yaml)
		}
	}
	return claims
}
