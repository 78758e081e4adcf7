package logfile

import (
	"fmt"
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// readLong reads a log of G1 that is made up as it is read.
func readLong(t testing.TB, pauses int, beforeTheEnd func()) *gclog.Log {
	t.Helper()
	from, to := io.Pipe()
	go func() {
		for i := range pauses {
			fmt.Fprintf(to, `[%[1]d.000s][info][gc,start] GC(%[1]d) Pause Young (Normal) (G1 Evacuation Pause)
[%[1]d.012s][info][gc,heap ] GC(%[1]d) Eden regions: 512->0(512)
[%[1]d.012s][info][gc,heap ] GC(%[1]d) Survivor regions: 17->17(64)
[%[1]d.012s][info][gc,heap ] GC(%[1]d) Old regions: 400->400
[%[1]d.012s][info][gc      ] GC(%[1]d) Pause Young (Normal) (G1 Evacuation Pause) 1858M->834M(4096M) 12.%03[2]dms
`, i, i%997)
		}
		beforeTheEnd()
		to.Close()
	}()
	file, err := textio.NewReader("gc.log", from)
	require.NoError(t, err)
	log, err := Read(file)
	require.NoError(t, err)
	return log
}

func heapInUse() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// A million pauses must fit in 400 MB. While the log is read, Go's heap grows to twice what is held, and
// then the pauses are made beside that.
func TestAPauseTakesUnder400Bytes(t *testing.T) {
	const pauses, buffers = 20_000, 1 << 20
	start, reading := heapInUse(), 0
	log := readLong(t, pauses, func() { reading = heapInUse() - start - buffers })
	held := heapInUse() - start
	assert.Less(t, (2*reading+held)/pauses, 380)
	assert.Len(t, log.Longest().Pauses, pauses)
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		readLong(b, 50_000, func() {}).Summary()
	}
}
