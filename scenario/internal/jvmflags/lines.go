package jvmflags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/scenario/internal/commandline"
	"github.com/regionsim/regionsim/units"
)

// Lines are the command lines that a scenario has been given, from the first to the last.
type Lines []Line

func (l Lines) last() inherited {
	if len(l) == 0 {
		return inherited{}
	}
	return l[len(l)-1].inherited
}

// String returns the lines as one.
func (l Lines) String() string {
	var texts []string
	for _, line := range l {
		texts = append(texts, line.text)
	}
	return strings.Join(texts, " ")
}

// Harmless reports whether a flag asks for what the collectors that lack it do anyway.
func (l Lines) Harmless(flag string) bool {
	return slices.ContainsFunc(l, func(line Line) bool {
		return slices.ContainsFunc(line.Settings, func(s Setting) bool { return s.Flag == flag && s.Harmless })
	})
}

// inForce returns the settings that nothing has overridden, but for those of collectors that are not in use.
func (l Lines) inForce(s Scenario) []Setting {
	idle := map[string]bool{}
	for _, d := range s.Collectors {
		idle[d.Name] = true
	}
	idle[s.Get(collectorKey)] = false
	var settings []Setting
	for _, line := range l {
		for _, setting := range line.Settings {
			block, _, _ := strings.Cut(setting.Key, ".")
			if !idle[block] && s.Origin(setting.Key).Flag == setting.Flag {
				settings = append(settings, setting)
			}
		}
	}
	return settings
}

// foreign returns the flags in force that the scenario's JDK would not take.
func (l Lines) foreign(s Scenario) []Setting {
	if !s.collector().JVM.HotSpot() {
		return nil
	}
	return slices.DeleteFunc(l.inForce(s), func(setting Setting) bool {
		return setting.JDKs == nil || slices.Contains(setting.JDKs, s.number(jdkKey))
	})
}

func releases(jdks []int) string {
	var names []string
	for _, jdk := range jdks {
		names = append(names, strconv.Itoa(jdk))
	}
	return prose.List(names)
}

// Check returns a [*setting.Error] if the lines cannot run with the scenario as it is now.
func (l Lines) Check(s Scenario) error {
	var check setting.Checker
	jdk := s.number(jdkKey)
	for _, line := range l {
		for _, gate := range line.gates {
			check.That(gate.Admits(jdk) == gate.Taken, jdkKey,
				"%s was read for another JDK than %d; give jdk before the flags, as --jdk does", gate.Line, jdk)
		}
	}
	for _, flag := range l.foreign(s) {
		check.That(!flag.Binding, flag.Key, "JDK %d refuses %s; only JDK %s take it, so set jdk too",
			jdk, s.Get(flag.Key), releases(flag.JDKs))
	}
	l.checkLeastSizes(s, &check)
	l.checkGenerational(s, &check)
	if own := s.collector().JVM.Flag; s.Free(collectorKey) && slices.Contains(l.last().turnedOff, own) {
		check.That(false, collectorKey, "%s leaves no collector on this machine; %s",
			strings.Replace(own, "+", "-", 1), s.simulated())
	}
	return check.Err()
}

// checkLeastSizes refuses a heap that HotSpot finds too small, which is most often a size without its
// unit. A scenario with regions of its own may be a scale model.
func (l Lines) checkLeastSizes(s Scenario, check *setting.Checker) {
	if !s.collector().JVM.HotSpot() || !s.Free(regionKey) {
		return
	}
	least := map[string]units.Bytes{heapKey: 2 * units.MiB, initialKey: units.MiB}
	for _, flag := range l.inForce(s) {
		if bound := least[flag.Key]; bound > 0 && flag.Value != "" && s.Origin(flag.Key).File == "" {
			size := s.size(flag.Key)
			check.That(size == 0 || size >= bound, flag.Key, "HotSpot needs at least %s; is a unit missing?", bound)
		}
	}
}

// Warnings names the flags that have no effect, and those that a real JVM would not start with.
func (l Lines) Warnings(s Scenario) []string {
	if len(l) == 0 {
		return nil
	}
	var warnings, unmodelled, ignored []string
	jvm := s.collector().JVM
	for _, line := range l {
		warnings = append(warnings, line.unapplied...)
		if jvm.Flag != "" && !jvm.HotSpot() {
			warnings = append(warnings, line.refused...)
		}
		if line.runsProgram && line.openJ9Only && line.named == nil && s.Free(collectorKey) {
			warnings = append(warnings, "this OpenJ9 command has no -Xgcpolicy, so its JVM runs gencon, which is not "+
				"simulated; the run is under "+s.collector().Title)
		}
		unmodelled, ignored = append(unmodelled, line.unmodelled...), append(ignored, line.ignored...)
		if line.numa != "" && s.number("numa.nodes") == 1 {
			unmodelled = append(unmodelled, line.numa+" (set numa.nodes to the machine's nodes)")
		}
	}
	if len(unmodelled) > 0 {
		warnings = append(warnings,
			"GC flags that are not modelled, and so have no effect: "+strings.Join(unmodelled, ", "))
	}
	if len(ignored) > 0 {
		warnings = append(warnings, "OpenJ9 ignores HotSpot's flags, and so does this run: "+commandline.List(ignored))
	}
	for _, flag := range l.inForce(s) {
		if flag.Key == regionKey && flag.Value == "" && jvm.Flag != string(ergonomics.G1) {
			warnings = append(warnings,
				fmt.Sprintf("the collector is %s, so G1's %s has no effect", s.Get(collectorKey), flag.Flag))
		}
	}
	for _, flag := range l.foreign(s) {
		if !flag.Binding {
			warnings = append(warnings, fmt.Sprintf("a real JDK %s does not take %s, which belongs to JDK %s",
				s.Get(jdkKey), flag.Flag, releases(flag.JDKs)))
		}
	}
	return slices.Compact(warnings)
}
