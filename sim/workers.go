package sim

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

const (
	// heapPerWorker is the committed heap that calls for one more worker (HeapSizePerGCThread). With less,
	// small heaps would get more workers.
	heapPerWorker units.Bytes = 43_620_760
	// workersPerThread is the workers that each of the program's threads calls for (GCWorkersPerJavaThread).
	workersPerThread = 2
)

// ChooseWorkers is for a [Collector] that follows [Config.DynamicWorkers], at the start of a pause. It
// sets [Pause.Workers] by HotSpot's rule, and the pause is priced for those.
func (vm *VM) ChooseWorkers(p *Pause) {
	if !vm.config.DynamicWorkers {
		return
	}
	threads := vm.CountThreads(1, func(heap.Thread) int { return 0 })[0]
	wanted := max(workersPerThread*max(1, threads), int(vm.heap.Committed()/heapPerWorker))
	wanted = min(wanted, vm.config.Workers)
	// The count rises at once, but falls only halfway in each pause.
	vm.chosenWorkers = max(wanted, (vm.chosenWorkers+wanted)/2)
	p.Workers = vm.chosenWorkers
}

// workers returns how many share the work of a pause.
func (vm *VM) workers() int {
	if vm.chosenWorkers == 0 {
		return vm.config.Workers
	}
	return vm.chosenWorkers
}
