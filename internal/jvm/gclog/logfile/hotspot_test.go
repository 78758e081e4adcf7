package logfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const sample = "../testdata/decorators/default.log.gz"

func textOf(t testing.TB, path string) string {
	t.Helper()
	file, err := textio.Open(path)
	require.NoError(t, err)
	defer file.Close()
	text, err := file.ReadAll(1 << 24)
	require.NoError(t, err)
	return string(text)
}

func parse(text string) (*gclog.Log, error) {
	file, err := textio.NewReader("gc.log", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Read(file)
}

func mustParse(t *testing.T, text string) *gclog.Log {
	t.Helper()
	log, err := parse(text)
	require.NoError(t, err)
	return log
}

func summaryOf(t *testing.T, paths ...string) gclog.Summary {
	t.Helper()
	log, err := Open(paths...)
	require.NoError(t, err)
	s := log.Summary()
	s.Files = nil
	return s
}

// The files are outputs of one JVM, so they must agree wherever they have the figure.
func TestEveryDecoratorGivesTheSameFigures(t *testing.T) {
	want := summaryOf(t, sample)
	require.Equal(t, len(regexp.MustCompile(`Pause Young.*ms`).FindAllString(textOf(t, sample), -1)),
		want.Pauses[sim.Young]+want.Pauses[sim.Mixed])
	for _, name := range []string{"every", "none", "timemillis", "timenanos", "plain"} {
		got := summaryOf(t, "../testdata/decorators/"+name+".log.gz")
		assert.Equal(t, want.PauseTimes, got.PauseTimes, name)
		assert.Equal(t, want.Allocated, got.Allocated, name)
		if name != "plain" {
			assert.Equal(t, want.Survival, got.Survival, name)
		}
		if name == "none" {
			assert.Zero(t, got.AllocationRate)
		} else {
			assert.InEpsilon(t, float64(want.AllocationRate), float64(got.AllocationRate), 0.05, name)
		}
	}
}

// The log is of Churn, which keeps one byte in 16, and 4 MiB in all.
func TestFiguresMatchTheProgram(t *testing.T) {
	s := summaryOf(t, sample)
	assert.InEpsilon(t, float64(200*units.MiB), float64(*s.Allocated), 0.05)
	assert.InDelta(t, 1.0/16, s.Survival[0].Rate(), 0.01)
	assert.Greater(t, s.Survival[1].Rate(), 0.95)
	assert.Equal(t, sim.Full, s.LiveSet.After)
	assert.InDelta(t, float64(5*units.MiB), float64(s.LiveSet.Median), float64(units.MiB))
}

func TestRotatedFilesAreJoinedInAnyOrder(t *testing.T) {
	files, _ := filepath.Glob("../testdata/rotated/*")
	require.Len(t, files, 4)
	want := summaryOf(t, sample)
	for range 2 {
		got := summaryOf(t, files...)
		assert.Equal(t, 1, got.Runs)
		assert.Zero(t, got.Unfinished)
		assert.Equal(t, want.PauseTimes, got.PauseTimes)
		assert.Equal(t, want.Survival, got.Survival)
		slices.Reverse(files)
	}
}

func TestAMissingFileDoesNotDistortTheRates(t *testing.T) {
	log, err := Open("../testdata/rotated/gc.log.00.gz", "../testdata/rotated/gc.log.02.gz")
	require.NoError(t, err)
	gaps := 0
	for _, p := range log.Runs[0].Pauses[1:] {
		if !p.Follows {
			gaps++
			assert.Zero(t, p.Mutator)
		}
	}
	assert.Equal(t, 1, gaps)
}

func TestRegionSizeIsInferredWithoutAHeader(t *testing.T) {
	log := mustParse(t, `GC(9) Eden regions: 10->0(10)
GC(9) Survivor regions: 2->1(2)
GC(9) Old regions: 5->6
GC(9) Pause Young (Normal) (G1 Evacuation Pause) 66M->25M(256M) 1.000ms`)
	assert.Equal(t, 4*units.MiB, log.Runs[0].JVM.RegionSize)
	assert.Equal(t, 4*units.MiB, log.Runs[0].Pauses[0].Promoted)
}

func TestLogsAsPeopleSaveThem(t *testing.T) {
	clean := textOf(t, sample)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	commas := regexp.MustCompile(`(\d)\.(\d+m?s)`).ReplaceAllString(clean, "$1,$2")
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16,
		"CRLF, spaces":     strings.ReplaceAll(clean, "\n", "  \r\n\r\n"),
		"no final newline": strings.TrimSpace(clean),
		"no-break spaces":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"a very long line": strings.Repeat("x", textio.MaxLine+1) + "\n" + clean,
		"upper case":       strings.ToUpper(clean),
		"decimal commas":   commas,
		"program output": strings.ReplaceAll(clean, "\n",
			"\nUsing Parallel streams [pool-1] Pause Young players\nworking... "),
		"container prefix": strings.ReplaceAll(clean, "\n[", "\n2026-01-02T03:04:05.678Z stdout F ["),
	} {
		assert.Equal(t, mustParse(t, clean).Summary(), mustParse(t, text).Summary(), name)
	}
}

