package logfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The logs are of one program on JDK 8u472, which allocates 320 MiB and keeps 8. "every-option" has ages,
// references, the heap's tables, adaptive sizing, ids and both stamps.
func jdk8Log(t *testing.T, name string) *gclog.Log {
	t.Helper()
	return mustParse(t, textOf(t, "../testdata/jdk8/"+name+".log.gz"))
}

// The figures are from a separate script that adds up the lines.
func TestSerialAndParallelOfJDK8(t *testing.T) {
	for name, want := range map[string]string{
		"serial":                "serial 35 young 2 full 0 failed, 38969344 survived 38929408 promoted, 323.4 ms",
		"serial-every-option":   "serial 68 young 8 full 0 failed, 38363136 survived 42888192 promoted, 586.3 ms",
		"serial-no-causes":      "serial 68 young 8 full 0 failed, 38361088 survived 42888192 promoted, 277.3 ms",
		"parallel":              "parallel 51 young 2 full 0 failed, 53587968 survived 43516928 promoted, 323.5 ms",
		"parallel-every-option": "parallel 54 young 8 full 0 failed, 57716736 survived 38822912 promoted, 595.4 ms",
		"parallel-no-causes":    "parallel 54 young 9 full 0 failed, 57946112 survived 38147072 promoted, 729.0 ms",
	} {
		log := jdk8Log(t, name)
		s := log.Summary()
		assert.Empty(t, log.Warnings, name)
		assert.Equal(t, want, generationalFigures(s), name)
		assert.InEpsilon(t, float64(320*units.MiB), float64(*s.Allocated), 0.03, name)
		assert.InEpsilon(t, float64(8*units.MiB), float64(s.LiveSet.Median), 0.2, name)
		assert.True(t, log.Longest().FromStart, name)
		assert.Equal(t, 8, log.Longest().JVM.Release, name)
		assert.False(t, log.RanOutOfMemory(), name)
	}
	assert.True(t, jdk8Log(t, "serial-out-of-memory").RanOutOfMemory())
	assert.True(t, jdk8Log(t, "parallel-out-of-memory").RanOutOfMemory())
}

func TestTheHeaderOfJDK8(t *testing.T) {
	jvm := jdk8Log(t, "parallel").Longest().JVM
	assert.Equal(t, "1.8.0_472", jvm.Version)
	assert.Equal(t, gclog.Machine{Memory: 24681184 * units.KiB}, jvm.Machine)
	assert.Equal(t, []units.Bytes{32 * units.MiB, 32 * units.MiB}, []units.Bytes{jvm.InitialHeap, jvm.MaxHeap})
	assert.Equal(t, 8*units.MiB, jdk8Log(t, "serial-every-option").Longest().JVM.InitialHeap,
		"from PrintCommandLineFlags")
}

func TestJDK8WithoutDetails(t *testing.T) {
	serial, parallel := jdk8Log(t, "serial-plain").Summary(), jdk8Log(t, "parallel-plain").Summary()
	assert.Equal(t, jdk8Log(t, "serial-no-causes").Summary().Pauses, serial.Pauses, "Serial does the same in every run")
	assert.Equal(t, "serial-or-parallel", serial.Collector)
	assert.Equal(t, "parallel", parallel.Collector)
	assert.Nil(t, parallel.Promoted)
	assert.Nil(t, parallel.Survived)
}

// PrintHeapAtGC states the sizes that are worked out from the pauses' own lines.
func TestTheSizesOfEdenAndSurvivorSpaceAreWorkedOut(t *testing.T) {
	for _, name := range []string{"serial-every-option", "parallel-every-option"} {
		tables := strings.Split(textOf(t, "../testdata/jdk8/"+name+".log.gz"), "Heap after GC")[1:]
		var worked []units.Bytes
		pauses := jdk8Log(t, name).Longest().Pauses
		for i, p := range pauses {
			if i+1 == len(pauses) || name != "serial-every-option" || pauses[i+1].Kind == sim.Young ||
				pauses[i+1].Trigger() == gclog.ByRequest {
				worked = append(worked, p.EdenTarget)
			}
		}
		require.Len(t, worked, len(tables), name)
		right := 0
		for i, table := range tables {
			_, rest, _ := strings.Cut(table, "eden space ")
			size, _, _ := strings.Cut(rest, ",")
			stated, err := units.ParseBytes(size)
			require.NoError(t, err)
			if stated == worked[i] {
				right++
			}
		}
		assert.Greater(t, right, len(tables)*8/10, name)
	}
}

func TestLinesOfJDK7(t *testing.T) {
	log := mustParse(t, `1.000: [GC [PSYoungGen: 8192K->1000K(9216K)] 8192K->1500K(31744K), 0.0100000 secs]
2.000: [GC-- [PSYoungGen: 9192K->9192K(9216K)] 9692K->31000K(31744K), 0.0200000 secs]
2.020: [Full GC[Unloading class a.B]
 [PSYoungGen: 9192K->0K(9216K)] [PSOldGen: 21808K->5000K(22528K)] 31000K->5000K(31744K) [PSPermGen: 9K->9K(99K)], 0.1000000 secs]
`)
	assert.Equal(t, "parallel 2 young 1 full 1 failed, 1024000 survived 22331392 promoted, 130.0 ms",
		generationalFigures(log.Summary()))
	assert.Equal(t, 7, log.Longest().JVM.Release)

	log = mustParse(t, `2013-01-01T00:00:01.000+0100: [GC2013-01-01T00:00:01.000+0100: [DefNew (promotion failed) : 8192K->9216K(9216K), 0.0100000 secs]`+
		`[Tenured: 22000K->9000K(22528K), 0.0300000 secs] 29192K->9000K(31744K), [Perm : 9K->9K(99K)], 0.0410000 secs]
2013-01-01T00:00:02.000+0100: [GC [DefNew: 8192K->8192K(9216K), 0.0000200 secs][Tenured: 9000K->9500K(22528K), 0.03 secs] 17192K->9500K(31744K), 0.0300200 secs]`)
	assert.Equal(t, "serial 1 young 2 full 1 failed, 0 survived 1024000 promoted, 71.0 ms",
		generationalFigures(log.Summary()))
}

func TestAPromotionFailureOfJDK8(t *testing.T) {
	log := mustParse(t, "1.0: [GC (Allocation Failure) --[PSYoungGen: 9K->9K(9K)] 20K->30K(31K), 0.02 secs]")
	assert.True(t, log.Longest().Pauses[0].EvacuationFailed)
}
