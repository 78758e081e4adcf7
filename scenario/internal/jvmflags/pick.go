package jvmflags

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
)

// realCollectors names the collectors that a -XX: flag picks, so that one with no definition is
// refused by name.
var realCollectors = map[string]string{
	"UseSerialGC": "the Serial collector", "UseParallelGC": "the Parallel collector", "UseParallelOldGC": "the Parallel collector",
	"UseConcMarkSweepGC": "the CMS collector", "UseParNewGC": "the ParNew collector", "UseZGC": "ZGC",
	"UseShenandoahGC": "Shenandoah", "UseEpsilonGC": "Epsilon", "UseNoGC": "OpenJ9's nogc policy",
}

// hotSpotsOwn is the flag of the collector that HotSpot has when none is picked.
const hotSpotsOwn = "UseG1GC"

func pickCollector(name string) rule {
	return toggled(func(t *translator, on bool) {
		t.collectors = slices.DeleteFunc(t.collectors, func(picked string) bool { return picked == name })
		if on {
			t.collectors = append(t.collectors, name)
		}
		if !on && name == hotSpotsOwn {
			t.turnedOff = t.flag
		}
	})
}

// collector applies the flags that pick one.
func (t *translator) collector() error {
	var picked *collector.Definition
	var flags []string
	for _, name := range t.collectors {
		// Up to JDK 14, UseParallelOldGC picks the Parallel collector too.
		flags = append(flags, "-XX:+"+strings.Replace(name, "ParallelOld", "Parallel", 1))
	}
	if t.policy != "" {
		flags = append(flags, "-Xgcpolicy:"+t.policy)
	}
	for _, flag := range flags {
		i := slices.IndexFunc(t.context.Collectors, func(d collector.Definition) bool { return d.JVM.Flag == flag })
		if i < 0 {
			name := cmp.Or(realCollectors[strings.TrimPrefix(flag, "-XX:+")], "OpenJ9's "+t.policy+" policy")
			return fmt.Errorf("%s: %s is not simulated; %s", flag, name, t.simulated())
		}
		if picked != nil && picked.JVM.Flag != flag {
			return fmt.Errorf("%s and %s pick different collectors; keep one", flag, picked.JVM.Flag)
		}
		picked = &t.context.Collectors[i]
	}
	switch {
	case picked != nil:
		t.flag = picked.JVM.Flag
		t.set("collector", picked.Name)
		for _, setting := range DefaultsOf(picked.JVM) {
			t.assume(setting.Key, setting.Value)
		}
	case t.turnedOff != "":
		return fmt.Errorf("%s: this leaves no collector; %s", t.turnedOff, t.simulated())
	}
	return nil
}

// DefaultsOf returns the settings that come with a collector's flag.
func DefaultsOf(jvm collector.JVM) []Setting {
	var defaults []Setting
	for _, key := range slices.Sorted(maps.Keys(jvm.Defaults)) {
		defaults = append(defaults, Setting{Key: key, Value: jvm.Defaults[key], Flag: jvm.Flag})
	}
	return defaults
}

// onlyG1 matches the flags that mean that a line is for G1. Parallel has a pause target too, but only
// when it is named.
var onlyG1 = regexp.MustCompile(`^-XX:[+-]?(?:G1[A-Z]|InitiatingHeapOccupancyPercent|MaxGCPauseMillis|GCPauseIntervalMillis)`)

// implyCollector finds the collector of a line that names none, unless it has OpenJ9's options too.
func (t *translator) implyCollector(flags []string) {
	isOpenJ9s := func(flag string) bool { return strings.HasPrefix(flag, "-Xgc:") || strings.HasPrefix(flag, "-XXgc:") }
	if t.find("collector") != nil || !slices.ContainsFunc(flags, onlyG1.MatchString) || slices.ContainsFunc(flags, isOpenJ9s) {
		return
	}
	for i, d := range t.context.Collectors {
		if d.JVM.Flag == "-XX:+"+hotSpotsOwn {
			t.Implied = &t.context.Collectors[i]
		}
	}
}

// Borrowed reports whether a flag is G1's own and sets a key of another collector's run all the same.
func (s Setting) Borrowed(by collector.JVM) bool {
	return s.Key == "heap.region_size" && onlyG1.MatchString(s.Flag) && by.Flag != "-XX:+"+hotSpotsOwn
}

// simulated is a clause that lists the collectors that a flag can pick.
func (t *translator) simulated() string {
	var hotSpots, others []string
	for _, d := range t.context.Collectors {
		entry := fmt.Sprintf("%s (%s)", d.Title, d.JVM.Flag)
		if d.JVM.HotSpot() {
			hotSpots = append(hotSpots, entry)
		} else if d.JVM.Flag != "" {
			others = append(others, entry)
		}
	}
	return "regionsim has " + prose.List(append(hotSpots, others...))
}
