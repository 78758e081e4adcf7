// Package jvmflags translates a HotSpot or OpenJ9 command line into scenario keys, with the JVM's
// own units, rounding and refusals.
package jvmflags

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/scenario/internal/commandline"
)

// Setting gives one scenario key a value.
type Setting struct {
	Key string
	// Value is empty if the flag leaves the key to [Lines.Derive], whatever it was set to before.
	Value string
	// Flag is the flag that asked for it, as written.
	Flag string
	// JDKs, unless it is nil, lists the only releases that take the flag.
	JDKs []int
	// Binding means that the simulator has no rules for the flag on any other release either.
	Binding bool
	// Harmless means that the flag asks for what the other collectors do anyway.
	Harmless bool
}

// Line is what one command line means.
type Line struct {
	// Settings has each key once, from the last flag that touched it.
	Settings []Setting

	// Empty is set for a text of nothing but comments, which is no command line at all.
	Empty bool

	text string
	// runsProgram is set for a whole command, and not a few flags.
	runsProgram bool
	inherited
	// unmodelled lists the GC flags that the simulator cannot honour, and ignored those that OpenJ9 passes over.
	unmodelled, ignored []string
	// unapplied has sentences on the GC flags in the text that the JVM would not have read.
	unapplied []string
	// refused says which flags a real OpenJ9 would not start with, and why. They run here all the same.
	refused []string
	// gates are those of the GC flags that hold only for some releases.
	gates []commandline.Gate
	// numa is the flag, if any, that asks for NUMA placement. The nodes are the machine's.
	numa string
}

// inherited is what a line says beyond its keys. The next line starts from it.
type inherited struct {
	flags ergonomics.Flags
	// minHeapIsStart is set if -Xms has given both, so that the heap never shrinks below its start.
	minHeapIsStart bool
	// named is the collector that a flag picks, and turnedOff has the flags of those that it rules out.
	named     *collector.Definition
	turnedOff []string
	// openJ9Only is set by an option that only OpenJ9 has.
	openJ9Only bool
	// jdk is the release that a flag belongs to, if the default one lacks it.
	jdk int
	// generational is ZGenerational, or nil if no line gives it.
	generational *bool
	// workers is the number that a running JVM has chosen, if its flags tell.
	workers int
}

type translator struct {
	Line
	scenario Scenario
	rules    ruleBook
	flag     string // the one in hand

	minHeap, initialHeap, maxHeap sized
	minYoung, maxYoung            sized
	collectors                    []string // HotSpot's, by flag name
	policy                        string
	tables                        []string
	ignoreUnrecognized            bool
	unknown                       int // flags that have no rule
}

// Translate reads one more command line, in any form that [commandline.Read] takes. ReadFile may be nil.
func (l Lines) Translate(commandLine string, readFile func(string) ([]byte, error), scenario Scenario) (Line, error) {
	t := translator{scenario: scenario, rules: newRuleBook(scenario.Collectors)}
	read, err := commandline.Read(commandLine, commandline.Context{
		JDK: scenario.number(jdkKey), ReadFile: readFile, IsGCFlag: t.rules.isGCFlag,
	})
	if err != nil {
		return Line{}, t.explain(commandLine, err)
	}
	t.inherited, t.unapplied, t.gates = l.last(), read.Notes, read.Gates
	t.turnedOff, t.Empty = slices.Clip(t.turnedOff), read.Empty
	if read.Final {
		read.Options = t.asGiven(read.Options)
	}
	t.runsProgram = read.Program != nil
	t.text = commandline.Join(read.Options)
	t.limit(read.Limits)
	err = t.checkSpelling(read.Program)
	if err == nil {
		err = t.translate(read.Options)
	}
	return t.Line, err
}

// explain prefers a slip of the finger to any other reason that a short text could not be read.
func (t *translator) explain(commandLine string, err error) error {
	if words := strings.Fields(commandLine); len(words) < maxListed && !strings.Contains(commandLine, "\n") {
		return cmp.Or(t.checkSpelling(words), err)
	}
	return err
}

// checkSpelling refuses a word that would be a flag but for its prefix.
func (t *translator) checkSpelling(words []string) error {
	for _, word := range words {
		if meant := t.rules.misspelt(word); meant != "" && meant != word {
			return fmt.Errorf("%s: no JVM takes this; did you mean %s?", abbreviate(word), abbreviate(meant))
		}
	}
	return nil
}

func (t *translator) translate(options []string) error {
	t.ignoreUnrecognized = slices.Contains(options, "-XX:+IgnoreUnrecognizedVMOptions")
	if err := t.findOpenJ9(options); err != nil {
		return err
	}
	for _, t.flag = range options {
		if err := t.option(t.flag); err != nil {
			return fmt.Errorf("%s: %w", abbreviate(t.flag), err)
		}
	}
	t.nurseryAge()
	t.survivorRatio()
	t.resizeRanges()
	if err := t.heapSize(); err != nil {
		return err
	}
	if err := t.collector(); err != nil {
		return err
	}
	return t.youngSize()
}

var (
	sizeOption = regexp.MustCompile(`^-X?(mx|ms|mn[sx]?)([^a-zA-Z].*)?$`)
	// placeholder is a variable that nothing expands, or the hole in a template.
	placeholder = regexp.MustCompile(`\$[\w{(]|%\w+%|\{\{`)
)

func (t *translator) option(word string) error {
	if strings.ContainsAny(word, "$%{") && placeholder.MatchString(word) && t.rules.isGCFlag(word) {
		return errors.New("nothing here fills in its value; give the flag itself, or what `jcmd PID VM.flags` prints")
	}
	if match := sizeOption.FindStringSubmatch(word); match != nil {
		return t.size(match[1], match[2])
	}
	if rest, ok := strings.CutPrefix(word, "-XX:"); ok {
		return t.hotSpot(rest)
	}
	if name, value, _ := strings.Cut(word, ":"); t.rules.plain[name].apply != nil {
		return t.rules.plain[name].apply(t, value)
	}
	if known, err := t.openJ9(word); known {
		return err
	}
	if meant := t.rules.misspelt(word); meant != "" {
		return fmt.Errorf("no JVM takes this; did you mean %s?", abbreviate(meant))
	}
	return nil
}

func (t *translator) set(key, value string) *Setting {
	t.unset(key)
	t.Settings = append(t.Settings, Setting{Key: key, Value: value, Flag: t.flag})
	return &t.Settings[len(t.Settings)-1]
}

func (t *translator) unset(key string) {
	t.Settings = slices.DeleteFunc(t.Settings, func(s Setting) bool { return s.Key == key })
}

// leave hands keys to ergonomics, for a flag that describes the machine. Like a JVM, it keeps what
// another flag of the same command line has set.
func (t *translator) leave(keys ...string) {
	for _, key := range keys {
		earlier := t.scenario.Origin(key)
		sameLine := earlier.FromLine && earlier.File == t.scenario.File && !t.scenario.Free(key)
		if given := t.find(key); !sameLine && (given == nil || given.Value == "") {
			t.set(key, "")
		}
	}
}

// maxListed bounds the warning about flags that are not modelled.
const maxListed = 200

func (t *translator) skipAs(label string) {
	if label = abbreviate(label); len(t.unmodelled) < maxListed && !slices.Contains(t.unmodelled, label) {
		t.unmodelled = append(t.unmodelled, label)
	}
}

func abbreviate(word string) string { return commandline.Abbreviate(word) }
