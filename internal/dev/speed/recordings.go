//go:build linux

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/units"
)

// The measurements of recordings, against the JVM that runs the programs themselves.

const (
	h2Recording = "scenario/builtin/h2.csv.gz"
	h2Flags     = "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn32m"
	cacheFlags  = "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn64m"
	// scale is how many times as large the large H2 is, in its clock, its counts and its heap.
	scale       = 100
	scaledFlags = "-XX:+UseG1GC -Xmx100g -Xmn3200m"
)

// jvm compiles one of the programs, and returns the job that runs it. It returns nil if a jar is missing.
func (b bench) jvm(main, flags string, jars ...string) (*job, error) {
	classPath := b.dir
	for _, jar := range jars {
		path := filepath.Join(b.jars, jar+".jar")
		if _, err := os.Stat(path); err != nil {
			log.Printf("%s is missing, so %s is left out", path, main)
			return nil, nil
		}
		classPath += ":" + path
	}
	output, err := exec.Command("javac", "-cp", classPath, "-sourcepath", "testdata/java", "-d", b.dir, "testdata/java/"+main+".java").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("javac: %w\n%s", err, output)
	}
	return &job{args: slices.Concat([]string{"java"}, strings.Fields(flags), []string{"-cp", classPath, main})}, nil
}

func (b bench) h2() ([]row, error) {
	program, err := b.jvm("H2Driver", h2Flags, "h2")
	if program == nil {
		return nil, err
	}
	file, err := filepath.Abs(h2Recording)
	if err != nil {
		return nil, err
	}
	if err := scaleRecording(file, filepath.Join(b.dir, "large.csv.gz")); err != nil {
		return nil, err
	}
	costs, err := b.race(
		*program,
		b.simulate(file, "--jvm-flags", h2Flags).often(),
		b.simulate("large.csv.gz", "--jvm-flags", scaledFlags).often(),
		b.command("sweep", file, "--collector", "g1", "--vary", "heap.size=128m..1280m:128m", "--vary", "g1.young_size=16m..64m:2m"),
		b.command("minheap", "h2", "--collector", "balanced"),
		b.command("minheap", "h2", "--collector", "g1"),
	)
	if err != nil {
		return nil, err
	}
	jvm, plain, large := costs[0], costs[1], costs[2]
	if _, err := large.summary(); err != nil {
		return nil, err
	}
	inJVMRuns := func(work string, c cost) row {
		runs := c.seconds / jvm.seconds
		return row{work, fmt.Sprintf("%.2f JVM runs (%v)", runs, c), "1 JVM run", runs <= 1}
	}
	growth := large.seconds / plain.seconds
	return []row{
		againstJVM("H2 from its file under G1", plain, jvm, 40),
		inJVMRuns("A sweep of 250 G1 runs of H2", costs[3]),
		inJVMRuns("`minheap h2`, balanced", costs[4]),
		inJVMRuns("`minheap h2`, g1", costs[5]),
		{
			"H2 with clock and counts times 100, in 100 GiB", fmt.Sprintf("%.1f times plain H2's time (%v)", growth, large),
			"5 times, in 256 MiB", growth <= 5 && large.memory <= 256*units.MiB,
		},
	}, nil
}

func againstJVM(work string, ours, jvm cost, least float64) row {
	ratio := jvm.seconds / ours.seconds
	measured := fmt.Sprintf("%.0f times as fast as its JVM run (%v, against %.2f s)", ratio, ours, jvm.seconds)
	return row{work, measured, fmt.Sprintf("%.0f times, in 100 MiB", least), ratio >= least && ours.memory <= 100*units.MiB}
}

func (b bench) cache() ([]row, error) {
	file, err := filepath.Abs(filepath.Join(corpus.Dir("."), "services", "cache", "lifetimes.csv.gz"))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(file); err != nil {
		log.Print("the corpus is missing, so the cache service is left out")
		return nil, nil
	}
	program, err := b.jvm("CacheDriver", cacheFlags, "caffeine", "jackson-core", "jackson-databind", "jackson-annotations")
	if program == nil {
		return nil, err
	}
	costs, err := b.race(*program, b.simulate(file, "--jvm-flags", cacheFlags).often())
	if err != nil {
		return nil, err
	}
	return []row{againstJVM("The cache service from its file under G1", costs[1], costs[0], 25)}, nil
}

// scaleRecording writes a recording of the same rows, each with scale times the objects.
func scaleRecording(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	var scaled bytes.Buffer
	out := gzip.NewWriter(&scaled)
	if err := scaleRows(out, bufio.NewScanner(text)); err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	return os.WriteFile(to, scaled.Bytes(), 0o600)
}

// scaleRows adds the births up anew, since a rounding error in them would be scaled too.
func scaleRows(out io.Writer, lines *bufio.Scanner) error {
	lines.Scan()
	fmt.Fprintln(out, lines.Text())
	for birth := 0.0; lines.Scan(); {
		var cells [4]float64 // birth, death, size and count; an empty death stays 0
		for i, cell := range strings.SplitN(lines.Text(), ",", len(cells)) {
			cells[i], _ = strconv.ParseFloat(cell, 64)
		}
		death, size, count := "", cells[2], cells[3]*scale
		if cells[1] > 0 {
			death = fmt.Sprintf("%.0f", max(cells[1]*scale, birth+1))
		}
		fmt.Fprintf(out, "%.0f,%s,%.0f,%.3f\n", birth, death, size, count)
		birth += size * count
	}
	return lines.Err()
}
