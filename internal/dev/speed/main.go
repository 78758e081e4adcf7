//go:build linux

// Speed measures the simulator and prints the table of docs/performance.md. Run it from the
// project's root on an idle machine:
//
//	go run ./internal/dev/speed [-rounds N] [-only WORD]
//
// Every figure is a ratio of medians, taken from rounds in which the things compared take turns.
// REGIONSIM_PEER may name a TraceFileSim binary, and H2_JAR the H2 library.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// row is one line of the table.
type row struct {
	work, measured, target string
	met                    bool
}

type bench struct {
	dir    string // scratch space
	binary string
	rounds int
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "runs of each thing measured")
	only := flag.String("only", "", "measure only the group with this name")
	flag.Parse()
	if err := run(max(1, *rounds), *only); err != nil {
		log.Fatal(err)
	}
}

func run(rounds int, only string) error {
	dir, err := os.MkdirTemp("", "regionsim-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := bench{dir: dir, binary: filepath.Join(dir, "regionsim"), rounds: rounds}
	if output, err := exec.Command("go", "build", "-o", b.binary, "./cmd/regionsim").CombinedOutput(); err != nil {
		return fmt.Errorf("building from the project's root: %w\n%s", err, output)
	}
	fmt.Println("| Work | Measured | Target | Met |\n|---|---|---|---|")
	var missed []string
	for _, group := range []struct {
		name    string
		measure func() ([]row, error)
	}{
		{"trace", b.trace}, {"h2", b.h2}, {"synthetic", b.synthetic}, {"memory", b.memory},
		{"length", b.length}, {"old", b.oldData}, {"allocations", b.allocations}, {"shapes", b.shapes},
	} {
		if only != "" && only != group.name {
			continue
		}
		rows, err := group.measure()
		if err != nil {
			return fmt.Errorf("%s: %w", group.name, err)
		}
		for _, r := range rows {
			verdict := "yes"
			if !r.met {
				verdict, missed = "**no**", append(missed, r.work)
			}
			fmt.Printf("| %s | %s | %s | %s |\n", r.work, r.measured, r.target, verdict)
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("missed: %s", strings.Join(missed, "; "))
	}
	return nil
}
