package web

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

// filmBudget is the bytes of JSON that the frames may take. With the charts and the assets a page
// stays under 20 MB.
const filmBudget = 15_000_000

// frame is one pause that the map can show.
type frame struct {
	ID       int           `json:"id"`
	Kind     sim.PauseKind `json:"kind"`
	Clock    units.Bytes   `json:"clock"`
	Duration units.Millis  `json:"ms"`
	Trouble  string        `json:"trouble,omitempty"`
	Ages     []int         `json:"ages,omitempty"`
	// Detail is a deflated [detail]. The page inflates only the frame that it shows.
	Detail []byte `json:"detail"`

	// landmark marks the first pause of its kind and trouble, which thinning spares.
	landmark bool
}

// size is an upper bound on the frame's JSON.
func (f frame) size() int {
	return 160 + 4*len(f.Ages) + base64.StdEncoding.EncodedLen(len(f.Detail))
}

// film keeps a frame of every stride-th pause, and doubles the stride when they outgrow the budget.
type film struct {
	definition     collector.Definition
	config         sim.Config
	stride, budget int

	frames []frame
	size   int
	seen   []pauseClass
	// skipped is the latest pause if it has no frame. It gets one if it turns out to be the last.
	skipped      *sim.Pause
	skippedTable []tgc.Row

	deflated bytes.Buffer
	deflater *flate.Writer
}

// pauseClass is what pauses must share for only the first of them to be a landmark.
type pauseClass struct {
	kind    sim.PauseKind
	trouble string
}

func (f *film) add(p *sim.Pause, table []tgc.Row) error {
	own := pauseClass{p.Kind, troubleOf(f.definition, p)}
	landmark := !slices.Contains(f.seen, own)
	if landmark {
		f.seen = append(f.seen, own)
	} else if p.ID%f.stride != 0 {
		f.skipped, f.skippedTable = p, table
		return nil
	}
	// Thinning comes first, so that it cannot drop the frame that may be the last.
	for f.size > f.budget && f.stride <= p.ID {
		f.thin()
	}
	return f.keep(p, table, landmark)
}

func (f *film) thin() {
	f.stride *= 2
	f.frames = slices.DeleteFunc(f.frames, func(old frame) bool {
		drop := !old.landmark && old.ID%f.stride != 0
		if drop {
			f.size -= old.size()
		}
		return drop
	})
}

func (f *film) keep(p *sim.Pause, table []tgc.Row, landmark bool) error {
	packed, err := f.deflate(detailOf(f.definition, f.config, p, table))
	if err != nil {
		return err
	}
	next := frame{
		ID: p.ID, Kind: p.Kind, Clock: p.Clock, Duration: toMicros(p.Duration), Trouble: troubleOf(f.definition, p),
		Ages: agesOf(p), Detail: packed, landmark: landmark,
	}
	f.frames, f.size, f.skipped = append(f.frames, next), f.size+next.size(), nil
	return nil
}

func (f *film) finish() ([]frame, error) {
	if f.skipped != nil {
		if err := f.keep(f.skipped, f.skippedTable, false); err != nil {
			return nil, err
		}
	}
	return f.frames, nil
}

func (f *film) deflate(d detail) (packed []byte, err error) {
	if f.deflater == nil {
		if f.deflater, err = flate.NewWriter(nil, flate.BestSpeed); err != nil {
			return nil, err
		}
	}
	f.deflated.Reset()
	f.deflater.Reset(&f.deflated)
	if err := json.NewEncoder(f.deflater).Encode(d); err != nil {
		return nil, err
	}
	err = f.deflater.Close()
	return bytes.Clone(f.deflated.Bytes()), err
}

// emptyAge stands for an age that holds nothing.
const emptyAge = -1

// agesOf returns a column of the chart by age, in percent: the rate of return, or the share of
// survivor space. It is nil for a pause that has no such table.
func agesOf(p *sim.Pause) []int {
	var parts, wholes []float64
	if groups, ages := report.Groups(p); ages > 0 {
		parts, wholes = make([]float64, ages), make([]float64, ages)
		for _, g := range groups {
			parts[g.Age] += float64(g.RegionsBefore) * max(0, 1-g.SurvivalRate)
			wholes[g.Age] += float64(g.RegionsBefore)
		}
	} else if t := p.Tenuring; t != nil {
		space := float64(t.SurvivorSpace)
		for _, held := range t.AgeTable {
			parts, wholes = append(parts, float64(held)), append(wholes, space*float64(min(1, held)))
		}
	}
	var percents []int
	for age, whole := range wholes {
		percents = append(percents, emptyAge)
		if whole > 0 {
			percents[age] = int(math.Round(100 * min(1, parts[age]/whole)))
		}
	}
	return percents
}
