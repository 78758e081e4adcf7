package zgc

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The driver turns requests into collections. A minor cycle is one young collection, and a major one is a young
// collection and then an old one. Only one young collection runs at a time, so a request may have to wait.

// cycle is a request, and later the collections that answer it.
type cycle struct {
	id      int
	order   Order
	started bool
	// precleans is set if a major cycle first promotes all that is young. LastResort is set if it does so for a
	// stalled allocation, which fails if the cycle does not help.
	precleans, lastResort bool
}

// waiter is an allocation that has stalled.
type waiter struct {
	fits func() bool
	// youngMarkings and oldMarkings had started when it did.
	youngMarkings, oldMarkings int
	failed                     bool
}

// Collect runs a cycle with every worker, after any of its kind that is under way. The program waits for it.
func (c *collector) Collect(scope sim.Scope) error {
	running := &c.minor
	if scope == sim.CollectGlobal {
		running = &c.major
	}
	// What ends one cycle may ask for the next, so the program's request waits for no other than this one.
	c.asked = &Order{Cycle: scope, Cause: sim.CauseExplicit, Why: Why{Reason: "the program asked for it"}}
	if err := c.restart(); err != nil {
		return err
	}
	_, err := c.vm.Wait(func() bool { return c.asked == nil })
	if err != nil {
		return err
	}
	own := *running
	_, err = c.vm.Wait(func() bool { return *running != own })
	return err
}

// StartCycle asks for a major cycle, as a full metaspace does, and does not wait for it.
func (c *collector) StartCycle() error {
	c.request(Order{Cycle: sim.CollectGlobal, Cause: CauseMetadata, Why: Why{Reason: "the workload asked for it"}})
	return c.startNext()
}

// request reports false, and drops the order, if a cycle of its kind has been asked for already.
func (c *collector) request(order Order) bool {
	running := &c.minor
	if order.Cycle == sim.CollectGlobal {
		running = &c.major
	}
	if *running != nil {
		return false
	}
	if order.YoungWorkers == 0 {
		order.YoungWorkers = c.sizes.youngWorkers
	}
	if order.OldWorkers == 0 {
		order.OldWorkers = c.sizes.oldWorkers
	}
	*running = &cycle{order: order}
	return true
}

// startNext gives the young generation to whatever waits for it.
func (c *collector) startNext() error {
	if old := c.old.current; old != nil && old.awaitsYoung && c.young.current == nil {
		old.awaitsYoung = false
		if err := c.startRelocation(old); err != nil {
			return err
		}
	}
	switch {
	case c.young.current != nil:
		return nil
	case c.major != nil && !c.major.started:
		major := c.major
		major.lastResort = major.order.Cause == CauseStall || c.awaitsMajor()
		major.precleans = major.lastResort || major.order.Cause == sim.CauseExplicit
		return c.startCycle(major)
	case c.minor != nil:
		return c.startCycle(c.minor)
	}
	return nil
}

func (c *collector) startCycle(next *cycle) error {
	next.id, next.started = c.cycles, true
	c.cycles++
	return c.startYoung(next, next.precleans)
}

// collectionEnded goes on with the cycle of a collection, or ends it.
func (c *collector) collectionEnded(ended *collection) error {
	switch {
	case ended.PromotesAll:
		return c.startYoung(ended.cycle, false)
	case !ended.Major:
		c.minor = nil
	case ended.Generation == Young:
		if err := c.startOld(); err != nil {
			return err
		}
	default:
		c.endMajor()
	}
	return c.restart()
}

func (c *collector) endMajor() {
	if c.major.order.Cause == CauseWarmup {
		c.warmups++
	}
	if w := c.waiter; w != nil && c.major.lastResort && c.old.markings > w.oldMarkings && !w.fits() {
		w.failed, c.waiter = true, nil
	}
	c.major = nil
}

// restart lets the program, a stalled allocation and the director ask for a cycle, in that order.
func (c *collector) restart() error {
	if c.asked != nil && c.request(*c.asked) {
		c.asked = nil
	}
	if w := c.waiter; w != nil && !w.fits() {
		order := Order{Cycle: sim.CollectYoung, Cause: CauseStall, Why: Why{Reason: "an allocation is waiting for a page"}}
		if c.young.markings > w.youngMarkings {
			order.Cycle, order.Reason = sim.CollectGlobal, "a young collection has not freed a page for a waiting allocation"
		}
		c.request(order)
	}
	return c.direct(0)
}

// awaitsMajor reports whether a stalled allocation has seen a young marking start, and no old one.
func (c *collector) awaitsMajor() bool {
	w := c.waiter
	return w != nil && c.young.markings > w.youngMarkings && c.old.markings == w.oldMarkings && !w.fits()
}

// stall keeps the program waiting until its page fits, or a last resort has failed.
func (c *collector) stall(fits func() bool) error {
	w := &waiter{fits: fits, youngMarkings: c.young.markings, oldMarkings: c.old.markings}
	c.waiter = w
	defer func() { c.waiter = nil }()
	if err := c.restart(); err != nil {
		return err
	}
	if _, err := c.vm.Stall(func() bool { return w.failed || fits() }); err != nil || fits() {
		return err
	}
	return sim.ErrOutOfMemory
}

// direct asks the director what to do, counting as used the page that the program is about to take.
func (c *collector) direct(taking units.Bytes) error {
	order, err := c.consultDirector(c.directorView(taking))
	if err != nil {
		return err
	}
	if young := c.young.current; order.Cycle != "" {
		c.request(order)
	} else if young != nil && order.YoungWorkers > young.Workers {
		young.Workers, young.phase.Threads = order.YoungWorkers, float64(order.YoungWorkers)
	}
	return c.startNext()
}
