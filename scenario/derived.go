package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario/internal/jvmflags"
	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// jvmState is what a scenario knows of a real JVM. Copies share it, so its parts are replaced whole.
type jvmState struct {
	lines   jvmflags.Lines
	carried jvmflags.Carried
	// derived has the keys that ergonomics has filled in. They are the weakest layer above the defaults.
	derived map[string]derivedValue
	// machine is the one that ergonomics saw, or nil.
	machine *report.Machine
}

// derivedValue is what ergonomics gave a key, and what the key had before.
type derivedValue struct{ value, before string }

var machineKeys = []string{"machine.memory", "machine.processors", "machine.container"}

// derive works out afresh the keys that nobody has set. It follows every change, so the order in which
// the flags, the machine, the JDK and the collector are given does not matter.
func (s *Scenario) derive() error {
	defer s.deriveCosts() // once the collector is known
	recorded := s.traces.jvm(s.Workload.Trace)
	s.jvm.carried.Recording, s.jvm.carried.Layout = recorded.Environment, recorded.layout
	statesMachine := s.Machine != Default().Machine || slices.ContainsFunc(machineKeys, s.origins.has)
	saysNothing := len(s.jvm.lines) == 0 && s.jvm.carried == (jvmflags.Carried{}) && !statesMachine
	if saysNothing && s.jvm.derived == nil && !jvmflags.NeedsLaterJDK(s.Definition()) {
		return nil
	}
	e := s.edit()
	e.undo()
	s.jvm.machine = s.jvm.lines.Derive(e.view(), s.jvm.carried, e.assume)
	return e.err
}

// forgetCarriedMachine leaves out a machine that the user did not state, once it has had its effects.
func (s *Scenario) forgetCarriedMachine() {
	e := s.edit()
	s.jvm.derived = maps.Clone(s.jvm.derived)
	for _, key := range machineKeys {
		if derived, ok := s.jvm.derived[key]; ok {
			e.set(key, derived.before)
			delete(s.jvm.derived, key)
		}
	}
}

// view returns the keys as they are now, for reading.
func (s Scenario) view() jvmflags.Scenario { return s.edit().view() }

// editor reads and writes a scenario's keys without recording an origin.
type editor struct {
	*Scenario
	now, defaults keys.Tree
	// values has the keys that have been read, as finding one is slow.
	values map[string]string
	err    error
}

func (s *Scenario) edit() *editor {
	defaults := s.defaults()
	return &editor{Scenario: s, now: s.tree(s), defaults: defaults.tree(&defaults), values: map[string]string{"": ""}}
}

func (e *editor) view() jvmflags.Scenario {
	return jvmflags.Scenario{
		Collectors: e.definitions(), Fitted: e.Fitted != nil, Get: e.get, Origin: e.origin, Free: e.free,
	}
}

func (e *editor) get(key string) string {
	value, read := e.values[key]
	if !read {
		value, _ = keys.Get(e.now, key)
		e.values[key] = value
	}
	return value
}

func (e *editor) set(key, value string) {
	delete(e.values, key)
	_, err := keys.Set(e.now, key, value)
	e.err = cmp.Or(e.err, err)
}

func (e *editor) origin(key string) jvmflags.Origin {
	if origin, _ := e.origins.find(key); origin != nil {
		return jvmflags.Origin{File: origin.file, Flag: origin.flag, FromLine: origin.ofJVM}
	}
	return jvmflags.Origin{}
}

// free reports whether a key has been set neither by name nor through its field.
func (e *editor) free(key string) bool {
	if e.isSet(key) {
		return false
	}
	if derived, ok := e.jvm.derived[key]; ok {
		return e.get(key) == derived.value
	}
	if origin, _ := e.origins.find(key); origin != nil && origin.open {
		return true
	}
	usual, _ := keys.Get(e.defaults, key)
	return e.get(key) == usual
}

// isSet reports whether a file or a flag has given a key its value.
func (s Scenario) isSet(key string) bool {
	origin, _ := s.origins.find(key)
	if key == collectorKey && origin == nil {
		return s.hasOnlyDefaultsBlock()
	}
	// The default collector of a built-in scenario is nobody's choice.
	return origin != nil && !origin.open && (key != collectorKey || !origin.builtin)
}

// NamesCollector reports whether the user has chosen the collector, in a file or by a flag. Otherwise it
// is the default, or that of a recording, a log or a JVM's ergonomics.
func (s Scenario) NamesCollector() bool { return s.isSet(collectorKey) }

// hasOnlyDefaultsBlock reports whether a file or --set has settings for the default collector and no
// other, which is as good as naming it.
func (s Scenario) hasOnlyDefaultsBlock() bool {
	blocks := s.blocksInFile()
	for l := s.origins; l != nil; l = l.below {
		if l.flag == "" || l.ofJVM {
			continue
		}
		for key := range l.lines {
			if block, _, _ := strings.Cut(key, "."); s.definitionOf(Collector(block)) != nil {
				blocks = append(blocks, block)
			}
		}
	}
	return slices.Equal(slices.Compact(blocks), []string{string(Default().Collector)})
}

// blocksInFile names the collectors that the scenario's file has settings for.
func (s Scenario) blocksInFile() []string {
	return slices.DeleteFunc(s.collectorNames(), func(name string) bool {
		origin, _ := s.origins.find(name)
		return origin == nil || origin.file == ""
	})
}

// undo takes back the derived values. A key whose field was written since counts as set from now on.
func (e *editor) undo() {
	for _, key := range slices.Sorted(maps.Keys(e.jvm.derived)) {
		implied := key == collectorKey && !e.origins.has(key) && e.hasOnlyDefaultsBlock()
		if e.free(key) || implied {
			e.set(key, e.jvm.derived[key].before)
		} else if !e.isSet(key) {
			e.origins = &layer{lines: keys.Lines{key: 0}, below: e.origins}
		}
	}
	e.jvm.derived = map[string]derivedValue{}
}

func (e *editor) assume(key, value string) {
	if !e.free(key) {
		return
	}
	derived, again := e.jvm.derived[key]
	if !again {
		derived.before = e.get(key)
	}
	e.set(key, value)
	derived.value = e.get(key)
	e.jvm.derived[key] = derived
}
