package experiment

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shardTable makes the file of one shard of a sweep of the given length, as "I.csv".
func shardTable(t *testing.T, index, count, runs int) *Table {
	t.Helper()
	text := "seed,outcome,run,runs,version,experiment\n"
	for _, run := range (Shard{index, count}).runs(runs) {
		text += fmt.Sprintf("%d,ok,%[1]d,%d,1,x0123456789abcdef\n", run, runs)
	}
	table, err := readText(fmt.Sprintf("%d.csv", index), text)
	require.NoError(t, err)
	return table
}

func TestMergeInAnyOrderAndNumber(t *testing.T) {
	for count := 1; count <= 9; count++ { // more shards than runs too
		var parts []*Table
		for index := count; index >= 1; index-- {
			parts = append(parts, shardTable(t, index, count, 7))
		}
		whole, err := Merge(parts)
		require.NoError(t, err)
		assert.Equal(t, textOf(t, shardTable(t, 1, 1, 7)), textOf(t, whole))
	}
}

func TestMergeNamesWhatIsWrong(t *testing.T) {
	shard := func(index int) *Table { return shardTable(t, index, 4, 12) }
	cut, other := shard(2), shard(2)
	delete(cut.lines, 10)
	other.fingerprint = "xffffffffffffffff"
	for want, parts := range map[string][]*Table{
		"cannot merge: missing: shard 2/4, shard 4/4 (6 of the 12 runs)":                        {shard(1), shard(3)},
		"cannot merge: shard 3/4 is repeated: both 3.csv and 3.csv hold it":                     {shard(1), shard(2), shard(3), shard(3), shard(4)},
		"shard 1/4 is repeated: both 1.csv and 1.csv hold it; missing: shard 2/4 (3 of the 12":  {shard(1), shard(1), shard(3), shard(4)},
		"cannot merge: 2.csv is partial, so runs are missing: repeat its sweep command to fini": {shard(1), cut, shard(3), shard(4)},
		"2.csv: it holds another experiment than 1.csv":                                         {shard(1), other, shard(3), shard(4)},
		"missing: the shard with run 2 (1 of the 3 runs)":                                       {shardTable(t, 1, 3, 3), shardTable(t, 3, 3, 3)},
		"shard 21/100, and 79 more":                                                             {shardTable(t, 1, 100, 200)},
		"the files hold no finished run":                                                        {shardTable(t, 3, 3, 2)},
		"empty.csv: the file is empty":                                                          {shard(1), {name: "empty.csv"}},
	} {
		_, err := Merge(parts)
		assert.ErrorContains(t, err, want)
	}
}
