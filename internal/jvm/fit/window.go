package fit

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// window is a stretch of a workload, written as the phases of a scenario.
type window struct {
	phases []filePhase
	// warmup covers a first phase that builds what is alive when the stretch begins, and its collection.
	warmup units.Bytes
}

func (m *model) wholeWindow(w workload) window { return m.window(w, 0, w.end()) }

// window writes the workload from one moment to another.
func (m *model) window(w workload, from, to float64) window {
	var out window
	shift := -from
	if from > 0 || m.inherited > 0 {
		fill := m.fill(w, from)
		out.phases, out.warmup = []filePhase{fill}, fill.Allocate+m.jvm.RegionSize
		shift += float64(fill.Allocate)
	}
	for i, knot := range w.knots[1:] {
		start := w.knots[i].clock
		length := min(to, knot.clock) - max(from, start)
		if length < 1 {
			continue
		}
		flow := w.flows[w.phaseAt((start+knot.clock)/2)]
		phase := filePhase{Name: fmt.Sprint("phase-", i+1), Allocate: units.Bytes(length)}
		phase.Populations = slices.DeleteFunc(m.populations(w, start, flow.curve, shift), func(p population) bool {
			// Half a large object is none, but the workload would allocate a whole one.
			return p.Size > m.objectSize() && p.Share < 0.5 && 2*p.Share*length < float64(p.Size)
		})
		if knot.clock <= to {
			phase.Collect = knot.request
		}
		if many := between(w.spread, max(from, start), min(to, knot.clock)); len(many) > 0 {
			phase.Repeat, phase.Collect = len(many), many[len(many)/2].request
			phase.Allocate = max(1, phase.Allocate/units.Bytes(len(many)))
		}
		out.phases = append(out.phases, flow.bursts.shape(phase, m.objectSize()))
	}
	return out
}

// between returns the levels after one moment, up to another.
func between(levels []level, from, to float64) []level {
	return levels[firstAfter(levels, from):firstAfter(levels, to)]
}

// negligibleShare is too little of the bytes to write a population for.
const negligibleShare = 1e-7

// populations are those of the step that starts at a moment. Shift turns a moment of the workload
// into one of the window.
func (m *model) populations(w workload, start float64, c curve, shift float64) []population {
	lasting := m.cohorts(w, shift, func(s stream) float64 {
		if s.from != start {
			return 0
		}
		return s.share
	})
	left := max(0, 1-totalShare(lasting))
	transient := population{
		Name: transientName, Share: min(left, c.transient), Size: m.objectSize(),
		Lifetime: fmt.Sprintf("{weibull: {scale: %s, shape: %.3g}}", roundSize(c.scale), c.shape),
	}
	temporary := population{Name: temporaryName, Share: left - transient.Share, Size: m.objectSize(), Lifetime: "0"}
	return significant(append([]population{temporary, transient}, lasting...))
}

const temporaryName, transientName = "temporary", "transient"

func totalShare(populations []population) (total float64) {
	for _, p := range populations {
		total += p.Share
	}
	return total
}

func significant(populations []population) []population {
	return slices.DeleteFunc(populations, func(p population) bool { return p.Share <= negligibleShare })
}

// cohorts has a population for each size and lifetime, with the sum of what its streams weigh.
func (m *model) cohorts(w workload, shift float64, weigh func(stream) float64) []population {
	var cohorts []population
	add := func(streams []stream, size units.Bytes, turning, kept string) {
		for _, s := range streams {
			p := population{Name: kept, Share: weigh(s), Size: size, Lifetime: "immortal"}
			switch {
			case p.Share <= 0:
				continue
			case s.until < forever:
				until := units.Bytes(s.until + shift).AlignUp(units.KiB)
				p.Name, p.Lifetime = fmt.Sprintf("%s-until-%s", kept, until), fmt.Sprintf("{until: %s}", until)
			case s.mean < forever:
				p.Name, p.Lifetime = turning, exponential(s.mean)
			}
			if at := slices.IndexFunc(cohorts, func(c population) bool { return c.Name == p.Name }); at >= 0 {
				cohorts[at].Share += p.Share
			} else {
				cohorts = append(cohorts, p)
			}
		}
	}
	add(w.small, m.objectSize(), "tenured", "resident")
	add(w.large, m.jvm.LargeObject, "humongous", "humongous-resident")
	return cohorts
}

func exponential(mean float64) string {
	switch {
	case mean == forever:
		return "immortal"
	case mean < 1:
		return "0"
	}
	return fmt.Sprintf("{exponential: {mean: %s}}", roundSize(mean))
}

// fill is a phase that leaves about the live set of a moment. Exponential lifetimes have no memory, so
// those objects may as well be new. The transient ones get such lifetimes too.
func (m *model) fill(w workload, at float64) filePhase {
	size := m.objectSize()
	weigh := func(s stream) float64 { return s.held(at) }
	life := exponential(settling * m.phases[w.phaseAt(at)].eden())
	others := []population{
		{Name: temporaryName, Share: float64(size), Size: size, Lifetime: "0"}, // a phase cannot be empty
		{Name: transientName, Share: w.transientAt(at), Size: size, Lifetime: life},
	}
	total := w.liveAt(at) + float64(size)
	fill := filePhase{Name: "before-the-log", Collect: sim.CollectGlobal}
	fill.Allocate = units.Bytes(total).AlignUp(max(size, units.Bytes(m.grain())))
	fill.Populations = slices.Concat(others, m.cohorts(w, float64(fill.Allocate)-at, weigh))
	for i := range fill.Populations {
		fill.Populations[i].Share /= total
	}
	fill.Populations = significant(fill.Populations)
	return fill
}
