package logfile

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// A summary claims only what its log shows.

func TestFullCollectionsAloneNameNoCollector(t *testing.T) {
	for _, line := range []string{
		"[9.0s] GC(7) Pause Full (System.gc()) 9M->5M(70M) 3.000ms",
		"9.000: [Full GC (System.gc())  9K->5K(70K), 0.3 secs]",
	} {
		assert.Equal(t, gclog.Unnamed, mustParse(t, line).Collector, line)
	}
}

func TestAYoungPauseThatFreesNothingStillCounts(t *testing.T) {
	const log = `[0.010s] Using %s
[1.000s] GC(0) Pause Young (Allocation Failure) 50M->45M(190M) 10.000ms
[2.000s] GC(1) Pause Young (Allocation Failure) 95M->95M(190M) %s
[2.030s] GC(2) Pause Full (Allocation Failure) 95M->70M(190M) 30.000ms`
	for _, c := range []struct {
		collector, length string
		young             int
	}{{"Parallel", "20.000ms", 2}, {"Parallel", "0.050ms", 2}, {"Serial", "20.000ms", 2}, {"Serial", "0.050ms", 1}} {
		s := mustParse(t, fmt.Sprintf(log, c.collector, c.length)).Summary()
		assert.Equal(t, map[sim.PauseKind]int{sim.Young: c.young, sim.Full: 1}, s.Pauses, c)
	}
}

func TestTheHeapsGrowthIsNotPromotion(t *testing.T) {
	s := summaryOf(t, "../testdata/humongous-plain.log.gz")
	assert.Nil(t, s.Promoted)
	assert.Zero(t, s.PromotionRate)
	assert.NotContains(t, s.PauseTimes, sim.Full, "no full collection took 0 ms")
}

func TestAFullCollectionBeforeTheHeapGrewIsNoLiveSet(t *testing.T) {
	live := summaryOf(t, "../testdata/generations/full-at-start-up.log.gz").LiveSet
	assert.Equal(t, sim.Young, live.After)
	assert.InDelta(t, 151, float64(live.Peak)/float64(units.MiB), 1)

	steady := slices.Repeat([]string{"Young (Allocation Failure) 110M->11M(500M)"}, 20)
	full := []string{"Full (System.gc()) 50M->10M(500M)"}
	assert.Equal(t, sim.Full, mustParse(t,
		plainLog("Serial", slices.Concat(steady, full, steady)...)).Summary().LiveSet.After)
	late := []string{"Young (Allocation Failure) 110M->100M(500M)"}
	assert.Equal(t, 100*units.MiB, mustParse(t,
		plainLog("Serial", slices.Concat(steady, full, late)...)).Summary().LiveSet.Peak)
}

func TestWhatAnOutOfMemoryErrorLeavesIsNoLiveSet(t *testing.T) {
	s := mustParse(t, plainLog("Serial", "Full (Allocation Failure) 99M->98M(100M)",
		"Full (Allocation Failure) 98M->98M(100M)", "Full (Allocation Failure) 98M->2M(100M)")).Summary()
	assert.Equal(t, sim.OutOfMemory, s.Outcome)
	assert.Equal(t, 2, s.LiveSet.Samples)
}

func TestTheHeapsSizeCountsBothSurvivorSpaces(t *testing.T) {
	text := textOf(t, "../testdata/generations/parallel-fixed-heap.log.gz")
	_, headless, _ := strings.Cut(text, "GC(0)")
	assert.Equal(t, 256*units.MiB, mustParse(t, text).Summary().Heap)
	assert.Equal(t, 256*units.MiB, mustParse(t, "GC(0)"+headless).Summary().Heap)
}

func parseFiles(t *testing.T, texts ...string) *gclog.Log {
	t.Helper()
	var files []*textio.Reader
	for i, text := range texts {
		file, err := textio.NewReader(fmt.Sprint("gc.log.", i), strings.NewReader(text))
		require.NoError(t, err)
		files = append(files, file)
	}
	log, err := Read(files...)
	require.NoError(t, err)
	log.Files = nil
	return log
}