// logrotate's copytruncate leaves a hole of zeros, and the JVM writes on after it.
func TestThePauseAfterAHoleCounts(t *testing.T) {
	log := mustParse(t, strings.Repeat("\x00",
		3*textio.MaxLine)+"[1.000s][info][gc] GC(7) Pause Young (Normal) (G1 Evacuation Pause) 9M->8M(16M) 1.500ms\n")
	assert.Equal(t, 7, log.Runs[0].Pauses[0].ID)
}

// anotherRun adds a last digit to the length of each pause, as no two JVMs agree on those.
func anotherRun(log string) string {
	return regexp.MustCompile(`(\.\d+)(ms| secs)|(durationms="[\d.]+)`).ReplaceAllString(log, "${1}${3}1${2}")
}

func TestARestartBeginsANewRun(t *testing.T) {
	for _, path := range []string{sample, "../testdata/decorators/plain.log.gz", "../testdata/jdk8.log"} {
		text := textOf(t, path)
		once, twice := mustParse(t, text).Summary(), mustParse(t, strings.TrimSpace(text)+anotherRun(text)).Summary()
		assert.Equal(t, 2, twice.Runs, path)
		assert.Equal(t, 2*once.Pauses[sim.Young], twice.Pauses[sim.Young], path)
		assert.Equal(t, 2**once.Allocated, *twice.Allocated, path)
		assert.InEpsilon(t, float64(once.AllocationRate), float64(twice.AllocationRate), 0.01, path)
	}
}

func TestACutAnywhereKeepsTheWholePausesAndReportsTheRest(t *testing.T) {
	text := textOf(t, sample)
	from := strings.Index(text, "GC(1) Pause")
	to := strings.Index(text, "GC(2) Pause")
	for cut := from + len("GC(1) Pause Y"); cut < to; cut += 7 {
		log := mustParse(t, text[:cut])
		require.Equal(t, 2, len(log.Runs[0].Pauses)+log.Unread+log.Unfinished, "cut after %q", text[cut-40:cut])
	}
}

func TestACutOffGzipIsReadAndReported(t *testing.T) {
	compressed, err := os.ReadFile(sample)
	require.NoError(t, err)
	log := mustParse(t, string(compressed[:len(compressed)*2/3]))
	assert.Less(t, log.Summary().Pauses[sim.Young], summaryOf(t, sample).Pauses[sim.Young])
	assert.Regexp(t, `gc.log:\d+: the compressed data is cut off`, log.Warnings[0])
}

func TestEvacuationFailures(t *testing.T) {
	assert.Equal(t, 3, *summaryOf(t, "../testdata/out-of-memory-jdk17.log.gz").EvacuationFailures)
	assert.Equal(t, 4, *summaryOf(t, "../testdata/out-of-memory-jdk25.log.gz").EvacuationFailures)
	for _, marker := range []string{"", ": Pinned", ": Allocation / Pinned"} {
		log := mustParse(t, "[1.0s] GC(0) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure"+marker+") "+
			"9M->8M(16M) 2.5ms")
		p := log.Runs[0].Pauses[0]
		assert.True(t, p.EvacuationFailed)
		assert.Equal(t, sim.Mixed, p.Kind)
		assert.Equal(t, "g1 evacuation pause", p.Cause)
	}
}

func TestAPauseThatIsNotUnderstoodIsReported(t *testing.T) {
	for _, line := range []string{
		"[2.0s] GC(1) Pause Novel 9M->8M(16M) 2.5ms",
		"[2.0s] GC(1) Pause Young (Normal) [new] 9M->8M(16M) 2.5ms",
		"[2.0s] GC(1) Pause Young (Normal) 9M->8M(16M) -2.5ms",
		"[2.0s] GC(1) Pause Young (Normal) 99999999999999999999M->8M(16M) 2.5ms",
		"[2.0s] Pause Young (Normal) 9M->8M(16M) 2.5ms",
		"2.000: [GC pause (young) 9M->8M(16M), NaN secs]",
		"2.000: [GC novel 9M->8M(16M), 0.5 secs]",
	} {
		log := mustParse(t, "[1.0s] GC(0) Pause Young (Normal) 9M->8M(16M) 1.5ms\n"+line)
		assert.Equal(t, 1, log.Unread, line)
		assert.EqualValues(t, 1.5, log.Summary().Total, line)
		assert.Contains(t, strings.Join(log.Warnings, ""), fmt.Sprintf("gc.log:2: %q", line))
	}
}

