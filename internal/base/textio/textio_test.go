package textio_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/regionsim/regionsim/internal/base/textio"
)

func gzipped(text []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(text)
	w.Close()
	return out.Bytes()
}

func zstandard(text []byte) []byte {
	w, _ := zstd.NewWriter(nil)
	return w.EncodeAll(text, nil)
}

func utf16(order unicode.Endianness, text []byte) []byte {
	out, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text)
	return out
}

func open(t *testing.T, data []byte) *textio.Reader {
	r, err := textio.NewReader("in", iotest.HalfReader(bytes.NewReader(data)))
	require.NoError(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func scanAll(r *textio.Reader) (lines []string) {
	for r.Scan() {
		lines = append(lines, r.Text())
	}
	return lines
}

// sample is several blocks long.
func sample() (lines []string, text []byte) {
	for i := range 30000 {
		lines = append(lines, fmt.Sprint("café ", i*7919))
	}
	return lines, []byte(strings.Join(lines, "\n") + "\n")
}

func TestEveryWayOfSavingGivesTheSameLines(t *testing.T) {
	lines, text := sample()
	for name, data := range map[string][]byte{
		"plain":            text,
		"no final newline": text[:len(text)-1],
		"CRLF and spaces":  bytes.ReplaceAll(text, []byte("\n"), []byte(" \t\r\n")),
		"CR alone":         bytes.ReplaceAll(text, []byte("\n"), []byte("\r")),
		"byte-order mark":  append([]byte("\ufeff"), text...),
		"UTF-16LE":         utf16(unicode.LittleEndian, text),
		"UTF-16BE gzip":    gzipped(utf16(unicode.BigEndian, text)),
		"two gzip members": append(gzipped(text[:1001]), gzipped(text[1001:])...),
		"zstd":             zstandard(text),
	} {
		t.Run(name, func(t *testing.T) {
			r := open(t, data)
			head, err := r.Peek()
			require.NoError(t, err)
			require.True(t, bytes.HasPrefix(head, []byte("café 0")))
			require.Equal(t, lines, scanAll(r))
			require.NoError(t, r.Err())
			require.Equal(t, len(lines), r.Line())
		})
	}
}

func TestBlocksAreWholeLinesWithTheirNumbers(t *testing.T) {
	_, text := sample()
	var joined []byte
	for r := open(t, text); r.ScanBlock(); {
		require.Equal(t, 1+bytes.Count(joined, []byte("\n")), r.Line())
		require.True(t, bytes.HasSuffix(r.Raw(), []byte("\n")))
		joined = append(joined, r.Raw()...)
	}
	require.Equal(t, text, joined)
}

func TestCutOffStreamGivesItsWholeLinesAndThenSaysWhere(t *testing.T) {
	lines, text := sample()
	for _, data := range [][]byte{gzipped(text), zstandard(text)} {
		r := open(t, data[:len(data)*3/4])
		got := scanAll(r)
		require.NotEmpty(t, got)
		require.Equal(t, lines[:len(got)], got)
		require.ErrorIs(t, r.Err(), textio.ErrCutOff)
		require.ErrorContains(t, r.Err(), fmt.Sprintf("in:%d: ", len(got)+1))

		_, err := io.ReadAll(open(t, data[:len(data)*3/4]))
		require.EqualError(t, err, r.Err().Error())
	}
}

func TestWrongChecksumIsReported(t *testing.T) {
	data := gzipped([]byte("one\n"))
	data[len(data)-6]++
	_, err := open(t, data).ReadAll(100)
	require.ErrorContains(t, err, "damaged")
}

func TestLimits(t *testing.T) {
	longest := strings.Repeat("x", textio.MaxLine)
	r := open(t, []byte(longest+"\n"+longest+"x\n"))
	require.Len(t, scanAll(r), 1)
	require.EqualError(t, r.Err(),
		"in:2: the line is longer than the limit of 1 MiB; remove it, or check that this is the right file")

	r = open(t, []byte("one\n"+longest+longest+longest+"two\nthree"))
	r.Truncate = true
	lines := scanAll(r)
	require.NoError(t, r.Err())
	require.Equal(t, "three", lines[2])
	require.Less(t, len(lines[1]), 2*textio.MaxLine)
	require.True(t, strings.HasSuffix(lines[1], "xtwo"))

	_, err := open(t, gzipped([]byte(longest))).ReadAll(4096)
	require.EqualError(t, err, "in: the text is larger than the limit of 4 KiB")
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAnEndlessLineIsRefusedEvenWhereLongOnesAreNot(t *testing.T) {
	r, err := textio.NewReader("in", zeros{})
	require.NoError(t, err)
	r.Truncate = true
	require.False(t, r.Scan())
	require.ErrorContains(t, r.Err(), "in:1: the line is longer than the limit of 128 MiB")
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a café.gz")
	_, err := textio.Open(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorAs(t, err, new(*textio.Error))
	_, err = textio.Open(dir)
	require.ErrorAs(t, err, new(*textio.Error))

	_, text := sample()
	require.NoError(t, os.WriteFile(path, text, 0o600))
	r, err := textio.Open(path)
	require.NoError(t, err)
	require.Less(t, r.Progress(), 0.5)
	all, err := r.ReadAll(len(text))
	require.NoError(t, err)
	require.Equal(t, text, all)
	require.Equal(t, 1.0, r.Progress())
	require.NoError(t, r.Close())
}

func FuzzReader(f *testing.F) {
	for _, seed := range [][]byte{
		[]byte("a\r\nb"), gzipped([]byte("a\n")), zstandard([]byte("a\n")), utf16(unicode.LittleEndian, []byte("a\n")),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := textio.NewReader("in", bytes.NewReader(data))
		if err == nil {
			defer r.Close()
			for line := 1; r.Scan(); line++ {
				require.Equal(t, line, r.Line())
				require.NotContains(t, r.Text(), "\n")
			}
			err = r.Err()
		}
		if err != nil {
			require.ErrorAs(t, err, new(*textio.Error))
		}
	})
}
