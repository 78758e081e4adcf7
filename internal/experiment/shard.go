package experiment

import (
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of Count equal parts of a sweep. Runs are dealt out in turn, so that every shard
// gets its share of the slow ones.
type Shard struct {
	Index, Count int // both from 1
}

// Whole is the shard that holds every run.
var Whole = Shard{1, 1}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || countErr != nil:
		return Shard{}, badInput("--shard %.40q: write I/N, as in 2/8", text)
	case count < 1 || count > MaxRuns:
		return Shard{}, badInput("--shard %s: the number of shards must be from 1 to %d", text, MaxRuns)
	case index < 1 || index > count:
		return Shard{}, badInput("--shard %s: shards count from 1/%d to %[2]d/%[2]d", text, count)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// runs returns the shard's runs in a sweep of the given length.
func (s Shard) runs(total int) []int {
	var runs []int
	for run := s.Index; run <= total; run += s.Count {
		runs = append(runs, run)
	}
	return runs
}

func shardOf(run, count int) Shard { return Shard{(run-1)%count + 1, count} }
