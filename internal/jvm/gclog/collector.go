package gclog

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
)

// Collector is one whose log can be read.
type Collector struct {
	// Name is as in a run's summary, and Title is for people.
	Name, Title string
	// Kinds are its pauses, in the order in which they are reported.
	Kinds []sim.PauseKind
	// Young is its everyday pause, and Full the one that collects the whole heap. Reclaiming ends a
	// round of work on old garbage short of that, and is empty if it has none.
	Young, Reclaiming, Full sim.PauseKind

	// product is what a version is the version of.
	product string
	// round names the work that Reclaiming ends, and noRound says that the log has no such work.
	round, noRound string
	// timeNeeds is what a log must have to show the time between pauses.
	timeNeeds string
	// cycle and failure are its words for a concurrent cycle and an evacuation failure.
	cycle, failure string
	// survivors is where a young pause copies to, and agesAdvice how to see their ages.
	survivors, agesAdvice string
}

// The collectors. SerialOrParallel is for a log that has lost its header and has no detail to tell
// the two apart. Unnamed is for one that has only full collections, which all of HotSpot's log alike.
var (
	G1 = &Collector{
		Name: "g1", Title: "G1", product: "JDK", timeNeeds: "two pauses with time stamps",
		Kinds: []sim.PauseKind{sim.Young, sim.Mixed, sim.Remark, sim.Cleanup, sim.Full},
		Young: sim.Young, Reclaiming: sim.Mixed, Full: sim.Full,
		round: "mixed pauses", noRound: "no mixed or full collection",
		cycle: "concurrent cycle", failure: "evacuation failure", survivors: "to survivor regions",
		agesAdvice: "Survival by age needs -Xlog:gc*,gc+age=trace (JDK 8: -XX:+PrintTenuringDistribution).",
	}
	Balanced = &Collector{
		Name: "balanced", Title: "Balanced", product: "OpenJ9", timeNeeds: "two pauses in a row",
		Kinds: []sim.PauseKind{sim.Partial, sim.MarkIncrement, sim.Global},
		Young: sim.Partial, Reclaiming: sim.MarkIncrement, Full: sim.Global,
		round: "global marking", noRound: "no global mark phase or global collection",
		cycle: "global mark phase", failure: "abort",
		agesAdvice: "Eden's survival is unknown: that takes a partial collection with all its figures.",
	}
	ZGC = &Collector{
		Name: "zgc", Title: "ZGC", product: "JDK", timeNeeds: "time stamps",
		Kinds:      []sim.PauseKind{zgc.MarkStart, zgc.MarkEnd, zgc.RelocateStart},
		agesAdvice: "Pauses, the bytes allocated and copied, and survival by age need -Xlog:gc*.",
	}
	Serial = generational("serial", "Serial",
		"Survival by age needs -Xlog:gc*,gc+age=trace (JDK 8: -XX:+PrintTenuringDistribution).")
	Parallel = generational("parallel", "Parallel",
		"Parallel logs no age table, so survival by age is unknown.")
	SerialOrParallel = generational("serial-or-parallel", "Serial or Parallel", namingAdvice)
	Unnamed          = &Collector{
		Title: "HotSpot", product: "JDK", timeNeeds: "two pauses with time stamps",
		Kinds: []sim.PauseKind{sim.Young, sim.Remark, sim.Full}, Young: sim.Young, Full: sim.Full,
		noRound: "no full collection", failure: "evacuation failure", agesAdvice: namingAdvice,
	}
)

const namingAdvice = "The log does not name its collector. -Xlog:gc* (JDK 8: -XX:+PrintGCDetails) would."

func generational(name, title, agesAdvice string) *Collector {
	return &Collector{
		Name: name, Title: title, product: "JDK", timeNeeds: "two pauses with time stamps",
		Kinds: []sim.PauseKind{sim.Young, sim.Full}, Young: sim.Young, Full: sim.Full,
		noRound: "no full collection", failure: "promotion failure", survivors: "to survivor space",
		agesAdvice: agesAdvice,
	}
}
