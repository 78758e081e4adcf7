// Package report owns what a run prints besides its tables: the summary with its figures, and the
// record of each pause as JSON, CSV or HotSpot's unified log.
package report

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Version is the version of the summary's format. Keys may be added without raising it.
const Version = 1

// Summary is the simulator's totals and the figures that a [Meter] drew from its pauses.
type Summary struct {
	Version int `json:"version"`
	sim.Summary
	Figures

	// Timeline has the pauses after the warm-up.
	Timeline Timeline `json:"-"`
}

// Figures describe a run after its warm-up, and so does the summary's mark/cons ratio.
type Figures struct {
	HeapSize   units.Bytes `json:"heap_bytes"`
	RegionSize units.Bytes `json:"region_bytes"`
	Warmup     units.Bytes `json:"warmup_bytes"`

	// Measured is the simulated time that the figures cover, and MeasuredPause the part spent in pauses.
	Measured      units.Millis `json:"measured_ms"`
	MeasuredPause units.Millis `json:"measured_pause_ms"`
	GCPercent     float64      `json:"gc_percent"`

	PauseP50 units.Millis `json:"pause_p50_ms"`
	PauseP90 units.Millis `json:"pause_p90_ms"`
	PauseP99 units.Millis `json:"pause_p99_ms"`
	PauseMax units.Millis `json:"pause_max_ms"`

	MMU10   float64 `json:"mmu_10ms"`
	MMU100  float64 `json:"mmu_100ms"`
	MMU1000 float64 `json:"mmu_1000ms"`
	BMU10   float64 `json:"bmu_10ms"`
	BMU100  float64 `json:"bmu_100ms"`
	BMU1000 float64 `json:"bmu_1000ms"`

	// PeakFootprint is the most regions in use before or after a pause, or at the end, in bytes.
	PeakFootprint units.Bytes `json:"peak_footprint_bytes"`

	// PLABWaste is the space taken for copies that holds none, and PLABWastePercent its share.
	PLABWaste        units.Bytes `json:"plab_waste_bytes"`
	PLABWastePercent float64     `json:"plab_waste_percent"`
	// Padding was spent on survivor alignment.
	Padding units.Bytes `json:"alignment_padding_bytes"`

	// The floating garbage after a pause is known only with the census.
	MeanFloatingGarbage *units.Bytes `json:"floating_garbage_mean_bytes,omitempty"`
	PeakFloatingGarbage *units.Bytes `json:"floating_garbage_peak_bytes,omitempty"`

	// The match ratios are known only with NUMA nodes. Like HotSpot's, they count from the start.
	NUMAPlacementPercent *float64 `json:"numa_placement_percent,omitempty"`
	NUMALocalityPercent  *float64 `json:"numa_locality_percent,omitempty"`
}

// pauseKinds has those of both collectors, in the order in which they are reported.
var pauseKinds = []sim.PauseKind{
	sim.Partial, sim.MarkIncrement, sim.Global, sim.Young, sim.Mixed, sim.Remark, sim.Cleanup, sim.Full,
}

// WriteJSON writes the summary as one indented object.
func (s Summary) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// Columns returns the figures of a sweep's row. Every summary has the same names in the same order.
func (s Summary) Columns() []Column {
	columns := slices.DeleteFunc(flatten(nil, "", reflect.ValueOf(s.Summary), true), func(c Column) bool {
		return c.Name == "collector" || c.Name == "seed" || c.Name == "outcome"
	})
	for _, kind := range pauseKinds {
		count := s.Pauses[kind]
		columns = append(columns, Column{
			Name: "pauses_" + string(kind), Text: strconv.Itoa(count), Value: float64(count), Known: true,
		})
	}
	return flatten(columns, "", reflect.ValueOf(s.Figures), true)
}
