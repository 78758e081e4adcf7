package jvmflags

import (
	"cmp"
	"fmt"
	"maps"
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
		for _, key := range slices.Sorted(maps.Keys(picked.JVM.Defaults)) {
			t.assume(key, picked.JVM.Defaults[key])
		}
	case t.turnedOff != "":
		return fmt.Errorf("%s: this leaves no collector; %s", t.turnedOff, t.simulated())
	}
	return nil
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
