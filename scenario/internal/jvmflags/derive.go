package jvmflags

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
)

// Carried is what the files of a run know of the JVM that made them. The log counts over the recording.
type Carried struct {
	Recording, Log ergonomics.Environment
	// Layout is that of the recorded program's own line. It is zero if it is not known.
	Layout ergonomics.Layout
}

// Derive works out what the lines and the user's keys leave unsaid, as a JVM would. It passes each key
// to assume, which gives it the value if the key is free. The result is the machine that the JVM saw,
// or nil if the run has nothing to do with one.
func (l Lines) Derive(s Scenario, carried Carried, assume func(key, value string)) *report.Machine {
	d := deriver{Scenario: s, inherited: l.last(), assume: assume, hasLine: len(l) > 0}
	d.statesMemory = !s.Free(memoryKey) || d.flags.SpeaksOfMemory()
	d.statesProcessors = !s.Free(processorsKey) || d.flags.Processors != 0
	d.carry(carried.Recording)
	d.carry(carried.Log)
	d.carryLayout(carried.Layout)
	if d.jdk != 0 {
		assume(jdkKey, strconv.Itoa(d.jdk))
	}
	d.pickCollector(carried)
	d.pickJDKForZGC()

	if d.inUse.JVM.Flag == string(ergonomics.G1) && d.flags.RegionSize != 0 {
		assume(regionKey, ergonomics.RoundG1Region(d.flags.RegionSize, s.number(jdkKey)).String())
	}
	choices := choose(s, d.flagsWithKeys())
	d.sizeHeap(choices)
	if key := keyOf(d.inUse, softMaxFlag); key != "" && d.asJVM && choices.SoftMax > 0 {
		d.assume(key, choices.SoftMax.String())
	}
	d.countWorkers(choices, cmp.Or(d.workers, carried.Log.Workers, carried.Recording.Workers))
	d.bringDefaults()
	d.dropArchive(choices.Layout)

	return d.seenMachine(carried)
}

func (d *deriver) seenMachine(carried Carried) *report.Machine {
	log, recording, machine := carried.Log.Machine, carried.Recording.Machine, d.machine()
	seen := report.Machine{
		Memory: cmp.Or(d.flags.MaxRAM, machine.Memory), Processors: cmp.Or(d.flags.Processors, machine.Processors),
	}
	if d.Free(memoryKey) && cmp.Or(d.flags.MaxRAM, log.Memory, recording.Memory) == 0 {
		seen.Assumed = append(seen.Assumed, memoryKey)
	}
	if d.Free(processorsKey) && cmp.Or(d.flags.Processors, log.Processors, recording.Processors) == 0 {
		seen.Assumed = append(seen.Assumed, processorsKey)
	}
	if !d.asJVM && !d.statesMemory && len(seen.Assumed) == 2 {
		return nil
	}
	return &seen
}

type deriver struct {
	Scenario
	inherited
	assume func(key, value string)

	hasLine bool
	// statesMemory and statesProcessors are set if the user has described that part of the machine.
	statesMemory, statesProcessors bool

	inUse collector.Definition
	// asJVM is set if the collector runs as its JVM would run it, and not at the simulator's own defaults.
	asJVM bool
	// logged is set if the collector is the one that a log names.
	logged bool
}

func (d *deriver) carry(from ergonomics.Environment) {
	if from.Machine.Memory > 0 {
		d.assume(memoryKey, from.Machine.Memory.String())
		d.assume(containerKey, strconv.FormatBool(from.Machine.Container))
	}
	if from.Machine.Processors > 0 {
		d.assume(processorsKey, strconv.Itoa(from.Machine.Processors))
	}
	if from.JDK > 0 {
		d.assume(jdkKey, strconv.Itoa(ergonomics.NearestJDK(from.JDK)))
	}
}

// carryLayout keeps a recorded program's objects as they were, unless a line takes the place of its own.
func (d *deriver) carryLayout(layout ergonomics.Layout) {
	if d.hasLine || layout == (ergonomics.Layout{}) {
		return
	}
	if !layout.CompressedReferences {
		d.assume(referencesKey, "false")
	}
	if !layout.CompressedClassPointers {
		d.assume(classPointersKey, "false")
	}
	if layout.CompactHeaders {
		d.assume(minObjectKey, "8")
	}
	if layout.Alignment != ergonomics.DefaultLayout().Alignment {
		d.assume(alignmentKey, layout.Alignment.String())
	}
}

// pickCollector takes, for a scenario that names none, the collector of a log or a recording, or else
// the one that HotSpot would pick.
func (d *deriver) pickCollector(carried Carried) {
	name := cmp.Or(carried.Log.Collector, carried.Recording.Collector)
	known := slices.ContainsFunc(d.Collectors, func(c collector.Definition) bool { return c.Name == name })
	known = known && !isSingleGeneration(name, cmp.Or(carried.Log.JDK, carried.Recording.JDK))
	recorded := false
	switch {
	case !d.Free(collectorKey) || d.openJ9Only:
	case known:
		d.assume(collectorKey, name)
		d.logged = carried.Log.Collector != ""
		recorded = !d.logged
	case d.hasLine || carried.Recording.Collector != "":
		recorded = carried.Recording.Collector != ""
		if implied := d.pickedBy(string(ergonomics.PickCollector(d.flags, d.machine()))); implied != nil {
			d.assume(collectorKey, implied.Name)
		}
	}
	d.inUse = d.collector()
	d.asJVM = d.inUse.JVM.Flag != "" && (d.lineIsForCollector() || recorded || !d.Free(memoryKey))
}

