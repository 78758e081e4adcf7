package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// Line is a whole choice of settings, as the command run takes it.
type Line struct {
	// Flags are for the JVM, or --jvm-flags.
	Flags []string
	// Sets are KEY=VALUE for --set: what no flag of the JVM says.
	Sets []string
}

func (l *Line) add(o option) {
	if o.flags != "" {
		l.Flags = unlock(append(l.Flags, strings.Fields(o.flags)...))
	} else {
		l.Sets = append(l.Sets, o.key+"="+o.value)
	}
}

// apply lays the line over a scenario. Every run of a search is made so, and so is the user's to repeat.
func (l Line) apply(s scenario.Scenario) (scenario.Scenario, error) {
	if err := s.ApplyJVMFlags(strings.Join(l.Flags, " ")); err != nil {
		return s, err
	}
	for _, assignment := range l.Sets {
		key, value, _ := strings.Cut(assignment, "=")
		if err := s.Set(key, value); err != nil {
			return s, err
		}
	}
	return s, nil
}

// confirm reads a line back as it is printed, into a JVM that has no other setting. It returns an error
// unless that is the JVM that the search simulated, which had the line laid over the source.
func (f *frame) confirm(source scenario.Scenario, l Line) error {
	simulated, err := l.apply(source)
	if err != nil {
		return err
	}
	printed, err := Line{Flags: []string{shellWords(l.Flags)}, Sets: l.Sets}.apply(f.jvm.Scenario)
	if err != nil {
		return fmt.Errorf("the advice %s cannot be read back: %w", shellWords(l.Flags), err)
	}
	for _, setting := range simulated.Settings() {
		want, _ := simulated.Get(setting.Key)
		got, _ := printed.Get(setting.Key)
		if got != want && matters(simulated, setting.Key) && !describesMachine(setting.Key) {
			return fmt.Errorf("the advice %s gives %s=%s, but was simulated with %s; fix that setting with --set",
				shellWords(l.Flags), setting.Key, got, want)
		}
	}
	return nil
}

// matters reports whether a key has an effect on a run. Serial has one worker, whatever the setting, and
// ZGC's pauses have no work to share.
func matters(s scenario.Scenario, key string) bool {
	sharesPauses := string(s.Collector) != gclog.Serial.Name && string(s.Collector) != gclog.ZGC.Name
	return s.Uses(key) && (key != workersKey || sharesPauses)
}

// describesMachine reports whether a key says where a JVM runs, and so is no part of its line.
func describesMachine(key string) bool {
	return strings.HasPrefix(key, "cost.") || strings.HasPrefix(key, "machine.")
}

// followsFromLine reports whether a JVM works a key out from the collector, the heap or the workers, which the
// line gives.
func followsFromLine(key string) bool {
	return key == "dynamic_workers" || key == "layout.compressed_references" ||
		strings.HasSuffix(key, ".min_heap_size") || strings.HasSuffix(key, ".soft_max_size")
}

// frame is the part of the line that the search does not choose.
type frame struct {
	jvm jvm
	// given is the scenario as the user's flags leave it.
	given scenario.Scenario
	// keys are those that the user set by name.
	keys []string
	// words are the user's own JVM flags, and written is what those alone make of the JVM.
	words   []string
	written scenario.Scenario
	// carried makes a JVM do what the scenario does, unless an option of the search replaces it.
	carried []option
	notes   []string
}

func newFrame(r Request) (*frame, error) {
	j, err := jvmOf(r.Given)
	if err != nil {
		return nil, err
	}
	f := &frame{jvm: j, given: r.Given, keys: r.Keys, written: j.Scenario}
	if flag := r.Given.Definition().JVM.Flag; flag != "" {
		// The flag brings the JVM's defaults, which the advice will run with.
		if err := f.given.ApplyJVMFlags(strings.Join(selection(r.Given), " ")); err != nil {
			return nil, err
		}
		f.keepWords(flag, r.JVMFlags)
	} else {
		f.carried = []option{{key: collectorKey, value: string(r.Given.Collector)}}
	}
	f.carry(r.Source)
	return f, nil
}

// keepWords keeps the user's flags as written, if they are nothing but flags. More could not follow
// a program's name or a comment, so of such text only the settings are carried.
func (f *frame) keepWords(collectorFlag string, texts []string) {
	words := strings.Fields(strings.Join(texts, " "))
	for _, other := range f.given.Collectors() {
		if other.JVM.Flag != collectorFlag {
			words = slices.DeleteFunc(words, func(word string) bool { return word == other.JVM.Flag })
		}
	}
	written := f.written
	plain := !slices.ContainsFunc(words, func(word string) bool {
		return word[0] != '-' || strings.ContainsAny(word, `"'\#`)
	})
	if plain && written.ApplyJVMFlags(strings.Join(words, " ")) == nil && written.Collector == f.given.Collector {
		f.words, f.written = unlock(words), written
	} else {
		f.notes = append(f.notes, "Of --jvm-flags, the line repeats only what the model uses. Keep your other flags.")
	}
	isWritten := func(flag string) bool { return slices.Contains(f.words, flag) }
	f.words = append(slices.DeleteFunc(selection(f.given), isWritten), f.words...)
}

