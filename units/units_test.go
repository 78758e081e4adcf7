package units_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/units"
)

func ExampleParseBytes() {
	size, _ := units.ParseBytes("1.5 GB")
	fmt.Println(int64(size), size, size.Rounded())
	// Output: 1610612736 1536m 1.50 GiB
}

func TestSizesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"64m", "64M", "64MiB", "64 MB", " 64 mib ", "65536k", "67108864", "67108864 bytes", "0.0625g",
	} {
		size, err := units.ParseBytes(text)
		require.NoError(t, err, text)
		require.Equal(t, 64*units.MiB, size, text)
	}
}

func TestBadSizesNameTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"-1m": "negative", "1,5g": "comma", "1.5": "whole number", "9999999t": "too large",
		"NaN": "not a size", "1e18": "not a size", "": "not a size", "64x": "not a size",
	} {
		_, err := units.ParseBytes(text)
		require.ErrorContains(t, err, cause, text)
	}
}

func TestStringReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := units.Bytes(rapid.Int64Range(0, 1<<20).Draw(t, "count") << rapid.IntRange(0, 41).Draw(t, "shift"))
		parsed, err := units.ParseBytes(size.String())
		require.NoError(t, err)
		require.Equal(t, size, parsed)
	})
}

func FuzzParseBytes(f *testing.F) {
	for _, seed := range []string{"64m", "1.5 GiB", ".5k", "-1", "99999999999999999999t"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := units.ParseBytes(text); err == nil {
			again, err := units.ParseBytes(size.String())
			require.NoError(t, err)
			require.Equal(t, size, again)
		}
	})
}
