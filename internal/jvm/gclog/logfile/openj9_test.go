package logfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
)

const (
	h2Real  = "../../../../testdata/balanced/h2-real.xml.gz"
	offHeap = "../testdata/openj9/offheap-oom.xml.gz"
)

func TestBalancedLogsGiveTheirMeasuredFigures(t *testing.T) {
	rows := tsv.Read(t, "../../../../testdata/balanced/truth.tsv")
	require.Len(t, rows, 21)
	for _, row := range rows {
		t.Run(row["program"]+"/"+row["config"], func(t *testing.T) {
			log, err := Open(corpus.Path(t, "balanced", row["program"], row["config"]+".xml.gz"))
			require.NoError(t, err)
			assert.Empty(t, log.Warnings)
			s := log.Summary()
			assertRow(t, row, map[string]int64{
				"partial_kept":         int64(s.Pauses[sim.Partial]),
				"mark_increments_kept": int64(s.Pauses[sim.MarkIncrement]),
				"globals_kept":         int64(s.Pauses[sim.Global]), "mark_phases_kept": int64(s.ConcurrentCycles),
				"aborts_kept": int64(*s.EvacuationFailures), "other_regions_kept": int64(*s.OtherRegions),
				"eden_copied_bytes_kept": int64(*s.EdenCopied), "other_copied_bytes_kept": int64(*s.OtherCopied),
				"peak_committed_bytes_kept": int64(s.PeakCommitted), "allocated_bytes_kept": int64(*s.Allocated),
			})
			assert.Equal(t, *s.EdenCopied+*s.OtherCopied, *s.Survived)
			assert.InDelta(t, row.Float(t, "pause_ms_kept"), float64(s.Total), 0.0501, "the table has one decimal")
		})
	}
}

func countsOf(s gclog.Summary) []int {
	return []int{s.Pauses[sim.Partial], s.Pauses[sim.MarkIncrement], s.Pauses[sim.Global], *s.EvacuationFailures}
}

func TestBalancedSamples(t *testing.T) {
	assert.Equal(t, []int{60, 9, 0, 0}, countsOf(summaryOf(t, h2Real)))
	assert.Equal(t, 448, *summaryOf(t, h2Real).Stable)
	assert.Equal(t, []int{87, 45, 17, 13}, countsOf(summaryOf(t, offHeap)))
	assert.Equal(t, 2, summaryOf(t, offHeap).Unsatisfied)
	assert.Equal(t, 37, summaryOf(t, "../testdata/openj9/stderr-mixed.log.gz").Pauses[sim.Partial])
	assert.Equal(t, []int{48, 33, 14, 9}, countsOf(summaryOf(t, "../testdata/openj9/arraylets-oom.xml.gz")))
}

func TestPublicFragmentsWithoutARoot(t *testing.T) {
	fragment := func(name string) string { return corpus.Path(t, "balanced-logs", name+".fragment.xml") }
	assert.Equal(t, []int{1, 0, 0, 0}, countsOf(summaryOf(t, fragment("pgc"))))
	assert.Equal(t, 1, *summaryOf(t, fragment("pgc")).Overflowed)
	assert.Equal(t, []int{0, 3, 0, 0}, countsOf(summaryOf(t, fragment("gmp"))))
	assert.Nil(t, summaryOf(t, fragment("gmp")).Allocated)
	assert.EqualValues(t, 1130.358, summaryOf(t, fragment("global")).Total)
	_, err := Open(fragment("pgc-abort"))
	assert.ErrorContains(t, err, "1 pause whose end is not in the log")
}

func TestRotatedBalancedFiles(t *testing.T) {
	files, _ := filepath.Glob("../testdata/openj9/rotated.*")
	require.Len(t, files, 3)
	want := summaryOf(t, files...)
	assert.Equal(t, []int{1, 18}, []int{want.Runs, want.Pauses[sim.Partial]})
	slices.Reverse(files)
	assert.Equal(t, want, summaryOf(t, files...))

	log, err := Open(files[0], files[1]) // the oldest and the newest
	require.NoError(t, err)
	assert.Len(t, log.Runs, 1)
	assert.Contains(t, strings.Join(log.Warnings, ""), "the log has 1 gap")
}

func TestABalancedLogAsPeopleSaveIt(t *testing.T) {
	clean := textOf(t, offHeap)
	want := mustParse(t, clean).Summary()
	for name, text := range map[string]string{
		"CRLF, spaces":     strings.ReplaceAll(clean, "\n", "  \r\n\r\n"),
		"no-break spaces":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"one line":         strings.ReplaceAll(clean, "\n", ""),
		"wrapped tags":     strings.ReplaceAll(clean, `" `, "\"\n    "),
		"single quotes":    strings.ReplaceAll(clean, `"`, `'`),
		"container prefix": strings.ReplaceAll(clean, "\n", "\n2026-01-02T03:04:05.678Z stderr F "),
		"a long preamble":  strings.Repeat("starting up\n", 20_000) + clean,
		"program output": strings.ReplaceAll(clean, "\n",
			"\nif a < b && c > d\n<!-- <![CDATA[ <?php <html lang=en></gc-end> <warning>\xff\x00&nbsp;\n<mem\nworking... "),
	} {
		log := mustParse(t, text)
		assert.Equal(t, want, log.Summary(), name)
		assert.Empty(t, log.Warnings, name)
	}
}