func TestJDK8(t *testing.T) {
	log, err := Open("../testdata/jdk8.log")
	require.NoError(t, err)
	s := log.Summary()
	assert.Empty(t, log.Warnings)
	assert.Equal(t, map[sim.PauseKind]int{sim.Young: 2, sim.Mixed: 1, sim.Remark: 1, sim.Cleanup: 1, sim.Full: 1},
		s.Pauses)
	assert.EqualValues(t, 174, s.Total)
	assert.Equal(t, []int{1, 1}, []int{s.ConcurrentCycles, *s.EvacuationFailures})
	assert.Equal(t, 29*units.MiB, s.AllocationRate)
	assert.Equal(t, 2*units.MiB, s.LiveSet.Peak)
	assert.Equal(t, gclog.Step{Met: 2000000, Survived: 1000000}, s.Survival[1],
		"a table belongs to the pause before it")
	assert.Equal(t, "1.8.0_402", s.JDK)
	assert.EqualValues(t, 50, log.Runs[0].JVM.PauseTarget)
}

func TestOtherCollectorsAreRefusedByName(t *testing.T) {
	for file, name := range map[string]string{
		"shenandoah-jdk17": "Shenandoah", "shenandoah-jdk25": "Shenandoah",
		"z-jdk17": "single-generation ZGC", "z-jdk21-plain": "single-generation ZGC",
	} {
		text := textOf(t, "../testdata/others/"+file+".log.gz")
		_, headless, _ := strings.Cut(text, "GC(0)")
		for _, text := range []string{text, headless} {
			_, err := parse(text)
			require.ErrorContains(t, err, name, file)
			assert.NotContains(t, err.Error(), "Parallel or CMS")
		}
	}
	for line, name := range map[string]string{
		"[0.1s][info][gc] GC(4) Pause Initial Mark 9M->9M(30M) 1.0ms":                                    "the CMS",
		"[0.1s][info][gc] Using G1\n[0.1s][info][gc] Using Serial":                                       "one collector's log",
		"0.1: [GC (Allocation Failure) 0.1: [ParNew: 8K->1K(9K), 0.001 secs] 8K->1K(30K), 0":             "ParNew",
		"1.0: [Full GC (System.gc()) 1.0: [CMS: 9K->5K(70K), 0.3 secs] 12K->5K(99K), 0.3 secs]":          "of the CMS",
		"1.0: [Full GC 1.0: [CMS1.1: [SoftReference, 0 refs, 0.1 secs]: 9K->5K(70K), 0.3 secs]":          "of the CMS",
		"1.0: [GC (CMS Initial Mark)  9000K(31680K), 0.001 secs]":                                        "of the CMS",
		"1.0: [GC 8K->1K(30K), 0.001 secs]\n2.0: [GC 9000K(31680K), 0.001 secs]":                         "of the CMS",
		"1.0: [Full GC 9K->5K(70K), 0.3 secs]\n concurrent mark-sweep generation total 70K, used 5K":     "of the CMS",
		"1.0: [Pause Full 9M->5M(70M), 30.5 ms]":                                                         "Shenandoah",
		"1.0: [GC pause (young) 8K->1K(30K), 0.1 secs]\n2.0: [GC 8K->1K(30K), 0.1 secs]":                 "one collector's log",
		"[0.002s][info][gc] Using Epsilon":                                                               "Epsilon",
		`<verbosegc version="200811_07"><af type="tenured" id="1">`:                                      "IBM's Java 6",
		"GC(3) Pause Young (Allocation Failure) 9M->1M(30M) 1.0ms\nGC(2) Pause Remark 2M->2M(30M) 1.0ms": "of the CMS",
		"birth,death,size,count":    "not a GC log",
		"[0.1s][info][gc] Using G1": "before the first pause",
	} {
		_, err := parse(line)
		assert.ErrorContains(t, err, name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(textOf(f, "../testdata/jdk8.log"))
	f.Add(textOf(f, "../testdata/decorators/plain.log.gz")[:600])
	none := textOf(f, "../testdata/decorators/none.log.gz")
	f.Add(none[strings.Index(none, "GC(1)"):strings.Index(none, "GC(3)")])
	f.Add(nested)
	f.Add(textOf(f, zgcLogs+"plain.log.gz"))
	f.Add(textOf(f, zgcLogs+"none.log.gz")[:9000])
	f.Add(textOf(f, "../testdata/jdk8/serial-every-option.log.gz")[:4000])
	f.Add(textOf(f, "../testdata/jdk8/parallel-out-of-memory.log.gz"))
	verbose := textOf(f, h2Real)
	opening, _, _ := strings.Cut(verbose, `<exclusive-start id="26"`)
	f.Add(opening)
	f.Fuzz(func(t *testing.T, text string) {
		log, err := parse(text)
		if err != nil {
			var bad *textio.Error
			require.ErrorAs(t, err, &bad)
			return
		}
		s := log.Summary()
		require.True(t, s.Spread == nil || s.Total >= s.Max)
		require.True(t, s.Allocated == nil || *s.Allocated >= 0)
		require.NoError(t, s.WriteText(io.Discard))
		require.NoError(t, s.WriteJSON(&bytes.Buffer{}))
	})
}
