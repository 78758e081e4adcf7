package zgc

import (
	"cmp"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Director starts cycles. It is asked whenever the program takes a page, and whenever a collection ends. A stalled
// allocation and the program itself start cycles without it.
type Director interface {
	Direct(view DirectorView) Order
}

// DirectorView is what a [Director] may know. It is a copy. Sizes count whole pages.
type DirectorView struct {
	Config Config
	Now    units.Millis
	// Headroom is kept for the pages that relocation fills.
	Max, SoftMax, Used, Headroom units.Bytes
	Rate                         Rate
	Young, Old                   GenerationView
	// Workers is the most for the two together.
	Workers int
	// MinorRuns and MajorRuns are set from the request for such a cycle to its end. Another is dropped until then.
	MinorRuns, MajorRuns bool
	// AwaitsMajor is set if an allocation is stalled, and a young collection has not helped it.
	AwaitsMajor bool
	// Warmups counts the finished cycles of that cause, and YoungSinceMajor the young markings since a major's.
	Warmups, YoungSinceMajor int
}

// GenerationView is what is known of one generation. Its history is 0 before its first collection.
type GenerationView struct {
	// Live is what its last collection found, and HeapUsedAfter the whole heap when that ended.
	Used, Live, HeapUsedAfter units.Bytes
	// Serial is the time of a collection that no workers can share, and Parallel that of all its workers. Both are
	// decaying averages, padded so that one in a thousand is longer. Reclaimed is a plain one.
	Serial, Parallel units.Millis
	Reclaimed        units.Bytes
	// Idle is the time since its last collection ended, or since the start.
	Idle units.Millis
	// Workers is those of the collection under way, or 0. LastWorkers is the mean of the one before.
	Workers, MaxWorkers int
	LastWorkers         float64
	// Elapsed is the time that the one under way has had so far.
	Elapsed units.Millis
}

func (g GenerationView) cost() units.Millis { return g.Serial + g.Parallel }

// Order is the answer of a [Director]. The zero Order changes nothing.
type Order struct {
	// Cycle is [sim.CollectYoung] for a minor one, [sim.CollectGlobal] for a major one, or empty.
	Cycle sim.Scope
	Cause sim.Cause
	// The workers of the cycle's collections, where 0 is the most. Without a cycle, YoungWorkers may raise those
	// of the young collection that is under way.
	YoungWorkers, OldWorkers int
	Why
}

func (o Order) decision() sim.Decision {
	return o.Decision(sim.Quantity{Name: "young workers", Value: float64(o.YoungWorkers)})
}

func (c *collector) directorView(taking units.Bytes) DirectorView {
	view := DirectorView{
		Config: c.config, Now: c.vm.Now(), Rate: c.rate.rate, Workers: c.sizes.workers,
		Max: c.sizes.max, SoftMax: c.sizes.softMax, Used: c.used() + taking, Headroom: c.sizes.headroom,
		Young: c.generationView(Young, c.sizes.youngWorkers), Old: c.generationView(Old, c.sizes.oldWorkers),
		MinorRuns: c.minor != nil, MajorRuns: c.major != nil, AwaitsMajor: c.awaitsMajor(),
		Warmups: c.warmups, YoungSinceMajor: c.young.markings - c.youngAtMajor,
	}
	view.Young.Used += taking
	return view
}

func (c *collector) generationView(of Generation, maxWorkers int) GenerationView {
	g := c.generation(of)
	view := GenerationView{
		Used: c.usedBy(of), Live: g.live, HeapUsedAfter: g.heapUsedAfter,
		Serial: g.serial.padded(), Parallel: g.parallel.padded(), Reclaimed: units.Bytes(g.reclaimed.mean),
		Idle: c.vm.Now() - g.end, MaxWorkers: maxWorkers, LastWorkers: g.workers,
	}
	if n := g.current; n != nil {
		view.Workers, view.Elapsed = n.Workers, c.vm.Now()-n.Start
	}
	return view
}

func (c *collector) consultDirector(view DirectorView) (Order, error) {
	if c.config.Director == nil {
		return view.HotSpot(), nil
	}
	order := c.config.Director.Direct(view)
	switch {
	case order.Cycle != "" && order.Cycle != sim.CollectYoung && order.Cycle != sim.CollectGlobal:
		return order, refuse("director", "it ordered a %q cycle; use %q or %q",
			order.Cycle, sim.CollectYoung, sim.CollectGlobal)
	case order.Cycle != "" && order.Reason == "":
		return order, refuse("director", "it gave no reason")
	case min(order.YoungWorkers, order.OldWorkers) < 0 || order.YoungWorkers > view.Young.MaxWorkers ||
		order.OldWorkers > view.Old.MaxWorkers:
		return order, refuse("director", "it ordered %d young and %d old workers, of at most %d and %d",
			order.YoungWorkers, order.OldWorkers, view.Young.MaxWorkers, view.Old.MaxWorkers)
	}
	order.Cause = cmp.Or(order.Cause, "director")
	return order, nil
}
