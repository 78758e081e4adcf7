package sim

import (
	"fmt"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/units"
)

// OverheadLimit ends a run that does little but collect, under any collector and beside the limit that
// its JVM may have. It is met by five collections of the whole heap in a row that each pass both
// bounds, and the run is then out of memory.
type OverheadLimit struct {
	// GCPercent is the share of the time since the previous such collection that went to pauses.
	// Zero turns the limit off.
	GCPercent float64 `yaml:"gc_percent"`
	// FreePercent is the share of the heap that the collection fails to leave free.
	FreePercent float64 `yaml:"free_percent"`
}

const (
	// overheadStreak is how many collections in a row it takes (GCOverheadLimitThreshold). With fewer,
	// a passing peak in the live set would count.
	overheadStreak = 5
	// thrashingPercent is the share of time in pauses from which a streak is warned of: the program
	// then spends longer in the collector than in its own work.
	thrashingPercent = 50
)

// ErrOverheadLimit is the [ErrOutOfMemory] of a heap that may still have room, but takes too long to find it.
var ErrOverheadLimit = fmt.Errorf("%w: GC overhead limit exceeded", ErrOutOfMemory)

// overhead watches the collections of the whole heap.
type overhead struct {
	// end and paused are the time and the total of pauses when the last one ended.
	end, paused units.Millis
	// overLimit and overHalf count those in a row that passed the limit, and thrashingPercent.
	overLimit, overHalf int
	thrashed            bool
	// gaveUp is the reason for the latest [ErrOverheadLimit].
	gaveUp string
}

func (p *Pause) collectsAll() bool {
	return len(p.CollectionSet) > 0 && p.CollectionSet[0].Reason == collectionset.ReasonGlobal
}

// watchOverhead is called after a pause has been counted.
func (vm *VM) watchOverhead(p *Pause) {
	if !p.collectsAll() || p.Cause == CauseExplicit {
		return
	}
	o, limit := &vm.overhead, vm.config.OverheadLimit
	gcPercent := 100 * float64((vm.summary.TotalPause-o.paused)/(vm.Now()-o.end))
	freePercent := 100 * (1 - float64(vm.heap.Used())/float64(vm.config.Heap.Size))
	o.end, o.paused = vm.Now(), vm.summary.TotalPause
	o.overHalf = extendStreak(o.overHalf, gcPercent > thrashingPercent)
	over := limit.GCPercent > 0 && gcPercent > limit.GCPercent && freePercent < limit.FreePercent
	o.overLimit = extendStreak(o.overLimit, over)
	o.thrashed = o.thrashed || o.overHalf >= overheadStreak
}

func extendStreak(length int, goesOn bool) int {
	if goesOn {
		return length + 1
	}
	return 0
}

// GiveUp is for a [Collector] whose own limit on overhead has been passed, for the reason in the given
// clause. It returns the error with which MakeRoom then fails one allocation, as a JVM does. A program
// that lets go of its data can carry on.
func (vm *VM) GiveUp(reason string) error {
	vm.overhead.gaveUp = reason
	return ErrOverheadLimit
}

func (vm *VM) checkOverhead() error {
	if vm.overhead.overLimit < overheadStreak {
		return nil
	}
	vm.overhead.overLimit = 0
	return vm.GiveUp(fmt.Sprintf("pauses took over %s of the time through %d collections of the whole heap in a row",
		prose.Percent(vm.config.OverheadLimit.GCPercent/100), overheadStreak))
}

// Warnings returns what the totals do not show: that the heap thrashed or met the [OverheadLimit],
// and whatever a collector with a Warnings method of its own has to add.
func (s *Simulator) Warnings() []string {
	warnings := s.overheadWarnings()
	if s.vm.unscheduled {
		warnings = append(warnings, "the collector marked or moved objects outside any pause or phase, so that work "+
			"is counted as allocation stalls; do it within VM.Pause or VM.Concurrently")
	}
	if collector, ok := s.collector.(interface{ Warnings() []string }); ok {
		warnings = append(warnings, collector.Warnings()...)
	}
	return warnings
}

func (s *Simulator) overheadWarnings() []string {
	switch o := s.vm.overhead; {
	case o.gaveUp != "":
		return []string{"GC overhead limit exceeded: " + o.gaveUp + ", so the run ended as out of memory"}
	case o.thrashed:
		return []string{fmt.Sprintf("the heap is thrashing: pauses took most of the time through %d or more "+
			"collections of the whole heap in a row; give it more room, or end such a run with "+
			"overhead_limit.gc_percent=%d", overheadStreak, thrashingPercent)}
	}
	return nil
}
