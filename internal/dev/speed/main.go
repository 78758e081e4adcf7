//go:build linux

// Speed measures the simulator and prints the table of docs/performance.md. Run it from the
// project's root on an idle machine:
//
//	go run ./internal/dev/speed [-rounds N] [-only GROUP] [-jars DIR]
//
// Every figure is a ratio of medians, taken from rounds in which the things compared take turns.
// REGIONSIM_PEER may name a TraceFileSim binary. It fails if a figure has fallen below what the
// project holds itself to.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// row is one line of the table.
type row struct {
	work, measured string
	// limit is what the figure is held to, and within says whether it kept to that.
	limit  string
	within bool
}

type bench struct {
	dir    string // scratch space
	binary string
	jars   string
	rounds int
}

// group is rows that are measured together.
type group struct {
	name    string
	measure func(bench) ([]row, error)
}

var groups = []group{
	{"h2", bench.h2}, {"cache", bench.cache}, {"trace", bench.trace}, {"synthetic", bench.synthetic},
	{"regions", bench.regions}, {"shards", bench.shards}, {"fit", bench.fit},
	{"memory", bench.memory}, {"length", bench.length}, {"old", bench.oldData}, {"allocations", bench.allocations},
	{"shapes", bench.shapes},
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "runs of each thing measured")
	only := flag.String("only", "", "measure only these groups, with commas between them")
	jars := flag.String("jars", "/usr/share/java", "the folder with the jars of H2, Caffeine and Jackson")
	flag.Parse()
	chosen, err := choose(*only)
	if err == nil {
		err = run(bench{jars: *jars, rounds: max(1, *rounds)}, chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func choose(only string) ([]group, error) {
	if only == "" {
		return groups, nil
	}
	var chosen []group
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no group %q", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}

func run(b bench, chosen []group) (err error) {
	b.dir, err = os.MkdirTemp("", "regionsim-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.binary = filepath.Join(b.dir, "regionsim")
	output, err := exec.Command("go", "build", "-o", b.binary, "./cmd/regionsim").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building from the project's root: %w\n%s", err, output)
	}
	fmt.Println("| Work | Measured |\n|---|---|")
	var missed []string
	for _, g := range chosen {
		rows, err := g.measure(b)
		if err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		for _, r := range rows {
			fmt.Printf("| %s | %s |\n", r.work, r.measured)
			if !r.within {
				missed = append(missed, fmt.Sprintf("%s (%s)", r.work, r.limit))
			}
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("past their limits: %s", strings.Join(missed, "; "))
	}
	return nil
}
