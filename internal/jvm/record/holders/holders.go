// Package holders reduces the pointers that the agent saw to the few that decide what a collector copies
// and which cards it scans.
//
// A dead object is copied if it can be reached from one that the collector takes for alive. Each dead sample
// therefore keeps one path of pointers: that from the oldest dead object that reached it, as this is the
// likeliest to have been promoted. The objects of a path that lived at about the same time share a fate,
// and become one holder. A large structure keeps its other pointers too.
package holders

import (
	"math"

	"github.com/regionsim/regionsim/units"
)

// Row is a sample's number, and also the moment of its birth.
type Row int32

// Class is an index into [Graph.Classes].
type Class int32

// Holder is an object that still referred to others when it died.
type Holder struct {
	// Last is the latest moment at which it is known to have been alive.
	Born, Last Row
	Class      Class
	// Holders are its targets among [Graph.Holders], and Rows those among the samples.
	Holders []int
	Rows    []Row
}

// Card is a sampled card that refers to objects of other ages. Samples stand in for it and for them: each was born at
// about the same time, and lived as long as the object is known to have.
type Card struct {
	Born Row
	// Writes are the targets.
	Writes []Row
}

// Fate is what became of a sample.
type Fate struct {
	// Kept says that the recording has a row for it.
	Kept bool
	// Gone is the samples before the checkpoint that found it dead, or [Never].
	Gone Row
}

// Never is later than any row.
const Never Row = math.MaxInt32

// Graph is the pointers of a recording.
type Graph struct {
	// Classes are in the JVM's notation, as "java/lang/String" and "[B".
	Classes []string
	Holders []Holder
	Cards   []Card
	// CardRate is the cards that each stands for.
	CardRate int
	// Stopped is why the walks ended before the program did, if they did.
	Stopped string
}

const (
	// moment is the allocation within which two births or deaths count as simultaneous. With less there
	// would be more holders, seldom in another generation than their neighbours.
	moment = units.MiB
	// leastMoment is that in samples, below which chance would decide the order of births.
	leastMoment = 16
	// largeStructure is the size from which a structure is not copied in one go, so that its parts can end up
	// in different generations. With less, the file would grow by pointers that change nothing.
	largeStructure = 128 * units.KiB
	// rowsPerHolder and rowsPerWrite bound the file's size and the replay's time. Past them, holders
	// merge over longer times and fewer cards are kept.
	rowsPerHolder = 3
	rowsPerWrite  = 6
	// linksPerHolder is how many targets cost as much as a holder.
	linksPerHolder = 3
	// leastBudget spares a short recording from those bounds.
	leastBudget = 1000
	// mostTargets keeps a holder's line, and a card's, shorter than the 1 MiB that a reader takes.
	mostTargets = 50_000
)

// SameTime returns the samples within which two births count as simultaneous, for a sampling interval.
func SameTime(interval units.Bytes) Row { return Row(max(leastMoment, moment/interval)) }

// NewBuilder returns a builder for samples taken at the given interval.
func NewBuilder(interval units.Bytes) *Builder {
	return &Builder{
		sameTime: SameTime(interval), leastStructure: int(max(4, largeStructure/interval)),
		waiting: map[uint64]int32{},
		cards:   cardSample{byName: map[uint64]*watchedCard{}},
	}
}

// Finish returns the graph for a recording that keeps some of the samples, which are numbered anew.
func (b *Builder) Finish(fates []Fate) Graph {
	g, rows := b.graph, selectRows(fates)
	if rows.count() == 0 {
		return g
	}
	tree := b.forest.among(rows)
	budget := max(leastBudget, rows.count()/rowsPerHolder)
	if tree.size() > budget {
		tree = tree.mainPaths()
	}
	for within := 2 * b.sameTime; len(tree) > budget && within < Row(len(fates)); within *= 2 {
		tree = tree.coarsened(within)
	}
	g.Holders = split(tree.holders(b.leastStructure * rows.count() / len(fates)))
	g.Cards, g.CardRate = b.cards.thinned(rows, fates, b.sameTime, max(leastBudget, rows.count()/rowsPerWrite))
	rows.renumber(&g)
	return g
}

// split passes the targets that a line has no room for to further holders of the same life.
func split(holders []Holder) []Holder {
	for i := 0; i < len(holders); i++ {
		h := &holders[i]
		if len(h.Holders)+len(h.Rows) <= mostTargets {
			continue
		}
		rest := *h
		own := min(len(h.Holders), mostTargets/2)
		h.Holders, rest.Holders = append(h.Holders[:own:own], len(holders)), h.Holders[own:]
		own = min(len(h.Rows), mostTargets/2-1)
		h.Rows, rest.Rows = h.Rows[:own:own], h.Rows[own:]
		holders = append(holders, rest)
	}
	return holders
}
