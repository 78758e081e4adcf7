package cli

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/scenario"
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
the program: it gives the costs, and the collector if none is named.`,
		Example: `  regionsim tune app.csv.gz --calibrate gc.log --minimize heap_bytes --goal 'gc_percent<=5'
  regionsim tune app.csv.gz --calibrate gc.log --heap 512m --minimize gc_percent \
      --goal 'pause_p99_ms<=20' --plot tradeoff.svg
  regionsim tune h2 --heap 128m --minimize copied_bytes --vary balanced.max_age=2..14`,
	}
	f := &tuneFlags{app: a}
	cmd.Flags().StringVar(&f.minimize, "minimize", "", "the `FIGURE` to make least, such as heap_bytes, gc_percent or pause_p99_ms")
	cmd.Flags().StringArrayVar(&f.goals, "goal", nil, "a limit in quotes, as `'FIGURE<=VALUE'` or with >=; repeatable")
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "search this key instead of the usual ones, as `KEY=V1,V2` or KEY=A..B:STEP; repeatable")
	_ = cmd.RegisterFlagCompletionFunc("minimize", cobra.FixedCompletions(experiment.FigureNames(a.catalog), cobra.ShellCompDirectiveNoFileComp))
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
	if err := f.compose(&request, args); err != nil {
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
		return r, usageErrorf("give tune a heap size such as 512m, not %.40s; `regionsim minheap` finds what 1x is", multiple)
	}
	r.Jobs = f.parallelism()
	r.Axes, err = experiment.ParseAxes(f.vary, 1)
	return r, err
}

// compose gives the request its scenario, with and without the user's flags.
func (f *tuneFlags) compose(r *tune.Request, args []string) (err error) {
	flags := f.scenario
	if r.Source, err = flags.source(args); err != nil {
		return err
	}
	start := r.Source
	if r.Calibrated = flags.calibration != nil; r.Calibrated {
		if start, err = tune.AsLogged(start, flags.calibration.log, flags.calibration.Workers); err != nil {
			return err
		}
	}
	if r.Given, err = flags.overlay(start); err != nil {
		return err
	}
	r.Source.JDK = r.Given.JDK // it decides what some flags mean
	r.JVMFlags, r.Keys = flags.jvmFlags, flags.keys()
	flags.warnOfIdlePolicies(r.Given)
	f.compareWithLog(r.Given)
	return nil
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

// compareWithLog speaks up if the advice is for another JVM than the one that was measured.
func (f *tuneFlags) compareWithLog(s scenario.Scenario) {
	c := f.scenario.calibration
	if c == nil {
		return
	}
	f.app.compareWorkers(c, s)
	if logged := c.log.Collector; logged.Name != string(s.Collector) {
		f.app.warn("--calibrate: the log is %s's and the advice is for %s, whose costs may differ; to match the log, add --collector %s",
			logged.Title, s.Definition().Title, logged.Name)
	}
	release, _, _ := strings.Cut(c.log.Longest().JVM.Version, ".")
	release, _, _ = strings.Cut(release, "+")
	if jdk, _ := strconv.Atoi(release); jdk >= 11 && jdk != s.JDK && s.Definition().JVM.HotSpot() && !f.scenario.cmd.Flags().Changed("jdk") {
		f.app.warn("--calibrate: the log is from JDK %d and the advice is for JDK %d; choose with --jdk", jdk, s.JDK)
	}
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
