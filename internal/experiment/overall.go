package experiment

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Overall is one figure of one value against the baseline's, over all the heap sizes: for one program, or
// as the geometric mean of a group of them. It has no mean and no share of the oracle's gain.
type Overall struct {
	Result
	// Program is empty for a group, and if there is only one.
	Program string `json:"program"`
	// Group is the one that is averaged, or that the program is in.
	Group Group `json:"group"`
	// BaselineOutOfMemory is the baseline's runs that did not complete.
	BaselineOutOfMemory int `json:"baseline_out_of_memory"`
	// BySize has the ratio in each heap size, or nil where a program has none.
	BySize []*float64 `json:"ratio_by_heap_size"`

	// elsewhere is the verdict on the heaps in which both sides completed.
	elsewhere Verdict
}

// Group names some of the programs.
type Group string

// The groups. If no program is held out, there is only the first.
const (
	AllPrograms Group = "all"
	HeldOut     Group = "held out"
	NotHeldOut  Group = "not held out"
)

// Partial reports whether runs that ran out of memory are missing from the ratio.
func (o Overall) Partial() bool { return o.OutOfMemory+o.BaselineOutOfMemory > 0 }

// HeapSizes returns those that [Overall.BySize] follows. It has one empty value if the size is not varied.
func (c Comparison) HeapSizes() Axis { return Axis{HeapKey, c.matrix.sizes} }

// Programs returns how many programs are averaged.
func (c Comparison) Programs() int { return len(c.matrix.programs) }

// scope is the programs of one line of the overall results.
type scope struct {
	program string
	group   Group
	members []int
}

// scopes lists each group's programs and then the group, and last all the programs.
func (m matrix) scopes(heldOutNames []string) ([]scope, error) {
	heldOut, err := heldOutAmong(m.programs, heldOutNames)
	if err != nil || len(m.programs) == 1 {
		return []scope{{m.programs[0], AllPrograms, []int{0}}}, err
	}
	groups := []Group{AllPrograms}
	if len(heldOutNames) > 0 {
		groups = []Group{NotHeldOut, HeldOut, AllPrograms}
	}
	var scopes []scope
	for _, group := range groups {
		whole := scope{group: group}
		for i, name := range m.programs {
			if group != AllPrograms && heldOut[i] != (group == HeldOut) {
				continue
			}
			whole.members = append(whole.members, i)
			if group != AllPrograms || len(groups) == 1 {
				scopes = append(scopes, scope{name, group, []int{i}})
			}
		}
		scopes = append(scopes, whole)
	}
	return scopes, nil
}

func (c *Comparison) addOverall() error {
	m := c.matrix
	scopes, err := m.scopes(c.question.HeldOut)
	if err != nil || len(m.programs) == 1 && len(m.sizes) == 1 {
		return err
	}
	for _, block := range m.blocks {
		for _, figure := range c.question.Figures {
			for _, scope := range scopes {
				for _, rival := range block.sides[1:] {
					o := m.overall(duel{rival, block.sides[0], m.column(figure)}, scope.members)
					o.Where, o.Figure, o.Value, o.Clairvoyant = block.where, figure, rival.value, rival.clairvoyant()
					o.Program, o.Group = scope.program, scope.group
					c.Overall = append(c.Overall, o)
				}
			}
		}
	}
	return nil
}

// duel is one figure of a value against the baseline's.
type duel struct {
	rival, baseline side
	column          int
}

// pair is the runs of both sides of a duel, for one program in one heap size.
type pair struct{ rival, baseline configuration }

func (d duel) pair(program, size int) pair {
	return pair{d.rival.runs[program][size], d.baseline.runs[program][size]}
}

func (m matrix) overall(d duel, programs []int) Overall {
	var o Overall
	var rivalAlone, baselineAlone bool // ran out of memory in some heap more often than the other side
	for _, program := range programs {
		for size := range m.sizes {
			p := d.pair(program, size)
			own, other := p.rival.outOfMemory(), p.baseline.outOfMemory()
			o.OutOfMemory, o.BaselineOutOfMemory = o.OutOfMemory+own, o.BaselineOutOfMemory+other
			rivalAlone, baselineAlone = rivalAlone || own > other, baselineAlone || other > own
			if m.counts(d, program, size) {
				o.Pairs += len(p.rival)
			}
		}
	}
	o.Verdict = Unknown
	if logs := m.tabulate(d, programs, logRatios); logs != nil {
		o.Ratio = crossedMean(logs).exp()
		o.Verdict = judge(*o.Ratio, 1)
	} else if gaps := m.tabulate(d, programs, differences); gaps != nil {
		o.Verdict = cmp.Or(unanimous(slices.Concat(gaps...)), judge(crossedMean(gaps), 0))
	}
	o.elsewhere = o.Verdict
	// No saving in the heaps that both sides complete in makes up for a failure in another.
	switch {
	case rivalAlone:
		o.Verdict = Fails
	case baselineAlone:
		o.Verdict = BaselineFails
	case o.Partial() && o.Verdict == Unknown:
		o.Verdict = Fails
	}
	for size := range m.sizes {
		o.BySize = append(o.BySize, d.ratioIn(size, programs))
	}
	return o
}

