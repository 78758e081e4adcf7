package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/units"
)

// Need is the heap that one value needs for one program: the smallest size from which it has no
// [Shortage] under any seed, among the sizes that were run.
type Need struct {
	Where       string `json:"where"`
	Program     string `json:"program"`
	Value       string `json:"value"`
	Clairvoyant bool   `json:"clairvoyant"`
	// Heap is 0 if even the largest size is too small.
	Heap units.Bytes `json:"heap_bytes,omitempty"`
	// Multiple is Heap as a multiple of the minimum heap, if the sizes were given so.
	Multiple float64 `json:"heap_multiple,omitempty"`
	// TooSmall is the largest size with a shortage, or 0 if none has one.
	TooSmall units.Bytes `json:"too_small_bytes,omitempty"`
	Shortage Shortage    `json:"shortage,omitempty"`

	size int // the index of Heap among the matrix's sizes
}

// Shortage is how a run shows that its heap is too small.
type Shortage string

// The shortages, from the worst.
const (
	runsOut   Shortage = "runs out of memory"
	stalls    Shortage = "stalls"
	fallsBack Shortage = "falls back on full collections"
)

// shortages returns that of each of a program's heap sizes. A collection of the whole heap is one only for
// a collector that marks concurrently to avoid them, and only beyond those that it makes in any heap, which
// the program asks for.
func (m matrix) shortages(bySize []configuration) []Shortage {
	full, cycles := m.column("whole_heap_pauses"), m.column("concurrent_cycles")
	unavoidable, concurrent := math.Inf(1), false
	for _, c := range bySize {
		concurrent = concurrent || c.most(cycles) > 0
		if c.gives(full) {
			unavoidable = min(unavoidable, c.most(full))
		}
	}
	shortages := make([]Shortage, len(bySize))
	for i, c := range bySize {
		switch {
		case c.outOfMemory() > 0:
			shortages[i] = runsOut
		case c.most(m.column(stallColumn)) > 0:
			shortages[i] = stalls
		case concurrent && c.most(full) > unavoidable:
			shortages[i] = fallsBack
		}
	}
	return shortages
}

// ascending returns the indices of a program's heap sizes, from that of the smallest.
func (m matrix) ascending(bySize []configuration) []int {
	order := make([]int, len(bySize))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.heap(bySize[a]), m.heap(bySize[b])) })
	return order
}

func (m matrix) need(bySize []configuration) Need {
	var need Need
	shortages := m.shortages(bySize)
	for _, size := range slices.Backward(m.ascending(bySize)) {
		if shortages[size] != "" {
			need.TooSmall, need.Shortage = m.heap(bySize[size]), shortages[size]
			break
		}
		need.Heap, need.size = m.heap(bySize[size]), size
	}
	if multiples, unit := (Axis{HeapKey, m.sizes}).Numbers(); unit == Multiple && multiples != nil && need.Heap > 0 {
		need.Multiple = multiples[need.size]
	}
	return need
}

func (c *Comparison) addNeeds(betweenCollectors bool) {
	m := c.matrix
	if len(m.sizes) == 1 || m.column(heapColumn) < 0 {
		return
	}
	for _, block := range m.blocks {
		for program, name := range m.programs {
			for _, side := range block.sides {
				need := m.need(side.runs[program])
				need.Where, need.Program, need.Value, need.Clairvoyant = block.where, name, side.value, side.clairvoyant()
				c.Needs = append(c.Needs, need)
			}
		}
	}
	// Between collectors, that neither is short of room is an answer too.
	if !betweenCollectors && !slices.ContainsFunc(c.Needs, func(n Need) bool { return n.Shortage != "" }) {
		c.Needs = nil
	}
}

func (n Need) name() string { return Marked(n.Value, n.Clairvoyant) }

// Amount spells the need, with the side on which the sizes that were run leave it open.
func (n Need) Amount() string {
	switch {
	case n.Heap == 0:
		return "over " + n.TooSmall.Rounded()
	case n.TooSmall == 0:
		return "at most " + n.Heap.Rounded()
	}
	return n.Heap.Rounded()
}

// times spells the need as a multiple of the baseline's. It is empty if the sizes that were run set no bound.
func (n Need) times(baseline Need) string {
	bound := ""
	switch atLeast, atMost := n.Heap == 0 || baseline.TooSmall == 0, n.TooSmall == 0 || baseline.Heap == 0; {
	case atLeast && atMost:
		return ""
	case atLeast:
		bound = "at least "
	case atMost:
		bound = "at most "
	}
	own, other := cmp.Or(n.Heap, n.TooSmall), cmp.Or(baseline.Heap, baseline.TooSmall)
	return fmt.Sprintf("%s%.1f times", bound, float64(own)/float64(other))
}

// answer says in plain sentences what heap each side of a block needs for its one program, and what the
// figures are in the smallest heap that is enough for both it and the baseline.
func (c Comparison) answer(b block, needs []Need) []string {
	baseline := needs[0]
	paragraphs := []string{baseline.sentence("")}
	for i, need := range needs[1:] {
		text := need.sentence(need.times(baseline))
		if need.Heap == baseline.Heap {
			text = need.sentence("")
		}
		if need.Heap > 0 && baseline.Heap > 0 {
			enough := slices.MaxFunc([]Need{need, baseline}, func(a, b Need) int { return cmp.Compare(a.Heap, b.Heap) })
			costs := c.costs(b.sides[i+1].runs[0][enough.size], b.sides[0].runs[0][enough.size])
			text += phrase(fmt.Sprintf(" When it and %s both have %s, ", baseline.name(), enough.Heap.Rounded()), costs)
		}
		paragraphs = append(paragraphs, text)
	}
	return paragraphs
}

func (n Need) sentence(times string) string {
	text := n.name() + " needs " + n.Amount() + " of heap"
	if times != "" {
		text += ", which is " + times + " as much"
	}
	switch {
	case n.Heap == 0:
		return fmt.Sprintf("%s: it still %s in the largest size. Try larger ones.", text, n.Shortage)
	case n.TooSmall == 0:
		return text + ": no size was too small for it."
	}
	return fmt.Sprintf("%s: in %s it %s.", text, n.TooSmall.Rounded(), n.Shortage)
}

// costs sets the figures of one configuration beside the baseline's, but for those that are 0 in both.
func (c Comparison) costs(rival, baseline configuration) string {
	var costs []string
	for _, name := range c.question.Figures {
		figure, column := report.Describe(name), c.matrix.column(name)
		own, other := rival.mean(column), baseline.mean(column)
		if own != nil && other != nil && own.Value+other.Value > 0 {
			costs = append(costs, fmt.Sprintf("its %s is %s against %s",
				inSentence(figure.Title), figure.Spell(own.Value), figure.Spell(other.Value)))
		}
	}
	if costs == nil {
		return ""
	}
	return prose.List(costs) + "."
}

// inSentence lowers the capital that starts a title, unless it starts an abbreviation.
func inSentence(title string) string {
	if len(title) < 2 || title[:2] == strings.ToUpper(title[:2]) {
		return title
	}
	return strings.ToLower(title[:1]) + title[1:]
}
