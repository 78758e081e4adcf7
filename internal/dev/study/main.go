// Study runs the worked study of docs/study.md, and rewrites that page's tables and figures.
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

	"github.com/regionsim/regionsim/cli"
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
	// sixCollectors draws the page's last figure. The page shows the command.
	sixCollectors = "sweep h2 --vary collector=semispace,mark-sweep,serial,parallel,g1,balanced --vary heap.size=64m,80m,96m..256m:32m " +
		"--set workload.perturb=true --seeds 3 --figure gc_cpu_ms -o collectors.csv --plot collectors.svg"

	regionSize = 64 * units.KiB
	// minNursery is the size below which the default budgets choose almost nothing.
	minNursery = 100
	seeds      = 5
)

var (
	selectors = experiment.Axis{Key: experiment.SelectorKey, Values: []string{"nursery-only", "rate-of-return", "projected-survival", "oracle"}}
	heaps     = experiment.Axis{Key: experiment.HeapKey, Values: []string{"64m", "80m", "96m", "128m", "192m"}}

	programs = []program{
		{name: "H2", source: h2},
		{name: "Lucene", source: "testdata/programs/lucene/lifetimes.csv.gz"},
		{name: "javac", source: "testdata/programs/javac/lifetimes.csv.gz"},
		{name: "Pointers", source: "internal/dev/study/pointers.yaml"},
	}
	// unaided takes from nursery-only the other ways in which Balanced finds old garbage.
	unaided = []program{
		{name: "No defragmentation", source: h2, key: "balanced.defragment_threshold_percent", value: "100"},
		{name: "No global marking", source: h2, key: "balanced.global_mark.enabled", value: "false"},
	}
)

const h2 = "scenario/builtin/h2.csv.gz"

// program is a workload, with at most one setting changed.
type program struct{ name, source, key, value string }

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
	all, err := examineEach(ctx, programs)
	if err != nil {
		return err
	}
	variants, err := examineEach(ctx, unaided)
	if err != nil {
		return err
	}
	text, err := replaceTables(string(page), tables(all, variants))
	if err != nil {
		return err
	}
	if err := outfile.Write(figurePath, outfile.Generated, func(w io.Writer) error { return drawFigure(w, all) }); err != nil {
		return err
	}
	if err := drawCollectors(); err != nil {
		return err
	}
	return outfile.Write(pagePath, outfile.Generated, func(w io.Writer) error {
		_, err := io.Copy(w, strings.NewReader(text))
		return err
	})
}

func drawCollectors() error {
	inDocs := strings.NewReplacer("collectors.csv", os.DevNull, "collectors.svg", "docs/images/collectors.svg")
	if status := cli.Main(strings.Fields(inDocs.Replace(sixCollectors))); status != 0 {
		return fmt.Errorf("the sweep of six collectors exited with %d", status)
	}
	return nil
}

func examineEach(ctx context.Context, programs []program) ([]findings, error) {
	var all []findings
	for _, p := range programs {
		log.Println("running", p.name)
		found, err := examine(ctx, p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		all = append(all, found)
	}
	return all, nil
}

func examine(ctx context.Context, p program) (findings, error) {
	found := findings{name: p.name}
	base, err := scenario.Load(p.source)
	if err != nil {
		return found, err
	}
	base.Heap.RegionSize = regionSize
	base.Workload.Perturb = base.Workload.Trace != ""
	if p.key != "" {
		if err := base.Set(p.key, p.value); err != nil {
			return found, err
		}
	}
	e, err := experiment.New(ctx, experiment.Design{Base: base, Axes: []experiment.Axis{selectors, heaps}, Seeds: seeds})
	if err != nil {
		return found, err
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
