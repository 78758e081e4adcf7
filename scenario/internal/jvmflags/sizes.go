package jvmflags

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// sized is a size flag whose meaning depends on others.
type sized struct {
	flag  string
	value units.Bytes
}

// size notes one of -Xmx, -Xms, -Xmn, -Xmns and -Xmnx.
func (t *translator) size(name, text string) error {
	value, err := integer(text)
	if err != nil {
		return err
	}
	given := sized{t.flag, units.Bytes(value)}
	if value == 0 && name != "ms" {
		return errors.New("the size cannot be 0")
	}
	switch name {
	case "mx":
		t.maxHeap = given
	case "ms":
		t.initialHeapSize(given)
	case "mns":
		t.minYoung = given
	case "mnx":
		t.maxYoung = given
	default:
		t.minYoung, t.maxYoung = given, given
	}
	return nil
}

// initialHeapSize notes InitialHeapSize, or -Xms, which is the least size too. 0 is "not given".
func (t *translator) initialHeapSize(given sized) {
	t.initialHeap = given
	if given.value == 0 {
		t.initialHeap = sized{}
		t.leave(initialKey)
	}
	if t.minHeapIsStart = !strings.HasPrefix(given.flag, "-XX:"); !t.minHeapIsStart {
		return
	}
	t.flags.MinHeap, t.minHeap = given.value, given
	for _, d := range t.scenario.Collectors {
		t.unset(keyOf(d, minHeapFlag))
	}
}

func minHeapSize(t *translator, value int64) {
	t.flags.MinHeap, t.minHeap = units.Bytes(value), sized{t.flag, units.Bytes(value)}
	t.minHeapIsStart = false
}

// heapSize applies -Xmx and -Xms. An -Xms that equals the maximum asks for a fixed heap, which then
// stays fixed at whatever size the heap is given later. One above a maximum from elsewhere lifts it.
func (t *translator) heapSize() error {
	heap, initial := t.maxHeap, t.initialHeap
	for _, bound := range []sized{heap, initial} {
		if bound.flag != "" && t.minHeap.value > bound.value && t.minHeap != initial {
			return fmt.Errorf("%s: the least heap is larger than %s", t.minHeap.flag, bound.flag)
		}
	}
	if t.flag = heap.flag; heap.flag != "" {
		t.set(heapKey, heap.value.String())
	} else if t.find(heapKey) == nil && !t.scenario.Free(heapKey) {
		heap.value = t.scenario.size(heapKey)
	}
	t.flag = initial.flag
	switch {
	case initial.flag == "":
	case heap.value == 0 || initial.value < heap.value:
		// A heap starts with two regions at least.
		t.set(initialKey, max(initial.value, units.KiB).String())
	case initial.value == heap.value:
		t.set(initialKey, "0")
	case heap.flag != "":
		return fmt.Errorf("%s: the initial heap is larger than the maximum, %s", initial.flag, heap.flag)
	default:
		t.set(heapKey, initial.value.String())
		t.set(initialKey, "0")
	}
	return nil
}

// startingHeap returns the size at which Balanced's heap will start, or 0 if it is fixed.
func (t *translator) startingHeap() units.Bytes {
	given := t.find(initialKey)
	switch {
	case given != nil && given.Value != "":
		size, _ := units.ParseBytes(given.Value)
		return size
	case given == nil && !t.scenario.Free(initialKey):
		return t.scenario.size(initialKey)
	case t.named != nil && !t.named.JVM.HotSpot():
		return ergonomics.OpenJ9(t.flags, t.scenario.machine()).Heap.Initial
	}
	return 0
}

// find returns what the line has given a key so far, or nil.
func (t *translator) find(key string) *Setting {
	if at := slices.IndexFunc(t.Settings, func(s Setting) bool { return s.Key == key }); at >= 0 {
		return &t.Settings[at]
	}
	return nil
}

