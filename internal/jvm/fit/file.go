package fit

import (
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// file is what a fitted scenario says.
type file struct {
	Collector *gclog.Collector
	JDK       int
	Machine   gclog.Machine
	Flags     string
	Cost      sim.CostModel
	Warmup    units.Bytes
	Threads   int
	Phases    []filePhase
	// Fitted and Notes are left out of a trial.
	Fitted *scenario.Fitted
	Notes  []string
}

type filePhase struct {
	Name        string
	Allocate    units.Bytes
	Collect     sim.Scope
	Populations []population
	// Phases, if there are any, take the place of Populations.
	Phases []filePhase
	// Repeat is 0 for a phase that runs once.
	Repeat int
}

type population struct {
	Name     string
	Share    float64
	Size     units.Bytes
	Lifetime string
	// Count, unless it is 0, takes the place of Share.
	Count int64
}

func (m *model) file(t tuning, w window) file {
	f := file{
		Collector: m.log.Collector, JDK: m.jvm.JDK, Machine: m.log.Longest().JVM.Machine,
		Flags: m.jvm.CommandLine(t.young), Cost: m.cost, Warmup: w.warmup, Phases: w.phases, Threads: m.threads,
	}
	f.Cost.MarkingCPUs, f.Cost.JitterPercent = t.marking*f.Cost.MarkingCPUs, t.jitter
	return f
}
