package logged

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/units"
)

func parse(t *testing.T, text string) *gclog.Log {
	file, err := textio.NewReader("gc.log", strings.NewReader(text))
	require.NoError(t, err)
	log, err := logfile.Read(file)
	require.NoError(t, err)
	return log
}

func settingsOf(t *testing.T, text string) Settings {
	log := parse(t, text)
	intervals, err := IntervalsOf(log)
	require.NoError(t, err)
	return SettingsOf(log, intervals)
}

func TestTheSizeOfHumongousObjectsDividesWhatTheyAdd(t *testing.T) {
	for _, c := range []struct {
		cause string
		added []int
		want  units.Bytes
	}{
		{"Humongous Allocation", []int{30, 6, 12, 6, 18, 7}, 6},
		{"Humongous Allocation", []int{30, 7, 12, 5, 18, 7}, 1},
		{"Evacuation Pause", []int{6, 6, 6, 6}, 1},
	} {
		text := "Heap region size: 1M\n"
		for id, added := range c.added {
			text += fmt.Sprintf("GC(%d) Eden regions: 1->0(9)\nGC(%[1]d) Survivor regions: 0->0(9)\n", id)
			text += fmt.Sprintf("GC(%d) Humongous regions: %d->0\n", id, added)
			text += fmt.Sprintf("GC(%d) Pause Young (Normal) (G1 %s) %dM->0M(64M) 1.0ms\n", id, c.cause, added+1)
		}
		assert.Equal(t, c.want*units.MiB, settingsOf(t, text).LargeObject, "%+v", c)
	}
}

// generations writes a log from each pause's eden and survivor space, in MiB, beside an old generation of 64.
func generations(collector string, sizes ...[2]int) string {
	young, old := map[string]string{"Serial": "DefNew", "Parallel": "PSYoungGen"}[collector], "Tenured"
	if collector == "Parallel" {
		old = "ParOldGen"
	}
	text := "[0.001s][info][gc] Using " + collector + "\n"
	for id, size := range sizes {
		eden, from := size[0]<<10, size[1]<<10
		line := func(format string, args ...any) {
			text += fmt.Sprintf("[%d.000s][info][gc] GC(%[1]d) %s\n", id, fmt.Sprintf(format, args...))
		}
		line("%s: %dK(%dK)->0K(%[3]dK) Eden: %[2]dK(%[2]dK)->0K(%[2]dK) From: 0K(%[4]dK)->0K(%[4]dK)",
			young, eden, eden+from, from)
		line("%s: 0K(65536K)->0K(65536K)", old)
		line("Pause Young (Allocation Failure) %dM->0M(%dM) 1.000ms", size[0], 64+size[0]+size[1])
	}
	return text
}

func TestTheHeapOfSerialAndParallelIncludesBothSurvivorSpaces(t *testing.T) {
	serial := settingsOf(t, generations("Serial", [2]int{24, 4}, [2]int{24, 4}, [2]int{24, 4}))
	assert.Equal(t, "-XX:+UseSerialGC -Xmx96m -Xms96m -Xmn32m -XX:SurvivorRatio=6", serial.CommandLine(serial.Young))

	adaptive := settingsOf(t, generations("Parallel",
		[2]int{48, 8}, [2]int{48, 8}, [2]int{32, 8}, [2]int{32, 16}, [2]int{32, 16}))
	assert.Regexp(t, `^-XX:\+UseParallelGC -Xmx128m -Xms128m -Xmn64m -XX:ParallelGCThreads=\d+$`,
		adaptive.CommandLine(adaptive.Young))
	assert.Contains(t, adaptive.CommandLine(40*units.MiB), "-Xmn40m -XX:SurvivorRatio=4 -XX:-UseAdaptiveSizePolicy")
}

func TestALogWithTooLittleNamesTheCause(t *testing.T) {
	const young = "GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 20M->2M(64M) 1.0ms\n"
	const failed = "GC(%d) To-space exhausted\n" +
		"GC(%[1]d) Pause Young (Normal) (G1 Evacuation Pause) 60M->50M(64M) 1.0ms\n"
	for text, cause := range map[string]string{
		fmt.Sprintf(young, 0): "run longer",
		fmt.Sprintf(failed, 0) + fmt.Sprintf(failed, 1) + fmt.Sprintf(failed, 2): "larger heap",
	} {
		_, err := IntervalsOf(parse(t, text))
		assert.ErrorContains(t, err, cause)
	}
}