// lineIsForCollector reports whether the lines are for the JVM that has the collector in use.
func (d *deriver) lineIsForCollector() bool {
	switch {
	case d.named != nil:
		return d.named.JVM.HotSpot() == d.inUse.JVM.HotSpot()
	case d.logged:
		return d.hasLine
	}
	return d.hasLine && !d.openJ9Only && d.inUse.JVM.HotSpot()
}

// bringDefaults gives the keys that come with a collector in its JVM. A file that picks a collector by
// its key and fixes its heap has said all that it wants.
func (d *deriver) bringDefaults() {
	var jvms []collector.JVM
	if d.named != nil {
		jvms = append(jvms, d.named.JVM)
	}
	complete := d.Origin(collectorKey).File != "" && !d.Free(collectorKey) && !d.Free(heapKey) &&
		!d.startIsFree() && d.size(initialKey) == 0
	if d.logged || d.asJVM && !complete {
		jvms = append(jvms, d.inUse.JVM)
	}
	for _, jvm := range jvms {
		for _, key := range slices.Sorted(maps.Keys(jvm.Defaults)) {
			d.assume(key, jvm.Defaults[key])
		}
	}
}

// startIsFree reports whether ergonomics gives the heap's first size. Beside -Xmx it does. The key
// heap.size alone asks for a fixed heap, and so does the -Xmx that the first release's fit wrote.
func (d *deriver) startIsFree() bool {
	size := d.Origin(heapKey)
	byFlag := size.FromLine && (!d.Fitted || size.File == "")
	return d.Free(initialKey) && (d.Free(heapKey) || byFlag || d.Origin(initialKey).FromLine)
}

// flagsWithKeys returns the lines' flags, with the sizes that keys hold.
func (d *deriver) flagsWithKeys() ergonomics.Flags {
	f := d.flags
	f.MaxHeap, f.InitialHeap = d.given(heapKey), d.given(initialKey)
	if !d.Free(initialKey) && f.InitialHeap == 0 {
		f.InitialHeap = f.MaxHeap
	}
	if d.Free(initialKey) && d.Origin(initialKey).FromLine && d.minHeapIsStart {
		f.MinHeap = 0
	}
	f.MinHeap = cmp.Or(d.given(keyOf(d.inUse, minHeapFlag)), f.MinHeap)
	f.NewSize = cmp.Or(d.given(keyOf(d.inUse, "-Xmn")), d.given(keyOf(d.inUse, "-Xmns")))
	return f
}

// choose asks the JVM of the collector in use. A collector that no JVM has is sized by HotSpot's rules.
func choose(s Scenario, f ergonomics.Flags) ergonomics.Choices {
	f.WideReferences, f.WideClassPointers = s.Get(referencesKey) == "false", s.Get(classPointersKey) == "false"
	f.CompactHeaders, f.Alignment = s.Get(minObjectKey) == "8", s.size(alignmentKey)
	f.NarrowReferences = !f.WideReferences && !s.Free(referencesKey)
	f.RegionSize = s.size(regionKey)
	jvm := s.collector().JVM
	if jvm.Flag != "" && !jvm.HotSpot() {
		return ergonomics.OpenJ9(f, s.machine())
	}
	return ergonomics.HotSpot(f, s.machine(), s.number(jdkKey), ergonomics.Collector(jvm.Flag))
}

// Layout returns how the scenario's JVM would lay out objects in its heap.
func Layout(s Scenario) ergonomics.Layout {
	return choose(s, ergonomics.Flags{MaxHeap: s.size(heapKey)}).Layout
}

func (d *deriver) sizeHeap(choices ergonomics.Choices) {
	heap := choices.Heap
	if !d.asJVM && !d.statesMemory {
		if start := d.given(initialKey); start > d.size(heapKey) && d.Origin(initialKey).FromLine {
			d.assume(heapKey, start.String())
		}
		return
	}
	if d.Free(heapKey) && !choices.Layout.CompressedReferences {
		d.assume(referencesKey, "false")
	}
	startIsFree := d.startIsFree()
	d.assume(heapKey, heap.Max.String())
	if !d.asJVM || !d.inUse.Resizes {
		return
	}
	if !d.inUse.JVM.HotSpot() {
		d.assume(initialKey, heap.Initial.String())
		return
	}
	most := d.size(heapKey)
	floorKey := keyOf(d.inUse, minHeapFlag)
	shrinks := floorKey != "" && heap.Min < min(heap.Initial, most)
	if shrinks && (startIsFree || d.Origin(initialKey).FromLine && !d.minHeapIsStart) {
		d.assume(floorKey, heap.Min.String())
	}
	if startIsFree && (heap.Initial < most || shrinks) {
		d.assume(initialKey, min(heap.Initial, most).String())
	}
}

// countWorkers prefers the workers of a log or a recording, unless the user has given other processors.
func (d *deriver) countWorkers(choices ergonomics.Choices, carried int) {
	workers := choices.Workers
	if carried > 0 && !d.statesProcessors {
		workers = carried
	}
	if workers = min(max(workers, 1), sim.MaxWorkers); workers != d.number(workersKey) || d.asJVM {
		d.assume(workersKey, strconv.Itoa(workers))
	}
	if (d.asJVM || d.logged) && d.inUse.JVM.HotSpot() && d.Free(workersKey) {
		d.assume(dynamicWorkersKey, "true")
	}
}

// dropArchive leaves out the objects of the class-sharing archive where a JVM cannot use them.
func (d *deriver) dropArchive(layout ergonomics.Layout) {
	if key := keyOf(d.inUse, "-Xshare"); key != "" && !layout.SharesObjects(d.number(jdkKey)) {
		d.assume(key, "false")
	}
}
