package experiment

import (
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

// What a real JVM may need beyond the simulation. Raising one makes the minimum heap safer, and larger.
const (
	// missedShare is the live data that a recording misses: it samples objects, and sees deaths only at
	// its checkpoints.
	missedShare = 0.05
	// JVMsOwn is the heap that a JVM uses beyond what a recording shows.
	JVMsOwn = 2 * units.MiB
	// fasterProgram is how many times faster than simulated a program may allocate. A JVM gives up by the
	// share of the time that pauses take, so a faster program is given up on in a larger heap.
	fasterProgram = 4
)

// runsIn returns the runs that must all complete for a heap to be enough. --heap gives a heap of a fixed
// size. Beside no -Xms, a JVM's -Xmx gives one that grows, and either may fail where the other completes.
func runsIn(s scenario.Scenario, size units.Bytes) []scenario.Scenario {
	sized := withHeap(s, size)
	if !s.RunsAsJVM() {
		return []scenario.Scenario{sized}
	}
	runs := []scenario.Scenario{sized}
	if sized.Heap.InitialSize == 0 && s.ApplyJVMFlags("-Xmx"+size.String()) == nil &&
		s.Heap.InitialSize != 0 && s.Collector == sized.Collector {
		runs = append(runs, s)
	}
	faster := runs[len(runs)-1]
	faster.Cost.AllocationRate = min(fasterProgram*faster.Cost.AllocationRate, LargestHeap)
	return append(runs, faster)
}

// standsForRealJVM reports whether a scenario is a real program, as a recording or a log shows it, in a
// real JVM. A script or a literal replay is all that its program does, and needs no margin.
func standsForRealJVM(s scenario.Scenario) bool {
	if !s.RunsAsJVM() || s.Workload.Trace == "" {
		return s.RunsAsJVM() && s.Fitted != nil
	}
	recording, err := s.Trace()
	return err == nil && recording.Format() == trace.Lifetimes && !s.Workload.Literal
}

func withMargin(size units.Bytes) units.Bytes {
	return size + units.Bytes(missedShare*float64(size)) + JVMsOwn
}
