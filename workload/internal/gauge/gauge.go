// Package gauge passes a workload's progress from the goroutine that runs it to any that watches.
package gauge

import (
	"math"
	"sync/atomic"
)

// Gauge is the share of some work that is done.
type Gauge struct{ bits atomic.Uint64 }

// Set records the share done.
func (g *Gauge) Set(done float64) { g.bits.Store(math.Float64bits(min(1, done))) }

// Progress returns the share last recorded, from 0 to 1.
func (g *Gauge) Progress() float64 { return math.Float64frombits(g.bits.Load()) }
