package fit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func open(t *testing.T, path string) *gclog.Log {
	log, err := logfile.Open(path)
	require.NoError(t, err)
	return log
}

func warningsWith(t *testing.T, s scenario.Scenario, flags string) string {
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	_, err = run.Execute(t.Context())
	require.NoError(t, err)
	return strings.Join(run.Warnings(), "\n")
}

func doubts(fit *Fit, about string) bool {
	return slices.ContainsFunc(fit.Verdict.Unanswered, func(q scenario.Question) bool { return strings.Contains(q.About, about) })
}

func TestALedgerHoldsWhatIsDemanded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var demands []demand
		var clock, bytes float64
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			length := rapid.Float64Range(1e6, 1e9).Draw(t, "length")
			bytes = rapid.Float64Range(0, bytes+length).Draw(t, "bytes")
			share := rapid.Float64Range(0, 1).Draw(t, "share")
			demands = append(demands, demand{from: clock, to: clock + length, share: share, most: 1, bytes: bytes, slack: liveSlack * bytes})
			clock += length
		}
		mean := rapid.Float64Range(1e3, 1e8).Draw(t, "mean")
		streams := newLedger(mean, 0, demands).streams
		for _, d := range demands {
			const rounding = 10
			require.GreaterOrEqual(t, held(streams, d.to), d.bytes-d.slack-rounding)
			require.LessOrEqual(t, held(streams, d.to), d.bytes+d.slack+mean+rounding, "only turnover can be too much")
			require.InDelta(t, 0.5, shareOf(streams, d.from), 0.5+1e-9)
		}
	})
}

// shapes are programs whose live set peaks at 150m, in a heap of 256m.
var shapes = map[string]string{
	"a late load": `
    - {allocate: 1g, populations: [{size: 1k, lifetime: 0}]}
    - {allocate: 150m, populations: [{size: 1k, lifetime: immortal}]}
    - {allocate: 2g, collect: global, populations: [{size: 1k, lifetime: 0}]}`,
	"a sawtooth": `
    - repeat: 5
      phases:
        - {allocate: 600m, collect: global, populations: [{share: 3, size: 1k, lifetime: 0}, {size: 1k, lifetime: 0}]}
        - {allocate: 150m, collect: global, populations: [{size: 1k, lifetime: 151m}]}`,
	"growth by humongous objects": `
    - {allocate: 3g, collect: global, populations: [{share: 19, size: 1k, lifetime: 0}, {size: 1m, lifetime: immortal}]}`,
	"a cache that turns over": `
    - {allocate: 8g, collect: global, populations: [{share: 9, size: 1k, lifetime: 0}, {size: 1k, lifetime: {exponential: {mean: 1500m}}}]}`,
}

func TestAFitRunsOutOfMemoryWhereItsProgramDoes(t *testing.T) {
	for name, phases := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log, _ := simulatedLog(t, "jvm_flags: -XX:+UseG1GC -Xmx256m -Xmn24m\nworkload:\n  phases:"+phases)
			fit, s := fitOf(t, log)
			assert.False(t, doubts(fit, "a smaller heap"), "%v", fit.Verdict)
			assert.Equal(t, fit.Real.Fulls, fit.Simulated.Fulls)
			assert.Equal(t, sim.OutOfMemory, runWith(t, s, "-Xmx126m -Xms126m").Outcome)
			assert.Equal(t, sim.OK, runWith(t, s, "-Xmx190m -Xms190m").Outcome)
		})
	}
}

func TestAFitGrowsItsHeapAsTheLogDid(t *testing.T) {
	log, truth := simulatedLog(t, "jvm_flags: -XX:+UseG1GC -Xms32m -Xmx2g\nworkload:\n  phases:"+shapes["a late load"])
	_, s := fitOf(t, log)
	assert.Equal(t, 2*units.GiB, s.Heap.Size)
	assert.Less(t, s.Heap.InitialSize, truth.PeakCommitted)
	assert.InEpsilon(t, float64(truth.PeakCommitted), float64(runWith(t, s, "").PeakCommitted), 0.5)
}

