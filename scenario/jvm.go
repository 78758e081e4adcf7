package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/scenario/internal/jvmflags"
	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

// Machine is the computer, or the container, as a JVM sees it: its Memory, its Processors, and
// whether the memory is a Container's limit. The default has 16g and two processors.
type Machine = ergonomics.Machine

// Environment is what a log or a recording knows of the JVM that made it: its Machine, its JDK's
// feature release, the name of its Collector and its Workers. A zero field is unknown.
type Environment = ergonomics.Environment

// Layout says how large the objects of a recording are. Compact headers and the alignment are the heap's.
type Layout struct {
	// CompressedReferences take four bytes, in a heap that they can reach (UseCompressedOops).
	CompressedReferences bool `yaml:"compressed_references"`
	// CompressedClassPointers make a header 12 bytes and not 16 (UseCompressedClassPointers).
	CompressedClassPointers bool `yaml:"compressed_class_pointers"`
}

// ApplyJVMFlags takes a HotSpot or OpenJ9 command line, with or without the launcher and the
// program, or the text of a file that keeps such flags. It opens no file itself. The flags that are
// written override the scenario. What neither they nor the scenario say is then chosen as that JVM
// would choose it on [Scenario.Machine]. [Scenario.Warnings] lists the GC flags that have no effect.
// After an error the scenario is as it was.
func (s *Scenario) ApplyJVMFlags(commandLine string) error {
	return s.ApplyJVMFlagsWithFiles(commandLine, nil)
}

// ApplyJVMFlagsWithFiles is [Scenario.ApplyJVMFlags] for a command line that may name files of options,
// or be only @FILE. They are opened with readFile, such as [os.ReadFile].
func (s *Scenario) ApplyJVMFlagsWithFiles(commandLine string, readFile func(path string) ([]byte, error)) error {
	changed := *s
	if err := changed.applyJVMFlags(commandLine, readFile, &layer{}); err != nil {
		return err
	}
	*s = changed
	return nil
}

// applyJVMFlags applies a command line from a file, whose own keys win over it.
func (s *Scenario) applyJVMFlags(commandLine string, readFile func(string) ([]byte, error), file *layer) error {
	if strings.TrimSpace(commandLine) == "" {
		return s.derive()
	}
	at := file.lines[jvmFlagsKey]
	view := s.view()
	view.File = file.file
	line, err := s.jvm.lines.Translate(commandLine, readFile, view)
	if err != nil {
		return file.errorAt(at, err)
	}
	if line.Empty {
		return s.derive()
	}
	for _, setting := range line.Settings {
		if _, written := file.lines[setting.Key]; written {
			continue
		}
		s.origins = &layer{
			file: file.file, flag: setting.Flag, lines: keys.Lines{setting.Key: at}, below: s.origins,
			ofJVM: true, open: setting.Value == "",
		}
		if s.origins.open {
			continue
		}
		if _, err := keys.Set(s.tree(s), setting.Key, setting.Value); err != nil {
			return s.origins.errorAt(at, err)
		}
	}
	s.jvm.lines = append(slices.Clip(s.jvm.lines), line)
	return s.derive()
}

// Adopt takes the machine, the JDK, the collector and the workers of a real JVM's log. Each gives way
// to what the user sets, before or afterwards, and counts over what a recording says.
func (s *Scenario) Adopt(logged Environment) error {
	s.jvm.carried.Log = logged
	return s.derive()
}

// RunsAsJVM reports whether the run stands for a real JVM: one that flags, a machine, a log or a
// recording describe, under a collector that it has.
func (s Scenario) RunsAsJVM() bool { return s.jvm.machine != nil && s.Definition().JVM.Flag != "" }

// layout returns how the JVM would lay out objects in the scenario's heap.
func (s Scenario) layout() ergonomics.Layout { return jvmflags.Layout(s.view()) }

// traceLayout returns that layout in bytes, as a replay takes it.
func (s Scenario) traceLayout() trace.Layout {
	l := s.layout()
	return trace.Layout{
		Header: l.Header(), ArrayHeader: l.ArrayHeader(s.JDK), Reference: l.Reference(), Alignment: l.Alignment,
	}
}

func (s Scenario) checkJVM() error {
	var check setting.Checker
	setting.Between(&check, "machine.memory", s.Machine.Memory, 4*units.MiB, 1024*units.TiB)
	setting.Between(&check, "machine.processors", s.Machine.Processors, 1, 1<<16)
	// A file's jdk may be meant for its own collector, and so does not rule out another.
	file, flag := s.Origin("jdk")
	asksForJDK := file == "" && flag != "" && jvmflags.NeedsLaterJDK(s.Definition())
	if len(s.jvm.lines) == 0 && !asksForJDK {
		return s.locate("", check.Err())
	}
	return s.locate("", cmp.Or(check.Err(), s.jvm.lines.Check(s.view())))
}
