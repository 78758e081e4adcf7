package trace_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/trace"
)

var small = rig.Balanced(256*units.KiB, 4*units.KiB)

// totals are the figures that a replay is judged by, after a final collection.
type totals struct {
	allocations int64
	allocated   units.Bytes
	objects     int64
	live        units.Bytes
}

func totalsOf(s sim.Summary) totals {
	return totals{s.Allocations, s.BytesAllocated, s.FinalObjects, s.FinalBytes}
}

// try replays a text. Its warnings come as one string.
func try(t testing.TB, r rig.Rig, text string, options trace.Options) (sim.Summary, string, error) {
	t.Helper()
	recorded, err := trace.Read("in", strings.NewReader(text), "")
	if err != nil {
		return sim.Summary{}, "", err
	}
	w := recorded.Replay(options)
	summary, err := r.Try(t, w)
	return summary, strings.Join(w.Warnings(), "\n"), err
}

func replay(t *testing.T, r rig.Rig, text string) (totals, string) {
	t.Helper()
	summary, warnings, err := try(t, r, text, trace.Options{})
	require.NoError(t, err)
	require.Equal(t, sim.OK, summary.Outcome)
	return totalsOf(summary), warnings
}

// requireRefusals takes pairs of a text and what its error must say.
func requireRefusals(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		_, _, err := try(t, small, c[0], trace.Options{})
		assert.ErrorContains(t, err, c[1], "%q", c[0])
		assert.ErrorAs(t, err, new(*textio.Error), "%q", c[0])
	}
}

var samples = []struct {
	file   string
	format trace.Format
	want   totals
}{
	{"shop.trace", trace.GarCoSim, totals{5, 232, 3, 136}},
	{"shop.et1", trace.ET1, totals{4, 152, 2, 80}},
	{"shop.et2", trace.ET2, totals{3, 88, 3, 88}},
	{"shop.et3", trace.ET3, totals{4, 112, 2, 64}},
	{"version1.csv", trace.Lifetimes, totals{1252, 55024, 251, 15008}},
	{"version2.csv", trace.Lifetimes, totals{1252, 55024, 251, 15008}},
	{"version3.csv", trace.Lifetimes, totals{1252, 55024, 251, 15008}},
}

func sampleText(t testing.TB, file string) string {
	text, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	return string(text)
}

func TestSamplesAsPeopleSaveThem(t *testing.T) {
	for _, sample := range samples {
		text := sampleText(t, sample.file)
		for _, saved := range []string{
			text, "\ufeff" + text, strings.TrimSpace(text), strings.ToUpper(text), strings.ToLower(text),
			strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			"\n" + strings.ReplaceAll(text, "\n", "  \n\n"), strings.ReplaceAll(text, " ", "\t "),
		} {
			recorded, err := trace.Read("in", strings.NewReader(saved), "")
			require.NoError(t, err, saved)
			require.Equal(t, sample.format, recorded.Format(), saved)
			require.Equal(t, sample.want, totalsOf(small.Run(t, recorded.Replay(trace.Options{}))), saved)
		}
	}
}

func TestAFileReplaysManyTimesAtOnce(t *testing.T) {
	for _, sample := range samples {
		recorded, err := trace.Open(filepath.Join("testdata", sample.file), sample.format)
		require.NoError(t, err)
		var runs sync.WaitGroup
		for range 3 {
			runs.Go(func() {
				w := recorded.Replay(trace.Options{})
				assert.Zero(t, w.Progress())
				summary, err := small.Try(t, w)
				assert.NoError(t, err)
				assert.Equal(t, sample.want, totalsOf(summary))
				assert.Equal(t, 1.0, w.Progress())
			})
		}
		runs.Wait()
	}
}

func TestAPipeReplaysOnce(t *testing.T) {
	recorded, err := trace.Read("in", strings.NewReader("a T1 O1 S16 N0\n"), "")
	require.NoError(t, err)
	small.Run(t, recorded.Replay(trace.Options{}))
	_, err = small.Try(t, recorded.Replay(trace.Options{}))
	require.ErrorContains(t, err, "only once")
}

func TestCancellingEndsAReplayThatWaitsForInput(t *testing.T) {
	pipe, writer := io.Pipe()
	defer writer.Close()
	go func() { _, _ = io.WriteString(writer, strings.Repeat("r T1 O1\n", 50000)) }()
	recorded, err := trace.Read("in", pipe, "")
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, recorded.Replay(trace.Options{}).Run(ctx, small.New(t)), context.DeadlineExceeded)
}

