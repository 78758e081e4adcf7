package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/sim"
)

type tuneFlags struct {
	runFlags
	app         *app
	scenario    *scenarioFlags
	chart       chartFlags
	output      *formatFlag
	minimize    string
	goals, vary []string
}

func (a *app) tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune SOURCE --minimize FIGURE [--goal 'FIGURE<=VALUE']...",
		Short: "Find the heap and the JVM flags that meet your goals",
		Long: `Search the heap size and the settings that matter for the collector, and print
the JVM flags that minimise one figure and meet every goal. The advice still
meets them when the live data and the costs are off by the model's known error.

What --jvm-flags, --set and --heap give stays fixed. Calibrate on a GC log of
the program: it gives the costs, and the collector if none is named. With a log
of each of several collectors, or with --vary collector, tune chooses among them.`,
		Example: `  regionsim tune app.csv.gz --calibrate gc.log --minimize heap_bytes --goal 'gc_percent<=5'
  regionsim tune app.csv.gz --calibrate gc.log --heap 512m --minimize gc_percent \
      --goal 'pause_p99_ms<=20' --plot tradeoff.svg
  regionsim tune app.csv.gz --calibrate g1.log --calibrate serial.log --minimize gc_percent
  regionsim tune h2 --heap 128m --minimize copied_bytes --vary balanced.max_age=2..14`,
	}
	f := &tuneFlags{app: a}
	cmd.Flags().StringVar(&f.minimize, "minimize", "",
		"the `FIGURE` to make least, such as heap_bytes, gc_percent or pause_p99_ms")
	cmd.Flags().StringArrayVar(&f.goals, "goal", nil, "a limit in quotes, as `'FIGURE<=VALUE'` or with >=; repeatable")
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil,
		"search this key instead of the usual ones, as `KEY=V1,V2` or KEY=A..B:STEP; repeatable")
	_ = cmd.RegisterFlagCompletionFunc("minimize",
		cobra.FixedCompletions(experiment.FigureNames(a.catalog), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("vary", a.completeSetting)
	f.addJobsFlag(cmd)
	f.output = addFormats(cmd, "text or json", formatText, formatJSON)
	f.chart.addPlotFlag(cmd)
	f.scenario = a.addScenarioFlags(cmd)
	cmd.Flags().Lookup("heap").Usage = "keep the heap at this size, such as 512m (default: search)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) }
	return cmd
}

func (f *tuneFlags) run(ctx context.Context, args []string) error {
	request, err := f.question()
	if err != nil {
		return err
	}
	if err := f.compose(ctx, &request, args); err != nil {
		return err
	}
	picture, err := f.chart.create(f.scenario.inputs(request.Given))
	if err != nil {
		return err
	}
	defer picture.discard()
	advice, err := f.search(ctx, request)
	if err != nil {
		return err
	}
	for _, warning := range advice.Warnings {
		f.app.warn("%s", warning)
	}
	if out := f.app.resultsWith(picture); f.output.chosen == formatJSON {
		err = advice.WriteJSON(out)
	} else {
		_, err = io.WriteString(out, printable(advice.Text()))
	}
	if err != nil || picture == nil {
		return err
	}
	figure, err := advice.TradeOff(ctx)
	if err != nil {
		return err
	}
	return picture.draw(figure)
}

// question reads what is asked, before any file is.
func (f *tuneFlags) question() (r tune.Request, err error) {
	for _, text := range f.goals {
		goal, err := tune.ParseGoal(text, f.app.catalog)
		if err != nil {
			return r, err
		}
		r.Goals = append(r.Goals, goal)
	}
	if f.minimize == "" {
		return r, usageErrorf("say what to make least, as in --minimize heap_bytes --goal 'gc_percent<=5'")
	}
	if r.Minimize, err = tune.ParseObjective(f.minimize, f.app.catalog); err != nil {
		return r, err
	}
	if multiple, _ := f.scenario.takeHeapMultiple(); multiple != "" {
		return r, usageErrorf("give tune a heap size such as 512m, not %.40s; `regionsim minheap` finds what 1x is",
			multiple)
	}
	r.Jobs = f.parallelism()
	r.Axes, err = experiment.ParseAxes(f.vary, 1)
	return r, err
}

// keys returns those that --set and its shorthands name.
func (f *scenarioFlags) keys() []string {
	var keys []string
	for _, short := range f.shorthands {
		if *short.value != "" {
			keys = append(keys, short.key)
		}
	}
	for _, assignment := range f.sets {
		key, _, _ := strings.Cut(assignment, "=")
		keys = append(keys, strings.ToLower(strings.TrimSpace(key)))
	}
	return keys
}

func (f *tuneFlags) search(ctx context.Context, r tune.Request) (*tune.Advice, error) {
	const usualRuns = 400
	var runs atomic.Int64
	r.Progress = func() { runs.Add(1) }
	stop := f.app.watch(func() (string, float64) {
		return "tuning: " + prose.Count(runs.Load(), "run"), float64(runs.Load()) / usualRuns
	})
	defer stop()
	advice, err := interruptible(ctx, func() (*tune.Advice, error) { return tune.Tune(ctx, r) })
	if errors.Is(err, sim.ErrOutOfMemory) {
		err = withExit(exitOutOfMemory, err)
	}
	return advice, err
}
