package logfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func generationalFigures(s gclog.Summary) string {
	return fmt.Sprintf("%s %d young %d full %d failed, %d survived %d promoted, %.1f ms", s.Collector,
		s.Pauses[sim.Young], s.Pauses[sim.Full], *s.EvacuationFailures, *s.Survived, *s.Promoted, s.Total)
}

// The logs are of testdata/java/Grow.java. The figures are from a separate script that adds up their lines.
func TestSerialAndParallel(t *testing.T) {
	for name, want := range map[string]string{
		"serial-jdk17":   "serial 16 young 10 full 1 failed, 12509184 survived 26280960 promoted, 265.5 ms",
		"serial-jdk25":   "serial 17 young 12 full 4 failed, 10058752 survived 36432896 promoted, 384.6 ms",
		"parallel-jdk17": "parallel 14 young 12 full 0 failed, 14031872 survived 20963328 promoted, 392.6 ms",
		"parallel-jdk25": "parallel 13 young 12 full 0 failed, 12672000 survived 20127744 promoted, 491.2 ms",
	} {
		text := textOf(t, "../testdata/generations/"+name+".log.gz")
		_, headless, _ := strings.Cut(text, "GC(0)")
		for _, text := range []string{text, "GC(0)" + headless} {
			log := mustParse(t, text)
			assert.Empty(t, log.Warnings, name)
			s := log.Summary()
			assert.Equal(t, want, generationalFigures(s))
			assert.InEpsilon(t, 400_000*512, float64(*s.Allocated), 0.05, name)
			assert.InEpsilon(t, 34_000*512, float64(s.LiveSet.Peak), 0.15, name)
		}
	}
}

func TestSerialAndParallelOfAService(t *testing.T) {
	for name, want := range map[string]string{
		"serial":   "serial 20 young 1 full 0 failed, 210568192 survived 256323584 promoted, 1884.0 ms",
		"parallel": "parallel 21 young 1 full 0 failed, 303415296 survived 269938688 promoted, 1329.9 ms",
	} {
		assert.Equal(t, want, generationalFigures(summaryOf(t, corpus.Path(t, "services", "cache", name+".log.gz"))))
	}
}

func TestAPlainSerialLogLeavesOutWhatItDoesNotShow(t *testing.T) {
	want := summaryOf(t, "../testdata/generations/serial-jdk17.log.gz")
	text := textOf(t, "../testdata/generations/serial-jdk17-plain.log.gz")
	got := mustParse(t, text).Summary()
	assert.Equal(t, want.PauseTimes, got.PauseTimes)
	assert.Nil(t, got.Survived)
	assert.Nil(t, got.EvacuationFailures)

	_, headless, _ := strings.Cut(text, "\n")
	got = mustParse(t, headless).Summary()
	assert.Equal(t, want.Pauses, got.Pauses)
	assert.Equal(t, "serial-or-parallel", got.Collector)
}

// nested is written in the layout of JDK 11: a young pause, one given up, and one whose promotion fails.
const nested = `[0.1s] Using Serial
[1.000s] GC(0) Pause Young (Allocation Failure)
[1.002s] GC(0) DefNew: 8192K->900K(9216K)
[1.002s] GC(0) Tenured: 0K->100K(22528K)
[1.002s] GC(0) Pause Young (Allocation Failure) 8M->0M(31M) 2.000ms
[2.000s] GC(1) Pause Young (Allocation Failure)
[2.000s] GC(2) Pause Full (Allocation Failure)
[2.020s] GC(2) Pause Full (Allocation Failure) 28M->17M(31M) 20.000ms
[2.020s] GC(1) DefNew: 9092K->0K(9216K)
[2.020s] GC(1) Tenured: 20000K->17637K(22528K)
[2.020s] GC(1) Pause Young (Allocation Failure) 28M->17M(31M) 20.250ms
[3.000s] GC(3) Pause Young (Allocation Failure)
[3.010s] GC(3) Promotion failed
[3.010s] GC(4) Pause Full (Allocation Failure)
[3.040s] GC(4) Pause Full (Allocation Failure) 30M->17M(31M) 30.000ms
[3.040s] GC(3) DefNew: 8192K->0K(9216K)
[3.040s] GC(3) Tenured: 17637K->17700K(22528K)
[3.040s] GC(3) Pause Young (Allocation Failure) 25M->17M(31M) 40.000ms
`

func TestAFullCollectionInsideAYoungPauseCountsOnce(t *testing.T) {
	log := mustParse(t, nested)
	assert.Empty(t, log.Warnings)
	require.Len(t, log.Runs, 1)
	var lengths []units.Millis
	for _, p := range log.Runs[0].Pauses {
		lengths = append(lengths, p.Duration)
	}
	assert.Equal(t, []units.Millis{2, 20.25, 10, 30}, lengths)
	assert.Equal(t, "serial 2 young 2 full 1 failed, 921600 survived 102400 promoted, 62.2 ms",
		generationalFigures(log.Summary()))
}
