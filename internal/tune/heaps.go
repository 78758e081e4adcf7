package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const (
	// usualRoom bounds a heap that is not minimised, as a multiple of the live data, if the user has no
	// larger one already. Most figures go on improving with the heap, so advice tends to use all of it.
	usualRoom = 4
	// mostRoom bounds a heap that is minimised. Doubling it costs the search less than one more step.
	mostRoom = 32
	// mostOfMemory bounds a heap as a share of the machine's memory. The JVM needs the rest for itself.
	mostOfMemory = 0.75
	// leastJVMHeap is about the smallest heap in which a JVM starts.
	leastJVMHeap = 8 * units.MiB
)

// heapRange is the sizes that the heap may have, in ascending order.
type heapRange struct {
	sizes []units.Bytes
	// note, unless empty, says what bounds them.
	note string
}

// within leaves out the heaps that a fitted scenario cannot show to be enough. If the least heap is
// asked for, that would leave a bound that passes for an answer, so it is an error.
func (r heapRange) within(fitted *scenario.Fitted, leastAsked bool) (heapRange, error) {
	doubt := fitted.RequireHeap(r.sizes[0])
	if doubt == nil {
		return r, nil
	}
	r.sizes = slices.DeleteFunc(r.sizes, func(size units.Bytes) bool { return fitted.RequireHeap(size) != nil })
	if leastAsked || len(r.sizes) == 0 {
		return r, doubt
	}
	floor := fmt.Sprintf("The log does not show that a heap below %v is enough, so none was tried.", r.sizes[0])
	r.note = strings.TrimSpace(r.note + " " + floor)
	return r, nil
}

// heapsOf returns the heaps to search. All but the largest are multiples of grain.
func (f *frame) heapsOf(ctx context.Context, r Request, grain units.Bytes) (heapRange, error) {
	present := f.given.Heap.Size
	if at := slices.IndexFunc(r.Axes, func(a experiment.Axis) bool { return a.Key == experiment.HeapKey }); at >= 0 {
		return listedHeaps(r.Axes[at])
	}
	switch asked := slices.ContainsFunc(r.figures(), isHeap); {
	case f.fixesHeap() && r.Minimize == heapFigure:
		return heapRange{}, badInput("--minimize %s, but a flag fixes the heap at %v; leave out -Xmx and --heap, "+
			"or make that the bound with --goal '%[1]s<=%[2]v'", heapFigure, present)
	case f.fixesHeap():
		return heapRange{sizes: []units.Bytes{present}}, nil
	case len(r.Axes) > 0 && !asked:
		note := fmt.Sprintf("The heap stays at %v, since --vary does not name %s.", present, experiment.HeapKey)
		return heapRange{[]units.Bytes{present}, note}, nil
	}
	live, err := experiment.PeakLive(ctx, f.given)
	if err != nil {
		return heapRange{}, err
	}
	low := max(live, 4*grain)
	if f.jvm.exists() && grain >= units.MiB {
		low = max(low, leastJVMHeap)
	}
	if f.fixes(initialHeapKey) {
		low = max(low, f.given.Heap.InitialSize)
	}
	high, why := f.heapBound(r, live, grain)
	return heapRange{
		sizes: append(ladder(low, high-1, grain, heapSteps), high),
		note:  fmt.Sprintf("Heaps up to %v were searched, %s.", high, why),
	}, nil
}

func (f *frame) heapBound(r Request, live, grain units.Bytes) (bound units.Bytes, why string) {
	for _, goal := range r.Goals {
		limit := units.Bytes(goal.Limit)
		if isHeap(goal.Figure) && !goal.AtLeast && (bound == 0 || limit < bound) {
			bound = max(grain, min(limit, experiment.LargestHeap)/grain*grain)
		}
	}
	if bound > 0 {
		return bound, "as the goal allows"
	}
	room := usualRoom
	if isHeap(r.Minimize) {
		room = mostRoom
	}
	const another = "; --goal '" + heapFigure + "<=SIZE' sets another bound"
	roomy := live * units.Bytes(room)
	bound = slices.Min(ladder(roomy, 2*roomy+grain, grain, heapSteps))
	why = fmt.Sprintf("about %d times the live data", room)
	// The default machine is an assumption, and bounds nothing.
	memory := f.given.Machine.Memory
	most := scaled(memory, mostOfMemory) / grain * grain
	if most < bound && memory != scenario.Default().Machine.Memory {
		roomy, bound, why = most, most, prose.Percent(mostOfMemory)+" of the machine's memory"
	}
	if roomy <= f.given.Heap.Size {
		bound, why = f.given.Heap.Size, "the size at the start"
	}
	return bound, why + another
}

func listedHeaps(axis experiment.Axis) (heapRange, error) {
	var sizes []units.Bytes
	for _, value := range axis.Values {
		size, err := units.ParseBytes(value)
		if err != nil {
			return heapRange{}, badInput("--vary %s: %w", axis.Key, err)
		}
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	return heapRange{sizes: slices.Compact(sizes)}, nil
}
