package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/workload/trace"
)

// scenarioFlags are the flags that change a scenario, for every command that takes one.
type scenarioFlags struct {
	app *app
	cmd *cobra.Command

	heap        string
	traceFormat string
	sets        []string
	jvmFlags    []string
	calibrate   []string
	shorthands  []*shorthand
	// argumentFiles has the text of each @FILE that has been read.
	argumentFiles map[string]string
	// calibration is set once a log has been read for it.
	calibration *calibrated
}

// shorthand is a flag that stands for --set with one key.
type shorthand struct {
	flag, key, placeholder string
	value                  *string
	// after is the number of --set flags written before this one, which it overrides.
	after int
	sets  *[]string
}

func (s *shorthand) String() string { return *s.value }
func (s *shorthand) Type() string   { return s.placeholder }

func (s *shorthand) Set(value string) error {
	if value == "" {
		return errors.New("the value is empty")
	}
	*s.value, s.after = value, len(*s.sets)
	return nil
}

func (a *app) addScenarioFlags(cmd *cobra.Command) *scenarioFlags {
	f := &scenarioFlags{app: a, cmd: cmd, argumentFiles: map[string]string{}}
	collectors := a.catalog.Choices("collector")
	usage := fmt.Sprintf("%s (default %s)", prose.Alternatives(collectors), scenario.Default().Collector)
	f.option("collector", "collector", "NAME", usage, collectors...)
	usage = "heap size, such as 64m or 1.5g, or a multiple of the minimum heap: 1.5x (default 256m)"
	f.option("heap", "heap.size", "SIZE", usage).value = &f.heap
	f.option("region-size", "heap.region_size", "SIZE",
		"region size, a power of two from 1k (default: as the JVM picks it)")
	f.option("seed", "seed", "N", "seed of everything random (default 1)")
	f.option("jdk", "jdk", "N", "whose HotSpot rules to follow: 11, 17, 21 or 25 (default 17)", "11", "17", "21", "25")
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "set any scenario key by its dotted path, as `KEY=VALUE`; repeatable")
	cmd.Flags().StringArrayVar(&f.jvmFlags, "jvm-flags", nil,
		"HotSpot or OpenJ9 `FLAGS`, or a whole java command line, in quotes; @FILE reads them from a file")
	cmd.Flags().StringArrayVar(&f.calibrate, "calibrate", nil,
		"take the costs, and by default the machine, JDK and collector, from a real GC `LOG`; repeatable")
	f.toggle("verify", "verify", "check the whole heap around every pause")
	f.toggle("final-gc", "final_gc", "end with a global collection")
	f.toggle("census", "census", "trace the whole heap in every pause, to measure floating garbage")
	f.option("warmup", "warmup", "SIZE", "leave the first SIZE of allocation out of the summary's figures")
	formats := trace.Format("").Choices()
	usage = "read the trace as " + strings.Join(formats, ", ") + " (default: by its content)"
	f.option("trace-format", "workload.format", "NAME", usage, formats...).value = &f.traceFormat
	f.toggle("strict", "workload.strict", "make a trace's zombie references and unmatched root removals fatal")

	_ = cmd.RegisterFlagCompletionFunc("set", a.completeSetting)
	cmd.ValidArgsFunction = completeSource
	return f
}

// option declares a shorthand that takes a value, with the values that completion offers.
func (f *scenarioFlags) option(flag, key, placeholder, usage string, choices ...string) *shorthand {
	s := &shorthand{flag: flag, key: key, placeholder: placeholder, value: new(string), sets: &f.sets}
	f.shorthands = append(f.shorthands, s)
	f.cmd.Flags().Var(s, flag, usage)
	_ = f.cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return s
}

// toggle declares a shorthand for a key that is true or false.
func (f *scenarioFlags) toggle(flag, key, usage string) {
	f.option(flag, key, "bool", usage)
	f.cmd.Flags().Lookup(flag).NoOptDefVal = "true"
}

// load is compose, and prints the scenario's warnings.
func (f *scenarioFlags) load(args []string) (scenario.Scenario, error) {
	s, err := f.compose(args)
	if err != nil {
		return s, err
	}
	for _, warning := range s.Warnings() {
		f.app.warn("%s", warning)
	}
	return s, nil
}

