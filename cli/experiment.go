package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
)

// maxJobs is above the cores of any one machine. Every job holds a simulated heap.
const maxJobs = 4096

// count is a flag's value from 1 to most. It is 0 until the flag is given.
type count struct{ n, most int }

func (c *count) String() string { return strconv.Itoa(c.n) }
func (c *count) Type() string   { return "N" }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > c.most {
		return fmt.Errorf("it must be a whole number from 1 to the limit of %d", c.most)
	}
	c.n = n
	return nil
}

// runFlags say how many seeds to run, and how many runs at a time.
type runFlags struct{ seeds, jobs count }

func addRunFlags(cmd *cobra.Command, seedsUsage string) *runFlags {
	f := &runFlags{seeds: count{most: experiment.MaxRuns}}
	cmd.Flags().Var(&f.seeds, "seeds", seedsUsage)
	f.addJobsFlag(cmd)
	return f
}

func (f *runFlags) addJobsFlag(cmd *cobra.Command) {
	f.jobs.most = maxJobs
	cmd.Flags().VarP(&f.jobs, "jobs", "j", "runs at a time; it changes no result (default: one for each core)")
}

func (f *runFlags) parallelism() int {
	if f.jobs.n == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return f.jobs.n
}

// experimentFlags are those that sweep and compare share.
type experimentFlags struct {
	*runFlags
	app      *app
	scenario *scenarioFlags
	vary     []string
	minHeap  *sizeFlag
	output   string
	// ranged is set if --heap gave a range of sizes.
	ranged bool
	// inputs are the files that the experiment reads, once it is planned.
	inputs []string
}

func (a *app) addExperimentFlags(cmd *cobra.Command, seedsUsage, outputUsage string) *experimentFlags {
	f := &experimentFlags{app: a}
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil,
		"give a scenario key several values, as `KEY=V1,V2` or KEY=A..B:STEP; repeatable")
	_ = cmd.RegisterFlagCompletionFunc("vary", a.completeSetting)
	f.runFlags = addRunFlags(cmd, seedsUsage)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", outputUsage)
	guardOutput(cmd, "output", outfile.Sweep)
	f.minHeap = addMinHeapFlag(cmd)
	return f
}

// design reads the flags and the source.
func (f *experimentFlags) design(args []string) (design experiment.Design, err error) {
	design.Seeds, design.MinHeap = f.seeds.n, f.minHeap.size
	if design.Axes, err = experiment.ParseAxes(f.vary, design.Seeds); err != nil {
		return design, err
	}
	if err = f.takeHeapRange(&design); err != nil {
		return design, err
	}
	if design.Heap, err = f.scenario.takeHeapMultiple(); err != nil {
		return design, err
	}
	for i := range max(1, len(args)) {
		program, err := f.scenario.compose(args[i:min(i+1, len(args))])
		if err != nil {
			return design, err
		}
		design.Programs = append(design.Programs, program)
	}
	return design, nil
}

// rangeUsage follows the usage of --heap in a command that takes a range there.
const rangeUsage = "; or a range of either, such as 2x..4x"

// takeHeapRange turns a range in --heap into an axis.
func (f *experimentFlags) takeHeapRange(design *experiment.Design) error {
	// Two multiples, as in 2x-4x, are a range that is misspelled.
	f.ranged = strings.Contains(f.scenario.heap, "..") || strings.Count(f.scenario.heap, "x") > 1
	if !f.ranged {
		return nil
	}
	if slices.ContainsFunc(design.Axes, func(axis experiment.Axis) bool { return axis.Key == experiment.HeapKey }) {
		return usageErrorf("the heap is both %.80s and varied; drop one", f.scenario.heap)
	}
	axis, err := experiment.ParseHeapRange(f.scenario.heap)
	design.Axes, f.scenario.heap = append(design.Axes, axis), ""
	return err
}

