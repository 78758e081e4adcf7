package jvmflags

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
)

// realCollectors names the collectors that a -XX: flag picks, so that one with no definition is
// refused by name.
var realCollectors = map[string]string{
	"UseSerialGC": "the Serial collector", "UseParallelGC": "the Parallel collector",
	"UseParallelOldGC":   "the Parallel collector",
	"UseConcMarkSweepGC": "the CMS collector", "UseParNewGC": "the ParNew collector", "UseZGC": "ZGC",
	"UseShenandoahGC": "Shenandoah", "UseEpsilonGC": "Epsilon", "UseNoGC": "OpenJ9's nogc policy",
}

// isHotSpotsAlone reports whether OpenJ9 passes over a flag that would otherwise change any collector's run.
func isHotSpotsAlone(name string) bool {
	return realCollectors[name] != "" && name != "UseNoGC" || name == "UseG1GC" || name == "G1HeapRegionSize"
}

func pickCollector(name string) rule {
	return toggled(func(t *translator, on bool) {
		t.collectors = slices.DeleteFunc(t.collectors, func(picked string) bool { return picked == name })
		if on {
			t.collectors = append(t.collectors, name)
		} else {
			t.turnedOff = append(t.turnedOff, "-XX:+"+name)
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
		d := t.scenario.pickedBy(flag)
		if d == nil {
			name := cmp.Or(realCollectors[strings.TrimPrefix(flag, "-XX:+")], "OpenJ9's "+t.policy+" policy")
			return fmt.Errorf("%s: %s is not simulated; %s", flag, name, t.scenario.simulated())
		}
		if picked != nil && picked != d {
			return fmt.Errorf("%s and %s pick different collectors; keep one", flag, picked.JVM.Flag)
		}
		picked = d
	}
	if picked != nil {
		t.flag, t.named = picked.JVM.Flag, picked
		t.set(collectorKey, picked.Name)
	}
	return nil
}

// simulated is a clause that lists the collectors that a flag can pick.
func (s Scenario) simulated() string {
	var hotSpots, others []string
	for _, d := range s.Collectors {
		entry := fmt.Sprintf("%s (%s)", d.Title, d.JVM.Flag)
		if d.JVM.HotSpot() {
			hotSpots = append(hotSpots, entry)
		} else if d.JVM.Flag != "" {
			others = append(others, entry)
		}
	}
	return "regionsim has " + prose.List(append(hotSpots, others...))
}
