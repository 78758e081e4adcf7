package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func (a *app) minheapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "minheap SOURCE",
		Short: "Find the smallest heap in which a program completes",
		Long: `Find the smallest heap in which a program completes, to the region.

A program can complete in one heap and fail in a larger one, so the sizes on both
sides of the answer are run as well. Other commands then take heap sizes such as
1.5x, as multiples of this one.

For a recording or a fitted scenario in a real JVM, the answer has a margin for
the data that those miss, so that it can be given to the JVM as -Xmx.`,
		Example: `  regionsim minheap h2
  regionsim minheap h2 --collector g1 --format json
  regionsim minheap mine.yaml --seeds 5`,
	}
	runs := addRunFlags(cmd, "seeds that must all complete, counting up from --seed (default 1)")
	output := addFormats(cmd, "text or json", formatText, formatJSON)
	flags := a.addScenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := flags.load(args)
		if err != nil {
			return err
		}
		least, err := a.minHeap(cmd.Context(), s, runs.seeds.n, runs.parallelism())
		for _, warning := range least.Warnings {
			a.warn("%s", warning)
		}
		switch {
		case err != nil:
			return err
		case output.chosen == formatJSON:
			return least.WriteJSON(a.stdout)
		}
		return least.WriteText(a.stdout)
	}
	return cmd
}

func (a *app) minHeap(ctx context.Context, s scenario.Scenario, seeds, jobs int) (experiment.MinHeap, error) {
	search, stop := a.heapSearch(jobs)
	defer stop()
	search.Seeds = seeds
	least, err := interruptible(ctx, func() (experiment.MinHeap, error) { return search.MinHeap(ctx, s) })
	if errors.Is(err, sim.ErrOutOfMemory) {
		err = withExit(exitOutOfMemory, err)
	}
	return least, err
}

// heapSearch returns a search that shows its progress until stop is called.
func (a *app) heapSearch(jobs int) (search experiment.Search, stop func()) {
	const usualTries = 16
	var tried atomic.Int64
	stop = a.watch(func() (string, float64) {
		return "minimum heap: " + prose.Count(tried.Load(), "size") + " tried", float64(tried.Load()) / usualTries
	})
	return experiment.Search{Jobs: jobs, Progress: func() { tried.Add(1) }}, stop
}

// takeHeapMultiple returns a heap size such as 1.5x from the flags, if they have one, and leaves
// them without it: no scenario can take it.
func (f *scenarioFlags) takeHeapMultiple() (string, error) {
	var sizes []string
	if f.heap != "" {
		sizes = append(sizes, f.heap)
	}
	at := -1
	for i, assignment := range f.sets {
		key, value, _ := strings.Cut(assignment, "=")
		if strings.EqualFold(strings.TrimSpace(key), experiment.HeapKey) {
			at, sizes = i, append(sizes, value)
		}
	}
	switch {
	case !slices.ContainsFunc(sizes, experiment.IsMultiple):
		return "", nil
	case len(sizes) > 1:
		return "", usageErrorf("the heap size is given as %s; keep one", prose.List(sizes))
	case at >= 0:
		f.sets = slices.Delete(f.sets, at, at+1)
		for _, short := range f.shorthands {
			if short.after > at {
				short.after--
			}
		}
	}
	f.heap = ""
	return sizes[0], experiment.CheckMultiple(sizes[0])
}

// sizeFlag is a flag's size above 0. It is 0 until the flag is given.
type sizeFlag struct{ size units.Bytes }

func (f *sizeFlag) String() string { return f.size.String() }
func (f *sizeFlag) Type() string   { return "SIZE" }

func (f *sizeFlag) Set(text string) (err error) {
	if f.size, err = units.ParseBytes(text); err == nil && f.size == 0 {
		return errors.New("the size must be above 0")
	}
	return err
}

func addMinHeapFlag(cmd *cobra.Command) *sizeFlag {
	f := &sizeFlag{}
	cmd.Flags().Var(f, "min-heap", "the size that 1x stands for (default: search, as minheap does)")
	return f
}

func (a *app) sayMinHeap(size units.Bytes) {
	a.say(fmt.Sprintf("1x is %v, the minimum heap; --min-heap %[1]v saves the search next time", size))
}

// loadSized is [scenarioFlags.load] for a single run, whose heap size may be a multiple of minHeap.
// If that is 0, it is searched for.
func (f *scenarioFlags) loadSized(ctx context.Context, args []string, minHeap units.Bytes) (scenario.Scenario, error) {
	multiple, err := f.takeHeapMultiple()
	if err != nil {
		return scenario.Scenario{}, err
	}
	s, err := f.load(args)
	switch {
	case err != nil, multiple == "" && minHeap == 0:
		return s, err
	case multiple == "":
		return s, experiment.ErrNoMultiple
	case minHeap == 0:
		least, err := f.app.minHeap(ctx, s, 1, runtime.GOMAXPROCS(0))
		if err != nil {
			return s, err
		}
		minHeap = least.Size
		f.app.sayMinHeap(minHeap)
	}
	err = experiment.SetHeapMultiple(&s, multiple, minHeap)
	return s, err
}
