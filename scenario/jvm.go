package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario/internal/jvmflags"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// ApplyJVMFlags takes a HotSpot or OpenJ9 command line, with or without the launcher and the
// program. The flags that are written override the scenario. A collector flag also brings that
// JVM's defaults, which override nothing that has been set. [Scenario.Warnings] lists the GC flags
// that have no effect. After an error the scenario is as it was.
func (s *Scenario) ApplyJVMFlags(commandLine string) error {
	changed := *s
	if err := changed.applyJVMFlags(commandLine, &layer{}); err != nil {
		return err
	}
	*s = changed
	return nil
}

// applyJVMFlags applies a command line from a file, whose own keys win over it.
func (s *Scenario) applyJVMFlags(commandLine string, file *layer) error {
	line := file.lines[jvmFlagsKey]
	translation, err := jvmflags.Translate(commandLine, jvmflags.Context{
		Heap: s.Heap.Size, YoungSize: s.G1.YoungSize, MaxAge: int64(s.Balanced.MaxAge),
	})
	if err != nil {
		return file.errorAt(line, err)
	}
	for _, setting := range translation.Defaults {
		if !s.origins.has(setting.Key) {
			if _, err := keys.Set(s, setting.Key, setting.Value); err != nil {
				return file.errorAt(line, err)
			}
		}
	}
	for _, setting := range translation.Settings {
		if _, written := file.lines[setting.Key]; written {
			continue
		}
		s.origins = &layer{file: file.file, flag: setting.Flag, lines: keys.Lines{setting.Key: line}, below: s.origins}
		if _, err := keys.Set(s, setting.Key, setting.Value); err != nil {
			return s.origins.errorAt(line, err)
		}
	}
	s.jvmLines = append(slices.Clip(s.jvmLines), jvmLine{commandLine, translation})
	return nil
}

// foreignFlags returns the flags still in force that the scenario's JDK would not take.
func (s Scenario) foreignFlags() []jvmflags.Setting {
	var foreign []jvmflags.Setting
	for _, line := range s.jvmLines {
		for _, setting := range line.Settings {
			origin, _ := s.origins.find(setting.Key)
			if s.Collector == G1 && setting.JDKs != nil && !slices.Contains(setting.JDKs, s.JDK) && origin.flag == setting.Flag {
				foreign = append(foreign, setting)
			}
		}
	}
	return foreign
}

func releases(jdks []int) string {
	var names []string
	for _, jdk := range jdks {
		names = append(names, strconv.Itoa(jdk))
	}
	return prose.List(names)
}

func (s Scenario) checkJVMFlags() error {
	for _, setting := range s.foreignFlags() {
		if setting.Binding {
			return s.refuse(setting.Key, "JDK %d refuses %s; only JDK %s takes it, so set jdk too", s.JDK, setting.Value, releases(setting.JDKs))
		}
	}
	return nil
}

// Warnings returns what is worth knowing before a run: above all, the flags that have no effect.
func (s Scenario) Warnings() []string {
	var warnings, unmodelled []string
	numa := ""
	for _, line := range s.jvmLines {
		unmodelled = append(unmodelled, line.Unmodelled...)
		if line.NUMA != "" && s.NUMA.Nodes == 1 {
			numa = line.NUMA + " (set numa.nodes to the machine's nodes)"
		}
	}
	if numa != "" {
		unmodelled = append(unmodelled, numa)
	}
	if len(unmodelled) > 0 {
		warnings = append(warnings, "GC flags that are not modelled, and so have no effect: "+strings.Join(unmodelled, ", "))
	}
	if idle := s.idleFlags(); len(idle) > 0 {
		other := map[Collector]Collector{Balanced: G1, G1: Balanced}[s.Collector]
		warnings = append(warnings, fmt.Sprintf("the collector is %s, so these settings for %s have no effect: %s", s.Collector, other, strings.Join(idle, ", ")))
	}
	for _, setting := range s.foreignFlags() {
		if !setting.Binding {
			warnings = append(warnings, fmt.Sprintf("a real JDK %d does not take %s, which belongs to JDK %s", s.JDK, setting.Flag, releases(setting.JDKs)))
		}
	}
	return warnings
}

// idleFlags returns the flags that set nothing but keys of the collector that is not in use. A
// file that picked its own collector is not blamed when a later flag picks the other.
func (s Scenario) idleFlags() []string {
	otherKeys := map[Collector]string{Balanced: "g1.", G1: "balanced."}[s.Collector]
	picked, _ := s.origins.find("collector")
	var flags []string
	active := map[string]bool{"": true}
	for l := s.origins; l != nil; l = l.below {
		for key := range l.lines {
			active[l.flag] = active[l.flag] || !strings.HasPrefix(key+".", otherKeys)
		}
		if overridden := l.file != "" && picked != nil && picked.file == ""; !overridden && !slices.Contains(flags, l.flag) {
			flags = append(flags, l.flag)
		}
	}
	slices.Reverse(flags)
	return slices.DeleteFunc(flags, func(flag string) bool { return active[flag] })
}