// signTestPairs is the fewest differences whose all having one sign is chance less than 5 times in 100.
const signTestPairs = 6

// unanimous returns the verdict of a sign test in which no pair dissents, or "". Stalls need it: they are 0 in most
// heaps and huge in a few, so that Student's interval holds 0 even against a collector that never stalls.
func unanimous(gaps []float64) Verdict {
	// Averaging over programs leaves a rounding error where there is no difference.
	noise := 1e-9 * max(slices.Max(gaps), -slices.Min(gaps))
	gaps = slices.DeleteFunc(gaps, func(gap float64) bool { return math.Abs(gap) <= noise })
	switch {
	case len(gaps) < signTestPairs:
		return ""
	case slices.Min(gaps) > 0:
		return Higher
	case slices.Max(gaps) < 0:
		return Lower
	}
	return ""
}

// counts reports whether a heap size is part of a program's overall result. Both sides must give the figure
// under every seed. And sizes that the collectors round to the same heap count once: they are the same
// runs, and would narrow the interval for nothing.
func (m matrix) counts(d duel, program, size int) bool {
	p := d.pair(program, size)
	for earlier := range size {
		e := d.pair(program, earlier)
		if heap := m.heap(p.rival); heap > 0 && heap == m.heap(e.rival) && m.heap(p.baseline) == m.heap(e.baseline) {
			return false
		}
	}
	return p.rival.gives(d.column) && p.baseline.gives(d.column)
}

// tabulate returns the programs' mean contrast between the sides, with a row for each heap size and a
// column for each seed. It returns nil if a contrast is nil, or some program has no size that counts.
//
// Every program weighs the same, however many of its sizes count. One that lacks a size stands at its own
// mean there, and its departures from that mean in the other sizes are scaled up to match.
func (m matrix) tabulate(d duel, programs []int, contrast func(rival, baseline []float64) []float64) [][]float64 {
	contrasts := make([]map[int][]float64, len(programs)) // by size
	var sizes []int
	for i, program := range programs {
		contrasts[i] = map[int][]float64{}
		for size := range m.sizes {
			if !m.counts(d, program, size) {
				continue
			}
			p := d.pair(program, size)
			contrasts[i][size] = contrast(p.rival.figure(d.column), p.baseline.figure(d.column))
			if contrasts[i][size] == nil {
				return nil
			}
			sizes = append(sizes, size)
		}
		if len(contrasts[i]) == 0 {
			return nil
		}
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	table := make([][]float64, len(sizes))
	for row := range table {
		table[row] = make([]float64, len(d.rival.runs[0][0]))
	}
	for _, bySize := range contrasts {
		addProgram(table, sizes, bySize, 1/float64(len(programs)))
	}
	return table
}

// addProgram adds one program's contrasts, with a weight, to a table that has a row for each of the sizes.
func addProgram(table [][]float64, sizes []int, bySize map[int][]float64, weight float64) {
	var all []float64
	for _, size := range sizes {
		all = append(all, bySize[size]...)
	}
	centre, scale := stat.Mean(all, nil), float64(len(sizes))/float64(len(bySize))
	for row, size := range sizes {
		for seed := range table[row] {
			value := centre
			if bySeed, ok := bySize[size]; ok {
				value += scale * (bySeed[seed] - centre)
			}
			table[row][seed] += weight * value
		}
	}
}

// ratioIn returns the geometric mean of some programs' ratios in one heap size, or nil if one has none.
func (d duel) ratioIn(size int, programs []int) *float64 {
	var all []float64
	for _, program := range programs {
		p := d.pair(program, size)
		logs := logRatios(p.rival.figure(d.column), p.baseline.figure(d.column))
		if logs == nil || !p.rival.gives(d.column) || !p.baseline.gives(d.column) {
			return nil
		}
		all = append(all, logs...)
	}
	return new(math.Exp(stat.Mean(all, nil)))
}
