//go:build linux

package main

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// The measurements of the simulator alone.

// mutator keeps its first error, so that a program reads as one.
type mutator struct {
	*sim.Simulator
	err error
}

func newMutator(collector string, size units.Bytes) (*mutator, error) {
	shared, forBalanced, forG1 := sim.DefaultConfig(), balanced.DefaultConfig(), g1.DefaultConfig()
	shared.Heap.Size, forBalanced.EdenSize, forG1.YoungSize = size, 32*units.MiB, 32*units.MiB
	if collector == "g1" {
		s, err := g1.New(shared, forG1)
		return &mutator{Simulator: s}, err
	}
	s, err := balanced.New(shared, forBalanced)
	return &mutator{Simulator: s}, err
}

func (m *mutator) do(err error) { m.err = cmp.Or(m.err, err) }

// list builds a rooted list.
func (m *mutator) list(length int) (head heap.Ref) {
	for range length {
		node, err := m.Allocate(0, 32, 1)
		m.do(err)
		m.do(m.AddRoot(0, node))
		if head != heap.Null {
			m.do(m.Store(node, 0, head))
			m.do(m.RemoveRoot(0, head))
		}
		head = node
	}
	return head
}

// timePause makes the same nursery each time, and returns the host time of collecting it.
func (m *mutator) timePause() float64 {
	m.do(m.RemoveRoot(0, m.list(100_000)))
	head := m.list(20_000)
	start := time.Now()
	m.do(m.Collect(sim.CollectYoung))
	seconds := time.Since(start).Seconds()
	m.do(m.RemoveRoot(0, head))
	return seconds
}

func (b bench) oldData() ([]row, error) {
	var rows []row
	for _, collector := range collectors {
		var heaps [2]*mutator
		for i, objects := range []int{1_000_000, 10_000_000} {
			m, err := newMutator(collector, 2*units.GiB)
			if err != nil {
				return nil, err
			}
			m.list(objects / 2)
			m.do(m.AllocateCohorts(0, []heap.Cohort{{Size: 48, Count: int64(objects / 2), Death: heap.Never}}))
			m.do(m.Collect(sim.CollectGlobal))
			heaps[i] = m
		}
		var seconds [2][]float64
		for range 20 * b.rounds {
			for i, m := range heaps {
				seconds[i] = append(seconds[i], m.timePause())
			}
		}
		if err := cmp.Or(heaps[0].err, heaps[1].err); err != nil {
			return nil, err
		}
		ratio := median(seconds[1]) / median(seconds[0])
		rows = append(rows, row{"Ten times the old data, " + collector, fmt.Sprintf("%.2f times the host time of a pause", ratio), "at most 1.5 times", ratio <= 1.5})
	}
	return rows, nil
}

func (b bench) allocations() ([]row, error) {
	const lists, length, operationsPerNode = 20_000, 500, 4
	var rows []row
	for _, collector := range collectors {
		m, err := newMutator(collector, 256*units.MiB)
		if err != nil {
			return nil, err
		}
		var before, after runtime.MemStats
		var pauses int
		for range 2 { // the first pass reaches the steady state
			runtime.ReadMemStats(&before)
			pauses = m.PauseCount()
			for range lists {
				m.do(m.RemoveRoot(0, m.list(length)))
			}
			runtime.ReadMemStats(&after)
		}
		if m.err != nil {
			return nil, m.err
		}
		count := float64(after.Mallocs - before.Mallocs)
		perMillion := count / (lists * length * operationsPerNode) * 1e6
		measured := fmt.Sprintf("%.0f in a million operations, or %.0f a pause", perMillion, count/float64(m.PauseCount()-pauses))
		rows = append(rows, row{"Go allocations in a steady state, " + collector, measured, "none for an operation", perMillion < 100})
	}
	return rows, nil
}