// compose returns the scenario that args names, or the demo, with the flags laid over it.
func (f *scenarioFlags) compose(args []string) (scenario.Scenario, error) {
	s, err := f.source(args)
	if err == nil {
		s, err = f.overlay(s)
	}
	if err == nil {
		f.app.compareWorkers(f.calibration, s)
	}
	return s, err
}

// source returns the scenario that args names, with the costs of --calibrate.
func (f *scenarioFlags) source(args []string) (scenario.Scenario, error) {
	if len(args) > 1 {
		return scenario.Scenario{}, usageErrorf("%s takes one scenario or trace, but got %q and %q",
			f.cmd.Name(), args[0], args[1])
	}
	ctx := f.cmd.Context()
	if ctx == nil {
		ctx = context.Background()
	}
	s, err := interruptible(ctx, func() (scenario.Scenario, error) { return f.open(strings.Join(args, "")) })
	if err != nil {
		return s, err
	}
	f.calibration, err = f.app.calibrate(ctx, &s, f.calibrate)
	return s, err
}

// overlay lays the flags over a scenario.
func (f *scenarioFlags) overlay(s scenario.Scenario) (scenario.Scenario, error) {
	isJDK := func(key string) bool { return strings.EqualFold(strings.TrimSpace(key), "jdk") }
	if err := f.applyKeys(&s, isJDK); err != nil { // it decides what some flags mean
		return s, err
	}
	for _, value := range f.jvmFlags {
		if err := f.applyJVMFlags(&s, value); err != nil {
			return s, err
		}
	}
	err := f.applyKeys(&s, func(string) bool { return true })
	return s, err
}

// warnOfIdlePolicies names each --set for a policy that the scenario does not choose. It is for a
// single run: an experiment may choose that policy in some of its runs.
func (f *scenarioFlags) warnOfIdlePolicies(s scenario.Scenario) {
	for _, assignment := range f.sets {
		key, _, _ := strings.Cut(assignment, "=")
		if s.CollectorOf(key) == s.Collector && !s.Uses(key) {
			f.app.warn("--set %.80s has no effect: it is a setting of a policy that the run does not choose", assignment)
		}
	}
}

// inputs returns every file that a command reads, which none of its outputs may replace.
func (f *scenarioFlags) inputs(s scenario.Scenario) []string {
	return append(s.Inputs(), f.ownInputs()...)
}

// ownInputs returns the files that the flags name.
func (f *scenarioFlags) ownInputs() []string {
	return slices.AppendSeq(slices.Clone(f.calibrate), maps.Keys(f.argumentFiles))
}

const stdinName = "standard input"

func (f *scenarioFlags) open(source string) (scenario.Scenario, error) {
	catalog := f.app.catalog
	switch {
	case source == "-" && f.traceFormat != "":
		return catalog.ReadTrace(stdinName, f.app.stdin), nil
	case source == "-":
		return catalog.Read(stdinName, f.app.stdin)
	case f.traceFormat == "":
		return catalog.Load(source)
	}
	// With a format given, a file that is not a scenario is a trace, whatever it looks like.
	info, err := os.Stat(source)
	if err != nil || info.Mode().IsRegular() {
		if s, failed := catalog.Load(source); failed == nil || err != nil || namedLikeScenario(source) {
			return s, failed
		}
	}
	return catalog.ReadTrace(source, nil), nil
}

func namedLikeScenario(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".json")
}

// applyKeys applies --set and its shorthands, for the wanted keys, in the order in which they were written.
func (f *scenarioFlags) applyKeys(s *scenario.Scenario, wanted func(key string) bool) error {
	for i := 0; i <= len(f.sets); i++ {
		for _, short := range f.shorthands {
			if value := *short.value; value != "" && min(short.after, len(f.sets)) == i && wanted(short.key) {
				if err := s.SetFrom("--"+short.flag, short.key, value); err != nil {
					return err
				}
			}
		}
		if i == len(f.sets) {
			break
		}
		if key, _, _ := strings.Cut(f.sets[i], "="); wanted(key) {
			if err := applySet(s, f.sets[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func applySet(s *scenario.Scenario, assignment string) error {
	key, value, ok := strings.Cut(assignment, "=")
	if !ok {
		return usageErrorf("--set %.80s: write KEY=VALUE, as in --set heap.size=1g", assignment)
	}
	return s.SetFrom("--set "+assignment, key, value)
}
