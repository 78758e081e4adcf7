package calibration

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

func zgcDefaults() sim.CostModel {
	costs := sim.DefaultConfig().Cost
	zgc.Costs(&costs)
	return costs
}

// ofZGC prices bytes, which are all that a log counts. The program had so many busy threads.
func ofZGC(run *gclog.Run, threads int) Calibration {
	c := Calibration{Cost: zgcDefaults(), Workers: logged.Workers(*run)}
	c.Cost.Calibrated, c.Cost.Startup, c.Cost.StartupSize = true, 0, 0
	edens := run.Edens()
	var shared sharing
	if edens[0].Timed {
		shared = sharingOf(run, threads)
	}
	c.pricePauses(run)
	c.pricePhases(run, shared)
	c.priceProgram(run, edens, shared)
	c.measureScatter(edens, shared)
	return c
}

func (c *Calibration) pricePauses(run *gclog.Run) {
	var total units.Millis
	for i := range run.Pauses {
		total += run.Pauses[i].Duration
	}
	if len(run.Pauses) > 0 {
		c.Cost.Pause = total / units.Millis(len(run.Pauses))
	}
}

// phaseTimes has, for some collections, the processor time of one phase and the bytes that it worked on.
type phaseTimes struct{ times, sizes []float64 }

func (p *phaseTimes) add(time float64, size units.Bytes) {
	p.times, p.sizes = append(p.times, time), append(p.sizes, float64(size))
}

// fixed returns the time that each has whatever its size. A few collections say little of that, so it is the
// value nearest to a default that lies within two standard errors of their line's intercept.
func (p *phaseTimes) fixed(usual float64) float64 {
	n := float64(len(p.times))
	mean, variance := stat.MeanVariance(p.sizes, nil)
	if n < logged.FewestPauses || variance == 0 {
		return min(usual, floats.Min(p.times)/2)
	}
	intercept, slope := stat.LinearRegression(p.sizes, p.times, nil, false)
	var squares float64
	for i, time := range p.times {
		miss := time - intercept - slope*p.sizes[i]
		squares += miss * miss
	}
	margin := 2 * math.Sqrt(squares/(n-2)*(1/n+mean*mean/(variance*(n-1))))
	return max(0, min(max(usual, intercept-margin), intercept+margin, floats.Min(p.times)))
}

// rateOf returns the bytes a second, or 0 if there are too few to tell.
func rateOf(bytes, time float64) units.Bytes {
	if bytes == 0 {
		return 0
	}
	return units.Bytes(max(1, min(1000*bytes/max(0, time), float64(fastest))))
}

func (c *Calibration) pricePhases(run *gclog.Run, shared sharing) {
	var young, old, relocations phaseTimes
	var weak []float64
	for _, collection := range run.Collections() {
		if !collection.Sized {
			continue
		}
		cpu := func(span report.Span) float64 {
			return shared.within(span).worker * float64(max(1, collection.Workers))
		}
		relocations.add(cpu(collection.Relocate), collection.Copied())
		if collection.Old {
			old.add(cpu(collection.Mark), collection.Live)
			weak = append(weak, cpu(restOf(collection)))
			continue
		}
		forPages := float64(collection.Used.Before/gclog.ZPage) * float64(c.Cost.Region)
		young.add(max(0, cpu(collection.Mark)+cpu(restOf(collection))-forPages), scanned(collection))
	}
	if len(weak) > 0 {
		c.Cost.WeakRoots = units.Millis(stat.Mean(weak, nil))
	}
	roots := young.fixed(float64(c.Cost.MarkRoots))
	c.Cost.MarkRoots = units.Millis(roots)
	marking := floats.Sum(young.times) - roots*float64(len(young.times)) + floats.Sum(old.times)
	if rate := rateOf(floats.Sum(young.sizes)+floats.Sum(old.sizes), marking); rate > 0 {
		c.Cost.MarkRate, c.Cost.MarkObjectNanos, c.Cost.ReferenceNanos, c.Cost.CardNanos = rate, 0, 0, 0
	}
	if rate := rateOf(floats.Sum(relocations.sizes), floats.Sum(relocations.times)); rate > 0 {
		c.Cost.CopyRate, c.Cost.ObjectNanos = rate, 0
	}
}

// scanned returns the bytes that a young collection marked, and as many as would take the time in which it
// remembered the fields of what it promoted in place.
func scanned(c *gclog.Collection) units.Bytes {
	return c.Live + units.Bytes(zgc.RememberingShare*float64(c.PromotedInPlace))
}

// measureScatter compares each young collection's time with the price of its work.
func (c *Calibration) measureScatter(edens []gclog.Eden, shared sharing) {
	var ratios []float64
	for _, eden := range edens {
		whole := report.Span{Start: eden.Mark.Start, Length: eden.Mark.Length + eden.Rest + eden.Relocate.Length}
		price := c.Cost.MarkRoots + c.Cost.WorkTime(sim.Work{
			MarkedBytes: scanned(eden.Collection), CopiedBytes: eden.Copied(),
			Regions: int(eden.Used.Before / gclog.ZPage),
		})
		if eden.Live > 0 {
			ratios = append(ratios, shared.within(whole).worker*float64(max(1, eden.Workers))/float64(price))
		}
	}
	if len(ratios) >= logged.FewestPauses {
		c.Cost.JitterPercent = scatterOf(ratios)
	}
}

