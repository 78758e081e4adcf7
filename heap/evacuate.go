package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Survivor is a live object that an evacuation has just reached.
type Survivor struct {
	// Size is its footprint.
	Size units.Bytes
	Age  region.Age
	From region.ID
	// Referrer is the context of the object or thread through which it was reached.
	Referrer region.Context
	// Leaves is the regions that an arraylet has besides its spine, which is all that Size counts.
	Leaves int
}

// Placement is where a survivor goes, and its age there.
type Placement struct {
	Region region.ID
	Offset units.Bytes
	Age    region.Age
}

// Copier finds room for survivors, in space that it has claimed outside the collection set.
type Copier interface {
	// Place returns a Placement in [region.None] if there is no room; the object then stays where it is.
	Place(Survivor) Placement
}

// Evacuation is what an evacuation did.
type Evacuation struct {
	// Copied and InPlace are the survivors, by footprint. A humongous one counts only its slots.
	Copied, InPlace Totals
	// Failed is set if the copier found no room for some object.
	Failed bool
	// Retained is the regions in which something stayed. The others are free now. The collector
	// must give the young ones among them a kind that is not young.
	Retained []region.ID
	// Moves has the survivors of each region, those that stayed included.
	Moves []Move
	// Cards is the remembered cards scanned.
	Cards int64
	// Dead is the footprint of the survivors that were holders or in chains, and past their deaths. HeldBy
	// divides it by the holder outside the set whose card led to them.
	Dead   units.Bytes
	HeldBy map[Tag]units.Bytes
}

type evacuationMode uint8

const (
	notInSet evacuationMode = iota
	copyOut
	markInPlace
	// markOnly is markInPlace in a region that keeps its kind, and stays in use even if it is left empty.
	markOnly
)

// evacuator is the state of one evacuation.
type evacuator struct {
	*Heap
	copier    Copier
	runCopier RunCopier
	result    Evacuation
	stripe    uint8
	// cutOff gives the row that was cut off a chain's row, and that no region of the set lists.
	cutOff map[handle]handle
}

// Evacuate collects a set of regions: it copies the survivors out of some, and marks those of the
// others in place. What roots or remembered cards reach survives, so a dead object outside the
// set keeps its referents alive.
//
// The set must have every region whose references the layout's [Barrier] does not remember, and only
// regions whose remembered set is complete. A reference that is missed for that reason is a
// [Heap.Breach]. The mutator goes on in any eden region that is left out.
func (h *Heap) Evacuate(copied, inPlace []region.ID, copier Copier) Evacuation {
	h.materializeCohorts()
	set := slices.Concat(copied, inPlace)
	h.beginOperation(Evacuating, set)
	defer h.endOperation()
	for i, id := range set {
		h.spaces[id].evacuation = copyOut
		if i >= len(copied) {
			h.spaces[id].evacuation = markInPlace
		}
	}
	h.checkSet(set)
	return h.collectSet(set, copier)
}

// collectSet needs the regions of the set to have their modes.
func (h *Heap) collectSet(set []region.ID, copier Copier) Evacuation {
	h.closeEden(func(id region.ID) bool { return h.spaces[id].evacuation == notInSet })
	e := evacuator{Heap: h, copier: copier, runCopier: oneByOne{copier}, cutOff: map[handle]handle{}}
	if runs, ok := copier.(RunCopier); ok {
		e.runCopier = runs
	}
	scans := h.startScans(set)
	e.trace(set, scans)
	for i := range scans {
		e.clean(&scans[i])
	}
	for _, id := range h.overgrown {
		h.pruneIfOvergrown(id)
	}
	h.overgrown = h.overgrown[:0]
	h.ledger.addEvacuation(e.result)
	return e.result
}

func (h *Heap) startScans(set []region.ID) []rootScan {
	h.scans = append(h.scans, make([]rootScan, max(0, len(set)-len(h.scans)))...)
	for i, id := range set {
		h.scans[i] = rootScan{in: id, list: h.spaces[id].objects, pieces: h.scans[i].pieces[:0]}
	}
	return h.scans[:len(set)]
}

// HoldRuns is for a region that the next [Heap.Evacuate] collects. Its cohorts of several objects will
// survive even if they are dead, as they would if objects outside the set referred to them.
func (h *Heap) HoldRuns(id region.ID) { h.lookAt(id).runsHeld = true }

// trace visits all that the roots and the remembered cards reach in the set.
func (e *evacuator) trace(set []region.ID, scans []rootScan) {
	cards, distinct := e.takeIncomingCards(set)
	e.result.Cards = int64(distinct)
	e.moving = true
	e.hideStacks()
	stacksAt := e.stackStripe()
	if e.RunsAreInterleaved() {
		e.visitLoneRoots(scans)
	}
	for stripe := range rootStripes {
		if e.stripe = uint8(stripe); stripe == stacksAt {
			e.scanStacks()
		}
		if stripe == 0 && e.layout.Order == CardsFirst {
			e.scanCards(cards)
			cards = nil
		}
		for i := range scans {
			e.scanRoots(&scans[i], e.dueBelow(scans[i].in))
		}
		e.scanCards(cards[len(cards)*stripe/rootStripes : len(cards)*(stripe+1)/rootStripes])
	}
	if len(set) > 0 && e.spaces[set[0]].evacuation == markOnly {
		e.scanUnremembered()
	}
	e.visitOwned()
	e.moving = false
}

