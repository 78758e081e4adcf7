package jvmflags

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/units"
)

// hotSpotRules has the -XX: flags that belong to no one collector. The ranges are HotSpot's.
var hotSpotRules = map[string]rule{
	"MaxHeapSize":      sizeAs("mx"),
	"InitialHeapSize":  sizeAs("ms"),
	"MinHeapSize":      ranged(0, math.MaxInt64, minHeapSize),
	"NewSize":          sizeAs("mns"),
	"MaxNewSize":       sizeAs("mnx"),
	"G1HeapRegionSize": ranged(0, int64(512*units.MiB), g1RegionSize),

	"MaxRAM":               ranged(1, math.MaxInt64, maxRAM),
	"MaxRAMPercentage":     percentage(maxRAMPercent),
	"MinRAMPercentage":     percentage(minRAMPercent),
	"InitialRAMPercentage": percentage(initialRAMPercent),
	"MaxRAMFraction":       fraction(maxRAMPercent),
	"MinRAMFraction":       fraction(minRAMPercent),
	"InitialRAMFraction":   fraction(initialRAMPercent),
	"ErgoHeapSizeLimit":    ranged(0, math.MaxInt64, heapLimit),
	"ActiveProcessorCount": {apply: processorCount},

	"UseContainerSupport":           toggled(func(t *translator, on bool) { t.flags.Container = &on }),
	"AlwaysActAsServerClassMachine": toggled(func(t *translator, on bool) { t.flags.AlwaysServer = on }),
	"NeverActAsServerClassMachine":  toggled(func(t *translator, on bool) { t.flags.NeverServer = on }),

	"UseCompressedOops":          switchOf(referencesKey),
	"UseCompressedClassPointers": switchOf(classPointersKey),
	"UseCompactObjectHeaders":    onlyIn(toggled(compactHeaders), 25),
	"ObjectAlignmentInBytes":     number(alignmentKey, 8, 256),
	"SurvivorAlignmentInBytes":   onlyIn(number("heap.survivor_alignment", 0, unbounded), 11),

	"ParallelGCThreads":           number(workersKey, 1, unbounded),
	"UseDynamicNumberOfGCThreads": toggled(dynamicWorkers),
	"DisableExplicitGC":           switchOf(explicitGCKey),
	"AlwaysPreTouch":              toggled(preTouch),
	"UseNUMA":                     toggled(useNUMA),
	"ZGenerational":               toggled(func(t *translator, on bool) { t.generational = &on }),
	"AggressiveHeap":              toggled(aggressiveHeap),

	// The model has one marking thread, and allocates straight into eden.
	"ConcGCThreads":               unless("1"),
	"UseTLAB":                     toggled(func(*translator, bool) {}),
	"UseAdaptiveSizePolicy":       unlessToggled(false),
	"UseStringDeduplication":      unlessToggled(false),
	"ExplicitGCInvokesConcurrent": unlessToggled(false),
}

// unmodelledFlags are well-known GC flags that the model lacks. [soundsLikeGC] would catch them, but
// their names are wanted for telling a slip of the finger from a flag that exists.
var unmodelledFlags = strings.Fields(`
	SoftMaxHeapSize OldSize GCTimeLimit G1OldCSetGroupSize HeapSizePerGCThread ResizeTLAB TLABSize
	TLABWasteTargetPercent TLABAllocationWeight TLABRefillWasteFraction TLABWasteIncrement
	InitialTenuringThreshold InitialSurvivorRatio MinSurvivorRatio MaxGCMinorPauseMillis ResizeOldPLAB
	OldPLABWeight ParallelRefProcEnabled ParallelCMSThreads UseNUMAInterleaving
	ParallelGCMaxThreads ZTenuringThreshold`)

// The parts of a name by which a flag that has no rule is taken for one that changes what a collector
// does, unless it only reports or is about other memory.
var (
	gcParts = strings.Fields(`GC TLAB PLAB Heap Survivor Tenur NUMA RAM Young Scaveng AdaptiveSize Deduplication
		SoftRef RefProc Promot CardMark`)
	gcPrefix       = regexp.MustCompile(`^(G1|(Max)?New|Mark[SB]|CMS|Z[A-Z]|Shenandoah|Epsilon)`)
	bystanderParts = strings.Fields(`Print Log Trace Verify Dump Verbose CodeHeap NativeHeap NewCode HeapBase Unlock`)
)

func soundsLikeGC(name string) bool {
	inName := func(part string) bool { return strings.Contains(name, part) }
	return (slices.ContainsFunc(gcParts, inName) || gcPrefix.MatchString(name)) &&
		!slices.ContainsFunc(bystanderParts, inName)
}

var gcOption = regexp.MustCompile(`^-(?:X?m[xsn][sx]?(?:[^a-zA-Z]|$)|X(?:X?gc|tgc|numa|m(?:in|ax)[tf]|share:off))`)

// isGCFlag reports whether a flag looks as if it could change what a collector does.
func (b ruleBook) isGCFlag(flag string) bool {
	if name, ok := strings.CutPrefix(flag, "-XX:"); ok {
		name = strings.TrimLeft(name, "+-")
		endsName := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
		if end := strings.IndexFunc(name, endsName); end >= 0 {
			name = name[:end]
		}
		_, known := b.hotSpot[name]
		return known || soundsLikeGC(name)
	}
	_, known := b.plain[flag]
	return known || gcOption.MatchString(flag) || unmodelledOption.MatchString(flag)
}

