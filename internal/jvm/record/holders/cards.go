package holders

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// agentCardRate is CARD_RATE in agent/writes.c.
	agentCardRate = 16
	// mostCardRate is the most that a reader takes.
	mostCardRate = 1 << 16
)

// cardSample gathers the writes to the sampled cards. A card's name is random, and lasts as long as the card.
type cardSample struct {
	byName map[uint64]*watchedCard
	// survivors has, for each collection, the samples that left eden alive in it, in order.
	survivors [][]Row
}

type watchedCard struct {
	born   Row
	writes []write
}

// write is a reference to an object that was born at a row, and left eden alive in a collection.
type write struct {
	target     Row
	collection int32
}

func (s *cardSample) readSurvivors(in *numbers) {
	var survivors []Row
	for next := in.small(); next != 0; next = in.small() {
		survivors = append(survivors, Row(next-1))
	}
	slices.Sort(survivors)
	s.survivors = append(s.survivors, survivors)
}

func (s *cardSample) write(name uint64, born, target Row) {
	if len(s.survivors) == 0 {
		return
	}
	if s.byName[name] == nil {
		s.byName[name] = &watchedCard{born: born}
	}
	card := s.byName[name]
	card.born, card.writes = min(card.born, born), append(card.writes, write{target, int32(len(s.survivors) - 1)})
}

// standIns gives each write the next sample that left eden alive with its target.
func (s *cardSample) standIns(card *watchedCard) (rows []Row) {
	for _, w := range card.writes {
		survivors := s.survivors[w.collection]
		i, _ := slices.BinarySearch(survivors, w.target)
		if i = min(i, len(survivors)-1); i >= 0 && survivors[i] > card.born {
			rows = append(rows, survivors[i])
		}
	}
	slices.Sort(rows)
	return rows
}

// thinned returns the cards, with writes of the samples that are kept. It halves the sample of cards until those
// fit a budget.
func (s *cardSample) thinned(kept selection, sameTime Row, budget int) (cards []Card, rate int) {
	for i, survivors := range s.survivors {
		s.survivors[i] = kept.filter(survivors)
	}
	names := slices.Sorted(maps.Keys(s.byName))
	all := make([]Card, len(names))
	for i, name := range names {
		all[i] = Card{Born: s.byName[name].born, Writes: spaced(s.standIns(s.byName[name]), sameTime)}
	}
	for step := uint64(1); ; step *= 2 {
		cards = cards[:0]
		writes := 0
		for i, card := range all {
			if names[i]%step != 0 {
				continue
			}
			writes += len(card.Writes)
			for part := range slices.Chunk(card.Writes, mostTargets) {
				cards = append(cards, Card{Born: card.Born, Writes: part})
			}
		}
		if writes <= budget || len(cards) <= 1 || agentCardRate*step == mostCardRate {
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