func TestDigestFollowsTheContent(t *testing.T) {
	digest := func(text string) string {
		path := filepath.Join(t.TempDir(), "trace")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		recorded, err := trace.Open(path, "")
		require.NoError(t, err)
		sum, err := recorded.Digest()
		require.NoError(t, err)
		return sum
	}
	for _, text := range []string{"a T1 O1 S16 N0\n", "birth,death,size,count\n0,,16,1\n"} {
		require.Equal(t, digest(text), digest("\ufeff"+text))
		require.NotEqual(t, digest(text), digest(strings.Replace(text, "16", "24", 1)))
	}
}

func TestForeignFilesGetAdvice(t *testing.T) {
	requireRefusals(t, [][2]string{
		{"", "in: the trace is empty"},
		{"[0.004s][info][gc] Using G1\n", `"regionsim fit"`},
		{"Starting\n[0.2s][info][gc,start    ] GC(0) Pause Young\n", "GC log"},
		{"2019-01-01T10:00:00.000+0100: 0.5: [GC pause (G1 Evacuation Pause) (young), 0.01 secs]\n", "GC log"},
		{"<?xml version=\"1.0\" ?>\n<verbosegc xmlns=\"x\">\n", "OpenJ9"},
		{"C15 I16 #0 [int\n", "class table"},
		{"C 0x1 java/lang/Object\n", "names file"},
		{"124  java/lang/String\n", "names file"},
		{"PK\x03\x04\x14\x00", "save the sheet as CSV"},
		{"BZh91AY&SY", "only gzip and zstd"},
		{"\xfd7zXZ\x00\x00", "only gzip and zstd"},
		{"JAVA PROFILE 1.0.2\x00", "heap dump"},
		{"a\x00 \x00T\x001\x00", "UTF-16 without"},
		{"\x7fELF\x02\x01\x01\x00\x00", "binary"},
		{"0,,56,179.072\n", "no header"},
		{"Birth (bytes);Death (bytes);Size (bytes);n\n0;;56;179,072\n", "no header with the right names"},
		{"M 1 2 3\nM 2 2 3\n", "et1, et2 or et3"},
		{"Dear reader,\n", "not a trace in a known format"},
	})
	_, err := trace.Read("in", strings.NewReader("a"), "hprof")
	require.ErrorContains(t, err, "choose one of lifetimes, garcosim")
}

func TestScenarioFilesAreNeitherTracesNorForeign(t *testing.T) {
	for _, text := range []string{
		"version: 1\n", "%YAML 1.2\n---\nseed: 1\n", "# a comment\n", `{"seed": 1}`, "- a\n", "---\n", "",
		"description: |\n  birth, death, size, count\n",
		"lesson:\n  story: |\n    [0.004s][info][gc] Using G1\n    12: [GC pause]\n",
	} {
		format, err := trace.Detect([]byte(text))
		assert.Empty(t, format, text)
		assert.NoError(t, err, text)
	}
}

// fuzzFormat holds a reader to this: any text is replayed soundly or refused as bad input.
func fuzzFormat(f *testing.F, formats ...trace.Format) {
	for _, sample := range samples {
		if sample.format == formats[0] || len(formats) > 1 {
			f.Add(sampleText(f, sample.file))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range formats {
			recorded, err := trace.Read("in", strings.NewReader(text), format)
			if err == nil {
				err = replayBriefly(t, recorded)
			}
			if err != nil {
				require.ErrorAs(t, err, new(*textio.Error))
			}
		}
	})
}

// replayBriefly stops a recording that would run for long.
func replayBriefly(t *testing.T, recorded *trace.Trace) error {
	s := small.New(t)
	s.Observe(func(p *sim.Pause) error {
		if p.ID == 20 {
			return textio.Errorf("", 0, "enough")
		}
		return nil
	}, 0)
	_, err := s.Run(t.Context(), recorded.Replay(trace.Options{}))
	if err != nil {
		return err
	}
	return s.Verify()
}

func FuzzGarCoSim(f *testing.F)       { fuzzFormat(f, trace.GarCoSim) }
func FuzzRecording(f *testing.F)      { fuzzFormat(f, trace.Lifetimes) }
func FuzzElephantTracks(f *testing.F) { fuzzFormat(f, trace.ET1, trace.ET2, trace.ET3, "") }
