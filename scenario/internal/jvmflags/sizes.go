package jvmflags

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
		t.initialHeap, t.floor = given, sized{}
		if strings.HasPrefix(t.flag, "-XX:") { // unlike -Xms, it leaves the minimum alone
			t.floor = sized{t.flag, leastHeap}
		}
	case "mns":
		t.minYoung = given
	case "mnx":
		t.maxYoung = given
	default:
		t.minYoung, t.maxYoung = given, given
	}
	return nil
}

// InitialSizeKey is the key that -Xms sets.
const InitialSizeKey = "heap.initial_size"

// heapSize applies -Xmx and -Xms. An -Xms above the JVM's default maximum lifts it. One that equals
// the maximum asks for a fixed heap, which then stays fixed at whatever size the heap is given later.
func (t *translator) heapSize() error {
	heap, initial := t.maxHeap, t.initialHeap
	if t.flag = heap.flag; heap.flag != "" {
		t.set("heap.size", heap.value.String())
	} else {
		heap.value = t.context.Heap
	}
	t.flag = initial.flag
	switch {
	case initial.flag == "":
	case initial.value < heap.value:
		// A heap starts with two regions at least, and 0 would mean a fixed one.
		t.set(InitialSizeKey, max(initial.value, units.KiB).String())
	case initial.value == heap.value:
		t.set(InitialSizeKey, "0")
	case heap.flag != "":
		return fmt.Errorf("%s: the initial heap is larger than the maximum, %s", initial.flag, heap.flag)
	default:
		t.set("heap.size", initial.value.String())
		t.set(InitialSizeKey, "0")
	}
	return nil
}

const minHeapKey = "g1.min_heap_size"

// heapFloor lets G1's heap shrink below its initial size, unless -Xms or MinHeapSize has set the minimum.
func (t *translator) heapFloor() {
	if t.flag = t.floor.flag; t.flag != "" && t.find(minHeapKey) == nil {
		t.set(minHeapKey, t.floor.value.String())
	}
}

// startingHeap returns the size at which Balanced's heap will start, or 0 if it is fixed.
func (t *translator) startingHeap() units.Bytes {
	if given := t.find(InitialSizeKey); given != nil {
		size, _ := units.ParseBytes(given.Value)
		return size
	}
	isInitialSize := func(s Setting) bool { return s.Key == InitialSizeKey }
	if at := slices.IndexFunc(t.Defaults, isInitialSize); at >= 0 && !t.context.InitialHeapSet {
		size, _ := units.ParseBytes(t.Defaults[at].Value)
		return size
	}
	return t.currentSize(InitialSizeKey)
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
)

// resizeBound applies -Xminf, -Xmaxf, -Xmint or -Xmaxt. OpenJ9 keeps them in whole percent.
func (t *translator) resizeBound(name, text string) {
	share, err := strconv.ParseFloat(text, 64)
	if err != nil || share > 1 {
		t.refusedByOpenJ9("it takes a share from 0 to 1, such as 0.3; here the flag is left out")
		return
	}
	t.set(resizeKeys[name], strconv.Itoa(int(share*100+1e-9)))
}

// resizeRanges leaves out the flags that would put a minimum above its maximum.
func (t *translator) resizeRanges() {
	t.resizeRange(resizeKeys["minf"], resizeKeys["maxf"])
	t.resizeRange(resizeKeys["mint"], resizeKeys["maxt"])
}

func (t *translator) resizeRange(lowKey, highKey string) {
	var flags []string
	read := func(key string) float64 {
		text, _ := t.context.Get(key)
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
func (t *translator) youngSize() {
	low, high := t.minYoung, t.maxYoung
	if low.flag == "" && high.flag == "" {
		return
	}
	t.flag = joined(low.flag, high.flag)
	if high.flag != "" && low.value > high.value {
		high.value = low.value // HotSpot raises MaxNewSize to NewSize
		if strings.Contains(t.flag, "-Xmns") || strings.Contains(t.flag, "-Xmnx") {
			t.refusedByOpenJ9("eden's first size is above its maximum; here the maximum is raised")
		}
	}
	t.describedYoung(low.value, high.value)
	if start := t.startingHeap(); low == high && start > 0 {
		low.value = min(low.value, start) // -Xmn is only a maximum for a heap that starts smaller
	}
	t.balancedEden(low.value, high.value)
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
