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
	// standInReach is the survivors on either side of an object's birth among which a sample is sought for it.
	standInReach = 32
	// mostOlder is the older targets that a card keeps. One in survivor space is enough to dirty it.
	mostOlder = 4
)

// cardSample gathers the pointers on the sampled cards. A card's name is random, and lasts as long as the card.
type cardSample struct {
	byName map[uint64]*watchedCard
	// survivors is the samples that left eden alive, and now the moment of the latest collection.
	survivors []Row
	now       Row
}

type watchedCard struct {
	// first is the oldest of its objects that refer to another.
	first   sighting
	targets []sighting
}

// sighting is an object that a collection found alive.
type sighting struct{ born, seen Row }

func (s *cardSample) readSurvivors(in *numbers) {
	s.now = Row(in.small())
	for next := in.small(); next != 0; next = in.small() {
		s.survivors = append(s.survivors, Row(next-1))
	}
}

func (s *cardSample) write(name uint64, born, target Row) {
	card := s.byName[name]
	if card == nil {
		card = &watchedCard{first: sighting{born, s.now}}
		s.byName[name] = card
	}
	card.first.born, card.targets = min(card.first.born, born), append(card.targets, sighting{target, s.now})
}

// standIn returns a sample that was born at about the time of an object, and lived until that was seen.
func (s *cardSample) standIn(o sighting, fates []Fate) (Row, bool) {
	next, _ := slices.BinarySearch(s.survivors, o.born)
	for distance := range standInReach {
		for _, i := range [...]int{next + distance, next - 1 - distance} {
			if i >= 0 && i < len(s.survivors) && s.survivors[i] <= o.seen && fates[s.survivors[i]].Gone > o.seen+1 {
				return s.survivors[i], true
			}
		}
	}
	return 0, false
}

// cardOf puts samples in the place of a card and its targets. Of older targets it keeps the latest few.
func (s *cardSample) cardOf(watched *watchedCard, fates []Fate, sameTime Row) Card {
	born, found := s.standIn(watched.first, fates)
	if !found {
		born = watched.first.born
	}
	var rows []Row
	for _, target := range watched.targets {
		if row, found := s.standIn(target, fates); found && row != born {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	rows = spaced(rows, sameTime)
	older, _ := slices.BinarySearch(rows, born)
	return Card{Born: born, Writes: rows[max(0, older-mostOlder):]}
}

// thinned returns the cards, with writes of the samples that are kept. It halves the sample of cards until those
// fit a budget.
func (s *cardSample) thinned(kept selection, fates []Fate, sameTime Row, budget int) (cards []Card, rate int) {
	s.survivors = distinct(kept.filter(s.survivors))
	names := slices.Sorted(maps.Keys(s.byName))
	all := make([]Card, len(names))
	for i, name := range names {
		all[i] = s.cardOf(s.byName[name], fates, sameTime)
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
