package scenario

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// rehearsals are the runs by which a policy with [collector.Hindsight] finds its best way.
type rehearsals struct {
	// policy is nil if there are none to make.
	policy collector.Hindsight
	// made counts those that are over.
	made     atomic.Int64
	warnings []string
}

// rehearse plays the workload once for each way, and has the policy take the one with the least GC work. A way
// that does not come to the end is passed over. If none does, the run itself meets the cause and reports it.
func (r *Run) rehearse(ctx context.Context) {
	policy := r.rehearsals.policy
	if policy == nil {
		return
	}
	defer r.rehearsals.made.Store(int64(policy.Ways()))
	s := r.scenario
	if _, err := s.TraceDigest(); err != nil {
		r.rehearsals.warnings = []string{"the policy could not rehearse the run, and so is no bound: " + err.Error()}
		return
	}
	s.Verify, s.Census = false, false
	best, least := 0, units.Millis(math.Inf(1))
	for way := range policy.Ways() {
		if cost, ok := s.costOfWay(ctx, way); ok && cost < least {
			best, least = way, cost
		}
		r.rehearsals.made.Add(1)
	}
	policy.Take(best)
}

func (s Scenario) costOfWay(ctx context.Context, way int) (cost units.Millis, ok bool) {
	run, err := s.NewRun()
	if err != nil {
		return 0, false
	}
	run.rehearsals.policy.Take(way)
	run.rehearsals.policy = nil
	if deadline, limited := ctx.Deadline(); limited { // in WebAssembly no timer fires while a run goes on
		run.Simulator.Observe(func(*sim.Pause) error {
			if time.Now().After(deadline) {
				return context.DeadlineExceeded
			}
			return nil
		}, 0)
	}
	m, err := run.Measure(ctx)
	return m.GCCPU, err == nil && m.Outcome == sim.OK
}

// progress returns the share done of the rehearsals and the run together, given that of the run.
func (r *rehearsals) progress(ofRun float64) float64 {
	if r.policy == nil {
		return ofRun
	}
	return (float64(r.made.Load()) + ofRun) / float64(r.policy.Ways()+1)
}