// fixes reports whether the user's flags set a key. A file's keys and flags are only where the search starts.
func (f *frame) fixes(key string) bool {
	file, flag := f.given.Origin(key)
	return file == "" && flag != ""
}

// carry finds the settings that the user's words leave unsaid.
func (f *frame) carry(source scenario.Scenario) {
	_ = source.ApplyJVMFlags(strings.Join(f.words, " ")) // they have been applied before
	for _, key := range f.carriedKeys() {
		value, _ := f.given.Get(key)
		inJVM, _ := f.written.Get(key)
		inSource, _ := source.Get(key)
		_, writtenBy := f.written.Origin(key)
		// What was set stays on the line even at its default, which may be another on a real machine.
		file, flag := f.given.Origin(key)
		differs, unsaid := value != inJVM || value != inSource, writtenBy == "" && file+flag != ""
		if !differs && !unsaid || file+flag == "" && followsFromLine(key) {
			continue
		}
		if o := f.jvm.keyOption(key, value); o.flags != "" || differs || slices.Contains(f.keys, key) {
			f.carried = append(f.carried, o)
		}
	}
}

// carriedKeys returns the keys that describe the JVM, and any other that the user's flags set.
func (f *frame) carriedKeys() []string {
	var keys []string
	for _, setting := range f.given.Settings() {
		_, flag := f.given.Origin(setting.Key)
		if flag != "" || !describesMachine(setting.Key) {
			keys = append(keys, setting.Key)
		}
	}
	fixed := slices.DeleteFunc(f.given.Keys(), func(key string) bool { return !f.fixes(key) })
	for _, key := range slices.Concat(f.keys, fixed) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool {
		return isHeapKey(key) || key == collectorKey || key == jvmFlagsKey || !matters(f.given, key)
	})
}

// line returns the whole line for a heap and some options.
func (f *frame) line(heap units.Bytes, options []option) Line {
	l := Line{Flags: slices.Clone(f.words)}
	for _, o := range f.carried {
		if !slices.ContainsFunc(options, o.overrides) {
			l.add(o)
		}
	}
	for _, o := range slices.Concat(f.heapOptions(heap), options) {
		l.add(o)
	}
	return l
}

// fixesHeap reports whether the user's flags leave the heap only one size, as a lone -Xms of all of it does.
func (f *frame) fixesHeap() bool {
	_, flag := f.given.Origin(initialHeapKey)
	startsWhole := f.fixes(initialHeapKey) && f.given.Heap.InitialSize == 0 && strings.HasPrefix(flag, "-X")
	return startsWhole || f.fixes(experiment.HeapKey)
}

// heapOptions keep a JVM's heap at one size throughout, unless the user has said where it starts.
func (f *frame) heapOptions(heap units.Bytes) []option {
	var options []option
	initial := f.given.Heap.InitialSize
	if !f.jvm.exists() {
		if f.fixes(initialHeapKey) {
			options = append(options, option{key: initialHeapKey, value: initial.String()})
		}
		return append(options, option{key: experiment.HeapKey, value: heap.String()})
	}
	if !f.fixes(initialHeapKey) || initial == 0 {
		initial = heap
	}
	if f.lastWord("-Xms") != "-Xms"+initial.String() {
		options = append(options, option{flags: "-Xms" + initial.String()})
	}
	if f.lastWord("-Xmx") != "-Xmx"+heap.String() || f.written.Heap.Size != heap {
		options = append(options, option{flags: "-Xmx" + heap.String()})
	}
	return options
}

// lastWord returns the one of the user's flags with a prefix that a JVM would follow, or "".
func (f *frame) lastWord(prefix string) string {
	for _, word := range slices.Backward(f.words) {
		if strings.HasPrefix(word, prefix) {
			return word
		}
	}
	return ""
}

// inherited returns the flags on the line that come from the scenario's file.
func (f *frame) inherited(options []option) []string {
	var flags []string
	for _, o := range f.carried {
		if o.flags != "" && !slices.ContainsFunc(o.keys, f.fixes) && !slices.ContainsFunc(options, o.overrides) {
			flags = append(flags, o.flags)
		}
	}
	return flags
}
