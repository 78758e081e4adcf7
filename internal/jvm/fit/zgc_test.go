package fit

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/observe/report"
)

const zgcLogs = "../../../testdata/zgc/"

func TestAFitOfARealLogOfZGC(t *testing.T) {
	fit, s := fitOf(t, open(t, zgcLogs+"stream/roomy.log.gz"))
	assertKeys(t, s, map[string]string{"collector": "zgc", "jdk": "25", "heap.size": "1g", "zgc.workers": "1"})
	for _, title := range []string{"cycles", "allocated", "relocated", "time of the workers", "peak live set"} {
		assertRow(t, fit, title, closeTolerance)
	}
	measured, warnings := runWith(t, s, "")
	assert.Empty(t, warnings)
	stalls, given := measured.Figure("allocation_stalls")
	assert.True(t, given && stalls.Value == 0)

	// The JVM had 30 to 35 in this heap.
	measured, _ = runWith(t, s, "-Xms192m -Xmx192m")
	assert.Greater(t, measured.AllocationStalls, 5)
}

func TestAFitOfZGCHasTheThreadsThatStalledTogether(t *testing.T) {
	m, err := modelOf(open(t, zgcLogs+"cache/tight.log.gz"))
	require.NoError(t, err)
	assert.Equal(t, 4, m.threads)
}

func TestAFitOfZGCAsksForTheCyclesThatTheProgramDid(t *testing.T) {
	long.Only(t)
	fit, _ := fitOf(t, open(t, zgcLogs+"h2/every32.log.gz"))
	assertRow(t, fit, "minor", 0)
	assertRow(t, fit, "major", 0)
}

func randomZGC(r *rand.Rand) string {
	return fmt.Sprintf(`
jvm_flags: -XX:+UseZGC -Xms%dm -Xmx128m -XX:ActiveProcessorCount=%d
cost: {allocation_rate: %dm, mark_rate: %dm, copy_rate: 300m, jitter_percent: 0}
workload:
  threads: %d
  phases:
    - {allocate: %dm, populations: [{size: 8k, lifetime: immortal}]}
    - allocate: 1500m
      populations:
        - {share: 90, size: 8k, lifetime: {exponential: {mean: 100k}}}
        - {share: %d, size: 8k, lifetime: {exponential: {mean: %dm}}}
`, 128>>r.IntN(3), 2<<r.IntN(2), 100+r.IntN(1500), 100+r.IntN(300), 1+3*r.IntN(2),
		1+r.IntN(20), 2+r.IntN(10), 20+r.IntN(200))
}

func TestAFitOfZGCGivesOnlyFiguresThatAgreeWithTheLog(t *testing.T) {
	seeds := 2
	if long.Wanted() {
		seeds = 8
	}
	claims := 0
	for seed := range seeds {
		yaml := randomZGC(rand.New(rand.NewPCG(uint64(seed), 25)))
		log, _ := simulatedLog(t, yaml)
		_, s := fitOf(t, log)
		logged := figuresOfLog(t, log)
		fitted, _ := runWith(t, s, "")
		for _, figure := range fitted.Figures {
			read, inLog := logged[figure.Name]
			if !inLog || report.Describe(figure.Name).Span == report.Given {
				continue
			}
			claims++
			const ends = 0.05 // A log begins at the first cycle, and a run covers the whole program.
			assert.True(t, agree(figure.Name, figure.Value, read, usualTolerance+ends),
				"%s: fit %g, log %g, of %s", figure.Name, figure.Value, read, yaml)
		}
	}
	assert.Greater(t, claims, 8*seeds, "a verdict that claims nothing would agree with anything")
}
