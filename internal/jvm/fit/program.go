package fit

import (
	"context"
	"errors"
	"math"

	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

// objectWeight is the bytes that take as long to copy as one more object does. It is what makes a MiB
// of H2's small objects cost four times one of Lucene's arrays.
const objectWeight = 256

// CalibrateFor is [Calibrate] for a scenario that plays the logged program. If that is a recording and
// the log is G1's, the two together also tell the cost of objects from that of bytes, and the slow start
// from the steady pace.
func CalibrateFor(ctx context.Context, s scenario.Scenario, log *gclog.Log) (Calibration, error) {
	c, err := Calibrate(log)
	if err != nil || log.Collector != gclog.G1 || s.Workload.Trace == "" {
		return c, err
	}
	if t, err := s.Trace(); err != nil || t.Format() != trace.Lifetimes {
		return c, err
	}
	run := log.Longest()
	c.fitStartup(run)
	if c.Cost.CopyRate == fastest {
		return c, nil
	}
	var heard probe.Probe
	size, err := meanSurvivor(probe.With(ctx, &heard), s, run, c)
	// There are about as many GC workers as processors.
	if c.GuessedMarking && heard.BusyThreads > 0 && heard.BusyThreads+markingThreads(run) <= run.JVM.Workers {
		c.Cost.MarkingCPUs = float64(markingThreads(run))
	}
	if size > 0 {
		perByte := 1 / float64(c.Cost.CopyRate) / (1 + objectWeight/size)
		c.Cost.CopyRate, c.Cost.ObjectNanos = min(units.Bytes(1/perByte), fastest), min(1e9*objectWeight*perByte, 1e6)
	}
	return c, err
}

// meanSurvivor returns the mean size of the objects that the recording has copied with the log's young
// size, or 0 if it copies none. The heap is roomy, since only young pauses count.
func meanSurvivor(ctx context.Context, recorded scenario.Scenario, run gclog.Run, c Calibration) (float64, error) {
	intervals := intervalsOf(run)
	j := g1Of(run, intervals, c.Workers)
	s := scenario.Default()
	if err := s.ApplyJVMFlags(j.commandLine(max(j.regionSize, units.Bytes(meanEden(intervals))))); err != nil {
		return 0, nil //nolint:nilerr // the costs by the byte still stand
	}
	s.Heap.Size, s.Heap.InitialSize, s.JDK = 2*s.Heap.Size, 0, j.jdk
	simulator, err := g1.New(s.Config, s.G1)
	if err != nil {
		return 0, nil //nolint:nilerr // as above
	}
	var copied sim.Work
	simulator.Observe(func(p *sim.Pause) error {
		if p.Kind == sim.Full { // the recording has outgrown the log's heap
			return errEnough
		}
		if p.Kind == sim.Young {
			copied.CopiedBytes, copied.CopiedObjects = copied.CopiedBytes+p.Work.CopiedBytes, copied.CopiedObjects+p.Work.CopiedObjects
		}
		return nil
	}, 0)
	t, _ := recorded.Trace() // it has been opened already
	if _, err := simulator.Run(ctx, t.Replay(trace.Options{})); err != nil && !errors.Is(err, errEnough) {
		return 0, err
	}
	return float64(copied.CopiedBytes) / float64(max(1, copied.CopiedObjects)), nil
}

var errEnough = errors.New("the trial has seen enough")

// fitStartup splits the mutator's time into a steady rate and a slow start, if the log begins with its
// JVM and shows the uptime. It tries each size for the start, and keeps the one that fits best.
func (c *Calibration) fitStartup(run gclog.Run) {
	const longestStart = 3600e3 // ms; a later first stamp is no uptime
	first := &run.Pauses[0]
	if !run.FromStart || !first.Timed || first.Start > longestStart || len(run.Pauses) < 2*minPauses {
		return
	}
	clocks, times := []float64{float64(first.Allocated)}, []float64{float64(first.Start)}
	for i := 1; i < len(run.Pauses) && run.Pauses[i].Follows && run.Pauses[i].Timed; i++ {
		p := &run.Pauses[i]
		clocks, times = append(clocks, clocks[i-1]+float64(p.Allocated)), append(times, times[i-1]+float64(p.Mutator))
	}
	total, least := clocks[len(clocks)-1], math.Inf(1)
	for size := float64(4 * units.MiB); size < total/8; size *= math.Sqrt2 {
		perByte, lost, misfit := fitStart(clocks, times, size)
		if misfit < least && perByte > 0 && lost < longestStart {
			least = misfit
			c.Cost.AllocationRate = units.Bytes(max(1, min(1000/perByte, float64(fastest))))
			c.Cost.Startup, c.Cost.StartupSize = units.Millis(lost), units.Bytes(size)
		}
	}
}

// fitStart regresses the time of each interval on its bytes and on its share of a start of the given
// size. An interval's variance is taken to grow with its length.
func fitStart(clocks, times []float64, size float64) (perByte, lost, misfit float64) {
	var bytes, shares, spans []float64
	clock, time := 0.0, 0.0
	for i, next := range clocks {
		if next > clock {
			weight := 1 / math.Sqrt(next-clock)
			bytes, spans = append(bytes, weight*(next-clock)/size), append(spans, weight*(times[i]-time))
			shares = append(shares, weight*(next/(next+size)-clock/(clock+size)))
			clock, time = next, times[i]
		}
	}
	costs := nonNegativeFit([][]float64{bytes, shares}, spans)
	for i, span := range spans {
		miss := span - costs[0]*bytes[i] - costs[1]*shares[i]
		misfit += miss * miss
	}
	return costs[0] / size, costs[1], misfit
}
