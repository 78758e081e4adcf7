package logfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

func TestALogCarriesItsMachineAndRelease(t *testing.T) {
	jvm := mustParse(t, textOf(t, "../testdata/generations/serial-jdk25.log.gz")).Longest().JVM
	assert.Equal(t, gclog.Machine{Memory: 24102 * units.MiB, Processors: 2}, jvm.Machine)
	assert.Equal(t, 25, jvm.Release)

	jvm = mustParse(t, textOf(t, "../testdata/openj9/offheap-oom.xml.gz")).Longest().JVM
	assert.Equal(t, 2, jvm.Machine.Processors)
	assert.Greater(t, jvm.Machine.Memory, units.GiB)

	jvm = mustParse(t, textOf(t, "../testdata/decorators/plain.log.gz")).Longest().JVM
	assert.Zero(t, jvm.Machine)
	assert.Zero(t, jvm.Release)
}

func TestRunningOutOfMemory(t *testing.T) {
	for _, name := range []string{"out-of-memory-jdk17.log.gz", "out-of-memory-jdk25.log.gz",
		"openj9/offheap-oom.xml.gz"} {
		assert.True(t, mustParse(t, textOf(t, "../testdata/"+name)).RanOutOfMemory(), name)
	}
	for _, name := range []string{"generations/serial-jdk17.log.gz", "generations/parallel-jdk25.log.gz"} {
		assert.False(t, mustParse(t, textOf(t, "../testdata/"+name)).RanOutOfMemory(), name)
	}

	const (
		young     = "Young (Allocation Failure) 90M->60M(100M)"
		full      = "Full (Allocation Failure) 99M->98M(100M)"
		again     = "Full (Allocation Failure) 98M->98M(100M)"
		letGo     = "Full (Allocation Failure) 98M->2M(100M)"
		requested = "Full (System.gc()) 98M->98M(100M)"
		later     = "Young (Allocation Failure) 30M->3M(100M)"
	)
	for name, c := range map[string]struct {
		pauses []string
		want   bool
	}{
		"the log ends in a last resort":       {[]string{young, full, again}, true},
		"the thread dies and others go on":    {[]string{young, full, again, letGo, later}, true},
		"the last resort clears a soft cache": {[]string{young, full, letGo, later}, false},
		"one full collection":                 {[]string{young, full}, false},
		"System.gc() twice":                   {[]string{young, requested, requested}, false},
	} {
		assert.Equal(t, c.want, mustParse(t, plainLog("Serial", c.pauses...)).RanOutOfMemory(), name)
	}

	const thrown = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n"
	assert.True(t, mustParse(t, plainLog("Serial", young, full)+thrown).RanOutOfMemory())
	assert.False(t, mustParse(t, plainLog("Serial", young)+thrown).RanOutOfMemory())
}

func TestCausesAreSorted(t *testing.T) {
	for cause, want := range map[string]gclog.Trigger{
		"G1 Evacuation Pause": gclog.ByAllocation, "G1 Humongous Allocation": gclog.ByHumongous,
		"System.gc()": gclog.ByRequest, "Heap Dump Initiated GC": gclog.ByRequest,
		"Metadata GC Threshold": gclog.ByMetaspace, "G1 Periodic Collection": gclog.ByOther,
	} {
		pauses := mustParse(t, plainLog("G1", "Young (Normal) ("+cause+") 9M->1M(20M)")).Longest().Pauses
		require.Len(t, pauses, 1)
		assert.Equal(t, want, pauses[0].Trigger(), cause)
	}
}

// plainLog writes what -Xlog:gc would, with a pause of 2 ms every second.
func plainLog(collector string, pauses ...string) string {
	var log strings.Builder
	log.WriteString("[0.004s][info][gc] Using " + collector + "\n")
	for i, pause := range pauses {
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause %s 2.000ms\n", i+1, i, pause)
	}
	return log.String()
}