// plan checks a design, and that the output replaces nothing that it reads.
func (f *experimentFlags) plan(ctx context.Context, design experiment.Design) (*experiment.Experiment, error) {
	var checked atomic.Uint64
	design.Progress = func(share float64) { checked.Store(math.Float64bits(share)) }
	stop := f.app.watch(func() (string, float64) {
		return "checking the combinations", math.Float64frombits(checked.Load())
	})
	e, err := interruptible(ctx, func() (*experiment.Experiment, error) { return experiment.New(ctx, design) })
	stop()
	if err != nil {
		return nil, err
	}
	if implied := e.ImpliedCollector(); implied != "" {
		f.app.say(implied)
	}
	for _, warning := range e.BaseWarnings() {
		f.app.warn("%s", warning)
	}
	f.inputs = slices.Concat(e.Inputs(), f.scenario.ownInputs())
	if f.toFile() {
		if err := outfile.Check(f.output, outfile.Sweep, f.inputs...); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// toFile reports whether the output is a file that can be resumed, not a device or a pipe.
func (f *experimentFlags) toFile() bool {
	if f.output == "" || f.output == "-" {
		return false
	}
	info, err := os.Stat(f.output)
	return err != nil || info.Mode().IsRegular() || info.IsDir()
}

// sweep runs a shard into the output file or, without one, into w.
func (f *experimentFlags) sweep(
	ctx context.Context, e *experiment.Experiment, shard experiment.Shard, w io.Writer,
) (*experiment.Table, error) {
	sweep := experiment.Sweep{Shard: shard, Jobs: f.parallelism(), Output: experiment.Stream(w)}
	if f.toFile() {
		file, err := experiment.OpenFile(f.output, f.app.say)
		if err != nil {
			return nil, err
		}
		defer file.Release()
		e.Recall(file)
		sweep.Output = file
	} else if f.output != "" && f.output != "-" {
		device, err := os.OpenFile(f.output, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		defer device.Close()
		sweep.Output = experiment.Stream(device)
	}
	if err := f.prepare(ctx, e); err != nil {
		return nil, err
	}
	meter := sweepMeter{app: f.app, file: f.output}
	sweep.Progress = meter.update
	table, err := sweep.Run(ctx, e)
	meter.stop()
	for _, warning := range e.Warnings() {
		f.app.warn("%s", warning)
	}
	if errors.Is(err, context.Canceled) && f.toFile() && table != nil && table.Len() > 0 {
		return nil, withExit(exitFailure, fmt.Errorf(
			"interrupted; %s keeps %d of %s and is marked as partial: repeat the command to resume",
			f.output, table.Len(), prose.Count(meter.wanted, "run")))
	}
	return table, err
}

func (f *experimentFlags) prepare(ctx context.Context, e *experiment.Experiment) error {
	search, stop := f.app.heapSearch(f.parallelism())
	defer stop()
	return e.Prepare(ctx, search, func(y experiment.Yardstick) {
		with := ""
		if y.Workload != "" {
			with = " with " + y.Workload
		}
		switch {
		case f.minHeap.size != 0:
		case y.Recalled:
			f.app.say(fmt.Sprintf("1x is %v%s, as %s states", y.Size, with, f.output))
		case with != "":
			f.app.say(fmt.Sprintf("1x is %v, the minimum heap%s", y.Size, with))
		default:
			f.app.sayMinHeap(y.Size)
		}
	})
}

// sweepMeter shows how far a sweep has come.
type sweepMeter struct {
	app      *app
	file     string
	wanted   int
	finished atomic.Int64
	clear    func()
}

func (m *sweepMeter) update(finished, wanted int) {
	m.finished.Store(int64(finished))
	if m.clear != nil {
		return
	}
	if m.wanted = wanted; finished > 0 {
		m.app.say(fmt.Sprintf("resuming %s, which holds %d of %s", m.file, finished, prose.Count(wanted, "run")))
	}
	m.clear = m.app.watch(func() (string, float64) {
		now := int(m.finished.Load())
		// The bar covers this sitting alone, or its forecast of the time left would be wrong.
		share := float64(now-finished) / float64(max(1, wanted-finished))
		return fmt.Sprintf("%d of %s", now, prose.Count(wanted, "run")), share
	})
}

func (m *sweepMeter) stop() {
	if m.clear != nil {
		m.clear()
	}
}
