package calibration

import (
	"context"
	"errors"
	"math"

	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

// objectWeight is the bytes that take as long to copy as one more object does. It is what makes a MiB
// of H2's small objects cost four times one of Lucene's arrays.
const objectWeight = 256

// cardWeight is the bytes, objects included, that take as long to copy as a card does to scan: those that it
// covers. In G1's phase times, five programs had 200 to 700. More moves time from copying to the cards.
const cardWeight = 512

// For is [Of] for a scenario that plays the logged program. If that is a recording and the log is
// G1's, the two together also tell the costs of objects, cards and fresh pages from that of bytes, and
// the slow start from the steady pace.
func For(ctx context.Context, s scenario.Scenario, log *gclog.Log) (Calibration, error) {
	intervals, err := logged.IntervalsOf(log)
	if err != nil {
		return Calibration{}, err
	}
	if log.Collector == gclog.ZGC {
		return forZGC(ctx, s, log)
	}
	c := Of(log, intervals)
	if len(c.Cost.Outliers) == 1 { // That is one slow pause, which says nothing of how often another run has any.
		lone := c.Cost.Outliers[0]
		c.Cost.Outliers, c.Cost.Pause = nil, c.Cost.Pause+lone.Delay/units.Millis(lone.Every)
	}
	if log.Collector != gclog.G1 || s.Workload.Trace == "" {
		return c, nil
	}
	recording, err := s.Trace()
	if err != nil || recording.Format() != trace.Lifetimes {
		return c, err
	}
	run := log.Longest()
	c.fitStartup(run)
	if c.Cost.CopyRate == fastest || len(typical(intervals)) < logged.FewestPauses {
		return c, nil
	}
	var heard probe.Probe
	work, pauses, err := youngWork(probe.With(ctx, &heard), recording, log, intervals)
	// There are about as many GC workers as processors.
	if c.guessedMarking && heard.BusyThreads > 0 && heard.BusyThreads+markingThreads(run) <= run.JVM.Workers {
		c.Cost.MarkingCPUs = float64(markingThreads(run))
	}
	if work.CopiedObjects > 0 {
		size := float64(work.CopiedBytes) / float64(work.CopiedObjects)
		filled := filledShare(typical(intervals), run.JVM.RegionSize, float64(work.CopiedBytes)/float64(pauses))
		c.Cost.CopyRate = max(1, units.Bytes(filled*float64(c.Cost.CopyRate)))
		c.boundMarking(size)
		if run.FromStart && !run.JVM.PreTouch {
			c.splitOffTouching(intervals, filled, float64(work.TouchedBytes)/float64(work.CopiedBytes))
		}
		copying := 1 / float64(c.Cost.CopyRate) / (1 + cardWeight*float64(work.Cards)/float64(work.CopiedBytes))
		if work.Cards > 0 {
			c.Cost.CardNanos = min(1e9*cardWeight*copying, 1e6)
		}
		perByte := copying / (1 + objectWeight/size)
		c.Cost.CopyRate = min(units.Bytes(1/perByte), fastest)
		c.Cost.ObjectNanos = min(1e9*objectWeight*perByte, 1e6)
	}
	return c, err
}

// bufferWaste is the most of a region that the ends of PLABs are taken to leave empty, as G1 aims for
// with TargetPLABWastePct. More lets a recording overrule a log further.
const bufferWaste = 0.10

// filledShare returns how much of the bytes that a log shows as copied were objects. Without age tables
// it counts whole regions, of which the last may be all but empty. The recording's mean for a pause
// says how full they were, within what that rounding allows.
func filledShare(young logged.Intervals, regionSize units.Bytes, recorded float64) float64 {
	copied := young.Mean(logged.Interval.Copied)
	if young.Basis() >= gclog.FromAges || recorded >= copied {
		return 1
	}
	return max(recorded, (copied-float64(regionSize))*(1-bufferWaste)) / copied
}

// slowestTouch bounds the cost of fresh pages, at about 6 microseconds for one of 4 KiB. System time
// beyond that has another cause.
const slowestTouch = 640 * units.MiB

// splitOffTouching takes the time that the log's pauses spent in the kernel for page faults, and out of
// the cost of copying. Filled is the [filledShare], and fresh the bytes of new regions for each byte copied.
// A heap that has grown or wrapped round copies into regions that have been used before, and so does without it.
func (c *Calibration) splitOffTouching(intervals logged.Intervals, filled, fresh float64) {
	var system, copying float64
	for _, in := range intervals {
		system += float64(in.System)
		copying += 1000 * filled * float64(in.Copied()) / float64(c.Cost.CopyRate)
	}
	if system == 0 || fresh == 0 {
		return
	}
	perByte := 1 / float64(c.Cost.CopyRate)
	touching := min(perByte*min(system/copying, 0.5), fresh/float64(slowestTouch))
	c.Cost.TouchRate = units.Bytes(min(fresh/touching, float64(fastest)))
	c.Cost.CopyRate = min(units.Bytes(1/(perByte-touching)), fastest)
}

// youngWork returns what the recording's young pauses do with the log's young size and largest heap,
// and how many they are. It returns no work if those settings cannot be simulated.
func youngWork(
	ctx context.Context, recording *trace.Trace, log *gclog.Log, intervals logged.Intervals,
) (work sim.Work, pauses int, err error) {
	j := logged.SettingsOf(log, intervals)
	j.InitialHeap = 0
	s := scenario.Default()
	s.JDK = j.JDK
	refusal := s.ApplyJVMFlags(j.CommandLine(max(j.RegionSize, units.Bytes(intervals.MeanEden()))))
	simulator, err := s.NewSimulator()
	if refusal != nil || err != nil {
		return work, 0, nil //nolint:nilerr // the costs by the byte still stand
	}
	simulator.Observe(func(p *sim.Pause) error {
		if p.Kind == sim.Full { // the recording has outgrown the log's heap
			return errEnough
		}
		if p.Kind == sim.Young {
			work.CopiedBytes += p.Work.CopiedBytes
			work.CopiedObjects += p.Work.CopiedObjects
			work.Cards += p.Work.Cards
			work.TouchedBytes += p.Work.TouchedBytes
			pauses++
		}
		return nil
	}, 0)
	if _, err := simulator.Run(ctx, recording.Replay(trace.Options{})); err != nil && !errors.Is(err, errEnough) {
		return sim.Work{}, 0, err
	}
	return work, pauses, nil
}

var errEnough = errors.New("the trial has seen enough")

// fitStartup splits the mutator's time into a steady rate and a slow start, if the log begins with its
// JVM and shows the uptime.
func (c *Calibration) fitStartup(run gclog.Run) {
	first := &run.Pauses[0]
	if !run.FromStart || !first.Timed || first.Start > longestStart || len(run.Pauses) < 2*logged.FewestPauses {
		return
	}
	clocks, times := []float64{float64(first.Allocated)}, []float64{float64(first.Start)}
	for i := 1; i < len(run.Pauses) && run.Pauses[i].Follows && run.Pauses[i].Timed; i++ {
		p := &run.Pauses[i]
		clocks, times = append(clocks, clocks[i-1]+float64(p.Allocated)), append(times, times[i-1]+float64(p.Mutator))
	}
	c.fitPace(clocks, times)
}

// longestStart is in milliseconds. A later first stamp is no uptime.
const longestStart = 3600e3

// fitPace takes the mutator's time at some points of its allocation. It tries each size for the start, and keeps
// the one that fits best.
func (c *Calibration) fitPace(clocks, times []float64) {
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