// takeIncomingCards empties the remembered sets of the regions flagged for evacuation, and returns
// the cards whose holders lie outside them. The result is valid until the next call.
func (h *Heap) takeIncomingCards(set []region.ID) (cards []card, distinct int) {
	h.incoming = h.incoming[:0]
	for _, id := range set {
		remembered := &h.spaces[id].remembered
		for _, c := range remembered.cards {
			if h.leadsIntoSet(c) {
				h.incoming = append(h.incoming, c)
			}
		}
		remembered.empty()
	}
	return h.mergeCards(h.incoming)
}

// leadsIntoSet reports whether a card of a region in the set is to be scanned. A chain's row that was cut has passed
// its reference on to another row, so it may have a card that none of its objects would have.
func (h *Heap) leadsIntoSet(c card) bool {
	holder := h.objects.at(c.holder)
	if holder.generation != c.generation || h.spaces[holder.region].evacuation != notInSet {
		return false
	}
	return holder.slotCount != chained || h.spaces[h.objects.at(holder.slot[0]).region].evacuation != notInSet
}

// visitLoneRoots goes first where runs are linked structures, which a breadth-first copy reaches later.
func (e *evacuator) visitLoneRoots(scans []rootScan) {
	for _, scan := range scans {
		for _, id := range scan.list {
			if o := e.objects.at(id); o.isRoot(e.allocated.Bytes) && !o.isRun() && o.region == scan.in && !o.is(flagInPlace) {
				e.visit(id, o, e.contextOfRoot(o))
				e.drain()
			}
		}
	}
}

// scanRoots goes on visiting the roots in a region's list, up to the first at or above an offset.
func (e *evacuator) scanRoots(scan *rootScan, below units.Bytes) {
	clock, runsHeld := e.allocated.Bytes, e.spaces[scan.in].runsHeld
	for scan.at < len(scan.list) {
		e.objects.warm(scan.list, scan.at)
		id := scan.list[scan.at]
		switch o := e.objects.at(id); {
		case o.region != scan.in || o.is(flagInPlace):
		case !o.isRoot(clock) && (!runsHeld || !o.isRun()):
		case units.Bytes(o.offset) >= below:
			return
		case o.slotCount != 0 && len(e.notes) > 0 && e.isOwned(id):
			e.owned = append(e.owned, id)
		case !o.isRun():
			e.visit(id, o, e.contextOfRoot(o))
			if len(e.stack) > 0 {
				e.drain()
			}
		case e.spaces[scan.in].evacuation == copyOut:
			e.copyRuns(scan, below)
			continue
		case units.Bytes(o.offset)+e.spanOf(o)-e.footprintOf(o) >= below:
			return // no copier sees these objects, so all that matters is when the scan gets past the last
		default:
			e.keep(o)
		}
		scan.at++
	}
}

// visitOwned is for the roots that their owners did not lead to after all.
func (e *evacuator) visitOwned() {
	for _, id := range e.owned {
		if o := e.objects.at(id); e.awaitsVisit(o) {
			e.visit(id, o, e.contextOfRoot(o))
			e.drain()
		}
	}
	e.owned = e.owned[:0]
}

// contextOfRoot returns the context of the thread that holds a root. A chain's row has no room for that
// thread, but its region was chosen for it.
func (e *evacuator) contextOfRoot(o *object) region.Context {
	if o.slotCount == chained {
		return e.regions.Role(o.region).Context
	}
	return e.ContextOf(Thread(o.thread))
}

func (e *evacuator) scanCards(cards []card) {
	for _, c := range cards {
		dead := e.result.Dead
		holder, first, slots := e.slotsOn(c)
		for i, target := range slots {
			if target != 0 {
				e.follow(c.holder, holder, first+i, target)
			}
		}
		e.drain()
		if note := e.noteOf(c.holder); note.tagged && e.result.Dead > dead {
			e.result.blame(note.tag, e.result.Dead-dead)
		}
	}
}

func (r *Evacuation) blame(holder Tag, dead units.Bytes) {
	if r.HeldBy == nil {
		r.HeldBy = map[Tag]units.Bytes{}
	}
	r.HeldBy[holder] += dead
}

// drain scans depth first, without recursion.
func (e *evacuator) drain() {
	for len(e.stack) > 0 {
		id := e.stack[len(e.stack)-1]
		e.stack = e.stack[:len(e.stack)-1]
		o := e.objects.at(id)
		for slot, target := range e.slots.of(o) {
			if target != 0 {
				e.follow(id, o, slot, target)
			}
		}
	}
}

