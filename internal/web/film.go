package web

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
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
	// Marks is set for a step of a marking cycle.
	Marks bool  `json:"marks,omitempty"`
	Ages  []int `json:"ages,omitempty"`
	// Detail is a deflated [detail]. The page inflates only the frame that it shows.
	Detail []byte `json:"detail,omitempty"`
	// Plain takes its place in a run that is compressed as a whole.
	Plain json.RawMessage `json:"plain,omitempty"`
	// Objects is set if the heap held few enough of them.
	Objects *closeUp `json:"objects,omitempty"`

	// landmark marks a frame that thinning spares.
	landmark bool
}

// size is an upper bound on the frame's JSON.
func (f frame) size() int {
	return 180 + 4*len(f.Ages) + base64.StdEncoding.EncodedLen(len(f.Detail))
}

// shot is a pause from which a frame can be made.
type shot struct {
	*sim.Pause
	table []tgc.Row
	// filler is the garbage that the collector has found and not yet won back.
	filler units.Bytes
	// earlier is the heap as the previous pause left it, and earlierClock that pause's clock.
	earlier      []sim.RegionState
	earlierClock units.Bytes
}

// outlasts compares durations as the page has them, so that the film and the charts agree on a tie.
func (s shot) outlasts(other shot) bool {
	return other.Pause == nil || toMicros(s.Duration) > toMicros(other.Duration)
}

// film keeps a frame of the longest of every stride pauses, and doubles the stride when the frames
// outgrow the budget. It also keeps landmarks: the first pause of each kind, and those in trouble.
type film struct {
	definition     collector.Definition
	config         sim.Config
	stride, budget int

	// frames is in the order of the pauses.
	frames []frame
	size   int
	seen   []pauseClass
	// tables has those that any frame has had.
	tables map[scenario.Panel]bool
	// troubleSize is the bytes of the frames that were kept for their trouble, and troubleLost is set
	// once one was not.
	troubleSize int
	troubleLost bool
	// longest is of the present group of stride pauses, and gets its frame when the group ends.
	longest shot

	deflated bytes.Buffer
	deflater *flate.Writer
}

// pauseClass is what pauses must share to be of one kind.
type pauseClass struct {
	kind    sim.PauseKind
	trouble string
}

func (f *film) add(s shot) error {
	if err := f.keepIfLandmark(s); err != nil {
		return err
	}
	if s.outlasts(f.longest) {
		f.longest = s
	}
	if (s.ID+1)%f.stride != 0 {
		return nil
	}
	err := f.keep(f.longest, false)
	f.longest = shot{}
	for f.size > f.budget && f.stride <= s.ID {
		f.thin()
	}
	return err
}

// keepIfLandmark gives trouble half of the budget at most, since a run may have nothing else.
func (f *film) keepIfLandmark(s shot) error {
	own := pauseClass{s.Kind, troubleOf(f.definition, s.Pause)}
	switch {
	case !slices.Contains(f.seen, own):
		f.seen = append(f.seen, own)
		return f.keep(s, true)
	case own.trouble == "":
		return nil
	case f.troubleSize > f.budget/2:
		f.troubleLost = true
		return nil
	}
	before := f.size
	err := f.keep(s, true)
	f.troubleSize += f.size - before
	return err
}

func (f *film) thin() {
	f.stride *= 2
	longest := map[int]frame{}
	for _, each := range f.frames {
		if best, found := longest[each.ID/f.stride]; !found || each.Duration > best.Duration {
			longest[each.ID/f.stride] = each
		}
	}
	f.frames = slices.DeleteFunc(f.frames, func(old frame) bool {
		drop := !old.landmark && longest[old.ID/f.stride].ID != old.ID
		if drop {
			f.size -= old.size()
		}
		return drop
	})
}

// keep makes a frame of a shot, unless it is empty or has one.
func (f *film) keep(s shot, landmark bool) error {
	if s.Pause == nil {
		return nil
	}
	at, kept := slices.BinarySearchFunc(f.frames, s.ID, func(each frame, id int) int { return each.ID - id })
	if kept {
		return nil
	}
	d := detailOf(f.definition, f.config, s)
	maps.Copy(f.tables, d.tables())
	packed, err := f.deflate(d)
	if err != nil {
		return err
	}
	next := frame{
		ID: s.ID, Kind: s.Kind, Clock: s.Clock, Duration: toMicros(s.Duration), Trouble: troubleOf(f.definition, s.Pause),
		Marks: f.definition.Kind(s.Kind).Has(collector.Marks), Ages: agesOf(s.Pause), Detail: packed, landmark: landmark,
	}
	f.frames, f.size = slices.Insert(f.frames, at, next), f.size+next.size()
	return nil
}

// finish returns the frames, among them those of the given shots.
func (f *film) finish(wanted ...shot) ([]frame, error) {
	for _, s := range append(wanted, f.longest) {
		if err := f.keep(s, true); err != nil {
			return nil, err
		}
	}
	return f.frames, nil
}

func (f *film) deflate(d any) (packed []byte, err error) {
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
