package fit

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The logs are of one program that keeps 150 MiB, and runs out of memory on a real JVM in 128m.
func TestRealLogsOfAKnownLiveSet(t *testing.T) {
	long.Only(t)
	for _, name := range []string{"explicit", "bursts", "buffers", "buffers-jdk8"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fit, s := fitOf(t, open(t, corpus.Path(t, "cases", "fit", name+".log.gz")))
			assert.InEpsilon(t, float64(150*units.MiB), rowOf(t, fit, "peak live set").simulated, closeTolerance)
			assert.Equal(t, sim.OutOfMemory, outcomeWith(t, s, "-Xmx128m -Xms128m"))
			assert.Equal(t, sim.OK, outcomeWith(t, s, ""))
			if name == "buffers-jdk8" { // a known miss: JDK 8 fails its evacuations there, and the rules are JDK 11's
				assert.Error(t, s.Fitted.Require("evacuation_failures"))
				return
			}
			assertRow(t, fit, "full collections", 0)
			if name != "bursts" {
				assertRow(t, fit, "young and mixed pauses", 0.12)
				return
			}
			assertRow(t, fit, "allocated", 0.02)
			assertRow(t, fit, "promoted", 0.2)
			assertRow(t, fit, "remark pauses", 0.25)
			// A known miss: the program's batches leave whole regions empty. A few of the scenario's long-lived objects
			// lie among them, so each cycle ends with a mixed pause that the log does not have.
			assertRow(t, fit, "young and mixed pauses", 0.25)
			assert.Error(t, s.Fitted.Require("pauses_mixed"))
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
	long.Only(t)
	// These must do better than say so.
	reproduced := []string{
		"jdk7-details-tospace-full.log", "jdk7-rotated.log.gz", "jdk8-details-tospace-full.log.gz",
		"jdk8-tenuring-humongous-unindented.log.gz",
	}
	paths, _ := filepath.Glob(corpus.Path(t, "gclogs", "jdk*"))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			log := open(t, path)
			summary := log.Summary()
			if summary.Pauses[sim.Young]+summary.Pauses[sim.Full] < logged.FewestPauses {
				_, err := Scenario(t.Context(), log, func(float64) {})
				require.ErrorContains(t, err, "young pauses")
				return
			}
			fit, s := fitOf(t, log)
			assert.NotEqual(t, "anything", s.Fitted.Unanswered[0].About)
			held, peak := rowOf(t, fit, "peak live set").simulated, float64(summary.LiveSet.Peak)
			isNear := math.Abs(held-peak) <= closeTolerance*peak
			assert.True(t, isNear || s.Fitted.RequireLeastHeap() != nil, "holds %.0f of %.0f", held, peak)
			if slices.Contains(reproduced, filepath.Base(path)) {
				assert.True(t, isNear && rowOf(t, fit, "median").passed(), "holds %.0f of %.0f", held, peak)
			}
		})
	}
}

// Both JVMs ran with -Xmx360m -Xmn120m.
func TestFitToSerialAndParallel(t *testing.T) {
	for _, name := range []string{"serial", "parallel"} {
		log := open(t, corpus.Path(t, "services", "cache", name+".log.gz"))
		fit, s := fitOf(t, log)
		assert.EqualValues(t, name, s.Collector)
		assert.Equal(t, 360*units.MiB, s.Heap.Size)
		assert.Contains(t, string(fit.YAML), " -Xmn120m ")
		assertRow(t, fit, "young pauses", 0.05)
		assertRow(t, fit, "copied", 0.1)
	}
}
