package scenario

import "github.com/regionsim/regionsim/collector"

// Settings describes the keys of the heap, the machine and the cost model, and then those of every
// collector and its policies. Each has its whole key.
func (c Catalog) Settings() []collector.Setting {
	var all []collector.Setting
	add := func(block string, settings ...collector.Setting) {
		for _, setting := range settings {
			setting.Key = block + setting.Key
			all = append(all, setting)
		}
	}
	add("", sharedSettings...)
	for _, definition := range c.definitions() {
		block := definition.Name + "."
		add(block, definition.Settings...)
		for _, slot := range definition.Slots {
			add(block, slot.Setting)
			for _, name := range policyNames(slot) {
				policy, _ := findPolicy(slot, name)
				add(block+name+".", policy.Settings...)
			}
		}
	}
	return all
}

// sharedSettings have no ranges here, as packages heap and sim check them for every caller.
var sharedSettings = []collector.Setting{
	{
		Key: "heap.size", Help: "The largest that the heap may be.",
		Control: collector.Control{
			Label:  "Heap",
			Values: "heap/64 heap/32 heap/16 heap/8 3*heap/16 heap/4 3*heap/8 heap/2 5*heap/8 3*heap/4 7*heap/8 heap 5*heap/4 3*heap/2 2*heap 3*heap 4*heap",
		},
	}, {
		Key:     "heap.initial_size",
		Help:    "The size at which the heap starts, under a collector that resizes it. 0 keeps it at `heap.size`.",
		Control: collector.Control{Label: "Starting heap", Values: "0 heap/16 heap/8 heap/4 heap/2", Zero: "fixed"},
	}, {
		Key:  "heap.region_size",
		Help: "A region's size: a power of two from 1k to 512m. 0 lets the collector choose, as its JVM does.",
	}, {
		Key: "heap.object_alignment", Help: "The alignment of every object: a power of two from 8 to 256.",
	}, {
		Key:     "heap.survivor_alignment",
		Help:    "Survivors are copied to addresses that are a multiple of this. 0 is the object alignment.",
		Control: collector.Control{Label: "Survivor alignment", Values: "0 16 32 64 128 256", Zero: "none", Scale: 1},
	}, {
		Key: "heap.min_object_size", Help: "The smallest object and filler: 16, or 8 for compact headers.",
	}, {
		Key: "workers", Help: "The simulated GC threads that share a pause's work.",
		Control: collector.Control{Label: "GC workers", Values: "1 2 4 8 16 32"},
	}, {
		Key:  "dynamic_workers",
		Help: "G1 and Parallel use only as many of the workers in a pause as the heap's size and the program's threads call for.",
	}, {
		Key: "disable_explicit_gc", Help: "Ignore the program's calls of `System.gc()`.",
	}, {
		Key: "machine.memory", Help: "The memory by which a [JVM's command line](jvm-flags.md) sizes the heap and picks a collector.",
	}, {
		Key: "machine.processors", Help: "The processors by which a JVM counts its `workers` and picks a collector. " +
			"ZGC's threads share them with the program's.",
	}, {
		Key: "machine.container", Help: "The memory is a container's limit, of which OpenJ9 takes a larger share.",
	}, {
		Key:  "layout.compressed_references",
		Help: "A recording's references take 4 bytes and not 8, in a heap that they can reach: under 32g, as a rule.",
	}, {
		Key: "layout.compressed_class_pointers", Help: "A recording's objects have headers of 12 bytes and not 16.",
	}, {
		Key: "numa.nodes", Help: "The machine's memory nodes.",
		Control: collector.Control{Label: "NUMA nodes", Values: "1 2 3 4 8"},
	}, {
		Key: "numa.page_size", Help: "The size of a page of memory. Regions that share a page share a node.",
	},

	{Key: "cost.calibrated", Help: "The costs come from a real log. The summary says so, and the collector's own " +
		"default costs do not apply."},
	{Key: "cost.calibrated_for", Help: "The collector that wrote that log; by default the file's own. Between ZGC " +
		"and a collector that works in pauses, only the program's pace carries over, and the other costs are defaults."},
	{Key: "cost.allocation_rate", Help: "Bytes a second that the mutator allocates."},
	{Key: "cost.mark_rate", Help: "Bytes a second that one worker marks, besides the cost of objects and references."},
	{Key: "cost.copy_rate", Help: "Bytes a second that one worker copies, besides the cost of objects and references."},
	{Key: "cost.pause_ms", Help: "The fixed cost of a pause."},
	{Key: "cost.region_ms", Help: "The cost of each region collected or swept."},
	{Key: "cost.object_ns", Help: "The cost of each object copied, besides that of its bytes."},
	{Key: "cost.mark_object_ns", Help: "The cost of each object marked, besides that of its bytes."},
	{Key: "cost.reference_ns", Help: "The cost of each reference slot in an object that is copied or marked."},
	{Key: "cost.card_ns", Help: "The cost of each remembered card scanned."},
	{Key: "cost.barrier_ns", Help: "The cost of each store through the write barrier. It counts in `gc_cpu_ms` only."},
	{Key: "cost.load_barrier_percent", Help: "What ZGC's load barrier adds to the program's time. The default is " +
		"its authors' figure: no workload has loads to count."},
	{Key: "cost.mark_roots_ms", Help: "What each of ZGC's young markings costs besides its objects."},
	{Key: "cost.weak_roots_ms", Help: "The same for an old collection: weak roots, class unloading and remapping."},
	{Key: "cost.refill_ns", Help: "The cost of each new PLAB, and of each object that is placed outside one, under G1 and Parallel."},
	{Key: "cost.touch_rate", Help: "Bytes a second at which a worker of G1, Serial or Parallel gets pages that were never used. 0 makes them free."},
	{Key: "cost.marking_cpus", Help: "The processors that G1's concurrent marking gets. It is below 1 on a busy machine."},
	{Key: "cost.startup_ms", Help: "The time that the mutator loses to class loading and compiling."},
	{Key: "cost.startup_size", Help: "The allocation by which half of `cost.startup_ms` has been lost."},
	{Key: "cost.outliers", Help: "Rare long pauses, as a list of `{every: N, delay_ms: T}`: one pause in N takes T longer."},
	{Key: "cost.jitter_percent", Help: "The standard deviation of real pauses about their cost. G1 and ZGC pad their forecasts for it; simulated times do not vary."},

	{
		Key: "overhead_limit.gc_percent",
		Help: "Ends the run as out of memory when pauses take more of the time than this through five collections of the whole heap " +
			"in a row. 0 is off. The JVMs' own limits are among their collectors' settings.",
	}, {
		Key:  "overhead_limit.free_percent",
		Help: "Counts only those collections that leave less of the heap free than this.",
	},
}
