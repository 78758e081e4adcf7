package lifetimes

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
)

const plainHeader = "birth,death,size,count\n"

func read(text string) (*Recording, error) {
	r, err := textio.NewReader("in", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return Read(r)
}

func cohorts(t *testing.T, text string) []heap.Cohort {
	t.Helper()
	require.True(t, Detect([]byte(text)), text)
	recording, err := read(text)
	require.NoError(t, err, text)
	require.Empty(t, recording.Warnings)
	return recording.cohorts
}

func TestLiteralDeathsFallInTheMiddleOfTheirInterval(t *testing.T) {
	recording, err := read(plainHeader + "0,1000,100,1\n100,3000,100,1\n200,1000,100,8\n1000,,500,1\n1500,3000,100,1\n1600,,1400,1\n")
	require.NoError(t, err)
	require.Equal(t, []units.Bytes{
		500,        // between its birth and the first checkpoint
		2000,       // between the two checkpoints
		1000,       // the middle, 600, is before its last object is born
		heap.Never, // alive at exit
		2250,       // born after the first checkpoint
		heap.Never,
	}, recording.midway)
}

// A large object that is rounded down every time must not be made up for in small ones.
func TestFractionsAreCarriedAmongLikeSizes(t *testing.T) {
	text, clock := plainHeader, 0.0
	for range 1000 {
		text += fmt.Sprintf("%.0f,,20000,1.156\n%.0f,,24,417.167\n", clock, clock+20000*1.156)
		clock += 20000*1.156 + 24*417.167
	}
	counts := map[units.Bytes]int64{}
	for _, cohort := range cohorts(t, text) {
		counts[cohort.Size] += cohort.Count
	}
	require.Equal(t, map[units.Bytes]int64{20000: 1156, 24: 417167}, counts)
}

func TestReplayKeepsToTheRecordingsClock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const largest = 1 << 16
		var carry fractions
		drift := 0.0
		for range 300 {
			size := units.Bytes(rapid.IntRange(1, largest).Draw(t, "size"))
			count := float64(rapid.IntRange(1000, 9000).Draw(t, "thousandths")) / 1000
			whole := float64(carry.round(size, count))
			require.Less(t, math.Abs(whole-count), 1.0)
			drift += (whole - count) * float64(size)
			require.Less(t, math.Abs(drift), 2.0*largest)
		}
	})
}

func TestRoundingDoesNotSpareTheLastToDie(t *testing.T) {
	got := cohorts(t, plainHeader+"0,,1000,1.400\n1400,1416,16,1.000\n")
	require.Equal(t, heap.Cohort{Size: 16, Count: 1, Death: 1016}, got[1])
}

func TestSpreadsheetForms(t *testing.T) {
	want := cohorts(t, plainHeader+"0,,40,250.500\n10020,30040,8,1250.000\n20020,30040,40,250.500\n")
	for _, text := range []string{
		"Birth, Death, Size, Count\n0, , 40, 250.5\n10020, 30040, 8, 1250\n20020, 30040, 40, 250.5",
		"count,note,size,birth,death\n250.5,\"a, \"\"b\"\"\n\nc\",40,0\n1250,5\" disk,8,10020,30040\n250.5,,40,20020,30040\n",
		"# birth,death,size,count\n0,,40,250.5\n10020,30040,8,1250\n20020,30040,40,250.5\n",
		"#,birth,death,size,count\n1,0,,40,250.5\n2,10020,30040,8,1250\n3,20020,30040,40,250.5\n",
		"sep=;\nbirth;death;size;count\n0;;40;250,5\n10.020;30.040;8;1.250,0\n20 020;30 040;40;250,500\n;;;\n",
		"H2, second run,,,\n,,,\n" + plainHeader + "20020,30040,40,250.5\n0,,40,250.5\n" + plainHeader + "10020,30040,8,1250\n",
		"\"birth\",\"death\",\"size\",\"count\"\n\"0\",\"\",\"40\",\"250.5\"\n\"10,020\",\"30,040\",\"8\",\"1,250.00\"\n20020,30040,40,250.5\n",
		plainHeader + "0,,40,\"250,5\"\n10020,30040,8,1250\n20020,30040,40,\"250,5\"\n",
		",birth,death,size,count\n0,0,NA,40,250.5\n1,10020,30040.0,8,1.25e3\n2,20020,30040.0,40,250.5\n",
		"# regionsim-recording: 1,,,\n\"# jvm: 17, x64\",,,\nbirth\tdeath\tsize\tcount\n0\t\t40\t250.5\n10020\t30040\t8\t1250\n20020\t30040\t40\t250.5\n",
	} {
		assert.Equal(t, want, cohorts(t, text), text)
	}
}

