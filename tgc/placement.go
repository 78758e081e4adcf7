package tgc

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// allocationContexts is the report of TgcAllocationContext.cpp. OpenJ9 numbers nodes from 1, so
// context n is on its node n, and the common context 0 on none.
func allocationContexts(out *strings.Builder, event string, p *sim.Pause, regions []sim.RegionState) {
	total := 0
	for context, threads := range p.Balanced.Threads {
		var eden, marked, foreign int
		for _, r := range regions {
			if int(r.Context) != context || !r.Kind.HoldsObjects() {
				continue
			}
			if r.Kind == region.Eden {
				eden++
			} else {
				marked++
			}
			if nodeNumber(p, r) != context {
				foreign++
			}
		}
		fmt.Fprintf(out, "AC %3d %-7s MPAOL regionCount %5d (AO %5d AO_IDLE %5d AO_MARKED %5d) "+
			"mutatorCount %3d numaNode %d (%d local, %d foreign)\n",
			context, event, eden+marked, eden, 0, marked, threads, context, eden+marked-foreign, foreign)
		total += eden + marked
	}
	fmt.Fprintf(out, "AC sum %-7s MPAOL regionCount %5d (total %d) \n", event, total, len(regions))
}

// numaNodes is the report of TgcNuma.cpp. Its node 0 has whatever is bound to no node, which
// without NUMA is everything.
func numaNodes(out *strings.Builder, p *sim.Pause, workers int) {
	mutators, collectors := []int{0}, []int{workers}
	if p.NUMA != nil {
		mutators, collectors = append([]int{0}, p.NUMA.Threads...), append([]int{0}, p.NUMA.Workers...)
	} else {
		for _, threads := range p.Balanced.Threads {
			mutators[0] += threads
		}
	}
	for node := range min(len(mutators), len(collectors)) {
		var total, committed, free int
		for _, r := range p.Before {
			if nodeNumber(p, r) != node {
				continue
			}
			total++
			if r.Uncommitted {
				continue
			}
			committed++
			if r.Kind == region.Free {
				free++
			}
		}
		fmt.Fprintf(out, "NUMA node %d has %d regions (%d committed, %d free) %d threads (%d GC threads)\n",
			node, total, committed, free, mutators[node]+collectors[node], collectors[node])
	}
}

func nodeNumber(p *sim.Pause, r sim.RegionState) int {
	if p.NUMA == nil {
		return 0
	}
	return int(r.Node) + 1
}
