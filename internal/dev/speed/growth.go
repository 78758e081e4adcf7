//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// The costs that must not grow with anything but the job itself.

// smallPauses makes ten thousand pauses in a young generation of 64k.
const smallPauses = `heap: {region_size: 4k}
balanced: {eden_size: 64k}
g1: {young_size: 64k}
workload: {phases: [{allocate: 640m, populations: [{size: 1k, lifetime: 2k}]}]}
`

func (b bench) regions() ([]row, error) {
	if err := b.file("small.yaml", smallPauses); err != nil {
		return nil, err
	}
	var rows []row
	for _, collector := range collectors {
		in := func(heap string) job {
			return b.simulate("small.yaml", "--collector", collector, "--heap", heap).often()
		}
		costs, err := b.race(in("40m"), in("400m"))
		if err != nil {
			return nil, err
		}
		ratio := costs[1].seconds / costs[0].seconds
		rows = append(rows, row{
			"The same pauses with ten times the regions, " + collector, fmt.Sprintf("%.1f times the time", ratio), "1.5 times", ratio <= 1.5,
		})
	}
	return rows, nil
}

func (b bench) shards() ([]row, error) {
	oneRunOf := func(sides ...int) job {
		args, runs := []string{"sweep", "generations"}, 1
		for i, side := range sides {
			args, runs = append(args, "--vary", fmt.Sprintf("cost.%s=1..%d", []string{"card_ns", "object_ns"}[i], side)), runs*side
		}
		return b.command(append(args, "--shard", fmt.Sprintf("1/%d", runs))...).often()
	}
	costs, err := b.race(oneRunOf(10), oneRunOf(100, 100), oneRunOf(10_000))
	if err != nil {
		return nil, err
	}
	against10 := func(work string, c cost, limit float64) row {
		ratio := c.seconds / costs[0].seconds
		return row{work, fmt.Sprintf("%.1f times one of 10 (%v)", ratio, c), fmt.Sprint(limit, " times"), ratio <= limit}
	}
	return []row{
		against10("A shard of one run, in a sweep of 100 by 100 values", costs[1], 2),
		// Every shard spells out all the values, for the fingerprint.
		against10("The same in a sweep of 10,000 values of one key", costs[2], 4),
	}, nil
}

// aDay makes a hundred thousand young pauses.
const aDay = `collector: g1
g1: {young_size: 16m}
workload:
  phases:
    - allocate: 1400g
      populations: [{size: 64k, lifetime: {mixture: [{weight: 95, exponential: {mean: 200k}}, {weight: 5, exponential: {mean: 100m}}]}}]
`

func (b bench) fit() ([]row, error) {
	once := b
	once.rounds = 1
	if err := b.file("day.yaml", aDay); err != nil {
		return nil, err
	}
	written, err := once.race(b.command("run", "day.yaml", "--format", "xlog"))
	if err != nil {
		return nil, err
	}
	defer os.Remove(filepath.Join(b.dir, "day.log"))
	unwritten := b.file("day.log", string(written[0].output))
	costs, err := b.race(b.command("log", "day.log"), b.command("fit", "day.log", "-o", "fitted.yaml"))
	if err = cmp.Or(unwritten, err); err != nil {
		return nil, err
	}
	ratio := costs[1].seconds / costs[0].seconds
	measured := fmt.Sprintf("%.1f times `log` (%v)", ratio, costs[1])
	return []row{{"`fit` of a log of 100,000 pauses", measured, "5 times", ratio <= 5}}, nil
}
