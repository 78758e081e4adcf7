// Package plab owns promotion-local allocation buffers: the private stretch of a region into
// which one GC worker copies objects. It has the rules that choose between a buffer and a direct
// allocation, the account of every wasted byte, and HotSpot's resizing.
package plab

import "github.com/regionsim/regionsim/units"

// Config holds HotSpot's PLAB flags.
type Config struct {
	// YoungSize is a worker's first survivor buffer (YoungPLABSize).
	YoungSize units.Words `yaml:"young_size"`
	// OldSize is a worker's first old buffer (OldPLABSize).
	OldSize units.Words `yaml:"old_size"`
	// MinSize is the smallest buffer, less its end reserve (MinTLABSize).
	MinSize units.Bytes `yaml:"min_size"`
	// Resize adapts both sizes after every pause (ResizePLAB).
	Resize bool `yaml:"resize"`
	// BufferWastePercent decides between a new buffer and a direct allocation (ParallelGCBufferWastePct).
	BufferWastePercent int `yaml:"buffer_waste_percent"`
	// TargetWastePercent is the waste that resizing aims for (TargetPLABWastePct).
	TargetWastePercent int `yaml:"target_waste_percent"`
	// LastOccupancyPercent is how full the last buffer is expected to be (G1LastPLABAverageOccupancy).
	LastOccupancyPercent float64 `yaml:"last_occupancy_percent"`
	// WeightPercent is the weight of the newest sample in resizing (PLABWeight).
	WeightPercent int `yaml:"weight_percent"`
}

// DefaultConfig returns HotSpot's defaults.
func DefaultConfig() Config {
	return Config{
		YoungSize: 4096, OldSize: 1024, MinSize: 2 * units.KiB, Resize: true,
		BufferWastePercent: 10, TargetWastePercent: 10, LastOccupancyPercent: 50, WeightPercent: 75,
	}
}