func TestCopiesThatOverlapCountOnce(t *testing.T) {
	for _, path := range []string{
		sample, "../testdata/humongous-plain.log.gz", "../testdata/jdk8/serial.log.gz",
		"../testdata/jdk8/parallel.log.gz", h2Real,
	} {
		lines := strings.SplitAfter(textOf(t, path), "\n")
		part := func(from, to int) string { return strings.Join(lines[len(lines)*from/10:len(lines)*to/10], "") }
		want := parseFiles(t, part(0, 10)).Summary()
		for name, texts := range map[string][]string{
			"the same twice":          {part(0, 10), part(0, 10)},
			"an earlier copy":         {part(0, 5), part(0, 10)},
			"an earlier copy, last":   {part(0, 10), part(0, 5)},
			"its tail":                {part(0, 10), part(6, 10)},
			"three windows":           {part(5, 10), part(0, 4), part(2, 7)},
			"joined with cat":         {part(0, 5) + part(0, 10)},
			"its tail, and then all":  {part(6, 10) + part(0, 10)},
			"all, and then some more": {part(0, 10) + part(3, 6)},
		} {
			log := parseFiles(t, texts...)
			got := log.Summary()
			got.Unfinished = 0 // where a copy was cut
			assert.Equal(t, want, got, "%s of %s", name, path)
			assert.Contains(t, strings.Join(log.Warnings, ""), "overlap", "%s of %s", name, path)
		}
	}
}

func TestAStaleCopyBetweenTwoRotatedFiles(t *testing.T) {
	lines := strings.SplitAfter(plainLog("Serial",
		slices.Repeat([]string{"Young (Allocation Failure) 30M->5M(64M)"}, 30)...), "\n")
	log := parseFiles(t, strings.Join(lines[:20], ""), strings.Join(lines[:9], ""), strings.Join(lines[20:], ""))
	assert.Len(t, log.Runs, 1)
	assert.Len(t, log.Longest().Pauses, 30)
}

func TestCopiesWithoutStampsAreNamed(t *testing.T) {
	text := textOf(t, "../testdata/jdk8/parallel-plain.log.gz")
	assert.Contains(t, parseFiles(t, text[:len(text)/2], text).Warnings[0], "gc.log.1 begins exactly as gc.log.0")
}

func TestArchivesOfARotation(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/rotated/*")
	var zipped, tarred bytes.Buffer
	zips, tars := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for _, path := range slices.Backward(paths) {
		compressed, err := os.ReadFile(path)
		require.NoError(t, err)
		member, err := zips.Create("logs/" + filepath.Base(path))
		require.NoError(t, err)
		_, err = member.Write([]byte(textOf(t, path)))
		require.NoError(t, err)
		require.NoError(t, tars.WriteHeader(&tar.Header{Name: filepath.Base(path), Size: int64(len(compressed))}))
		_, err = tars.Write(compressed)
		require.NoError(t, err)
	}
	require.NoError(t, zips.Close())
	require.NoError(t, tars.Close())
	for _, archive := range []string{zipped.String(), tarred.String()} {
		assert.Equal(t, summaryOf(t, paths...), parseFiles(t, archive).Summary())
	}

	_, err := parse(zipped.String()[:zipped.Len()/2])
	require.ErrorContains(t, err, "this zip archive cannot be read")
	_, err = parse("\xfd7zXZ\x00\x00")
	require.ErrorContains(t, err, "packed with xz")
}

// The parser packs all but the latest pauses of a long run.
func TestALongLogKeepsEveryFigure(t *testing.T) {
	const pauses = 2500
	var text strings.Builder
	for i := range pauses {
		fmt.Fprintf(&text, "GC(%[1]d) - age 1: %[1]d bytes,\nGC(%[1]d) Eden regions: 9->0(%[1]d)\n"+
			"[%[1]d.5s] GC(%[1]d) Pause Young (Normal) (Cause %[2]d) %[1]dM->1M(4000M) %[1]d.25ms\n", i, i%3)
	}
	got := mustParse(t, "Heap Region Size: 1M\n"+text.String()).Longest().Pauses
	require.Len(t, got, pauses)
	for i, p := range got {
		size, length := units.Bytes(i), units.Millis(i)+0.25
		require.Equal(t, i, p.ID)
		require.Equal(t, fmt.Sprint("cause ", i%3), p.Cause)
		require.Equal(t, []units.Bytes{size, size * units.MiB, size * units.MiB},
			[]units.Bytes{p.Ages[1], p.EdenTarget, p.Heap.Before})
		require.Equal(t, []units.Millis{length, units.Millis(1000*i+500) - length}, []units.Millis{p.Duration, p.Start})
	}
}
