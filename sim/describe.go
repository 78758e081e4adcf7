package sim

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// The parts of a pause that look at the heap from outside. Nobody reads them in an unobserved run.

func (vm *VM) describeBefore(p *Pause) {
	if len(vm.observers) == 0 {
		return
	}
	p.UsedBefore, p.RegionsBefore = vm.heap.Used(), vm.countKinds()
	if vm.Wants(Snapshots) {
		p.Before = vm.snapshot(vm.census())
	}
	if machine := vm.config.NUMA; machine.Nodes > 1 {
		p.NUMA = &NUMAStats{
			Threads: vm.CountThreads(machine.Nodes, func(t heap.Thread) int {
				return int(machine.NodeOfThread(int(t)))
			}),
			Workers:         make([]int, machine.Nodes),
			EdenBefore:      vm.countByNode(region.Eden),
			SurvivorsBefore: vm.countByNode(region.Survivor),
		}
		for worker := range vm.config.Workers {
			p.NUMA.Workers[machine.NodeOfThread(worker)]++
		}
	}
}

func (vm *VM) describeAfter(p *Pause) {
	if len(vm.observers) == 0 {
		return
	}
	p.UsedAfter, p.RegionsAfter = vm.heap.Used(), vm.countKinds()
	live := vm.census()
	for id, bytes := range live {
		p.FloatingGarbage += vm.heap.Usage(region.ID(id)).ObjectBytes - bytes
	}
	if vm.Wants(Snapshots) {
		p.After = vm.snapshot(live)
		for len(p.Before) < len(p.After) { // the pause added regions to the table
			p.Before = append(p.Before, RegionState{Uncommitted: true})
		}
		slices.SortStableFunc(p.Moves, func(a, b heap.Move) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
		})
	} else {
		p.Moves = nil
	}
	if p.NUMA != nil {
		p.NUMA.Placement, p.NUMA.WorkerLocality = vm.heap.Regions().Placement(), vm.locality
		p.NUMA.SurvivorsAfter = vm.countByNode(region.Survivor)
	}
}

func (vm *VM) census() []units.Bytes {
	if !vm.Wants(Census) {
		return nil
	}
	return vm.heap.Census()
}

func (vm *VM) countKinds() map[region.Kind]int {
	counts := map[region.Kind]int{}
	for kind := region.Free; kind <= region.Leaf; kind++ {
		if n := vm.heap.Regions().Count(kind); n > 0 {
			counts[kind] = n
		}
	}
	return counts
}

func (vm *VM) countByNode(kind region.Kind) []int {
	counts, regions := make([]int, vm.config.NUMA.Nodes), vm.heap.Regions()
	for id, role := range regions.InUse() {
		if role.Kind == kind {
			counts[regions.Node(id)]++
		}
	}
	return counts
}

// snapshot takes the live bytes from a census, which may be nil.
func (vm *VM) snapshot(live []units.Bytes) []RegionState {
	regions := vm.heap.Regions()
	states := make([]RegionState, regions.Len())
	for id := range region.ID(len(states)) {
		role, usage := regions.Role(id), vm.heap.Usage(id)
		states[id] = RegionState{
			Kind: role.Kind, Age: role.Age, Context: role.Context, Node: regions.Node(id),
			Tracking: vm.heap.Tracking(id), Used: usage.Used, ObjectBytes: usage.ObjectBytes,
			Uncommitted: !regions.IsCommitted(id), Serial: regions.Serial(id),
		}
		if first := vm.heap.Page(id).Region; first != id {
			states[id].Continues = regions.Serial(first)
		}
		if live != nil {
			states[id].Live = live[id]
		}
	}
	return states
}
