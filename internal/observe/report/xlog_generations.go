package report

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
)

func (x *xlogWriter) isSerial() bool   { return x.definition.Name == "serial" }
func (x *xlogWriter) isParallel() bool { return x.definition.Name == "parallel" }

// logPause logs a pause in the form that HotSpot's generational collectors share.
func (x *xlogWriter) logPause(p *sim.Pause) {
	x.now = p.Start
	x.takeID()
	title := x.title(p)
	x.log(logStart, "%s", title)
	x.now = p.Start + p.Duration
	x.logCopying(p)
	if x.definition.JVM.Log != nil {
		for _, line := range x.definition.JVM.Log(x.config, p) {
			x.log(logChannel{line.Level, line.Tags}, "%s", line.Text)
		}
	}
	x.logEnd(title, p)
}

func (x *xlogWriter) title(p *sim.Pause) string {
	switch whole, explicit := x.definition.Kind(p.Kind).Has(collector.WholeHeap), p.Cause == sim.CauseExplicit; {
	case whole && explicit:
		return "Pause Full (System.gc())"
	case whole && x.isParallel() && p.Cause != sim.CauseLastResort && x.config.JDK < 25:
		return "Pause Full (Ergonomics)"
	case whole:
		return "Pause Full (Allocation Failure)"
	case explicit:
		return "Pause Young (WhiteBox Initiated Young GC)"
	}
	return "Pause Young (Allocation Failure)"
}

func (x *xlogWriter) logCopying(p *sim.Pause) {
	switch t := p.Tenuring; {
	case t == nil:
	case x.isParallel():
		// The spaces' sizes include the unused ends of buffers, and a JVM says no more. G1's lines tell
		// those from the bytes copied.
		x.logPLAB("Young", p.SurvivorPLAB)
		x.logPLAB("Old", p.OldPLAB)
	case x.isSerial() && !p.EvacuationFailed: // it logs the threshold that it has chosen for the next pause
		next, ages := *t, survivor.AgeTable(t.AgeTable)
		next.Threshold = ages.Threshold(t.DesiredSize, t.MaxThreshold)
		x.logThreshold(&next)
		x.logAges(&next)
	case x.definition.JVM.Log == nil:
		x.logThreshold(t)
		x.logAges(t)
	}
}