func (e *evacuator) follow(holder handle, from *object, slot int, target handle) {
	to := e.objects.at(target)
	e.tellFollowed(from, slot, to)
	if e.awaitsVisit(to) {
		e.visit(target, to, e.regions.Role(from.region).Context)
	}
	e.remember(holder, from, slot, to)
}

func (e *evacuator) awaitsVisit(o *object) bool {
	return e.spaces[o.region].evacuation != notInSet && !o.is(flagInPlace)
}

// visit copies a survivor, or leaves it in place, and queues it to be scanned.
func (e *evacuator) visit(id handle, o *object, referrer region.Context) {
	if o.slotCount != 0 {
		e.stack = append(e.stack, id)
	}
	to := Placement{Region: region.None}
	if e.spaces[o.region].evacuation == copyOut {
		to = e.place(id, o, referrer)
		e.result.Failed = e.result.Failed || to.Region == region.None
	}
	span := e.spanOf(o)
	if o.hold != 0 && !o.isRoot(e.allocated.Bytes) {
		e.result.Dead += span
	}
	if to.Region == region.None {
		e.keep(o)
		return
	}
	e.tellCopied(o, o.count(), to.Region, to.Offset)
	o.moveTo(to)
	s := &e.spaces[to.Region]
	e.fill(s, span)
	e.enlist(s, id)
	e.result.Copied.add(o.count(), span)
	e.countReferences(o, o.count())
}

// place asks the copier for room. It cuts a chain's row after the objects that the answer holds for, and the
// scan of the row's slot then comes to the others.
func (e *evacuator) place(id handle, o *object, referrer region.Context) Placement {
	survivor := Survivor{Size: e.footprintOf(o), Age: o.age(), From: o.region, Referrer: referrer}
	if o.is(flagLarge) {
		survivor.Leaves = len(e.large[id].rest)
	}
	if o.slotCount != chained {
		return e.copier.Place(survivor)
	}
	to, placed := e.runCopier.PlaceRun(survivor, o.count())
	if placed = max(1, placed); placed < o.count() {
		e.cutOff[id] = e.cutChain(id, o, placed)
	}
	return to
}

func (o *object) moveTo(to Placement) {
	o.region, o.offset = to.Region, uint32(to.Offset)
	o.flags = o.flags&^ageMask | objectFlags(min(to.Age, region.Age(ageMask)))
}

// keep lets a row survive where it is.
func (e *evacuator) keep(o *object) {
	e.tellMarked(o)
	o.flags |= flagInPlace
	e.result.InPlace.add(o.count(), e.tracedSize(o))
	e.countReferences(o, o.count())
}

// clean reclaims what the evacuation did not reach, and frees the region if nothing stayed.
func (e *evacuator) clean(scan *rootScan) {
	in, pieces := scan.in, scan.pieces
	s := &e.spaces[in]
	e.dropRowless(s)
	s.runsHeld = false
	kept := s.objects[:0]
	if e.result.Failed {
		kept = nil // one run may have left several rows
	}
	for i, id := range s.objects {
		for ; len(pieces) > 0 && pieces[0].at == i; pieces = pieces[1:] {
			e.tally.add(pieces[0].to, pieces[0].bytes)
			if pieces[0].stayed != 0 {
				kept = append(kept, pieces[0].stayed)
			}
		}
		if id == 0 {
			continue
		}
		e.objects.warm(s.objects, i)
		switch o := e.objects.at(id); {
		case o.slotCount == chained && (o.region != in || o.is(flagInPlace)):
			kept = e.cleanChain(in, id, kept)
		case o.region != in:
			// Count one object: others may have been merged into its row.
			e.tally.add(o.region, e.footprintOf(o))
		case o.is(flagInPlace):
			o.flags &^= flagInPlace
			e.tally.add(in, e.spanOf(o))
			kept = append(kept, id)
		default:
			e.reclaim(id, o)
		}
	}
	staysInUse := len(kept) > 0 || s.evacuation == markOnly
	s.objects, s.occupied, s.evacuation = kept, e.tally.bytes[in], notInSet
	e.result.Moves = e.tally.flush(e.result.Moves, in)
	if staysInUse {
		e.result.Retained = append(e.result.Retained, in)
	} else {
		e.release(in)
	}
}

// cleanChain accounts for a surviving row of a chain and the rows cut off it, and adds those that stayed to kept.
func (e *evacuator) cleanChain(in region.ID, id handle, kept []handle) []handle {
	for ; id != 0; id = e.cutOff[id] {
		o := e.objects.at(id)
		e.tally.add(o.region, e.spanOf(o))
		if o.region == in {
			o.flags &^= flagInPlace
			kept = append(kept, id)
		}
	}
	return kept
}
