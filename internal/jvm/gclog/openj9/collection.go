package openj9

import (
	"cmp"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const markPhase = "global mark phase"

var kinds = map[string]sim.PauseKind{
	"partial gc": sim.Partial, markPhase: sim.MarkIncrement, "global garbage collect": sim.Global,
}

// collection is what lies between a gc-start and the end of its gc-end. It counts as a pause from
// its gc-end on, which gives its length, and the sizes after it are filled in as they come.
type collection struct {
	// begun is the place of its first element. It is empty between collections.
	begun string
	// ended is its pause, once it has one.
	ended *gclog.Pause

	before, after sizes
	figures       gclog.BalancedPause
	allocated     units.Bytes
	// operation is the type of the latest gc-op.
	operation string
	aborted   bool

	// These say what was read.
	hasAllocated, hasEden, hasOthers, hasRegions, warningLost bool
}

// sizes is one mem-info.
type sizes struct {
	used, committed, eden, large units.Bytes
	remembered                   *sim.RememberedTotals
}

func (p *Parser) readCollectionStart(e element) {
	if p.refusesType(e) {
		return
	}
	p.closeCollection()
	p.collection.begun = gclog.Place(p.file)
}

func (p *Parser) readCollectionEnd(e element) {
	if p.refusesType(e) {
		return
	}
	if p.collection.ended != nil {
		p.closeCollection()
	}
	kind, known := kinds[e.text("type")]
	length, timed := e.millis("durationms")
	if !known || !timed {
		p.notUnderstood()
		return
	}
	c, s := &p.collection, &p.stop
	s.resume()
	pause := gclog.Pause{
		Kind: kind, Cause: s.cause(), Duration: length, Balanced: &gclog.BalancedPause{},
		Start: s.start + s.collecting, Timed: s.timed, Mutator: s.mutator,
	}
	pause.ID, _ = e.count("id")
	pause.Workers, _ = e.count("activeThreads")
	*pause.Balanced = c.figures
	pause.Balanced.Scanned += p.marking.Scanned
	pause.Balanced.MarkTime += p.marking.MarkTime
	pause.BeginsCycle = p.markStarted
	p.add(pause)
	c.begun, c.ended = cmp.Or(c.begun, gclog.Place(p.file)), &p.latest(1)[0]
	s.pauses, s.collecting, s.mutator, s.taxed = s.pauses+1, s.collecting+length, 0, false
	p.marking, p.markStarted = gclog.BalancedPause{}, false
}

// closeCollection is called once no more of a collection can follow.
func (p *Parser) closeCollection() {
	c := p.collection
	p.collection = collection{}
	switch {
	case c.ended != nil:
		c.fill(c.ended, p.largeHeld(c.before.large))
		if !c.isComplete(c.ended, p.jvm.Simulated) {
			p.incomplete.note(c.begun)
		}
	case c.begun != "":
		p.log.NeverEnded(c.begun)
		p.unbroken = false
	}
}

// largeHeld returns the large arrays that the collection before the latest pause left. Where that
// is not in the log, none counts as new.
func (p *Parser) largeHeld(now units.Bytes) units.Bytes {
	pauses := p.latest(3) // at most one increment lies between two collections
	for i := len(pauses) - 1; i > 0 && pauses[i].Follows; i-- {
		if before := pauses[i-1]; before.Kind != sim.MarkIncrement {
			return before.Humongous.After
		}
	}
	return now
}

func (c *collection) fill(pause *gclog.Pause, largeHeld units.Bytes) {
	pause.Heap, pause.Committed = gclog.Change{Before: c.before.used, After: c.after.used}, c.after.committed
	pause.Balanced.CommittedBefore = c.before.committed
	pause.Humongous = gclog.Change{Before: c.before.large, After: c.after.large}
	pause.EdenTarget, pause.Balanced.Remembered = c.after.eden, c.after.remembered
	if pause.Kind == sim.MarkIncrement {
		return
	}
	pause.Allocated, pause.AllocationUnread = c.allocated, !c.hasAllocated
	pause.Eden.Before = max(0, c.allocated-max(0, c.before.large-largeHeld))
	pause.EvacuationFailed = c.aborted
	pause.Balanced.Traced = c.figures.Traced && !c.warningLost
	if pause.Kind == sim.Partial && c.hasEden && c.hasOthers {
		pause.Basis, pause.Survived = gclog.Exact, c.figures.FromEden.Copied+c.figures.FromOthers.Copied
		pause.Balanced.RegionsUnread = !c.hasRegions
	}
}

func (c *collection) isComplete(pause *gclog.Pause, simulated bool) bool {
	copied := pause.Basis == gclog.Exact && pause.Balanced.Traced && c.hasRegions
	remembered := c.after.remembered != nil || simulated // a run without pointers has no sets to tell of
	return pause.Committed > 0 && remembered && !pause.AllocationUnread && (copied || pause.Kind != sim.Partial)
}

// sizes returns the mem-info that is being read.
func (c *collection) sizes() *sizes {
	if c.ended != nil {
		return &c.after
	}
	return &c.before
}

func (p *Parser) readOccupancy(e element) {
	free, hasFree := e.size("free")
	total, hasTotal := e.size("total")
	if s := p.collection.sizes(); hasFree && hasTotal && free <= total && s.committed == 0 {
		s.used, s.committed = total-free, total
	}
}

func (p *Parser) readEden(e element) {
	if total, ok := e.size("total"); ok && e.text("type") == "eden" {
		p.collection.sizes().eden = total
	}
}

func (p *Parser) readLeaves(e element) {
	leaves, _ := e.count("leaves")
	p.collection.sizes().large += units.Bytes(leaves) * min(p.jvm.RegionSize, units.GiB)
}

func (p *Parser) readOffHeap(e element) {
	bytes, _ := e.size("bytes")
	p.collection.sizes().large += bytes
}

func (p *Parser) readRememberedSets(e element) {
	overflowed, hasOverflowed := e.count("regionsoverflowed")
	stable, hasStable := e.count("regionsstable")
	if hasOverflowed && hasStable {
		totals := sim.RememberedTotals{Overflowed: overflowed, Stable: stable}
		totals.Cards, _ = e.count("count")
		totals.Rebuilding, _ = e.count("regionsrebuilding")
		p.collection.sizes().remembered = &totals
	}
}

func (p *Parser) readAllocation(e element) {
	if bytes, ok := e.size("totalBytes"); ok {
		p.collection.allocated, p.collection.hasAllocated = bytes, true
	}
}

func (p *Parser) readOperation(e element) {
	if p.refusesType(e) {
		return
	}
	if p.collection.ended != nil {
		p.closeCollection()
	}
	c := &p.collection
	c.operation = e.text("type")
	length, _ := e.millis("timems")
	switch c.operation {
	case "mark increment", "global mark":
		p.markingNow().MarkTime += length
		p.markingNow().TraceTime += length
	case "copy forward":
		c.begun = cmp.Or(c.begun, gclog.Place(p.file))
		c.figures.Traced, c.figures.TraceTime = true, length
	case "mark": // a partial collection that compacts instead of copying forward
		c.figures.Traced, c.hasEden, c.hasOthers, c.hasRegions = true, true, true, true
	case "sweep", "compact":
		c.figures.SweptOrCompacted = true
	}
}

// markingNow returns the account for marking: the pause's, or between pauses the mutator's.
func (p *Parser) markingNow() *gclog.BalancedPause {
	if p.collection.begun == "" {
		return &p.marking
	}
	return &p.collection.figures
}

func (p *Parser) readScanned(e element) {
	if operation := p.collection.operation; operation == "mark increment" || operation == "global mark" {
		bytes, _ := e.size("scanbytes")
		p.markingNow().Scanned += bytes
	}
}

func (p *Parser) readCopied(e element) {
	c := &p.collection
	bytes, ok := e.size("bytes")
	switch from := e.text("type"); {
	case ok && from == "eden":
		c.figures.FromEden.Copied, c.hasEden = bytes, true
	case ok && from == "other":
		c.figures.FromOthers.Copied, c.hasOthers = bytes, true
	}
}

func (p *Parser) readTraced(e element) {
	bytes, _ := e.size("bytes")
	switch e.text("type") {
	case "eden":
		p.collection.figures.FromEden.InPlace = bytes
	case "other":
		p.collection.figures.FromOthers.InPlace = bytes
	}
}

func (p *Parser) readRegions(e element) {
	eden, hasEden := e.count("eden")
	others, hasOthers := e.count("other")
	if c := &p.collection; hasEden && hasOthers {
		c.figures.FromEden.Regions, c.figures.FromOthers.Regions, c.hasRegions = eden, others, true
	}
}

func (p *Parser) readWarning(e element) {
	if c := &p.collection; c.operation == "copy forward" && strings.Contains(e.text("details"), "aborted") {
		c.aborted = true
	}
}
