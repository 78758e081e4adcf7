package experiment

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseAxes(t *testing.T) {
	for text, want := range map[string]string{
		"k=a,b":                   "a|b",
		"K = 64m , 1G":            "64m|1G",
		"k=1..4":                  "1|2|3|4",
		"k=1..10:4":               "1|5|9",
		"k=-1..1":                 "-1|0|1",
		"k=0.1..0.3:0.1":          "0.1|0.2|0.3",
		"k=512m..1.5G:512MiB":     "512m|1g|1536m",
		"k=0..2m:1m":              "0|1m|2m",
		"k=1.5x..2.5x:0.5x":       "1.5x|2x|2.5x",
		"k=1x..1.5X:.25":          "1x|1.25x|1.5x",
		"k=0,2..6:2,100":          "0|2|4|6|100",
		"k=../a.csv,../../b.csv":  "../a.csv|../../b.csv",
		`k="-Xgc:a=1,b=2",-Xmn8m`: "-Xgc:a=1,b=2|-Xmn8m",
	} {
		axes, err := ParseAxes([]string{text}, 0)
		require.NoError(t, err, text)
		assert.Equal(t, []Axis{{"k", strings.Split(want, "|")}}, axes, text)
	}
}

func TestParseAxesRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"k":                  "write KEY=V1,V2",
		"k=":                 "write KEY=V1,V2",
		"=1":                 "write KEY=V1,V2",
		"k=1,,2":             "a value is empty",
		"k=a\nb":             "one line",
		`k="a`:               "a quote is out of place",
		"k=4..1":             "write 1..4",
		"k=1..4:0":           "above zero",
		"k=1..4:-1":          "above zero",
		"k=1..4:many":        "is not a number",
		"k=0.5..2":           "needs a step",
		"k=32m..64m":         "needs a step with a unit",
		"k=32m..64m:8":       "needs a step with a unit",
		"k=32..64m:8m":       "mixes units",
		"k=1x..64m:1x":       "mixes units",
		"k=1..1000000000000": "limit of 1000000",
		"k=1..9,1..999999":   "limit of 1000000",
	} {
		_, err := ParseAxes([]string{text}, 0)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParseAxes(f *testing.F) {
	for _, seed := range []string{"k=a,b", "k=1..9:2", "k=1m..4m:1m", "k=1x..2x:.5x", `k="a,b"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		axes, err := ParseAxes([]string{text}, MaxRuns/1000)
		if err != nil {
			return
		}
		axis := axes[0]
		require.NotEmpty(t, axis.Values)
		cells, err := decodeLine(encodeLine(axis.Values))
		require.NoError(t, err)
		require.Equal(t, axis.Values, cells, "the values must survive a sweep file")
	})
}

func TestParseShard(t *testing.T) {
	shard, err := ParseShard("2/3")
	require.NoError(t, err)
	assert.Equal(t, []int{2, 5, 8}, shard.runs(8))
	for text, want := range map[string]string{
		"0/3": "count from 1/3", "4/3": "count from 1/3", "1/0": "must be from 1", "3": "write I/N", "a/b": "write I/N",
	} {
		_, err := ParseShard(text)
		assert.ErrorContains(t, err, want, text)
	}
}
