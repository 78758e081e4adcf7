package jvmflags

import (
	"strconv"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/setting"
)

// -XX:+UseZGC picks one of two collectors, by the JDK and by ZGenerational. Only the generational one is simulated.

// softMaxFlag is the flag of the setting, if a collector has one, that it tries to keep the heap within.
const softMaxFlag = "-XX:SoftMaxHeapSize"

// onlyGenerationalJDK is the simulator's release that has no other ZGC.
const onlyGenerationalJDK = 25

// isSingleGeneration reports whether a recording's collector is a ZGC from before it had generations.
func isSingleGeneration(name string, jdk int) bool {
	return name == "zgc" && jdk > 0 && jdk < ergonomics.FirstGenerationalJDK
}

// NeedsLaterJDK reports whether the default JDK lacks a collector, so that even a run with no flags must have another.
func NeedsLaterJDK(d collector.Definition) bool { return d.JVM.Flag == string(ergonomics.ZGC) }

// pickJDKForZGC gives a run that names no JDK one on which it has generational ZGC.
func (d *deriver) pickJDKForZGC() {
	if d.inUse.JVM.Flag != string(ergonomics.ZGC) {
		return
	}
	switch jdk := d.number(jdkKey); {
	case d.generational != nil && jdk < ergonomics.FirstGenerationalJDK:
		d.assume(jdkKey, strconv.Itoa(ergonomics.FirstGenerationalJDK))
	case d.generational == nil && (d.namesZGC() || jdk < ergonomics.FirstGenerationalJDK):
		d.assume(jdkKey, strconv.Itoa(onlyGenerationalJDK))
	}
}

func (i inherited) namesZGC() bool {
	return i.named != nil && i.named.JVM.Flag == string(ergonomics.ZGC)
}

// checkGenerational refuses a line that would give its JVM the single-generation ZGC.
func (l Lines) checkGenerational(s Scenario, check *setting.Checker) {
	if s.collector().JVM.Flag != string(ergonomics.ZGC) {
		return
	}
	const refusal = "single-generation ZGC, which is not simulated"
	last, jdk := l.last(), s.number(jdkKey)
	switch {
	case jdk < ergonomics.FirstGenerationalJDK:
		check.That(false, jdkKey, "JDK %d has only %s; set jdk to 21 or 25", jdk, refusal)
	case last.generational != nil:
		// JDK 24 and later pass over the flag, but a line that has it is most likely for an earlier one.
		check.That(*last.generational || jdk == onlyGenerationalJDK && !s.Free(jdkKey), collectorKey,
			"-XX:-ZGenerational picks %s; write %s", refusal, ergonomics.Generational)
	case jdk < onlyGenerationalJDK:
		check.That(!last.namesZGC(), collectorKey, "on JDK 21 and 22 this alone picks %s; add %s, or set jdk to 25",
			refusal, ergonomics.Generational)
	}
}
