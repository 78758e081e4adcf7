package experiment

import (
	"slices"

	"github.com/regionsim/regionsim/units"
)

// matrix is a finished table, laid out for comparing its first key over programs and heap sizes.
type matrix struct {
	// programs and sizes each have one empty name if they are not varied, or are what is compared.
	programs, sizes []string
	// blocks has one for each combination of the remaining keys.
	blocks  []block
	figures []string
}

type block struct {
	where string
	sides []side // the baseline's first
}

// side is the runs of one value of the compared key.
type side struct {
	value string
	runs  [][]configuration // by program, then by heap size
}

func (s side) clairvoyant() bool {
	return slices.ContainsFunc(slices.Concat(s.runs...), configuration.clairvoyant)
}

func newMatrix(t *Table, all []configuration) matrix {
	axes := axesOf(t.keys(), all)
	programAt, sizeAt := slices.IndexFunc(axes, variesProgram), slices.Index(t.keys(), HeapKey)
	m := matrix{programs: []string{""}, sizes: []string{""}, figures: t.figures()}
	if programAt > 0 {
		m.programs = programNames(axes[programAt])
	}
	if sizeAt > 0 {
		m.sizes = axes[sizeAt].Values
	}
	blockAt := map[string]int{}
	for _, c := range all {
		where := settings(t.keys(), c.values(), func(i int) bool { return i > 0 && i != programAt && i != sizeAt })
		if _, seen := blockAt[where]; !seen {
			blockAt[where], m.blocks = len(m.blocks), append(m.blocks, m.emptyBlock(where, axes[0].Values))
		}
		place := func(axis int) int { return slices.Index(axes[axis].Values, c.values()[axis]) }
		program := 0
		if programAt > 0 {
			program = place(programAt)
		}
		// The rows are in the order of the runs, so the sizes come in their own order.
		runs := m.blocks[blockAt[where]].sides[place(0)].runs
		runs[program] = append(runs[program], c)
	}
	return m
}

func (m matrix) emptyBlock(where string, values []string) block {
	b := block{where: where}
	for _, value := range values {
		b.sides = append(b.sides, side{value, make([][]configuration, len(m.programs))})
	}
	return b
}

// column returns where a figure is in a row's, or -1.
func (m matrix) column(figure string) int { return slices.Index(m.figures, figure) }

// heap returns the real size of a configuration's heap, or 0 if the table does not tell.
func (m matrix) heap(c configuration) units.Bytes {
	if size := c.most(m.column(heapColumn)); size > 0 {
		return units.Bytes(size)
	}
	return 0
}