var (
	resizeOption = regexp.MustCompile(`^-X(m(?:in|ax)[tf])([\d.].*)$`)
	resizeKeys   = map[string]string{
		"minf": "balanced.resize.min_free_percent", "maxf": "balanced.resize.max_free_percent",
		"mint": "balanced.resize.min_gc_percent", "maxt": "balanced.resize.max_gc_percent",
	}
	// freeRatios has HotSpot's other names for two of them.
	freeRatios = map[string]string{"minf": "MinHeapFreeRatio", "maxf": "MaxHeapFreeRatio"}
)

// resizeBound applies -Xminf, -Xmaxf, -Xmint or -Xmaxt. Both JVMs keep them in whole percent.
func (t *translator) resizeBound(name, text string) error {
	const problem = "it takes a share from 0 to 1, such as 0.3"
	share, err := strconv.ParseFloat(text, 64)
	if err != nil || share > 1 {
		if !t.openJ9Only {
			return errors.New(problem)
		}
		t.refusedByOpenJ9(problem + "; here the flag is left out")
		return nil
	}
	if ratio, ok := t.rules.hotSpot[freeRatios[name]]; ok && t.policy == "" {
		// HotSpot truncates, so that -Xminf0.29 is 28%.
		if err := ratio.apply(t, strconv.Itoa(int(share*100))); err != nil {
			return err
		}
	}
	t.set(resizeKeys[name], strconv.Itoa(int(share*100+1e-9)))
	return nil
}

// resizeRanges leaves out the flags that would put a minimum above its maximum.
func (t *translator) resizeRanges() {
	t.resizeRange(resizeKeys["minf"], resizeKeys["maxf"])
	t.resizeRange(resizeKeys["mint"], resizeKeys["maxt"])
}

func (t *translator) resizeRange(lowKey, highKey string) {
	var flags []string
	read := func(key string) float64 {
		text := t.scenario.Get(key)
		if given := t.find(key); given != nil {
			text, flags = given.Value, append(flags, given.Flag)
		}
		percent, _ := strconv.ParseFloat(text, 64)
		return percent
	}
	low := read(lowKey)
	high := read(highKey)
	if low <= high || len(flags) == 0 {
		return
	}
	t.flag = strings.Join(flags, " ")
	t.refusedByOpenJ9(fmt.Sprintf("the minimum, %v%%, is above the maximum, %v%%; here that is left out", low, high))
	t.unset(lowKey)
	t.unset(highKey)
}

// youngSize applies the bounds of the young generation to every collector, so that it does not
// matter which of them is picked, or when.
func (t *translator) youngSize() error {
	low, high := t.minYoung, t.maxYoung
	if low.flag == "" && high.flag == "" {
		return nil
	}
	t.flag = joined(low.flag, high.flag)
	if high.flag != "" && low.value > high.value {
		if t.policy != "" && t.scenario.File == "" { // a stored scenario still opens
			return fmt.Errorf("%s: eden's first size is above its maximum", t.flag)
		}
		high.value = low.value // HotSpot raises MaxNewSize to NewSize
	}
	t.describedYoung(low.value, high.value)
	if start := t.startingHeap(); low == high && start > 0 {
		low.value = min(low.value, start) // -Xmn is only a maximum for a heap that starts smaller
	}
	t.balancedEden(low.value, high.value)
	return nil
}

// balancedEden follows OpenJ9: eden starts at -Xmns, and a lone -Xmns is also its maximum.
func (t *translator) balancedEden(low, high units.Bytes) {
	switch {
	case high == 0 || low == high:
		t.set("balanced.eden_size", low.String())
		t.set("balanced.adaptive_eden", "false")
		return
	case low == 0:
		t.set("balanced.eden_size", high.String())
	default:
		t.set("balanced.eden_size", low.String())
		t.set("balanced.min_eden_size", low.String())
	}
	t.set("balanced.max_eden_size", high.String())
	t.set("balanced.adaptive_eden", "true")
}
