// Package report owns what a run prints besides its tables: the summary with its figures, and the
// record of each pause as JSON, CSV or HotSpot's unified log.
package report

import (
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Version is the version of the summary's format. Keys may be added without raising it.
const Version = 1

// Summary is every number that a run gives: the simulator's totals, and what a [Meter] drew from its
// pauses. [Figures] says what each one means, and whether it leaves out the warm-up.
type Summary struct {
	Version int `json:"version"`
	sim.Summary

	HeapSize   units.Bytes `json:"heap_bytes"`
	RegionSize units.Bytes `json:"region_bytes"`
	Warmup     units.Bytes `json:"warmup_bytes"`
	Machine    *Machine    `json:"machine,omitempty"`
	Costs      CostSource  `json:"costs,omitempty"`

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

	FinalCommitted  units.Bytes `json:"final_committed_bytes"`
	PauseCount      int         `json:"pause_count"`
	WholeHeapPauses int         `json:"whole_heap_pauses"`
	CopiedBytes     units.Bytes `json:"copied_bytes"`
	PromotedEarly   units.Bytes `json:"promoted_early_bytes"`
	DirectToOld     units.Bytes `json:"direct_to_old_bytes"`
	OverflowedSets  int         `json:"overflowed_sets"`

	// FragmentationPercent is the mean share of the heap that was stranded when an allocation found no room.
	FragmentationPercent float64 `json:"fragmentation_percent"`

	// DeadSurvivors is the bytes that evacuations kept only for the sake of dead objects elsewhere.
	DeadSurvivors units.Bytes `json:"dead_survivor_bytes"`

	// LongestStop is the longest that the program stood still, in a pause or a stall.
	LongestStop units.Millis `json:"longest_stop_ms"`
	// MeanFootprint is the regions in use, in bytes, averaged over the time between pauses.
	MeanFootprint units.Bytes `json:"mean_footprint_bytes"`

	// Timeline has the pauses and the stalls after the warm-up.
	Timeline Timeline `json:"-"`

	definition collector.Definition
	absent     []string
	// initialSize is 0 for a heap that does not resize.
	initialSize units.Bytes
	hasPLABs    bool
	// compacted is the part of CopiedBytes that slid within its regions.
	compacted units.Bytes
}

// CostSource says where the costs behind a run's times come from.
type CostSource string

// Custom costs are the defaults with some set by hand. Paced ones are the defaults with the program's pace from
// the log of another kind of collector.
const (
	DefaultCosts    CostSource = "default"
	CalibratedCosts CostSource = "calibrated"
	CustomCosts     CostSource = "custom"
	PacedCosts      CostSource = "paced"
)

// Machine is the computer by which a JVM's ergonomics chose what its command line left unsaid.
type Machine struct {
	Memory     units.Bytes `json:"memory_bytes"`
	Processors int         `json:"processors"`
	// Assumed names the keys that nothing described, and so are at their defaults.
	Assumed []string `json:"-"`
}

// kinds returns the run's kinds of pause: the collector's in its own order, and then any that its
// definition left out.
func (s Summary) kinds() []sim.PauseKind {
	kinds := s.definition.PauseKinds()
	for _, kind := range slices.Sorted(maps.Keys(s.Pauses)) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// WriteJSON writes the summary as one indented object.
func (s Summary) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// Columns returns the value of every figure, in the order of [Figures]. The pauses counted are of
// the given kinds, which other runs may have, and of the run's own.
func (s Summary) Columns(kinds ...sim.PauseKind) []Column {
	values := map[string]Column{}
	for _, column := range flatten(nil, "", reflect.ValueOf(s), true) {
		values[column.Name] = column
	}
	var columns []Column
	for _, figure := range Figures(slices.Concat(kinds, s.kinds())...) {
		column := values[figure.Name]
		if kind, ok := strings.CutPrefix(figure.Name, kindPrefix); ok {
			n := s.Pauses[sim.PauseKind(kind)]
			column = Column{Name: figure.Name, Text: strconv.Itoa(n), Value: float64(n), Known: true}
		}
		if !s.Has(figure.Name) {
			column = Column{Name: figure.Name}
		}
		columns = append(columns, column)
	}
	return columns
}