func TestRefusals(t *testing.T) {
	const first = plainHeader + "0,,16,1.000\n"
	for text, want := range map[string]string{
		"# regionsim-recording: 4\n" + first: "in:1: the recording has format version 4, newer",
		header2 + "0,,16,1.000,65536,0\n":    "in:3: threads are numbered up to",
		header2 + "0,,16,1.000,0":            "in:3: the row ends before its site",
		"# version: two\n" + first:           "in:1: \"two\" is not a format version",
		"birth,death,size\n0,,16\n":          `in:1: the header has no column "count"`,
		"birth,death,size,count,size\n":      `two columns "size"`,
		plainHeader:                          "no rows",
		first + "16,,-16,1.000\n":            "in:3: the size, -16, is negative",
		first + "16,,0,1.000\n":              "in:3: the size is 0",
		first + "16,,16,0.000\n":             "in:3: the count is 0",
		first + "16,8,16,1.000\n":            "in:3: the death, 8, is before the birth, 16",
		first + "16,,16,NaN\n":               `in:3: the count, "NaN", is not a number`,
		first + "16,,16,1e18\n":              "in:3: the count 1e+18 is past the limit",
		first + "16,,99999999999999999999,1": "in:3: the size, 99999999999999999999, is too large",
		first + "16,,999999999999,999.000\n": "in:3: size times count is past the limit",
		first + "16,1.05E+06,16,1\n":         "in:3: the death, 1.05E+06, is in scientific notation",
		first + "16,,16.5,1\n":               "in:3: the size, 16.5, is not a whole number",
		first + "16,32":                      "in:3: the row ends before its size",
		first + "16,32,16,":                  "in:3: the count is empty",
		first + "16,,16,1,5\n":               "in:3: the row has 5 cells",
		first + "16,\"32,16,1\n":             "in:3: a quote is never closed",
		first + "16,9000,16,62":              "in:3: the recording is cut off",
		first + "4000,,16,1.000\n":           "in:3: the birth is 4000, but",
		first + "0,,16,1.000\n":              "in:3: the birth is 0, but",
		first + "Total,,16,1\n":              `in:3: the birth, "Total", is not a number`,
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestIncompleteRecordingsWarn(t *testing.T) {
	for text, want := range map[string]string{
		plainHeader + "0,,16,1.000\n# partial: interrupted\n": `partial ("interrupted")`,
		plainHeader + "0,9000,16,1.000\n":                     "seems cut off after line 2",
	} {
		recording, err := read(text)
		require.NoError(t, err)
		require.Len(t, recording.Warnings, 1)
		require.Contains(t, recording.Warnings[0], want)
	}
}

func TestPlainRowsAgreeWithCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := []byte(rapid.StringMatching(`[0-9]{1,15},[0-9]{0,15},[0-9]{1,15},[0-9]{1,12}\.[0-9]{3}`).Draw(t, "line"))
		version := rapid.IntRange(1, 3).Draw(t, "version")
		if version >= 2 {
			line = append(line, rapid.StringMatching(`,[0-9]{1,4},[0-9]{1,6}`).Draw(t, "origin")...)
		}
		if version == 3 {
			line = append(line, rapid.StringMatching(`,[0-9]{1,8},[01],1?[0-9]{1,2}`).Draw(t, "shape")...)
		}
		columns := parseHeader([]byte(strings.Join(columnNames[:columnsIn[version]], ",")), version)
		require.True(t, columns.isPlain())
		want, err := (&cellParser{header: columns}).parse(line)
		require.NoError(t, err)
		var got row
		require.Equal(t, len(line), got.parsePlain(line, columns.cells))
		require.Equal(t, want, got)
	})
}

func readH2(t testing.TB) *Recording {
	text, err := textio.Open(filepath.Join(corpus.Root(t), "suite", "h2.csv.gz"))
	require.NoError(t, err)
	defer text.Close()
	recording, err := Read(text)
	require.NoError(t, err)
	return recording
}

func TestH2(t *testing.T) {
	const finalClock = 1558207464 // the last row's birth, plus its size times count
	recording := readH2(t)
	require.Empty(t, recording.Warnings)
	s := rig.G1(units.GiB, 0).Unverified().New(t)
	require.NoError(t, (&Replay{Recording: recording, Times: 1, Report: func(float64) {}}).Run(t.Context(), s))
	require.InDelta(t, finalClock, int64(s.Clock()), 100_000)
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		readH2(b)
	}
}
