package tgc_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(data)
}

// sequence returns the collections of a vector and OpenJ9's tables for them.
func sequence(t *testing.T, name string) (pauses []*sim.Pause, tables string) {
	t.Helper()
	var input struct {
		Collections []struct {
			RegionsByAge []int `json:"regions_by_age"`
			Groups       []sim.Group
		}
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, name+".input.json")), &input))
	for id, c := range input.Collections {
		pauses = append(pauses, &sim.Pause{
			ID: id, Kind: sim.Partial, Balanced: &sim.BalancedPause{RegionsByAge: c.RegionsByAge, Groups: c.Groups},
		})
	}
	return pauses, read(t, name+".expected.txt")
}

func TestTablesMatchOpenJ9(t *testing.T) {
	for _, name := range []string{"seq1-age4", "seq2-age24", "seq3-age3-ctx2"} {
		pauses, want := sequence(t, name)
		assert.Equal(t, want, printed(t, tgc.Options{Tables: dynamic}, pauses...), name)

		var history tgc.History
		var got string
		for _, pause := range pauses {
			got += tgc.Format(history.Add(pause)) + tgc.Format(history.Add(markIncrement))
		}
		assert.Equal(t, want, got, name)
	}
}

func vectorRows(t *testing.T, name string) []string {
	t.Helper()
	rows := strings.Split(strings.TrimSpace(read(t, name)), "\n")[1:]
	require.Len(t, rows, 150)
	return rows
}

func TestFormatBytesMatchesOpenJ9(t *testing.T) {
	for _, row := range vectorRows(t, "bytes.tsv") {
		var size units.Bytes
		_, err := fmt.Sscan(row, &size)
		require.NoError(t, err)
		assert.Equal(t, row, fmt.Sprintf("%d\t|%s|", size, tgc.FormatBytes(size)))
	}
}

func TestFormatDeltaMatchesOpenJ9(t *testing.T) {
	for _, row := range vectorRows(t, "delta.tsv") {
		var before, after units.Bytes
		_, err := fmt.Sscan(row, &before, &after)
		require.NoError(t, err)
		assert.Equal(t, row, fmt.Sprintf("%d\t%d\t|%s|", before, after, tgc.FormatDelta(before, after)))
	}
}

func TestFormattersGoOnWhereOpenJ9Overflows(t *testing.T) {
	assert.Equal(t, "1.00p", tgc.FormatBytes(1<<50))
	assert.Equal(t, "7.99e", tgc.FormatBytes(math.MaxInt64))
	assert.Equal(t, "   75", tgc.FormatDelta(1<<62, 1<<60))
	assert.Equal(t, "(100)", tgc.FormatDelta(-1, math.MaxInt64))
}
