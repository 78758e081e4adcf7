// Package jvmflags translates a HotSpot or OpenJ9 command line into scenario keys, with the JVM's
// own units, rounding and refusals.
package jvmflags

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/units"
)

// maxLength is far above any real command line, class path included.
const maxLength = 1 << 20

// Setting gives one scenario key a value.
type Setting struct {
	Key, Value string
	// Flag is the flag that asked for it, as written.
	Flag string
	// JDKs, unless it is nil, lists the only releases that take the flag.
	JDKs []int
	// Binding means that the simulator has no rules for the flag on any other release either.
	Binding bool
	// Harmless means that the flag asks for what the other collectors do anyway.
	Harmless bool
}

// Translation is what a command line means.
type Translation struct {
	// Defaults belong to the JVM that the line picks. They give way to any key that is set.
	Defaults []Setting
	// Settings has each key once, from the last flag that touched it.
	Settings []Setting
	// Unmodelled lists the GC flags that the simulator cannot honour.
	Unmodelled []string
	// Unapplied has sentences on the GC flags in the text that the JVM would not have read.
	Unapplied []string
	// Gates are those of the GC flags that hold only for some releases.
	Gates []Gate
	// Implied is the collector that the flags are for, if they name none and only one has them.
	Implied *collector.Definition
	// Refused says which flags a real OpenJ9 would not start with, and why. They run here all the same.
	Refused []string
	// NUMA is the flag, if any, that asks for NUMA placement. The nodes are the machine's.
	NUMA string
}

// Context holds the settings on which the meaning of a flag can depend, as they are before the
// line is applied.
type Context struct {
	Heap units.Bytes
	// InitialHeapSet is false while the heap's initial size is only a default.
	InitialHeapSet bool
	// Collectors bring the flags that pick them, and those of their settings.
	Collectors []collector.Definition
	// Get returns the value of a key.
	Get func(key string) (string, error)
}

type translator struct {
	Translation
	context Context
	rules   ruleBook
	flag    string // the one in hand

	maxHeap, initialHeap sized
	floor                sized // what the heap may shrink to, if that is not its initial size
	minYoung, maxYoung   sized
	machine              machine
	collectors           []string // HotSpot's, by flag name
	turnedOff, policy    string
	tables               []string
	ignoreUnrecognized   bool
}

// Translate reads a command line, which may have the launcher and the program in it.
func Translate(commandLine string, context Context) (Translation, error) {
	if len(commandLine) > maxLength {
		return Translation{}, fmt.Errorf("a command line may have at most %d KiB", maxLength>>10)
	}
	t := translator{context: context, rules: newRuleBook(context.Collectors)}
	words, err := t.options(commandLine)
	if err != nil {
		return Translation{}, err
	}
	t.ignoreUnrecognized = slices.Contains(words, "-XX:+IgnoreUnrecognizedVMOptions")
	for _, t.flag = range words {
		if err := t.option(t.flag); err != nil {
			return Translation{}, fmt.Errorf("%s: %w", abbreviate(t.flag), err)
		}
	}
	t.nurseryAge()
	t.resizeRanges()
	t.workers()
	t.sizeFromMemory()
	if err := t.heapSize(); err != nil {
		return Translation{}, err
	}
	if err := t.collector(); err != nil {
		return Translation{}, err
	}
	t.implyCollector(words)
	t.heapFloor()
	t.youngSize()
	return t.Translation, nil
}

var (
	sizeOption = regexp.MustCompile(`^-X?(mx|ms|mn[sx]?)([^a-zA-Z].*)?$`)
	// unknownValue is a variable that nothing set, or the hole in a template.
	unknownValue = regexp.MustCompile(`\$[\w{(]|%\w+%|\{\{`)
)

func (t *translator) option(word string) error {
	if unknownValue.MatchString(word) && t.rules.isGCFlag(word) {
		t.skipAs(word + " (not expanded)")
		return nil
	}
	if match := sizeOption.FindStringSubmatch(word); match != nil {
		return t.size(match[1], match[2])
	}
	if rest, ok := strings.CutPrefix(word, "-XX:"); ok {
		return t.hotSpot(rest)
	}
	if known, err := t.openJ9(word); known {
		return err
	}
	if meant := t.rules.misspelt(word); meant != "" {
		return fmt.Errorf("no JVM takes this; did you mean %s?", abbreviate(meant))
	}
	if strings.IndexAny(word, "@$%") == 0 {
		t.skipAs(word + " (not expanded)")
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

func (t *translator) assume(key, value string) {
	t.Defaults = append(t.Defaults, Setting{Key: key, Value: value, Flag: t.flag})
}

// maxListed bounds the warning about flags that are not modelled.
const maxListed = 200

func (t *translator) skipAs(label string) {
	if label = abbreviate(label); len(t.Unmodelled) < maxListed && !slices.Contains(t.Unmodelled, label) {
		t.Unmodelled = append(t.Unmodelled, label)
	}
}
