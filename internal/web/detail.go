package web

import (
	"maps"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/observe/explain"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

// detail is everything that the page shows of one pause. Regions and moves are held by column,
// which deflates best.
type detail struct {
	Sentences []string `json:"sentences"`

	Before columns `json:"before"`
	// After has only the regions in Changed.
	Changed []region.ID `json:"changed"`
	After   columns     `json:"after"`
	Chosen  []choice    `json:"chosen"`
	Moves   moves       `json:"moves"`
	Since   interval    `json:"since"`

	Table    []tableRow `json:"table,omitempty"`
	Tenuring *tenuring  `json:"tenuring,omitempty"`
	PLABs    []buffers  `json:"plabs,omitempty"`
	NUMA     []matrix   `json:"numa,omitempty"`
}

type columns struct {
	Kind     []int           `json:"kind"`
	Tracking []int           `json:"tracking"`
	Age      []region.Age    `json:"age"`
	Node     []numa.Node     `json:"node"`
	Serial   []region.Serial `json:"serial"`
	Used     []units.Bytes   `json:"used"`
	Dead     []units.Bytes   `json:"dead"`
	Waste    []units.Bytes   `json:"waste"`
	// Uncommitted lists the places in the other columns of the regions that the heap lacks.
	Uncommitted []int `json:"uncommitted,omitempty"`
	// Continues is by place too, and has the serial of the first region of a page for each further one.
	Continues map[int]region.Serial `json:"continues,omitempty"`
}

// choice is the regions that were chosen for one and the same reason.
type choice struct {
	Reason  collectionset.Reason `json:"reason"`
	Why     string               `json:"why"`
	Regions []region.ID          `json:"regions"`
}

type moves struct {
	From  []region.ID   `json:"from"`
	To    []region.ID   `json:"to"`
	Bytes []units.Bytes `json:"bytes"`
}

type tableRow struct {
	Label string   `json:"label"`
	Cells []string `json:"cells"`
}

type tenuring struct {
	Bytes     []units.Bytes `json:"bytes"`
	Threshold region.Age    `json:"threshold"`
	// Desired is 0 under a collector that sets its threshold in another way.
	Desired  units.Bytes `json:"desired"`
	Overflow units.Bytes `json:"overflow"`
}

// buffers splits the space that one destination took. Unlike HotSpot's, Used leaves out the padding.
type buffers struct {
	Name      string      `json:"name"`
	Size      units.Bytes `json:"size"`
	Refills   int         `json:"refills"`
	Used      units.Bytes `json:"used"`
	Direct    units.Bytes `json:"direct"`
	Padding   units.Bytes `json:"padding"`
	Wasted    units.Bytes `json:"wasted"`
	Unused    units.Bytes `json:"unused"`
	RegionEnd units.Bytes `json:"regionEnd"`
}

// matrix has a row for each node asked for, and a last one for any node.
type matrix struct {
	Name    string    `json:"name"`
	Percent float64   `json:"percent"`
	Rows    [][]int64 `json:"rows"`
}

func detailOf(definition collector.Definition, config sim.Config, s shot) detail {
	p := s.Pause
	d := detail{
		Sentences: orEmpty(explain.Pause(definition, config, p).Sentences),
		Before:    columnsOf(p.Before), Changed: []region.ID{},
		Chosen: choicesOf(p), Moves: movesOf(p.Moves), Since: intervalOf(s), Table: rowsOf(s.table),
		PLABs: append(buffersOf("Survivor", p.SurvivorPLAB), buffersOf("Old", p.OldPLAB)...),
	}
	if s.filler > p.FloatingGarbage/100 {
		d.Sentences = append(d.Sentences, "The collector has found "+s.filler.Rounded()+" of it, and gets that "+
			"space back when it collects those regions.")
	}
	var changed []sim.RegionState
	for id, after := range p.After {
		if after != p.Before[id] {
			d.Changed, changed = append(d.Changed, region.ID(id)), append(changed, after)
		}
	}
	d.After = columnsOf(changed)
	if t := p.Tenuring; t != nil {
		d.Tenuring = &tenuring{orEmpty(t.AgeTable), t.Threshold, t.DesiredSize, t.Overflow}
	}
	if p.NUMA != nil {
		d.NUMA = append(matrixOf("placement", p.NUMA.Placement), matrixOf("copying", p.NUMA.WorkerLocality)...)
	}
	return d
}

// tables returns the set of those that the page can make of a detail.
func (d detail) tables() map[scenario.Panel]bool {
	has := map[scenario.Panel]bool{
		"tgc": d.Table != nil, "ages": d.Tenuring != nil, "plabs": d.PLABs != nil, "numa": d.NUMA != nil,
		"flows": len(d.Moves.From)+len(d.Since.Moves.From) > 0,
	}
	maps.DeleteFunc(has, func(_ scenario.Panel, found bool) bool { return !found })
	return has
}

// stillOf returns the detail of a heap in which nothing happens.
func stillOf(regions []sim.RegionState) detail {
	return detail{
		Sentences: []string{}, Before: columnsOf(regions), Changed: []region.ID{}, After: columnsOf(nil),
		Chosen: []choice{}, Moves: movesOf(nil),
		Since: interval{Changed: []region.ID{}, Earlier: columnsOf(nil), Moves: movesOf(nil)},
	}
}

func columnsOf(regions []sim.RegionState) columns {
	n := len(regions)
	c := columns{
		Kind: make([]int, n), Tracking: make([]int, n), Age: make([]region.Age, n), Node: make([]numa.Node, n),
		Used: make([]units.Bytes, n), Dead: make([]units.Bytes, n), Waste: make([]units.Bytes, n),
		Serial: make([]region.Serial, n), Continues: map[int]region.Serial{},
	}
	for i, r := range regions {
		c.Kind[i], c.Tracking[i], c.Age[i], c.Node[i] = int(r.Kind), int(r.Tracking), r.Age, r.Node
		c.Used[i], c.Dead[i], c.Waste[i] = r.Used, deadIn(r), wasteIn(r)
		c.Serial[i] = r.Serial
		if r.Continues != 0 {
			c.Continues[i] = r.Continues
		}
		if r.Uncommitted {
			c.Uncommitted = append(c.Uncommitted, i)
		}
	}
	return c
}

// choicesOf counts all the regions of a humongous object or of a page as chosen, where a collection set
// names only the first.
func choicesOf(p *sim.Pause) []choice {
	choices := []choice{}
	index := map[collectionset.Choice]int{}
	further := map[region.Serial][]region.ID{}
	for id, state := range p.Before {
		if state.Continues != 0 {
			further[state.Continues] = append(further[state.Continues], region.ID(id))
		}
	}
	for _, c := range p.CollectionSet {
		if p.Before[c.Region].Kind == region.HumongousTail {
			continue
		}
		grounds := c
		grounds.Region = region.None
		i, known := index[grounds]
		if !known {
			i, index[grounds] = len(choices), len(choices)
			choices = append(choices, choice{Reason: c.Reason, Why: explain.Choice(c)})
		}
		choices[i].Regions = append(choices[i].Regions, c.Region)
		choices[i].Regions = append(choices[i].Regions, further[p.Before[c.Region].Serial]...)
		for id := c.Region + 1; int(id) < len(p.Before) && p.Before[id].Kind == region.HumongousTail; id++ {
			choices[i].Regions = append(choices[i].Regions, id)
		}
	}
	return choices
}

// movesSince returns those of the phases that have ended since the previous pause.
func movesSince(p *sim.Pause) (all []heap.Move) {
	for _, phase := range p.Since.Phases {
		all = append(all, phase.Moves...)
	}
	return all
}

func movesOf(all []heap.Move) moves {
	n := len(all)
	m := moves{From: make([]region.ID, n), To: make([]region.ID, n), Bytes: make([]units.Bytes, n)}
	for i, move := range all {
		m.From[i], m.To[i], m.Bytes[i] = move.From, move.To, move.Bytes
	}
	return m
}

func rowsOf(table []tgc.Row) []tableRow {
	var rows []tableRow
	for _, row := range table {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = strings.TrimSpace(cell)
		}
		rows = append(rows, tableRow{strings.TrimSpace(row.Label), cells})
	}
	return rows
}

// buffersOf returns no element for a destination that the pause did not have, or that has no buffers
// and no padding to show.
func buffersOf(name string, s *plab.Stats) []buffers {
	if s == nil || s.Size == 0 && s.Refills == 0 && s.DirectAllocated == 0 && s.Padding == 0 {
		return nil
	}
	return []buffers{{
		Name: name, Size: s.Size, Refills: s.Refills, Used: s.Used - s.Padding, Direct: s.DirectAllocated,
		Padding: s.Padding, Wasted: s.Wasted, Unused: s.Unused, RegionEnd: s.RegionEndWaste,
	}}
}

// matrixOf returns no element for a matrix that has counted nothing.
func matrixOf(name string, m numa.Matrix) []matrix {
	if m.Total().Requests == 0 {
		return nil
	}
	rows := make([][]int64, m.Nodes()+1)
	for i := range rows {
		requested := numa.Node(i)
		if i == m.Nodes() {
			requested = numa.Any
		}
		for obtained := range numa.Node(m.Nodes()) {
			rows[i] = append(rows[i], m.Count(requested, obtained))
		}
	}
	return []matrix{{Name: name, Percent: m.Total().Percent(), Rows: rows}}
}
