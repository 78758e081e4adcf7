package holders

import (
	"cmp"
	"maps"
	"slices"
)

// agentCardRate is CARD_RATE in agent/writes.c.
const agentCardRate = 16

// cardSample gathers the writes to the sampled cards. A card's name is random, and lasts as long as the card.
type cardSample struct {
	byName map[uint64]*Card
	// survivors is the samples that left eden alive in the present collection, in order.
	survivors []Row
}

func (s *cardSample) readSurvivors(in *numbers) {
	s.survivors = s.survivors[:0]
	for next := in.small(); next != 0; next = in.small() {
		s.survivors = append(s.survivors, Row(next-1))
	}
	slices.Sort(s.survivors)
}

// write notes a reference to an object that has just left eden alive. The next sample that did so stands in for it.
func (s *cardSample) write(name uint64, born, written Row) {
	i, _ := slices.BinarySearch(s.survivors, written)
	if i = min(i, len(s.survivors)-1); i < 0 || s.survivors[i] <= born {
		return
	}
	if s.byName[name] == nil {
		s.byName[name] = &Card{Born: born}
	}
	card := s.byName[name]
	card.Born, card.Writes = min(card.Born, born), append(card.Writes, s.survivors[i])
}

// thinned returns the cards, with their writes before a row. It halves the sample until those fit a budget.
func (s *cardSample) thinned(end, sameTime Row, budget int) (cards []Card, rate int) {
	for _, card := range s.byName {
		slices.Sort(card.Writes)
		card.Writes = spaced(before(card.Writes, end), sameTime)
	}
	names := slices.Sorted(maps.Keys(s.byName))
	for step := uint64(1); ; step *= 2 {
		cards = cards[:0]
		writes := 0
		for _, name := range names {
			if card := s.byName[name]; name%step == 0 && len(card.Writes) > 0 {
				cards, writes = append(cards, *card), writes+len(card.Writes)
			}
		}
		if writes <= budget || len(cards) <= 1 {
			slices.SortStableFunc(cards, func(a, b Card) int { return cmp.Compare(a.Born, b.Born) })
			return cards, agentCardRate * int(step)
		}
	}
}

// spaced drops the writes that find their card dirty from one a moment before.
func spaced(writes []Row, sameTime Row) []Row {
	kept := writes[:0]
	for _, w := range writes {
		if len(kept) == 0 || w > kept[len(kept)-1]+sameTime {
			kept = append(kept, w)
		}
	}
	return kept
}
