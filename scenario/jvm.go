package scenario

import (
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario/internal/jvmflags"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// ApplyJVMFlags takes a HotSpot or OpenJ9 command line, with or without the launcher and the
// program, or the text of a file that keeps such flags. It opens no file itself. The flags that are
// written override the scenario, and G1's own pick G1 unless a collector has been named. A collector
// flag also brings that JVM's defaults, which override nothing that has been set. [Scenario.Warnings]
// lists the GC flags that have no effect. After an error the scenario is as it was.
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
		Heap: s.Heap.Size, Collectors: s.definitions(), Get: s.Get,
		InitialHeapSet: s.origins.has(jvmflags.InitialSizeKey),
	})
	if err != nil {
		return file.errorAt(line, err)
	}
	if implied := translation.Implied; implied != nil && !s.namesCollector() {
		s.origins = &layer{file: file.file, lines: keys.Lines{collectorKey: line}, below: s.origins}
		s.Collector = Collector(implied.Name)
		translation.Defaults = append(translation.Defaults, jvmflags.DefaultsOf(implied.JVM)...)
	}
	if err := s.assume(translation.Defaults); err != nil {
		return file.errorAt(line, err)
	}
	for _, setting := range translation.Settings {
		if _, written := file.lines[setting.Key]; written {
			continue
		}
		s.origins = &layer{file: file.file, flag: setting.Flag, lines: keys.Lines{setting.Key: line}, below: s.origins}
		if _, err := keys.Set(s.tree(s), setting.Key, setting.Value); err != nil {
			return s.origins.errorAt(line, err)
		}
	}
	s.jvmLines = append(slices.Clip(s.jvmLines), jvmLine{commandLine, translation})
	return nil
}

// namesCollector reports whether the user has chosen one. A built-in scenario's is only a default.
func (s Scenario) namesCollector() bool {
	origin, _ := s.origins.find(collectorKey)
	return origin != nil && !origin.builtin || s.Collector != Default().Collector
}

// assume gives a JVM's defaults to the keys that nobody has set, by name or through their fields.
func (s *Scenario) assume(defaults []jvmflags.Setting) error {
	for _, setting := range defaults {
		present, _ := s.Get(setting.Key)
		if usual, err := Default().Get(setting.Key); s.origins.has(setting.Key) || err == nil && present != usual {
			continue
		}
		if _, err := keys.Set(s.tree(s), setting.Key, setting.Value); err != nil {
			return err
		}
	}
	return nil
}

// isJVMFlag reports whether a key's origin is a flag of a JVM's command line, and not one of the command's own.
func (s Scenario) isJVMFlag(flag string) bool {
	for _, line := range s.jvmLines {
		for _, setting := range line.Settings {
			if setting.Flag == flag {
				return flag != ""
			}
		}
	}
	return false
}

// foreignFlags returns the flags still in force that the scenario's JDK would not take.
func (s Scenario) foreignFlags() []jvmflags.Setting {
	if !s.Definition().JVM.HotSpot() {
		return nil
	}
	var foreign []jvmflags.Setting
	for _, line := range s.jvmLines {
		for _, setting := range line.Settings {
			origin, _ := s.origins.find(setting.Key)
			otherJDK := setting.JDKs != nil && !slices.Contains(setting.JDKs, s.JDK)
			if otherJDK && origin.flag == setting.Flag && !s.ofIdleCollector(setting.Key) {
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
	for _, line := range s.jvmLines {
		for _, gate := range line.Gates {
			if gate.Admits(s.JDK) != gate.Taken {
				return s.refuse("jdk", "%s was read for another JDK than %d; give jdk before the flags, as --jdk does", gate.Line, s.JDK)
			}
		}
	}
	for _, setting := range s.foreignFlags() {
		if setting.Binding {
			return s.refuse(setting.Key, "JDK %d refuses %s; only JDK %s takes it, so set jdk too", s.JDK, setting.Value, releases(setting.JDKs))
		}
	}
	return nil
}