func TestAnyOutputBetweenTheLinesChangesNothing(t *testing.T) {
	text := textOf(t, h2Real)
	opening, _, _ := strings.Cut(text, `<exclusive-start id="37"`)
	lines := strings.SplitAfter(opening, "\n")
	want := mustParse(t, strings.Join(lines, "")).Summary()
	pieces := rapid.SampledFrom([]string{"<", ">", "&", `"`, "'", "<gc-op", "<a b=", "/>", "<!--", "\n", " ", "é",
		"\xff", "Using Epsilon"})
	rapid.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(pieces).Draw(t, "output"), "") + "\n"
		at := rapid.IntRange(1, len(lines)).Draw(t, "line")
		log, err := parse(strings.Join(slices.Insert(slices.Clone(lines), at, output), ""))
		require.NoError(t, err)
		require.Equal(t, want, log.Summary())
	})
}

func TestABalancedLogCutAtAnyByte(t *testing.T) {
	text := textOf(t, h2Real)
	text = text[strings.Index(text, `<exclusive-start id="15"`):strings.Index(text, `<exclusive-start id="37"`)]
	ended, begun := regexp.MustCompile(`<gc-end [^>]*>`), regexp.MustCompile(`<gc-start [^>]*>`)
	whole := mustParse(t, text).Runs[0].Pauses
	for cut := strings.Index(text, `<exclusive-start id="26"`); cut <= len(text); cut++ {
		log := mustParse(t, text[:cut])
		pauses := log.Runs[0].Pauses
		require.Len(t, pauses, len(ended.FindAllString(text[:cut], -1)), cut)
		require.Equal(t, len(begun.FindAllString(text[:cut], -1))-len(pauses), log.Unfinished, cut)
		last, want := pauses[len(pauses)-1], whole[len(pauses)-1]
		require.Equal(t, want.Survived, last.Survived, cut)
		require.InDelta(t, float64(want.Duration), float64(last.Duration), 1.5, cut)
	}
	// Without its head, a pause keeps its length and admits what it has lost.
	for cut := 0; cut < strings.Index(text, "<gc-end"); cut += 7 {
		log := mustParse(t, text[cut:])
		require.Len(t, log.Runs[0].Pauses, 2, cut)
		if s := log.Summary(); *s.Survived != whole[0].Survived+whole[1].Survived {
			require.Contains(t, s.Estimated, "survivor_bytes", cut)
			require.NotEmpty(t, log.Warnings, cut)
		}
	}
}

func TestACutOffCompressedBalancedLog(t *testing.T) {
	compressed, err := os.ReadFile(h2Real)
	require.NoError(t, err)
	log := mustParse(t, string(compressed[:len(compressed)/2]))
	assert.InDelta(t, 30, log.Summary().Pauses[sim.Partial], 10)
	assert.Contains(t, log.Warnings[0], "the compressed data is cut off")
}

func TestARestartOfOpenJ9AfterACrash(t *testing.T) {
	text := textOf(t, h2Real)
	log := mustParse(t, text[:strings.Index(text, `<gc-end id="33"`)+20]+anotherRun(text))
	s := log.Summary()
	assert.Equal(t, []int{2, 62, 1}, []int{s.Runs, s.Pauses[sim.Partial], s.Unread})
	assert.True(t, log.Longest().FromStart)
	assert.Contains(t, log.Longest().JVM.Flags, "-Xmn24m")
}

func TestAFigureThatWasNotReadIsAbsent(t *testing.T) {
	clean := textOf(t, h2Real)
	for damage, keys := range map[string][]string{
		`<memory-copied type="eden" objects="\d+" bytes="`: {"survivor_bytes", "eden_copied_bytes", "survival_by_age"},
		`<allocation-stats totalBytes="`:                   {"bytes_allocated", "allocation_rate"},
		`regionsstable="`:                                  {"stable_regions", "overflowed_regions"},
		`<regions eden="`:                                  {"other_regions"},
		`type="copy forward`:                               {"evacuation_failures"},
		`<mem-info id="\d+" free="`:                        {"heap_bytes", "peak_committed_bytes", "live_set"},
	} {
		var whole, damaged strings.Builder
		require.NoError(t, mustParse(t, clean).Summary().WriteJSON(&whole))
		log := mustParse(t, regexp.MustCompile(damage).ReplaceAllString(clean, "${0}?"))
		require.NoError(t, log.Summary().WriteJSON(&damaged))
		for _, key := range keys {
			assert.Contains(t, whole.String(), fmt.Sprintf("%q:", key))
			assert.NotContains(t, damaged.String(), fmt.Sprintf("%q:", key))
		}
		assert.Equal(t, 60, log.Summary().Pauses[sim.Partial])
		assert.Contains(t, strings.Join(log.Warnings, ""), "missing or damaged", damage)
	}
}

func TestOtherPoliciesAreRefusedByName(t *testing.T) {
	text := textOf(t, "../testdata/openj9/gencon.xml.gz")
	_, headless, _ := strings.Cut(text, "</initialized>")
	for text, name := range map[string]string{
		text: "gencon", headless: "gencon", strings.ReplaceAll(text, "gencon", "optthruput"): "optthruput",
	} {
		_, err := parse(text)
		assert.ErrorContains(t, err, "OpenJ9's "+name+" policy")
	}
}

func TestLogsOfTwoJVMsAreNotAddedUp(t *testing.T) {
	log, err := Open(sample, h2Real)
	require.NoError(t, err)
	assert.Equal(t, summaryOf(t, h2Real).Pauses, log.Summary().Pauses)
	assert.Contains(t, strings.Join(log.Warnings, ""), "one JVM's log at a time")
}
