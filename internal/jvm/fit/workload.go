package fit

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/units"
)

// workload is the program that one tuning makes of the model.
type workload struct {
	// phases and flows go together. They end with those of the model's phases, and before those may
	// come one for the time before the log.
	phases []filePhase
	flows  []inflow
	first  int
	stay   tenure
	warmup units.Bytes
}

func (w workload) phaseOf(i int) filePhase { return w.phases[w.first+i] }
func (w workload) flowOf(i int) inflow     { return w.flows[w.first+i] }

// liveAt returns the bytes that are alive at a moment, but for large objects.
func (w workload) liveAt(at float64) float64 {
	live := w.stay.resident * (w.flows[0].held(at, math.Inf(1)) - w.flows[0].held(at, w.stay.mean))
	for _, flow := range w.flows {
		live += flow.held(at, w.stay.mean) + flow.transientAt(at)
	}
	return live
}

func (m *model) workload(t tuning) workload {
	var w workload
	inherited := (units.Bytes(float64(m.inherited) * t.live)).AlignUp(units.MiB)
	if inherited > 0 {
		w.flows, w.first = []inflow{{-float64(inherited), 0, curve{tenured: 1}}}, 1
	}
	clock := 0.0
	for _, p := range m.phases {
		w.flows = append(w.flows, inflow{clock, clock + p.length, p.curve(t.survival, t.tenure, t.live*m.tailRoom())})
		clock += p.length
	}
	w.stay = fitTenure(w.flows, thinned(m.live), t.live, meanEden(m.intervals))
	stay := w.stay
	if inherited > 0 {
		w.warmup = inherited + m.jvm.regionSize
		w.phases = []filePhase{{"before-the-log", inherited, true, m.populations(phase{}, curve{tenured: 1}, stay)}}
	}
	for i, p := range m.phases {
		if len(w.phases) > 0 && stay != immortal {
			stay.resident = 0
		}
		length := units.Bytes(p.length).AlignUp(units.MiB)
		w.phases = append(w.phases, filePhase{fmt.Sprint("phase-", i+1), length, false, m.populations(p, w.flowOf(i).curve, stay)})
	}
	return w
}

// A scenario allocates about usualObjects objects, unless they would have to be larger than a
// region holds several of. Past maxObjects one run takes minutes.
const (
	usualObjects = 1 << 21
	maxObjects   = 1 << 31
)

// objectSize is a stand-in: a log counts bytes, not objects.
func (m *model) objectSize() units.Bytes {
	return min(max(powerOfTwoAbove((units.Bytes(m.length)+m.inherited)/usualObjects), 64), m.jvm.regionSize/8)
}

// negligibleShare is too little of the bytes to write a population for.
const negligibleShare = 1e-7

func (m *model) populations(p phase, c curve, stay tenure) []population {
	var populations []population
	add := func(name string, share float64, size units.Bytes, lifetime string) {
		if share > negligibleShare {
			populations = append(populations, population{name, share, size, lifetime})
		}
	}
	size, small := m.objectSize(), 1-p.humongous
	add("temporary", small*(1-c.transient-c.tenured), size, "0")
	add("transient", small*c.transient, size, fmt.Sprintf("{weibull: {scale: %s, shape: %.3g}}", roundSize(c.scale), c.shape))
	add("tenured", small*c.tenured*(1-stay.resident), size, exponential(stay.mean))
	add("resident", small*c.tenured*stay.resident, size, "immortal")
	add("humongous", p.humongous, m.jvm.largeObject, exponential(p.humongousLife))
	return populations
}

func exponential(mean float64) string {
	switch {
	case math.IsInf(mean, 1):
		return "immortal"
	case mean < 1:
		return "0"
	}
	return fmt.Sprintf("{exponential: {mean: %s}}", roundSize(mean))
}