func TestARunWarnsOnlyOfWhatItAsks(t *testing.T) {
	log, _ := simulatedLog(t, strings.Replace(fmt.Sprintf(known, "512m", 17), "final_gc: true", "", 1))
	_, s := fitOf(t, log)
	assert.Empty(t, warningsWith(t, s, "-Xmn20m"))
	assert.Contains(t, warningsWith(t, s, "-Xmn32m"), "regionsim record")
	assert.Contains(t, warningsWith(t, s, "-Xms256m -Xmx256m"), "cannot answer for a smaller heap")
	assert.NotContains(t, warningsWith(t, s, "-Xmx1g"), "a smaller heap")
	assert.Contains(t, warningsWith(t, s, "-XX:+UseSerialGC"), "cannot answer for another collector")
}

// The logs are of one program that keeps 150 MiB, and runs out of memory on a real JVM in 128m.
func TestRealLogsOfAKnownLiveSet(t *testing.T) {
	for _, name := range []string{"explicit", "bursts", "buffers", "buffers-jdk8"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fit, s := fitOf(t, open(t, corpus.Path(t, "cases", "fit", name+".log.gz")))
			assert.InEpsilon(t, float64(150*units.MiB), float64(fit.Live.Held), liveTolerance)
			assert.Equal(t, sim.OutOfMemory, runWith(t, s, "-Xmx128m -Xms128m").Outcome)
			assert.Equal(t, sim.OK, runWith(t, s, "").Outcome)
			if name == "buffers-jdk8" { // a known miss: JDK 8 fails its evacuations there, and the rules are JDK 11's
				assert.True(t, doubts(fit, "the number of pauses"))
				return
			}
			assert.InEpsilon(t, fit.Real.Evacuations, fit.Simulated.Evacuations, 0.12)
			assert.Equal(t, fit.Real.Fulls, fit.Simulated.Fulls)
			if name == "bursts" {
				assert.InEpsilon(t, float64(fit.Real.Promoted), float64(fit.Simulated.Promoted), 0.2)
				assert.InEpsilon(t, fit.Real.Markings, fit.Simulated.Markings, 0.25)
			}
		})
	}
}

func TestTheHeaderOfAnOldLog(t *testing.T) {
	_, s := fitOf(t, open(t, corpus.Path(t, "cases", "fit", "header-region.log")))
	assert.Equal(t, 4*units.MiB, s.Heap.RegionSize)
	_, s = fitOf(t, open(t, corpus.Path(t, "cases", "fit", "jdk7-max32.log")))
	assertKeys(t, s, map[string]string{"g1.max_tenuring_threshold": "15"})
}

func TestPublicLogsKeepTheirLiveSetOrSayNot(t *testing.T) {
	// These must do better than say so.
	reproduced := []string{"jdk7-details-tospace-full.log", "jdk7-rotated.log.gz", "jdk8-details-tospace-full.log.gz", "jdk8-tenuring-humongous-unindented.log.gz"}
	paths, _ := filepath.Glob(corpus.Path(t, "gclogs", "jdk*"))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			log := open(t, path)
			summary := log.Summary()
			if summary.Pauses[sim.Young] < minPauses {
				_, err := Scenario(t.Context(), log, func(float64) {})
				require.ErrorContains(t, err, "young pauses")
				return
			}
			fit, _ := fitOf(t, log)
			assert.False(t, fit.Simulated.OutOfMemory)
			if summary.LiveSet.After == sim.Young {
				return
			}
			isNear := within(fit.Live.Held, summary.LiveSet.Peak, liveTolerance)
			assert.True(t, isNear || doubts(fit, "a smaller heap"), "holds %s of %s", fit.Live.Held, summary.LiveSet.Peak)
			if slices.Contains(reproduced, filepath.Base(path)) {
				assert.True(t, isNear && fit.Live.Reproduced(), "%+v", fit.Live)
			}
		})
	}
}
