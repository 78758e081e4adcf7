//go:build linux

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// shape is an awkward input that must take time in proportion to its size.
type shape struct {
	name string
	size int
	// write writes the input, and returns the flags to run it with.
	write func(w io.Writer, n int) []string
}

var shapes = []shape{
	{"A list of 10 million nodes", 10_000_000, func(w io.Writer, n int) []string {
		fmt.Fprintf(w, "workload: {phases: [{populations: [{count: 1, size: 32, lifetime: immortal, list: {length: %d}}]}]}", n)
		return []string{"--heap", strconv.Itoa(100 * n)}
	}},
	{"An array of 10 million slots", 10_000_000, func(w io.Writer, n int) []string {
		fmt.Fprintf(w, "workload: {phases: [{populations: [{count: 1, size: 32, lifetime: immortal, array: {length: %d}}]}]}", n)
		return []string{"--heap", strconv.Itoa(100 * n)}
	}},
	{"A million roots, removed oldest first", 1_000_000, func(w io.Writer, n int) []string {
		for id := 1; id <= n; id++ {
			fmt.Fprintf(w, "a T0 O%d S64 N0\n+ T0 O%d\n", id, id)
		}
		for id := 1; id <= n; id++ {
			fmt.Fprintf(w, "- T0 O%d\n", id)
		}
		return []string{"--heap", strconv.Itoa(200 * n)}
	}},
	{"A million regions", 1_000_000, func(w io.Writer, n int) []string {
		fmt.Fprintf(w, "workload: {phases: [{allocate: %dk, populations: [{size: 200, lifetime: {exponential: {mean: %dk}}}]}]}", 2*n, n/20)
		return []string{"--heap", fmt.Sprint(n, "k"), "--region-size", "1k", "--set", fmt.Sprint("g1.young_size=", n/4, "k")}
	}},
	{"A million sparse 63-bit ids", 1_000_000, func(w io.Writer, n int) []string {
		random := rand.New(rand.NewPCG(1, 1))
		for previous := int64(0); n > 0; n-- {
			id := 1 + random.Int64N(1<<63-1)
			fmt.Fprintf(w, "a T0 O%d S64 N1\n+ T0 O%d\nw T0 P%d #0 O%d\n", id, id, id, previous)
			previous = id
		}
		return nil
	}},
}

func (b bench) shapes() ([]row, error) {
	var rows []row
	for _, s := range shapes {
		var jobs []job
		for _, n := range []int{s.size / 10, s.size} {
			name := filepath.Join(b.dir, fmt.Sprint("shape-", n))
			file, err := os.Create(name)
			if err != nil {
				return nil, err
			}
			w := bufio.NewWriter(file)
			flags := s.write(w, n)
			if err := cmp.Or(w.Flush(), file.Close()); err != nil {
				return nil, err
			}
			for _, collector := range collectors {
				jobs = append(jobs, b.simulate(append([]string{name, "--final-gc", "--collector", collector}, flags...)...))
			}
		}
		costs, err := b.race(jobs...)
		if err != nil {
			return nil, err
		}
		underBalanced, underG1 := costs[2].seconds/costs[0].seconds, costs[3].seconds/costs[1].seconds
		measured := fmt.Sprintf("%.1f (balanced) and %.1f (g1) times a tenth of it; %.1f s and %.1f s", underBalanced, underG1, costs[2].seconds, costs[3].seconds)
		// Quadratic would be 100. The caches, which the tenth fits better, account for some more than 10.
		rows = append(rows, row{s.name, measured, "linear: under 20 times", max(underBalanced, underG1) < 20})
	}
	return rows, nil
}
