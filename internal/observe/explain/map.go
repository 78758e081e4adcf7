package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Map draws the heap before a pause, its collection set, and the heap after, side by side. A cell
// is a character that says all there is to say; colour only repeats it.
type Map struct {
	RegionSize units.Bytes
	// Width is the columns available.
	Width int
	Color bool
}

const (
	// maxMapRows keeps a map on one screen. A larger heap has several regions to a cell.
	maxMapRows   = 24
	panelGap     = "  "
	digitMeaning = "age"
)

// A symbol is one cell. Its colours leave out red and green, which colour blindness confuses most.
type symbol struct {
	char       byte
	meaning    string
	background color.Attribute
	// rank decides what a cell of several regions shows: the commonest symbol of the highest rank.
	rank int
}

var kindSymbols = map[region.Kind]symbol{
	region.Free:          {'.', "free", 0, 0},
	region.Eden:          {'E', "eden", color.BgHiYellow, 2},
	region.Survivor:      {'S', "survivor", color.BgHiCyan, 2},
	region.Old:           {'O', "old", color.BgHiBlue, 2},
	region.Humongous:     {'H', "humongous", color.BgHiMagenta, 2},
	region.HumongousTail: {'=', "humongous, continued", color.BgHiMagenta, 2},
	region.Archive:       {'C', "class-sharing archive", color.BgHiBlue, 1},
	region.Leaf:          {'L', "array leaf", color.BgHiMagenta, 2},
}

var (
	uncommitted   = symbol{'_', "not committed", 0, -1}
	notChosen     = symbol{'-', "not chosen", 0, 1}
	reasonLetters = map[collectionset.Reason]byte{
		collectionset.ReasonNursery:           'n',
		collectionset.ReasonRateOfReturn:      'r',
		collectionset.ReasonProjectedSurvival: 'p',
		collectionset.ReasonPayback:           'b',
		collectionset.ReasonCoreSample:        'c',
		collectionset.ReasonDefragmentation:   'd',
		collectionset.ReasonGarbageFirst:      'g',
		collectionset.ReasonRetained:          't',
		collectionset.ReasonOldestFirst:       'a',
		collectionset.ReasonRandom:            'x',
		collectionset.ReasonOracle:            'k',
		collectionset.ReasonGlobal:            'w',
	}
)

func regionSymbol(r sim.RegionState) symbol {
	switch {
	case r.Uncommitted:
		return uncommitted
	case r.Kind != region.Aged:
		return kindSymbols[r.Kind]
	case r.Age <= 1:
		return symbol{'0' + byte(r.Age), digitMeaning, color.BgHiCyan, 2}
	case r.Age <= 9:
		return symbol{'0' + byte(r.Age), digitMeaning, color.BgHiBlue, 2}
	}
	return symbol{'+', "age 10 or more", color.BgHiBlue, 2}
}

func reasonSymbol(reason collectionset.Reason) symbol {
	letter, known := reasonLetters[reason]
	switch {
	case !known:
		return symbol{'*', "the selector's own reason", color.BgHiWhite, 3}
	case reason == collectionset.ReasonNursery:
		return symbol{letter, string(reason), color.BgHiYellow, 2}
	}
	return symbol{letter, string(reason), color.BgHiWhite, 3}
}

// Write draws a pause that has [sim.Snapshots], and nothing for any other.
func (m Map) Write(w io.Writer, p *sim.Pause) error {
	if len(p.Before) == 0 || len(p.After) != len(p.Before) {
		return nil
	}
	// Three panels, each a multiple of 8 cells wide.
	columns := max(1, (m.Width-2*len(panelGap))/3/8) * 8
	perCell := 1
	for len(p.Before) > perCell*columns*maxMapRows {
		perCell *= 2
	}
	panels := panelsOf(p)
	for i := range panels {
		panels[i] = merge(panels[i], perCell)
	}
	columns = min(columns, max(8, len(panels[0])))

	var out strings.Builder
	title := fmt.Sprintf("Map of pause %d (%s). %s", p.ID, p.Kind, m.scale(perCell))
	out.WriteString("\n" + prose.Wrap("", title, m.Width))
	fmt.Fprintf(&out, "%-*s%-*s%s\n", columns+len(panelGap), "Before", columns+len(panelGap), "Chosen", "After")
	for start := 0; start < len(panels[0]); start += columns {
		end := min(start+columns, len(panels[0]))
		gap := strings.Repeat(" ", start+columns-end) + panelGap
		row := func(panel int) string { return m.paint(panels[panel][start:end]) }
		out.WriteString(row(0) + gap + row(1) + gap + row(2) + "\n")
	}
	out.WriteString(m.legend("Heap:   ", slices.Concat(panels[0], panels[2])) + m.legend("Chosen: ", panels[1]))
	_, err := io.WriteString(w, out.String())
	return err
}

func panelsOf(p *sim.Pause) (panels [3][]symbol) {
	for i, before := range p.Before {
		chosen := notChosen
		if before.Kind == region.Free {
			chosen = regionSymbol(before)
		}
		panels[0] = append(panels[0], regionSymbol(before))
		panels[1] = append(panels[1], chosen)
		panels[2] = append(panels[2], regionSymbol(p.After[i]))
	}
	for _, choice := range p.CollectionSet {
		panels[1][choice.Region] = reasonSymbol(choice.Reason)
	}
	return panels
}

func merge(symbols []symbol, perCell int) []symbol {
	var cells []symbol
	for run := range slices.Chunk(symbols, perCell) {
		var counts [128]int
		for _, s := range run {
			counts[s.char]++
		}
		cells = append(cells, slices.MaxFunc(run, func(a, b symbol) int {
			return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(counts[a.char], counts[b.char]))
		}))
	}
	return cells
}

func (m Map) paint(cells []symbol) string {
	var out strings.Builder
	for len(cells) > 0 {
		background := cells[0].background
		var run []byte
		for ; len(cells) > 0 && cells[0].background == background; cells = cells[1:] {
			run = append(run, cells[0].char)
		}
		if !m.Color || background == 0 {
			out.Write(run)
			continue
		}
		c := color.New(color.FgBlack, background)
		c.EnableColor()
		out.WriteString(c.Sprint(string(run)))
	}
	return out.String()
}

// legend explains the symbols that appear. The digits share an entry.
func (m Map) legend(lead string, cells []symbol) string {
	cells = slices.SortedFunc(slices.Values(cells), func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.meaning, b.meaning))
	})
	text, column := lead, len(lead)
	for i, cell := range slices.CompactFunc(cells, func(a, b symbol) bool { return a.meaning == b.meaning }) {
		sample, width := m.paint([]symbol{cell}), 2+len(cell.meaning)
		if cell.meaning == digitMeaning {
			sample, width = "0-9", width+2
		}
		switch {
		case i == 0:
		case column+3+width > m.Width:
			text, column = text+"\n"+strings.Repeat(" ", len(lead)), len(lead)
		default:
			text, column = text+"   ", column+3
		}
		text, column = text+sample+" "+cell.meaning, column+width
	}
	return text + "\n"
}

func (m Map) scale(perCell int) string {
	if perCell == 1 {
		return fmt.Sprintf("A cell is one region of %s, lowest address first.", m.RegionSize.Rounded())
	}
	return fmt.Sprintf("A cell is %s of %s; it is free only if they all are.",
		story.Regions(perCell), m.RegionSize.Rounded())
}