// hotSpot handles what follows "-XX:".
func (t *translator) hotSpot(text string) error {
	name, value, valued := strings.Cut(text, "=")
	signed := strings.IndexAny(name, "+-") == 0
	if signed {
		name, value = name[1:], strconv.FormatBool(name[0] == '+')
	}
	r, known := t.rules.hotSpot[name]
	switch {
	case t.policy != "" && isHotSpotsAlone(name):
		t.ignored = append(t.ignored, t.flag)
		return nil
	case !known:
		return t.unknownHotSpot(name)
	case r.toggle && (!signed || valued):
		return fmt.Errorf("this flag is on or off; write -XX:+%s or -XX:-%s", name, name)
	case !r.toggle && (signed || !valued):
		return fmt.Errorf("this flag takes a value; write -XX:%s=VALUE", name)
	}
	return r.apply(t, value)
}

func (t *translator) unknownHotSpot(name string) error {
	meant, slip := t.nearMiss(name, t.rules.hotSpotNames)
	switch {
	case slip && t.ignoreUnrecognized:
		t.skipAs(fmt.Sprintf("%s (did you mean %s?)", t.flag, meant))
	case slip:
		return fmt.Errorf("no such flag; did you mean %s?", abbreviate(strings.Replace(t.flag, name, meant, 1)))
	case name == meant || soundsLikeGC(name):
		t.skipAs(t.flag)
	}
	return nil
}

// maxUnknown is more flags than any real line has. No slips are looked for beyond it, as each search is slow.
const maxUnknown = 500

func (t *translator) nearMiss(word string, names []string) (string, bool) {
	if t.unknown++; t.unknown > maxUnknown {
		return "", false
	}
	return nearMiss(word, names)
}

// nearMiss returns the nearest name, and whether word is so near that it must be a slip. The JVMs
// have a thousand flags that are not listed here, so the bar is high.
func nearMiss(word string, names []string) (string, bool) {
	nearest, edits := suggest.Nearest(word, names)
	if edits <= min(4, 1+len(nearest)/8) {
		return nearest, word != nearest
	}
	for _, name := range names {
		if 5*len(word) >= 3*len(name) && strings.HasPrefix(name, word) {
			return name, true // it has lost its end
		}
	}
	return nearest, false
}

var (
	misspeltSize = regexp.MustCompile(`^(?i)[-–—]*x{1,2}:?(mx|ms|mn[sx]?)[=:]?(\d.*)$`)
	misspeltXX   = regexp.MustCompile(`^(?i)[-–—]*x{1,3}[:;]?([+-]?)(\w+)(=.*)?$`)
	misspeltGC   = regexp.MustCompile(`^(?i)[-–—]*x{0,2}:?gc-?pol[a-z]*[:=](\w+)$`)
)

// misspelt returns the flag that a word stands for if only its prefix is wrong, as in -xmx1g or
// -XX+UseG1GC, and otherwise "".
func (b ruleBook) misspelt(word string) string {
	if match := misspeltSize.FindStringSubmatch(word); match != nil {
		return "-X" + strings.ToLower(match[1]) + match[2]
	}
	if match := misspeltGC.FindStringSubmatch(word); match != nil {
		return "-Xgcpolicy:" + match[1]
	}
	if match := misspeltXX.FindStringSubmatch(word); match != nil {
		if name, ok := suggest.Choice(match[2], b.hotSpotNames); ok {
			return "-XX:" + match[1] + name + match[3]
		}
	}
	return ""
}

func compactHeaders(t *translator, on bool) {
	if on {
		t.set(minObjectKey, "8")
	} else {
		t.set(minObjectKey, "16")
	}
}

// dynamicWorkers leaves the key to ergonomics if it is on, since a given number of threads turns it off.
func dynamicWorkers(t *translator, on bool) {
	if on {
		t.set(dynamicWorkersKey, "")
	} else {
		t.set(dynamicWorkersKey, "false")
	}
}

func aggressiveHeap(t *translator, on bool) {
	if on {
		t.collectors = append(t.collectors, "UseParallelGC")
		t.skipAs(t.flag + " (but for picking Parallel)")
	}
}

// survivorRatio follows Parallel, in which that flag also bounds the survivor spaces as they adapt.
// The collector sees to that itself, but cannot tell a ratio of 6 from its default.
func (t *translator) survivorRatio() {
	const boundKey = "parallel.min_survivor_ratio"
	if given := t.find("parallel.survivor_ratio"); given != nil && given.Value == "6" && t.find(boundKey) == nil {
		t.flag = given.Flag
		t.set(boundKey, "8")
	}
}

func preTouch(t *translator, on bool) {
	if on {
		t.set("cost.touch_rate", "0")
	} else {
		t.unset("cost.touch_rate")
	}
}

func useNUMA(t *translator, on bool) {
	if on {
		t.numa = t.flag
		t.unset("numa.nodes")
	} else {
		t.numa = ""
		t.set("numa.nodes", "1")
	}
}
