package sim

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Interval is what happened while the program ran, from the end of one pause to the start of the next.
type Interval struct {
	// Phases and Stalls are those that ended in it. They may have begun before.
	Phases []Phase
	Stalls []Stall
	// Length is its time. Delay is the part that the program lost: in stalls, waiting for a collection that it
	// asked for, to the load barrier, and to the threads of phases.
	Length, Delay units.Millis
	// CPU is the time of the phases' threads and of the load barrier.
	CPU units.Millis
	// Footprint is the regions in use, in bytes, averaged over its time, and PeakFootprint the most.
	Footprint, PeakFootprint units.Bytes
}

// Stall is a wait of the program for a phase to free memory. Pauses may fall within it.
type Stall struct {
	Start, Duration units.Millis
	// Threads is how many waited, as each has a line in a JVM's log.
	Threads int
}

// clock is the part of a [VM] that turns the mutator's bytes and the collector's work into one time.
type clock struct {
	// ran is the mutator's time when it last called the collector, and behind the part of that which the
	// phases have yet to be run beside.
	ran, behind units.Millis
	// delay is the sum of all [Interval.Delay].
	delay units.Millis
	// advancing is set while a phase's step or end may be called.
	advancing bool

	since Interval
	// area is the footprint of the present interval, times its time.
	area float64
}

// Now returns the simulated time.
func (vm *VM) Now() units.Millis {
	return vm.MutatorTime() - vm.behind + vm.summary.TotalPause + vm.delay
}

// catchUp runs the phases for as long as the mutator has run since it last called the collector.
func (vm *VM) catchUp() error {
	now := vm.MutatorTime()
	vm.behind, vm.ran = now-vm.ran, now
	for {
		if next, err := vm.advance(true); err != nil || !next {
			return err
		}
	}
}

// Stall stops the program for want of memory, and runs the phases until a condition holds. It reports
// whether that came true before they had all ended.
func (vm *VM) Stall(until func() bool) (bool, error) {
	start := vm.Now()
	met, err := vm.Wait(until)
	if length := vm.Now() - start; length > 0 {
		stall := Stall{Start: start, Duration: length, Threads: int(math.Round(vm.busy.threads()))}
		vm.since.Stalls = append(vm.since.Stalls, stall)
		vm.summary.countStall(stall)
	}
	return met, err
}

// Wait is [VM.Stall] for a collection that the program has asked for. It takes time, but is no stall.
func (vm *VM) Wait(until func() bool) (bool, error) {
	if vm.advancing || vm.pausing != nil {
		return false, fmt.Errorf("%w: a pause or a phase may not make the program wait", heap.ErrInvalid)
	}
	for !until() {
		if next, err := vm.advance(false); err != nil || !next {
			return false, err
		}
	}
	return true, nil
}

// advance lets time pass until the next step of a phase has been paid for, and acts on that. It reports false
// if there is none, or if the program is running and its time is used up first.
func (vm *VM) advance(programRuns bool) (bool, error) {
	share, pace := vm.shares(programRuns)
	length := units.Millis(math.Inf(1))
	if programRuns {
		length = vm.behind / pace
	}
	var next *job
	for _, j := range vm.jobs {
		if needs := j.left / j.processors(share); needs < length || needs == length && next == nil {
			next, length = j, needs
		}
	}
	if next == nil && !programRuns {
		return false, nil
	}
	ran := vm.behind
	if next != nil {
		ran = min(ran, length*pace)
	}
	vm.pass(length, ran)
	for _, j := range vm.jobs {
		spent := j.left
		if j != next {
			spent = min(spent, length*j.processors(share))
		}
		j.left -= spent
		j.CPU += spent
		vm.since.CPU += spent
	}
	if next == nil {
		return false, nil
	}
	vm.advancing = true
	defer func() { vm.advancing = false }()
	return true, vm.paid(next)
}

func (j *job) processors(share units.Millis) units.Millis {
	if j.task.Measured {
		return units.Millis(j.Threads)
	}
	return units.Millis(j.Threads) * share
}

// shares returns the part of a processor that each busy thread gets, and the program's speed against
// its allocation rate, at which it has the machine to itself and no load barrier.
func (vm *VM) shares(programRuns bool) (share, pace units.Millis) {
	var program, collector float64
	for _, j := range vm.jobs {
		if !j.task.Measured {
			collector += j.Threads
		}
	}
	if programRuns {
		pace = 1 / (1 + vm.loadBarrier)
	}
	processors := float64(vm.config.Processors)
	if processors == 0 || collector == 0 {
		return 1, pace
	}
	if programRuns {
		program = vm.busy.threads()
	}
	share = units.Millis(min(1, processors/(program+collector)))
	return share, pace * share / units.Millis(min(1, processors/program))
}

// pass accounts for a length of time, in which the mutator did so much of its own.
func (vm *VM) pass(length, ran units.Millis) {
	vm.behind -= ran
	vm.delay += length - ran
	vm.since.Length += length
	vm.since.Delay += length - ran
	if vm.loadBarrier > 0 {
		vm.since.CPU += units.Millis(ran*vm.loadBarrier) * vm.programProcessors()
	}
	footprint := vm.footprint()
	vm.area += float64(float64(length) * float64(footprint))
	vm.since.PeakFootprint = max(vm.since.PeakFootprint, footprint)
}

func (vm *VM) programProcessors() units.Millis {
	if vm.config.Processors == 0 {
		return units.Millis(vm.busy.threads())
	}
	return units.Millis(min(vm.busy.threads(), float64(vm.config.Processors)))
}

// footprint is at most the heap's size, which the partly filled regions of spaces counted in bytes can exceed.
func (vm *VM) footprint() units.Bytes {
	regions := vm.heap.Regions()
	inUse := regions.Committed() - regions.Count(region.Free) + vm.heap.Withheld()
	return min(units.Bytes(inUse)*regions.Size(), vm.heap.Committed())
}

// interval returns the one that is under way.
func (vm *VM) interval() Interval {
	since := vm.since
	if since.Length > 0 {
		since.Footprint = units.Bytes(math.Round(vm.area / float64(since.Length)))
	}
	return since
}

// closeInterval is for the start of a pause.
func (vm *VM) closeInterval() Interval {
	since := vm.interval()
	vm.since, vm.area = Interval{}, 0
	return since
}

// busyThreads estimates how many of the program's threads run at one time, from those that have lately
// asked for room. Two such requests come from the same one of n equal threads once in n times.
type busyThreads struct {
	recent [32]heap.Thread
	seen   int
}

func (b *busyThreads) see(thread heap.Thread) {
	b.recent[b.seen%len(b.recent)] = thread
	b.seen++
}

func (b *busyThreads) threads() float64 {
	recent := b.recent[:min(b.seen, len(b.recent))]
	pairs, same := 0, 0
	for i, thread := range recent {
		for _, earlier := range recent[:i] {
			if pairs++; thread == earlier {
				same++
			}
		}
	}
	if same == 0 {
		return float64(max(1, len(recent)))
	}
	return min(float64(pairs)/float64(same), float64(len(recent)))
}
