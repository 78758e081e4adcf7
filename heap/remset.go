package heap

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/internal/bitset"
	"github.com/regionsim/regionsim/region"
)

// A card is 512 bytes in both JVMs, which is 128 compressed references.
const (
	cardShift    = 9
	slotsPerCard = 128
)

// card is the slots of one object that share a card. It names the holder and not an address, so
// it stays true when the holder moves, and goes stale by itself when the holder is reclaimed.
type card struct {
	holder     handle
	generation uint32
	index      uint32
}

// rememberedSet lists the cards outside a region that may point into it. Stale and repeated cards
// are pruned only when the list has doubled or may be over its limit, which keeps a pause from
// paying for the sets of regions that it does not collect.
type rememberedSet struct {
	cards    []card
	pruned   int32 // the list's length after the last pruning
	distinct int32 // the cards of the simulated heap that it covered then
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
	// A young region that is being evacuated will be old if anything stays in it.
	if h.regions.Role(from.region).Kind.Young() && h.spaces[from.region].evacuation == notInSet {
		return
	}
	set := &h.spaces[into].remembered
	entry := card{holder, from.generation, uint32(slot / slotsPerCard)}
	if set.tracking == Overflowed || set.tracking == Stable || len(set.cards) > 0 && set.cards[len(set.cards)-1] == entry {
		return
	}
	set.cards = append(set.cards, entry)
	if !h.moving {
		h.pruneIfOvergrown(into)
	}
}

func (h *Heap) pruneIfOvergrown(id region.ID) {
	const slack = 1024 // so that short lists are never sorted
	if set := &h.spaces[id].remembered; set.added() > int(set.pruned)+slack {
		h.prune(id)
	}
}

// repeatFilter has a pause scan each card once, as a JVM's card table does. A card that is scanned
// twice is remembered twice, and its copies would multiply from pause to pause.
type repeatFilter struct {
	first bitset.Set    // the holders whose first card has been seen
	later map[card]bool // the other cards of wide objects
}

// drop keeps the first of each card, in order.
func (f *repeatFilter) drop(cards []card, rows int) []card {
	if f.first.Grow(rows); f.later == nil {
		f.later = map[card]bool{}
	}
	cards = slices.DeleteFunc(cards, func(c card) (seen bool) {
		if c.index == 0 {
			seen = f.first.Has(int(c.holder))
			f.first.Add(int(c.holder))
		} else {
			seen, f.later[c] = f.later[c], true
		}
		return seen
	})
	for _, c := range cards {
		f.first.Remove(int(c.holder))
	}
	clear(f.later)
	return cards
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
	first = int(c.index) * slotsPerCard
	slots = h.slots.of(holder)[first:]
	return holder, first, slots[:min(len(slots), slotsPerCard)]
}

// address orders cards by where their holders lie.
func (h *Heap) address(c card) uint64 {
	holder := h.objects.at(c.holder)
	return uint64(holder.region)<<32 | uint64(holder.offset)
}

// sameCard reports whether two entries fall on one card of the simulated heap.
func (h *Heap) sameCard(a, b card) bool {
	return a.index == b.index && h.address(a)>>cardShift == h.address(b)>>cardShift
}

// current sorts cards by address and drops those that repeat or no longer point into the region.
// It also returns how many cards of the simulated heap are left.
func (h *Heap) current(into region.ID, cards []card) (kept []card, distinct int) {
	cards = slices.DeleteFunc(cards, func(c card) bool {
		holder, _, slots := h.slotsOn(c)
		return holder == nil || holder.region == into ||
			!slices.ContainsFunc(slots, func(target handle) bool { return target != 0 && h.objects.at(target).region == into })
	})
	slices.SortFunc(cards, func(a, b card) int {
		return cmp.Or(cmp.Compare(h.address(a), h.address(b)), cmp.Compare(a.index, b.index))
	})
	cards = slices.Compact(cards)
	for i, c := range cards {
		if i == 0 || !h.sameCard(cards[i-1], c) {
			distinct++
		}
	}
	return cards, distinct
}

func (h *Heap) prune(id region.ID) {
	set := &h.spaces[id].remembered
	cards, distinct := h.current(id, set.cards)
	set.cards, set.pruned, set.distinct = cards, int32(len(cards)), int32(distinct)
}
