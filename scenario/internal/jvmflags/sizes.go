package jvmflags

import (
	"errors"
	"fmt"
	"slices"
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
		t.initialHeap = given
	case "mns":
		t.minYoung = given
	case "mnx":
		t.maxYoung = given
	default:
		t.minYoung, t.maxYoung = given, given
	}
	return nil
}

// heapSize applies -Xmx. The simulated heap never grows, so a smaller -Xms is not modelled. A
// larger one lifts the JVM's default maximum.
func (t *translator) heapSize() error {
	heap, initial := t.maxHeap, t.initialHeap
	if t.flag = heap.flag; heap.flag != "" {
		t.set("heap.size", heap.value.String())
	} else {
		heap.value = t.context.Heap
	}
	switch t.flag = initial.flag; {
	case initial.flag == "" || initial.value == heap.value:
	case initial.value < heap.value:
		t.skipAs(initial.flag + " (the heap has a fixed size)")
	case heap.flag != "":
		return fmt.Errorf("%s: the initial heap is larger than the maximum, %s", initial.flag, heap.flag)
	default:
		t.set("heap.size", initial.value.String())
	}
	return nil
}

// youngSize applies the bounds of the young generation to both collectors, so that it does not
// matter which of them is picked, or when.
func (t *translator) youngSize() {
	low, high := t.minYoung, t.maxYoung
	if low.flag == "" && high.flag == "" {
		return
	}
	if high.flag != "" && low.value > high.value {
		high.value = low.value // HotSpot raises MaxNewSize to NewSize
	}
	t.flag = strings.Join(slices.Compact(strings.Fields(low.flag+" "+high.flag)), " ")
	t.describedYoung(low.value, high.value)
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
