package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/record"
	"github.com/regionsim/regionsim/units"
)

func (a *app) recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record -o FILE [flags] -- java ARGS...",
		Short: "Record the object lifetimes of a Java program",
		Long: `record runs a Java program under an agent that samples its allocations and notes
where each sample was made and when it dies. run replays the recording under any
collector and settings, and profile ranks the code that makes long-lived objects.

The program's input, output and exit code pass through. After Ctrl-C or a failure,
the recording holds what ran, and replaces no complete one. It takes a JDK (17 or
later) and, the first time, a C compiler.`,
		Example: `  regionsim record -o app.csv.gz -- java -jar app.jar
  regionsim run app.csv.gz --jvm-flags "-XX:+UseG1GC -Xmx1g -Xmn64m"`,
	}
	cmd.Flags().SetInterspersed(false) // what follows java is the program's, even with no --
	output := cmd.Flags().StringP("output", "o", "",
		"write the recording to `FILE`, compressed if it ends in .gz or .zst")
	interval := cmd.Flags().String("interval", "auto",
		"mean `SIZE` of allocation between two samples; auto is 4k, and up to 32k in a long run")
	step := cmd.Flags().String("step", "auto", "`SIZE` of allocation between two checks of which samples have died; "+
		"auto gives those checks half of the time")
	pointers := cmd.Flags().Bool("pointers", true, "record what dead objects refer to, and writes to old objects; "+
		"--pointers=false records lifetimes alone, and is faster")
	cmd.RunE = func(cmd *cobra.Command, line []string) error {
		if *output == "" || *output == "-" || len(line) == 0 {
			return usageErrorf("record takes a file to write and a java command, as in: regionsim record -o " +
				"app.csv.gz -- java -jar app.jar")
		}
		options, err := recordOptions(*interval, *step)
		if err != nil {
			return withExit(exitUsage, err)
		}
		options.Pointers = *pointers
		command, err := record.ParseCommand(line)
		if err != nil {
			return withExit(exitUsage, err)
		}
		var inputs []string
		for _, arg := range line {
			inputs = append(inputs, filepath.SplitList(strings.TrimPrefix(arg, "@"))...)
		}
		if err := outfile.Check(*output, outfile.Recording, inputs...); err != nil {
			return err
		}
		return a.record(cmd.Context(), command, options, *output)
	}
	return cmd
}

func recordOptions(interval, step string) (options record.Options, err error) {
	if !strings.EqualFold(interval, "auto") {
		if options.Interval, err = units.ParseBytes(interval); err != nil {
			return options, fmt.Errorf("--interval: %w", err)
		}
		if options.Interval == 0 {
			return options, errors.New("--interval 0 is out of range; use 256 to 1g, or auto")
		}
	}
	if !strings.EqualFold(step, "auto") {
		if options.Step, err = units.ParseBytes(step); err != nil {
			return options, fmt.Errorf("--step: %w", err)
		}
	}
	return options, options.Validate()
}

func (a *app) record(ctx context.Context, command record.Command, options record.Options, name string) error {
	recorder, err := command.Prepare(ctx)
	if err != nil {
		return err
	}
	a.announceRecording(command, options)

	// A second Ctrl-C must not lose what took so long to record.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	result, err := recorder.Run(ctx, options, record.Streams{In: a.stdin, Out: a.stdout, Err: a.stderr})
	if err != nil {
		return err
	}
	return a.saveRecording(result, name)
}

func (a *app) saveRecording(result record.Result, name string) error {
	r, failure := result.Recording, max(result.ExitCode, exitFailure)
	switch {
	case r.Fault != nil:
		return withExit(failure, fmt.Errorf("the recorder could not keep its journal in %s (%w), so %s was not "+
			"written; "+
			"free some space or memory, set TMPDIR to another folder, or raise --interval", os.TempDir(), r.Fault, name))
	case r.Samples() == 0:
		return withExit(failure, fmt.Errorf("the JVM ended before anything was recorded, so %s was not written", name))
	}
	kind, label := outfile.Recording, "new"
	if r.Partial != "" {
		kind, label = outfile.PartialRecording, "partial"
	}
	if outfile.Check(name, kind) != nil { // it holds a complete recording, or something else has come to be there
		a.say("regionsim: " + name + " stays as it was")
		name = outfile.Beside(name, label)
	}
	if err := outfile.Write(name, kind, func(w io.Writer) error { return r.Write(w, name) }); err != nil {
		return err
	}
	a.reportRecording(result, name)
	return withExit(result.ExitCode, nil)
}

func (a *app) announceRecording(command record.Command, options record.Options) {
	a.say("regionsim: recording; " + options.Slowdown())
	if reports := command.Reports(); len(reports) > 0 {
		a.say("regionsim: the JVM's logs and dumps would describe the recorder's collector, so this run leaves out " +
			strings.Join(reports, " "))
	}
}

func (a *app) reportRecording(result record.Result, name string) {
	r := result.Recording
	a.say(fmt.Sprintf("regionsim: wrote %s: %s for %s allocated; %s took %s of the time", name,
		prose.Count(r.Samples(), "sample"), r.Allocated().Rounded(), prose.Count(r.Checkpoints(), "checkpoint"),
		prose.Percent(r.InCheckpoints.Seconds()/result.Elapsed.Seconds())))
	if r.Partial != "" {
		a.warn("the recording is marked as partial: %s", r.Partial)
	}
	if r.PointersLost != "" {
		a.warn("the recording has lifetimes but no pointers, as %s", r.PointersLost)
	}
	if r.Skipped > 0 {
		a.warn("the JVM would not make %s, as while native code holds an array; deaths are known less closely there",
			prose.Count(r.Skipped, "checkpoint"))
	}
	if cleared := r.ClearedReferences(); cleared > 0 {
		a.warn("checkpoints cleared about %s that the program still held, sooner than its own collector would; "+
			"if it keeps a cache in them, the recorder changed what it does, and it allocated more than it does "+
			"alone; "+
			"a --step near the size of its eden clears them as often as that collector",
			prose.Count(cleared, "weak reference"))
	}
	a.checkTotal(r)
}

func (a *app) checkTotal(r *record.Recording) {
	if r.JVMCount == 0 {
		a.warn("the JVM gave no count of its own, so the total is unchecked")
		return
	}
	check := fmt.Sprintf("the samples add up to %+.1f%% from the JVM's own count, %s", 100*r.Deviation(),
		r.JVMCount.Rounded())
	switch miss := math.Abs(r.Deviation()); {
	case miss <= record.Tolerance:
		a.say("regionsim: " + check)
	case miss < 3*r.Noise():
		a.warn("%s; so few samples leave much to chance, so lower --interval or run for longer", check)
	case r.Deviation() < 0 && r.HasVirtualThreads():
		a.warn("%s; the JVM does not sample the stacks of parked virtual threads, so the recording lacks them "+
			"and a replay collects too seldom", check)
	default:
		a.warn("%s; the JVM did not sample all that was allocated, so a replay is off by as much", check)
	}
}
