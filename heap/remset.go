package heap

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
)

// A card is 512 bytes in both JVMs, which is 128 compressed references.
const (
	cardShift    = 9
	slotsPerCard = 128
)

// card is an entry of a remembered set: a run of slots of one object, within one card of the
// simulated heap. It names the holder and not an address, so it stays true when the holder moves,
// and goes stale by itself when the holder is reclaimed. It keeps the run, where a JVM would scan
// the whole card, because every other slot would cost the host a cache miss.
type card struct {
	holder     handle
	generation uint32
	run        uint32 // the first slot, then the length less one in runBits bits
}

const (
	runBits = 6
	maxRun  = 1 << runBits
)

func (c card) first() int { return int(c.run >> runBits) }
func (c card) end() int   { return c.first() + int(c.run%maxRun) + 1 }

// absorb extends the card over more of its holder's slots, if they start within it or right after.
func (c *card) absorb(first, end int) bool {
	if first < c.first() || first > c.end() || first/maxRun != c.first()/maxRun {
		return false
	}
	c.run += uint32(max(0, end-c.end()))
	return true
}

// rememberedSet lists the cards outside a region that may point into it. Stale and repeated cards
// are pruned only when the list has doubled or may be over its limit, which keeps a pause from
// paying for the sets of regions that it does not collect.
type rememberedSet struct {
	cards    []card
	pruned   int32 // the list's length after the last pruning
	distinct int32 // the cards of the simulated heap that it covered then, and those that later samples stand for
	tracking Tracking
}

func (r *rememberedSet) added() int { return len(r.cards) - int(r.pruned) }

// upperBound is at least the set's true size.
func (r *rememberedSet) upperBound() int { return int(r.distinct) + r.added() }

func (r *rememberedSet) empty() { r.cards, r.pruned, r.distinct = r.cards[:0], 0, 0 }

// remember records a reference, unless every collection of its target would find it anyway.
func (h *Heap) remember(holder handle, from *object, slot int, to *object) {
	if from.region != to.region {
		h.rememberAcross(holder, from, slot, to.region)
	}
}

func (h *Heap) rememberAcross(holder handle, from *object, slot int, into region.ID) {
	kind := h.regions.Role(from.region).Kind
	if mode := h.spaces[from.region].evacuation; mode != notInSet && mode != markOnly {
		kind = region.Old // as a young region will be, if anything stays in it
	}
	if h.layout.Barrier.skips(kind) {
		return
	}
	set := &h.spaces[into].remembered
	if set.tracking == Overflowed || set.tracking == Stable {
		return
	}
	h.tellRemembered(from, slot)
	if n := len(set.cards); n > 0 {
		if last := &set.cards[n-1]; last.holder == holder && last.generation == from.generation && last.absorb(slot, slot+1) {
			return
		}
	}
	set.cards = append(set.cards, card{holder, from.generation, uint32(slot) << runBits})
	set.distinct += h.noteOf(holder).extraCards
	if set.added() != set.pruneAt() {
		return
	}
	if h.moving {
		h.overgrown = append(h.overgrown, into)
	} else {
		h.prune(into)
	}
}

// pruneAt is the number of added cards at which the list has doubled.
func (r *rememberedSet) pruneAt() int {
	const slack = 1024 // so that short lists are never sorted
	return int(r.pruned) + slack + 1
}

func (h *Heap) pruneIfOvergrown(id region.ID) {
	if set := &h.spaces[id].remembered; set.added() >= set.pruneAt() {
		h.prune(id)
	}
}

// rememberSlots records the references in some of an object's slots, the first of which is numbered first.
func (h *Heap) rememberSlots(holder handle, from *object, first int, slots []handle) {
	for i, target := range slots {
		if target != 0 {
			h.remember(holder, from, first+i, h.objects.at(target))
		}
	}
}

// slotsOn returns a card's holder and slots, and the number of the first. The holder is nil if it is gone.
func (h *Heap) slotsOn(c card) (holder *object, first int, slots []handle) {
	if holder = h.objects.at(c.holder); holder.generation != c.generation {
		return nil, 0, nil
	}
	return holder, c.first(), h.slots.of(holder)[c.first():c.end()]
}

// placedCard is a card with its holder's address, to sort by.
type placedCard struct {
	address uint64
	card
}

func (c placedCard) sharesCard(other placedCard) bool {
	return c.address>>cardShift == other.address>>cardShift && c.first()/slotsPerCard == other.first()/slotsPerCard
}

// mergeCards sorts cards by address and merges those that overlap, so that each slot is scanned once, as
// a JVM's card table has it. It also returns how many cards of the simulated heap they cover.
func (h *Heap) mergeCards(cards []card) (kept []card, distinct int) {
	placed := h.placed[:0]
	for _, c := range cards {
		holder := h.objects.at(c.holder)
		offset := uint64(holder.offset)
		if holder.slotCount == chained {
			offset += uint64(h.spanOf(holder) - h.footprintOf(holder))
		}
		placed = append(placed, placedCard{uint64(holder.region)<<32 | offset, c})
	}
	slices.SortFunc(placed, func(a, b placedCard) int {
		if a.address != b.address {
			return cmp.Compare(a.address, b.address)
		}
		return cmp.Compare(a.run, b.run)
	})
	h.placed, kept = placed, cards[:0]
	for i, c := range placed {
		if i == 0 || !c.sharesCard(placed[i-1]) {
			distinct++
		}
		if i == 0 || c.holder != placed[i-1].holder {
			distinct += int(h.noteOf(c.holder).extraCards)
		}
		if last := len(kept) - 1; last < 0 || kept[last].holder != c.holder || !kept[last].absorb(c.first(), c.end()) {
			kept = append(kept, c.card)
		}
	}
	return kept, distinct
}

// current merges the cards that still point into a region, and drops the rest.
func (h *Heap) current(into region.ID, cards []card) (kept []card, distinct int) {
	return h.mergeCards(slices.DeleteFunc(cards, func(c card) bool {
		holder, _, slots := h.slotsOn(c)
		return holder == nil || holder.region == into ||
			!slices.ContainsFunc(slots, func(target handle) bool { return target != 0 && h.objects.at(target).region == into })
	}))
}

func (h *Heap) prune(id region.ID) {
	set := &h.spaces[id].remembered
	cards, distinct := h.current(id, set.cards)
	set.cards, set.pruned, set.distinct = cards, int32(len(cards)), int32(distinct)
}
