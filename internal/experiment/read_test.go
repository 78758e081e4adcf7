package experiment

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/regionsim/regionsim/internal/base/textio"
)

const smallSweep = `jvm_flags,seed,outcome,mark_cons,run,runs,version,experiment
'-Xmn8m,1,ok,0.25,1,3,1,x0123456789abcdef
"a,b",1,out-of-memory,,2,3,1,x0123456789abcdef
é,1,ok,0.5,3,3,1,x0123456789abcdef
`

func readText(name, text string) (*Table, error) {
	in, err := textio.NewReader(name, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return read(in)
}

func textOf(t testing.TB, table *Table) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, table.Write(&text))
	return text.String()
}

func TestReadAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(smallSweep)
	require.NoError(t, err)
	lines := strings.SplitAfter(smallSweep, "\n")
	for name, text := range map[string]string{
		"as written":       smallSweep,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(smallSweep, "\n", "\r\n"),
		"UTF-16":           utf16,
		"no final newline": strings.TrimSpace(smallSweep),
		"blank lines":      "\n" + strings.ReplaceAll(smallSweep, "\n", "  \n\n") + ",,,,,,,\n",
		"trailing commas":  strings.ReplaceAll(smallSweep, "\n", ",\n"),
		"quotes":           strings.ReplaceAll(smallSweep, ",ok,", `,"ok",`),
		"upper-case names": strings.ToUpper(lines[0]) + lines[1] + lines[2] + lines[3],
		"names as words":   strings.Replace(smallSweep, "mark_cons", "Mark cons", 1),
		"sorted":           lines[0] + lines[3] + lines[1] + lines[2],
	} {
		table, err := readText("f.csv", text)
		require.NoError(t, err, name)
		assert.Equal(t, smallSweep, textOf(t, table), name)
		assert.False(t, table.partial, name)
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"jvm_flags,", "My results\njvm_flags,", "f.csv:1: this is not a sweep file"},
		{"seed,outcome", "outcome,seed", "f.csv:1: the columns are not in the order"},
		{",", ";", "f.csv:1: the columns are not separated by commas"},
		{"0.25", `"0,25"`, `f.csv:2: mark_cons is "0,25", which is not a number`},
		{"0.25", "NaN", "f.csv:2: mark_cons is"},
		{"0.25", "0,25", "f.csv:2: the row has 9 cells"},
		{"0.25,", "", "f.csv:2: the row is cut short"},
		{",ok,", ",fine,", "f.csv:2: outcome"},
		{",1,ok,", ",one,ok,", "f.csv:2: seed"},
		{",3,1,x", ",3,3,x", "f.csv:2: the file has format version 3, newer than"},
		{",3,3,", ",1,3,", "f.csv:4: run 1 is repeated"},
		{",3,3,", ",4,3,", `f.csv:4: run "4" of "3" is impossible`},
		{",1,3,", ",1,4000000000,", "at most 1000000"},
		{",3,3,1,x0", ",3,3,1,xf", "f.csv:4: the row belongs to another experiment"},
	} {
		_, err := readText("f.csv", strings.ReplaceAll(smallSweep, c.old, c.new))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestNewerVersionIsNamedWhateverItsColumns(t *testing.T) {
	_, err := readText("f.csv", "version,something,else\n3,a,b\n")
	assert.ErrorContains(t, err, "upgrade regionsim")
}

func TestATornLastRowIsDropped(t *testing.T) {
	start := strings.Index(smallSweep, "é")
	for end := start + 1; end < len(smallSweep)-1; end++ {
		table, err := readText("f.csv", smallSweep[:end])
		require.NoError(t, err)
		assert.Equal(t, smallSweep[:start], textOf(t, table))
		assert.True(t, table.partial)
	}
}

// The fixture is a file that users hold. Never regenerate it.
func TestVersion1AlwaysOpens(t *testing.T) {
	const path = "testdata/version1.csv"
	table, err := ReadFile(path)
	require.NoError(t, err)
	whole, err := Merge([]*Table{table})
	require.NoError(t, err)
	original, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(original), "\r", ""), textOf(t, whole))

	grid, err := whole.Grid([]string{"total_pause_ms"})
	require.NoError(t, err)
	assert.Len(t, grid.Axes[0].Values, 2)
}

func FuzzRead(f *testing.F) {
	f.Add(smallSweep)
	f.Add(smallSweep + partialLine(3, 4))
	f.Fuzz(func(t *testing.T, text string) {
		table, err := readText("f.csv", text)
		if err != nil {
			return
		}
		whole, err := Merge([]*Table{table})
		if err != nil {
			return
		}
		again, err := readText("f.csv", textOf(t, whole))
		require.NoError(t, err)
		require.Equal(t, whole.lines, again.lines)
		_, _ = whole.Grid(whole.figures()[:min(1, len(whole.figures()))])
	})
}
