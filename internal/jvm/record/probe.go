package record

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// ownJVM is the JVM that the user's command gets when it runs alone.
type ownJVM struct {
	ergonomics.Environment
	layout ergonomics.Layout
	// maxHeap is MaxHeapSize, and maxMemory is Runtime.maxMemory(), which may leave out a survivor space.
	maxHeap, maxMemory units.Bytes
	explicitGCDisabled bool
	// flags has the value of every flag that the JVM knows.
	flags map[string]string
}

// collectorFlags has the flag of each collector, by the name that a recording gives it.
var collectorFlags = map[string]string{
	"serial": "UseSerialGC", "parallel": "UseParallelGC", "g1": "UseG1GC",
	"zgc": "UseZGC", "shenandoah": "UseShenandoahGC", "epsilon": "UseEpsilonGC",
}

var (
	finalFlag  = lazy.Regexp(`(?m)^\s*\w+ (\w+) +:?= (\S+)`)
	memoryLine = lazy.Regexp(`\] Memory: (\d+[KMG])`)
	// probeNoise matches all that a probe prints but the JVM's complaints.
	probeNoise = lazy.Regexp(`(?m)^(\s*\w+ \w+ +:?= .*|\s*\{.*|\[Global flags\].*|\[.*\]\[info *\].*)\n`)
)

// probe starts a JVM with the command's heap and no program, and reads what it chose.
func (c Command) probe(ctx context.Context, agent string) (ownJVM, error) {
	options := append(c.probeOptions(),
		"-agentpath:"+agent+"=probe", "-XX:+PrintFlagsFinal", "-Xlog:gc+init", "-version")
	p, err := newProcess(ctx, c.java, options, nil)
	if err != nil {
		return ownJVM{}, err
	}
	defer p.close()
	output, err := p.CombinedOutput()
	if err != nil {
		complaint := bytes.TrimSpace(probeNoise().ReplaceAll(output, nil))
		return ownJVM{}, fmt.Errorf("java does not start with these options (%w):\n%.1000s", err, complaint)
	}
	return readProbe(output)
}

func readProbe(output []byte) (ownJVM, error) {
	flags := namedValues(finalFlag(), output)
	number := func(name string) units.Bytes {
		value, _ := strconv.ParseInt(flags[name], 10, 64)
		return units.Bytes(value)
	}
	jvm := ownJVM{
		flags:              flags,
		maxHeap:            number("MaxHeapSize"),
		maxMemory:          number("maxMemory"),
		explicitGCDisabled: flags["DisableExplicitGC"] == "true",
		layout: ergonomics.Layout{
			CompressedReferences:    flags["UseCompressedOops"] == "true",
			CompressedClassPointers: flags["UseCompressedClassPointers"] != "false",
			CompactHeaders:          flags["UseCompactObjectHeaders"] == "true",
			Alignment:               number("ObjectAlignmentInBytes"),
		},
	}
	if jvm.maxHeap == 0 || jvm.maxMemory == 0 || jvm.layout.Alignment == 0 {
		return jvm, fmt.Errorf("java did not print the flags of a 64-bit HotSpot JVM, but:\n%.500s", output)
	}
	jvm.Machine.Processors = int(number("availableProcessors"))
	if match := memoryLine().FindSubmatch(output); match != nil {
		jvm.Machine.Memory, _ = units.ParseBytes(string(match[1])) // the pattern admits only sizes
	}
	for name, flag := range collectorFlags {
		if flags[flag] == "true" {
			jvm.Collector = name
		}
	}
	return jvm, nil
}

// recordedLayout is the layout of the run that is recorded.
func (j ownJVM) recordedLayout() ergonomics.Layout {
	layout := j.layout
	layout.CompactHeaders = false
	return layout
}

const (
	// The recorder's young generation is a third of the program's heap, within these limits. A larger one
	// would be collected less often between checkpoints, and take more memory than the program does alone.
	leastYoung, mostYoung = 32 * units.MiB, 256 * units.MiB
	// heapGrain is what HotSpot rounds a heap's size to.
	heapGrain = 2 * units.MiB
)

// recordingOptions returns the collector and the heap of the run that is recorded. The collector is
// Serial, whose full collections are the cheapest. Its old generation alone is as large as the program's
// own heap, so it has room for any array that another collector takes.
func (j ownJVM) recordingOptions() []string {
	young := min(max(j.maxHeap/3, leastYoung), mostYoung).AlignUp(heapGrain)
	most := j.maxHeap + young
	if j.layout.CompactHeaders { // without them, the smallest objects are twice as large
		most += j.maxHeap
	}
	references := "-XX:-UseCompressedOops"
	if j.layout.CompressedReferences {
		references = "-XX:+UseCompressedOops"
		most = min(most, j.layout.Alignment<<32-heapGrain)
	}
	// A heap that is committed from the start is never collected in order to grow. Only what is used takes
	// memory, but the system refuses to commit more than it has.
	initial := most
	if j.Machine.Memory > 0 {
		initial = min(most, max(j.Machine.Memory/4*3, 2*young).AlignUp(heapGrain))
	}
	options := []string{
		"-XX:+UseSerialGC", references,
		fmt.Sprintf("-Xmx%d", most), fmt.Sprintf("-Xms%d", initial), fmt.Sprintf("-Xmn%d", young),
		"-XX:MetaspaceSize=1g", // so that loading classes starts no full collection
	}
	if _, known := j.flags["UseCompactObjectHeaders"]; known {
		options = append(options, "-XX:-UseCompactObjectHeaders")
	}
	if flag, known := collectorFlags[j.Collector]; known && j.Collector != "serial" && j.Collector != "epsilon" {
		options = append(options, "-XX:-"+flag) // jlink can build the choice into a JDK
	}
	return options
}