// priceProgram finds the pace that the program would have had with no collector beside it and no load barrier.
func (c *Calibration) priceProgram(run *gclog.Run, edens []gclog.Eden, shared sharing) {
	own := func(from, to units.Millis) float64 {
		return shared.within(report.Span{Start: from, Length: to - from}).program / (1 + c.Cost.LoadBarrierPercent/100)
	}
	var clocks, times []float64
	var clock, time float64
	fromStart := run.FromStart && run.JVM.Ready > 0 && edens[0].Cycle.ID == 0 && edens[0].Timed
	for i, eden := range edens {
		switch {
		case i == 0 && fromStart:
			time = own(run.JVM.Ready, eden.Start)
		case eden.Before != nil && eden.Before.Timed && eden.Timed:
			time += own(eden.Before.Start, eden.Start)
		default:
			continue
		}
		clock += float64(eden.Eden)
		clocks, times = append(clocks, clock), append(times, time)
	}
	if time < 1 || clock == 0 {
		c.warn(untimedWarning)
		return
	}
	c.Cost.AllocationRate = rateOf(clock, time)
	if fromStart {
		c.fitPace(clocks, times)
	}
}

// forZGC plays the program with the log's settings. That shows how many of its threads are busy, and how many
// objects, references and cards go with a byte. The default costs of those are then scaled to the log's times.
func forZGC(ctx context.Context, s scenario.Scenario, log *gclog.Log) (Calibration, error) {
	// The costs must be for the threads that the simulation will have. If it has fewer than the program had, the
	// time that the others took from the collector stays in them.
	run, threads := log.Longest(), 1
	if s.Workload.Synthetic != nil {
		threads = max(1, s.Workload.Synthetic.Threads)
	}
	c := ofZGC(&run, threads)
	if s.Workload.Trace == "" {
		return c, nil
	}
	recording, err := s.Trace()
	if err != nil || recording.Format() != trace.Lifetimes {
		return c, err
	}
	var heard probe.Probe
	marked, copied, err := phaseWork(probe.With(ctx, &heard), recording, log, c.Cost)
	c = ofZGC(&run, max(1, heard.BusyThreads))
	if marked.MarkedBytes > 0 && copied.CopiedBytes > 0 {
		c.spreadOverObjects(marked, copied)
	}
	return c, err
}

// spreadOverObjects keeps what a byte of the given work costs, and shares it out as the defaults do.
func (c *Calibration) spreadOverObjects(marked, copied sim.Work) {
	usual, byBytes := zgcDefaults(), c.Cost
	slower := func(rate units.Bytes, by float64) units.Bytes { return rateOf(float64(rate), 1000*by) }
	marking := float64(byBytes.WorkTime(marked) / usual.WorkTime(marked))
	c.Cost.MarkRate, c.Cost.MarkObjectNanos = slower(usual.MarkRate, marking), marking*usual.MarkObjectNanos
	c.Cost.ReferenceNanos, c.Cost.CardNanos = marking*usual.ReferenceNanos, marking*usual.CardNanos
	copying := float64(byBytes.WorkTime(copied) / usual.WorkTime(copied))
	c.Cost.CopyRate, c.Cost.ObjectNanos = slower(usual.CopyRate, copying), copying*usual.ObjectNanos
}

// phaseWork returns what the recording's markings and relocations do, or no work if the log's settings cannot
// be simulated.
func phaseWork(
	ctx context.Context, recording *trace.Trace, log *gclog.Log, cost sim.CostModel,
) (marked, copied sim.Work, err error) {
	j := logged.SettingsOf(log, nil)
	s := scenario.Default()
	s.JDK, s.Cost = j.JDK, cost
	refusal := cmp.Or(s.Adopt(logged.EnvironmentOf(log)), s.ApplyJVMFlags(j.CommandLine(0)))
	simulator, err := s.NewSimulator()
	if refusal != nil || err != nil {
		return marked, copied, nil //nolint:nilerr // the costs by the byte still stand
	}
	simulator.Observe(func(p *sim.Pause) error {
		for _, phase := range p.Since.Phases {
			switch phase.Kind {
			case sim.PhaseMark:
				marked.Add(phase.Work)
			case sim.PhaseRelocate:
				copied.Add(phase.Work)
			}
		}
		return nil
	}, 0)
	_, err = simulator.Run(ctx, recording.Replay(trace.Options{Layout: zgcLayout}))
	return marked, copied, err
}

// zgcLayout is HotSpot's with references of 8 bytes.
var zgcLayout = trace.Layout{Header: 12, ArrayHeader: 16, Reference: 8, Alignment: 8}
