package holders

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/units"
)

// At this interval a moment is 256 rows, and a large structure 32.
const interval = 4 * units.KiB

// seen is an object as the agent tells of it. Its number is its place in the collection.
type seen struct {
	born, last Row
	sample     bool // its row is its birth
	alive      bool
	name       uint64
	targets    []uint64
}

func encode(values ...uint64) (text []byte) {
	for _, value := range values {
		text = binary.AppendUvarint(text, value)
	}
	return text
}

func collection(objects ...seen) (text []byte) {
	for number, o := range objects {
		var lasted, row uint64
		if !o.alive {
			lasted = uint64(max(o.last, o.born)-o.born) + 1
		}
		if o.sample {
			row = uint64(o.born) + 1
		}
		text = append(text, encode(objectEntry, uint64(number), uint64(o.born), lasted, row, o.name, 0, uint64(len(o.targets)))...)
		text = append(text, encode(o.targets...)...)
	}
	return append(text, walkedEntry)
}

func build(t require.TestingT, rows int, pieces ...[]byte) Graph {
	b := NewBuilder(interval)
	require.NoError(t, b.Read(encode(classEntry, 1, 'C')))
	for _, piece := range pieces {
		require.NoError(t, b.Read(piece))
	}
	return b.Finish(lasting(rows))
}

func lasting(rows int) []Fate { return slices.Repeat([]Fate{{Kept: true, Gone: Never}}, rows) }

func to(targets ...uint64) []uint64 { return targets }

func TestASampleGoesToTheOldestObjectThatReachesIt(t *testing.T) {
	g := build(t, 10_000, collection(
		seen{born: 500, last: 2000, targets: to(2)},
		seen{born: 100, last: 2000, targets: to(2, 3, 4)},
		seen{born: 2000, sample: true},
		seen{born: 300, sample: true}, // It is as old as its holder, so they are promoted together.
		seen{born: 1000, targets: to(5)},
		seen{born: 1001}, // It is no sample, so the path to it is of no use.
	))
	assert.Equal(t, []Holder{{Born: 100, Last: 2000, Rows: []Row{2000}}}, g.Holders)
}

func TestAChainHasAHolderForEachMoment(t *testing.T) {
	var cells []seen
	for i := range Row(7) {
		cells = append(cells, seen{born: 100 * i, last: 100 * (i + 1), targets: to(uint64(i) + 1)})
	}
	g := build(t, 10_000, collection(append(cells, seen{born: 700, sample: true})...))
	assert.Equal(t, []Holder{
		{Born: 0, Last: 300, Holders: []int{1}},
		{Born: 300, Last: 600, Holders: []int{2}},
		{Born: 600, Last: 700, Rows: []Row{700}},
	}, g.Holders)
}

func TestAPointerToTheLivingWaitsForTheirDeath(t *testing.T) {
	first := collection(seen{born: 0, last: 900, targets: to(1)}, seen{born: 900, alive: true, name: 7})
	second := collection(seen{born: 900, last: 1000, name: 7, targets: to(1)}, seen{born: 901, sample: true})
	assert.Empty(t, build(t, 10_000, first).Holders, "what never dies needs no holder")
	assert.Equal(t, []Holder{{Born: 0, Last: 900, Holders: []int{1}}, {Born: 900, Last: 1000, Rows: []Row{901}}},
		build(t, 10_000, first, second).Holders)
	assert.Empty(t, build(t, 901, first, second).Holders, "the recording ends before that sample")
}

func TestAChainGoesOnAmongCellsOfOneBirth(t *testing.T) {
	first := collection(seen{born: 0, last: 900, targets: to(1)}, seen{born: 900, alive: true, name: 7})
	second := collection(
		seen{born: 900, last: 1400, targets: to(2)},
		seen{born: 900, last: 1400, name: 7, targets: to(0)},
		seen{born: 1400, sample: true},
	)
	assert.Equal(t, []Holder{{Born: 0, Last: 900, Holders: []int{1}}, {Born: 900, Last: 1400, Rows: []Row{1400}}},
		build(t, 10_000, first, second).Holders)
}

func TestPointersFollowTheSamplesThatAreKept(t *testing.T) {
	b := NewBuilder(interval)
	require.NoError(t, b.Read(slices.Concat(
		encode(classEntry, 1, 'C'),
		encode(survivorsEntry, 2500, 31, 1002, 1011, 0, writeEntry, 1, 25, 990),
		collection(
			seen{born: 105, last: 2005, targets: to(1, 2)},
			seen{born: 2000, sample: true},
			seen{born: 2001, sample: true},
			seen{born: 500, last: 2005, targets: to(4)},
			seen{born: 2002, sample: true},
		),
	)))
	fates := lasting(3000)
	for row := range fates {
		fates[row].Kept = row%10 == 0
	}
	g := b.Finish(fates)
	assert.Equal(t, []Holder{{Born: 10, Last: 200, Rows: []Row{200}}}, g.Holders)
	assert.Equal(t, []Card{{Born: 3, Writes: []Row{101}}}, g.Cards)
}

func TestAHolderOfVeryManyIsSplit(t *testing.T) {
	objects := []seen{{born: 0, last: 200_000}}
	for i := range Row(3 * mostTargets) {
		objects[0].targets = append(objects[0].targets, uint64(len(objects)))
		objects = append(objects, seen{born: 1000 + i, sample: true})
	}
	g := build(t, 200_000, collection(objects...))
	for _, h := range g.Holders {
		assert.LessOrEqual(t, len(h.Holders)+len(h.Rows), mostTargets)
	}
	assert.Len(t, reach(0, func(i int) ([]int, []Row) { return g.Holders[i].Holders, g.Holders[i].Rows }), 3*mostTargets)
}

