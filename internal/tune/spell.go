package tune

import (
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/scenario"
)

const (
	initialHeapKey = "heap.initial_size"
	collectorKey   = "collector"
	jvmFlagsKey    = "jvm_flags"
	workersKey     = "workers"
	youngFlag      = "-Xmn"
	preTouchFlag   = "-XX:+AlwaysPreTouch"
)

// These flags belong to no collector's definition. A * stands for the value.
var (
	hotSpotFlags = []string{
		"-XX:ParallelGCThreads=*", "-XX:G1HeapRegionSize=*", "-XX:ObjectAlignmentInBytes=*",
		"-XX:NewSize=*", "-XX:MaxNewSize=*", preTouchFlag, "-XX:+UseCompactObjectHeaders",
	}
	openJ9Flags = []string{"-Xgcthreads*", "-Xgc:regionSize=*", "-Xmn*"}
)

// locked lists the flags that HotSpot takes only after another.
var locked = []struct {
	key   string
	flags *regexp.Regexp
}{
	{"-XX:+UnlockExperimentalVMOptions", regexp.MustCompile(`^-XX:[+-]?G1(AdaptiveIHOPNumInitialSamples|` +
		`EagerReclaim|ExpandByPercent|LastPLAB|(Max)?NewSizePercent|MixedGCLiveThreshold|` +
		`OldCSetRegionThreshold|RetainRegionLive)`)},
	{"-XX:+UnlockDiagnosticVMOptions", regexp.MustCompile(`^-XX:[+-]?(G1UsePreventiveGC|` +
		`Z(Young|Old)GCThreads|ZTenuringThreshold|ZUseMediumPageSizeRange)`)},
}

// unlock puts in front of each locked flag the one that it needs.
func unlock(words []string) []string {
	for _, lock := range locked {
		if at := slices.IndexFunc(words, lock.flags.MatchString); at >= 0 && !slices.Contains(words[:at], lock.key) {
			words = slices.Insert(words, at, lock.key)
		}
	}
	return words
}

// jvm is a collector as its JVM has it before any other flag. It finds out what a flag means by
// applying it, so that it never disagrees with --jvm-flags.
type jvm struct{ scenario.Scenario }

func jvmOf(s scenario.Scenario) (jvm, error) {
	blank := s.ReadTrace("", nil)
	blank.JDK, blank.Collector, blank.Machine = s.JDK, s.Collector, s.Machine
	blank.Heap.Size = max(blank.Heap.Size, s.Heap.Size) // or a large -Xmn would not fit, and so have no spelling
	err := blank.ApplyJVMFlags(strings.Join(selection(s), " "))
	return jvm{blank}, err
}

// selection returns the flags that pick a scenario's collector on its JDK.
func selection(s scenario.Scenario) []string {
	return ergonomics.Collector(s.Definition().JVM.Flag).Selection(s.JDK)
}

// exists reports whether a real JVM has the collector.
func (j jvm) exists() bool { return j.Definition().JVM.Flag != "" }

// keysOf returns the keys of the collector's run that some flags set.
func (j jvm) keysOf(flags string) []string {
	s := j.Scenario
	if !j.exists() || s.ApplyJVMFlags(flags) != nil {
		return nil
	}
	return slices.DeleteFunc(s.Keys(), func(key string) bool {
		_, flag := s.Origin(key)
		return flag == "" || key == collectorKey || !s.Uses(key)
	})
}

// youngKeys returns the keys that size the young generation.
func (j jvm) youngKeys() []string { return j.keysOf(youngFlag + "8m") }

// spell returns the flag that gives a key its value, or "" if the JVM has none.
func (j jvm) spell(key, value string) string {
	wanted := j.Scenario
	if !j.exists() || wanted.Set(key, value) != nil {
		return ""
	}
	value, _ = wanted.Get(key)
	for _, template := range j.templates(key, value) {
		s, flag := j.Scenario, strings.Replace(template, "*", value, 1)
		if s.ApplyJVMFlags(flag) != nil || s.JDK != j.JDK {
			continue
		}
		_, origin := s.Origin(key)
		if got, _ := s.Get(key); got == value && origin != "" && len(s.Warnings()) <= len(j.Warnings()) {
			return flag
		}
	}
	return ""
}

// templates returns the flags that might give a key its value.
func (j jvm) templates(key, value string) []string {
	var templates []string
	for _, setting := range j.Settings() {
		for _, flag := range setting.Flags {
			if setting.Key == key && (flag.JDKs == nil || slices.Contains(flag.JDKs, j.JDK)) {
				templates = append(templates, template(flag, value))
			}
		}
	}
	if j.Definition().JVM.HotSpot() {
		// Only OpenJ9 spells the young generation's bounds as the definitions do.
		templates = slices.DeleteFunc(templates, func(t string) bool { return t == "-Xmns*" || t == "-Xmnx*" })
		return append(templates, hotSpotFlags...)
	}
	return append(templates, openJ9Flags...)
}

func template(flag collector.Flag, value string) string {
	switch isSwitch := strings.HasPrefix(flag.Name, "-XX:+"); {
	case flag.Value != "", isSwitch && value == "true":
		return flag.Name
	case isSwitch:
		return strings.Replace(flag.Name, "+", "-", 1)
	case strings.HasPrefix(flag.Name, youngFlag):
		return flag.Name + "*"
	}
	return flag.Name + "=*"
}

// option is one change to a scenario: JVM flags if there are any for it, and else an assignment for --set.
type option struct {
	flags      string
	key, value string
	// keys are all that it sets.
	keys []string
}

func (j jvm) flagOption(flags string) option { return option{flags: flags, keys: j.keysOf(flags)} }

func (j jvm) keyOption(key, value string) option {
	if key == jvmFlagsKey {
		return j.flagOption(value)
	}
	if flag := j.spell(key, value); flag != "" {
		return j.flagOption(flag)
	}
	return option{key: key, value: value, keys: []string{key}}
}

func (o option) String() string {
	if o.flags != "" {
		return shellWords(strings.Fields(o.flags))
	}
	return "--set " + shellWords([]string{o.key + "=" + o.value})
}

// overrides reports whether the two set a key in common.
func (o option) overrides(other option) bool {
	return slices.ContainsFunc(o.keys, func(key string) bool { return slices.Contains(other.keys, key) })
}

func isHeapKey(key string) bool { return key == experiment.HeapKey || key == initialHeapKey }

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWords quotes the words that a shell would read anything into.
func shellWords(words []string) string {
	var quoted []string
	for _, word := range words {
		if !shellSafe.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
