package jfr

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/units"
)

// readVectors empties the cells that have "-" for no value.
func readVectors(t *testing.T, path string) []tsv.Row {
	vectors := tsv.Read(t, path)
	for _, v := range vectors {
		maps.DeleteFunc(v, func(_, cell string) bool { return cell == "-" })
	}
	return vectors
}

func sizes(v tsv.Row) string {
	return strings.Join([]string{"ok", v["out_memory"], v["out_global"], v["out_count"], v["out_thread"]}, ",")
}

// outcome spells a result as the vectors do, or returns the error's message.
func outcome(s Sizes, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("ok,%d,%d,%d,%d", s.MemorySize, s.GlobalBufferSize, s.BufferCount, s.ThreadBufferSize)
}

// messages maps the vectors' labels for a refusal to what our error must say.
var messages = map[string]string{
	"M_below_min":                  "^memorysize .* below the minimum of 1m",
	"G_below_min":                  "^globalbuffersize .* below the minimum of 64k",
	"C_below_min":                  "^numglobalbuffers .* below the minimum of 2",
	"T_below_min":                  "^threadbuffersize .* below the minimum of 4k",
	"GxC_below_min":                "below the minimum memory of 1m",
	"G_above_max":                  "^globalbuffersize .* above the maximum of 2g",
	"G_above_M":                    "^globalbuffersize .* larger than memorysize",
	"T_above_M":                    "^threadbuffersize .* larger than memorysize",
	"T_above_G":                    "^threadbuffersize .* larger than globalbuffersize",
	"G_below_T":                    "smaller than threadbuffersize",
	"count_below_2":                "holds only one global buffer",
	"ambiguous":                    "ambiguous",
	"divide_by_zero":               "does not fit in memorysize",
	"unit_exceeds_total":           "does not fit in memorysize",
	"div_pages:total_pages > 0":    "does not fit in memorysize 0",
	"thread_exceeds_global":        "^threadbuffersize .* larger than globalbuffersize",
	"multiply:units > 0":           "^numglobalbuffers 0",
	"div_total_by_units:units > 0": "^numglobalbuffers 0",
}

func assertOutcome(t *testing.T, want, got, options string) {
	t.Helper()
	if pattern, refused := messages[want]; refused {
		assert.Regexp(t, pattern, got, options)
	} else {
		assert.Equal(t, want, got, options)
	}
}

func TestSizeMatchesJDK17(t *testing.T) {
	vectors := readVectors(t, "testdata/jfr-jdk17.tsv")
	require.Len(t, vectors, 34)
	for _, v := range vectors {
		options, err := Parse(v["options"])
		require.NoError(t, err)
		assertOutcome(t, cmp.Or(v["refusal"], sizes(v)), outcome(Size(options, Config{})), v["options"])
		assertOutcome(t, v["result_2018"], outcome(Size(options, Config{Rules: Rules2018})), v["options"])
	}
}

func TestSizeMatchesThe2018Sizer(t *testing.T) {
	vectors := readVectors(t, "testdata/jfr-sizer.tsv")
	require.Len(t, vectors, 304)
	for _, v := range vectors {
		var text string
		for _, option := range []Option{MemorySize, GlobalBufferSize, BufferCount, ThreadBufferSize} {
			if value := v[string(option)]; value != "" {
				text += fmt.Sprintf("%s=%s,", option, value)
			}
		}
		options, err := Parse(text)
		require.NoError(t, err)
		page, err := units.ParseBytes(v["page_size"])
		require.NoError(t, err)
		config := Config{PageSize: page, Rules: Rules2018}

		want := sizes(v)
		if v["result"] != "ok" {
			want = cmp.Or(v["assert_kind"], v["result"])
		}
		assertOutcome(t, want, outcome(derive(options, config)), text)
		if v["precheck_2018"] != "ok" {
			want = v["precheck_2018"]
		}
		assertOutcome(t, want, outcome(Size(options, config)), text)
	}
}

func TestSizeRefusesAnImpossibleJVM(t *testing.T) {
	for want, config := range map[string]Config{
		`no rules named "2019"`: {Rules: "2019"},
		"page size 5000":        {PageSize: 5000},
		"page size 1k":          {PageSize: units.KiB},
		"page size 2g":          {PageSize: 2 * units.GiB},
	} {
		_, err := Size(Options{}, config)
		assert.ErrorContains(t, err, want)
	}
}

func TestParseTakesOptionsAsTyped(t *testing.T) {
	want := Options{MemorySize: new(2 * units.MiB), BufferCount: new(int64(4))}
	for _, text := range []string{
		"memorysize=2m,numglobalbuffers=4",
		"-XX:FlightRecorderOptions=memorysize=2M,numglobalbuffers=4,",
		"-XX:FlightRecorderOptions:numglobalbuffers=4,memorysize=2097152",
		" MemorySize = 2MB , numglobalbuffers=4\r\n",
		`repository="/a,b",memorysize='2m',stackdepth=128,retransform,numglobalbuffers=4`,
	} {
		got, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"memsize=1m":                  `unknown option "memsize"; the memory options are memorysize`,
		"memorysize":                  `memorysize: "" is not a size`,
		"memorysize=-1":               `memorysize: "-1" is not a size`,
		"memorysize=1.5m":             `write 1536k for "1.5m"`,
		"memorysize=2t":               `write 2048g for "2t"`,
		"numglobalbuffers=1k":         `numglobalbuffers: "1k" is not a count`,
		"memorysize=2m,memorysize=3m": "memorysize is given twice",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseAndSize(f *testing.F) {
	f.Add("memorysize=12345678,threadbuffersize=700k", uint8(0), true)
	f.Add("globalbuffersize=2g,numglobalbuffers=9223372036854775807", uint8(4), false)
	f.Add("threadbuffersize=4611686018427387903,numglobalbuffers=3", uint8(18), true)
	f.Add(`repository="a,b",memorysize=1m,numglobalbuffers=100`, uint8(2), false)
	f.Fuzz(func(t *testing.T, text string, pageShift uint8, old bool) {
		config := Config{PageSize: minPageSize << (pageShift % 19)}
		if old {
			config.Rules = Rules2018
		}
		options, err := Parse(text)
		if err != nil {
			return
		}
		sizes, err := Size(options, config)
		if err != nil {
			return
		}
		require.Positive(t, sizes.MemorySize)
		require.Equal(t, sizes.MemorySize, sizes.GlobalBufferSize*units.Bytes(sizes.BufferCount))
		require.Zero(t, sizes.GlobalBufferSize%config.PageSize+sizes.ThreadBufferSize%config.PageSize)

		count := *cmp.Or(options.BufferCount, new(int64(defaultBufferCount)))
		for _, adjustment := range sizes.Adjustments {
			if adjustment.Option == BufferCount {
				require.Equal(t, count, adjustment.From)
				count = adjustment.To
			}
		}
		require.Equal(t, sizes.BufferCount, count, "the adjustments must lead to the result")
	})
}