func TestOnlyALargeStructureKeepsItsCycleAndItsPointersAmongEquals(t *testing.T) {
	structure := func(samples int) Graph {
		objects := make([]seen, leastCycle)
		for i := range objects {
			objects[i] = seen{last: 5000, targets: to(uint64(i+1) % leastCycle)}
		}
		for i := range samples {
			objects[3].targets = append(objects[3].targets, uint64(len(objects)))
			objects = append(objects, seen{born: Row(i + 1), sample: true})
		}
		return build(t, 10_000, collection(objects...))
	}
	assert.Empty(t, structure(31).Holders)
	holders := structure(32).Holders
	require.Len(t, holders, 3)
	assert.Len(t, holders[0].Rows, 32)
	for i, h := range holders {
		assert.Equal(t, []int{(i + 1) % 3}, h.Holders)
	}
}

func TestCardsTakeTheNextSurvivingSampleAndAreThinnedToTheirBudget(t *testing.T) {
	survivors := encode(survivorsEntry, 2500, 6, 1001, 1101, 2001, 0)
	g := build(t, 10_000, survivors, encode(writeEntry, 1, 5, 990, writeEntry, 1, 5, 1050, writeEntry, 1, 5, 1500))
	assert.Equal(t, []Card{{Born: 5, Writes: []Row{1000, 2000}}}, g.Cards, "the second write finds the card dirty")
	assert.Equal(t, agentCardRate, g.CardRate)

	var writes []byte
	for name := range uint64(4 * leastBudget) {
		writes = append(writes, encode(writeEntry, name, 5, 990)...)
	}
	g = build(t, 3000, survivors, writes)
	assert.Len(t, g.Cards, leastBudget)
	assert.Equal(t, 4*agentCardRate, g.CardRate)
}

func TestACardKeepsItsLatestOlderTargetsAsSamplesThatStillLived(t *testing.T) {
	b := NewBuilder(interval)
	require.NoError(t, b.Read(encode(survivorsEntry, 4999, 501, 1001, 2001, 3001, 3101, 4001, 0)))
	require.NoError(t, b.Read(encode(survivorsEntry, 6999, 6011, 0)))
	for _, target := range []uint64{500, 1000, 2000, 3000, 4000} {
		require.NoError(t, b.Read(encode(writeEntry, 1, 6000, target)))
	}
	fates := lasting(8000)
	fates[3000].Gone, fates[2000].Gone = 7000, 7500
	fates[1000].Gone = 7001
	assert.Equal(t, []Card{{Born: 6010, Writes: []Row{500, 1000, 2000, 4000}}}, b.Finish(fates).Cards)
}

func TestManyHoldersAreMergedOverLongerTimes(t *testing.T) {
	const chains, cells, rows = 400, 10, 3000
	var objects []seen
	for chain := range Row(chains) {
		for cell := range Row(cells) {
			objects = append(objects, seen{born: 257 * cell, last: 257 * (cell + 1), targets: to(uint64(len(objects)) + 1)})
		}
		objects = append(objects, seen{born: 257*cells + chain, sample: true})
	}
	g := build(t, rows, collection(objects...))
	assert.LessOrEqual(t, len(g.Holders), leastBudget)
	held := 0
	for _, h := range g.Holders {
		held += len(h.Rows)
	}
	assert.Equal(t, chains, held)
}

// reach returns the samples that the holders lead to, or the objects, from one of them.
func reach(from int, targets func(int) (next []int, rows []Row)) map[Row]bool {
	found, visited := map[Row]bool{}, map[int]bool{from: true}
	for work := []int{from}; len(work) > 0; work = work[1:] {
		next, rows := targets(work[0])
		for _, row := range rows {
			found[row] = true
		}
		for _, n := range next {
			if !visited[n] {
				visited[n], work = true, append(work, n)
			}
		}
	}
	return found
}

// Births are distinct, so a holder's names the object that founded it.
func TestNoPathIsInventedAndNoneFromTheOldestObjectIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(2, 120).Draw(t, "objects")
		objects, byBirth := make([]seen, count), map[Row]int{}
		for i := range objects {
			born := Row(40 * i)
			targets := rapid.SliceOfN(rapid.Uint64Range(0, uint64(count-1)), 0, 4).Draw(t, "targets")
			objects[i], byBirth[born] = seen{born: born, last: 5000, sample: i%2 == 1, targets: targets}, i
		}
		inHeap := func(i int) (next []int, rows []Row) {
			for _, target := range objects[i].targets {
				if next = append(next, int(target)); objects[target].sample {
					rows = append(rows, objects[target].born)
				}
			}
			return next, rows
		}
		g := build(t, 10_000, collection(objects...))
		recorded := func(i int) ([]int, []Row) { return g.Holders[i].Holders, g.Holders[i].Rows }
		for i, h := range g.Holders {
			require.Subset(t, reach(byBirth[h.Born], inHeap), reach(i, recorded))
		}
		for row := range reach(0, inHeap) {
			if row > SameTime(interval) {
				require.Contains(t, reach(0, recorded), row)
			}
		}
	})
}

func TestMishapsAreTold(t *testing.T) {
	assert.Contains(t, build(t, 1, encode(abandonedEntry, 4)).Stopped, "lost track")
	assert.Contains(t, build(t, 1, encode(abandonedEntry, noMemory)).Stopped, "memory")
	for _, damaged := range [][]byte{{9}, {objectEntry, 1, 2}, {classEntry, 200}, encode(objectEntry, 0, 0, 1, 0, 0, 5, 0)} {
		assert.Error(t, NewBuilder(interval).Read(damaged))
	}
}
