// Study runs the worked study of docs/study.md, and rewrites that page's tables and figure.
// Run it from the root of the repository:
//
//	go run ./internal/dev/study
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	pagePath   = "docs/study.md"
	figurePath = "docs/images/study.svg"

	regionSize = 64 * units.KiB
	// minNursery is the size below which the default budgets choose almost nothing.
	minNursery = 100
	seeds      = 5
)

var (
	selectors = experiment.Axis{Key: experiment.SelectorKey, Values: []string{"nursery-only", "rate-of-return", "projected-survival", "oracle"}}
	heaps     = experiment.Axis{Key: experiment.HeapKey, Values: []string{"64m", "80m", "96m", "128m", "192m"}}

	programs = []program{
		{"H2", "scenario/builtin/h2.csv.gz"},
		{"Lucene", "testdata/programs/lucene/lifetimes.csv.gz"},
		{"javac", "testdata/programs/javac/lifetimes.csv.gz"},
		{"Pointers", "internal/dev/study/pointers.yaml"},
	}
)

type program struct{ name, source string }

// findings are what the study learns of one program.
type findings struct {
	name       string
	nursery    int // regions, the median in the smallest heap
	table      *experiment.Table
	comparison experiment.Comparison
}

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal("study: ", err)
	}
}

func run(ctx context.Context) error {
	page, err := os.ReadFile(pagePath)
	if err != nil {
		return fmt.Errorf("%w; run it from the root of the repository", err)
	}
	var all []findings
	for _, p := range programs {
		log.Println("running", p.name)
		found, err := examine(ctx, p)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		all = append(all, found)
	}
	text, err := replaceTables(string(page), tables(all))
	if err != nil {
		return err
	}
	if err := outfile.Write(figurePath, nil, func(w io.Writer) error { return drawFigure(w, all) }); err != nil {
		return err
	}
	return outfile.Write(pagePath, nil, func(w io.Writer) error {
		_, err := io.Copy(w, strings.NewReader(text))
		return err
	})
}

func examine(ctx context.Context, p program) (findings, error) {
	found := findings{name: p.name}
	base, err := scenario.Load(p.source)
	if err != nil {
		return found, err
	}
	base.Heap.RegionSize = regionSize
	e, err := experiment.New(ctx, experiment.Design{Base: base, Axes: []experiment.Axis{selectors, heaps}, Seeds: seeds})
	if err != nil {
		return found, err
	}
	if !e.Seeded() {
		e.KeepFirstSeed()
	}
	if found.nursery, err = medianNursery(ctx, e); err != nil {
		return found, err
	} else if found.nursery < minNursery {
		return found, fmt.Errorf("the nursery has only %d regions; make regions smaller", found.nursery)
	}
	sweep := experiment.Sweep{Shard: experiment.Whole, Jobs: runtime.GOMAXPROCS(0), Output: experiment.Stream(io.Discard)}
	if found.table, err = sweep.Run(ctx, e); err != nil {
		return found, err
	}
	found.comparison, err = e.Compare(found.table, []string{cost, footprint})
	return found, err
}

// medianNursery measures the first run, which has the smallest heap.
func medianNursery(ctx context.Context, e *experiment.Experiment) (int, error) {
	s, err := e.Scenario(1)
	if err != nil {
		return 0, err
	}
	run, err := s.NewRun()
	if err != nil {
		return 0, err
	}
	var sizes []int
	run.Simulator.Observe(func(p *sim.Pause) error {
		if p.Kind == sim.Partial {
			others := func(c collectionset.Choice) bool { return c.Reason != collectionset.ReasonNursery }
			sizes = append(sizes, len(slices.DeleteFunc(slices.Clone(p.CollectionSet), others)))
		}
		return nil
	}, 0)
	if _, err := run.Execute(ctx); err != nil || len(sizes) == 0 {
		return 0, err
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2], nil
}
