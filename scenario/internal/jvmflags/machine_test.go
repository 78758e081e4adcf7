package jvmflags

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

// The sizes are those of java -XX:+PrintFlagsFinal, but for rounding to regions, which comes later.
func TestTheMachineSizesTheHeap(t *testing.T) {
	for line, want := range map[string][4]string{
		"-XX:MaxRAM=2g": {"512m", "32m", "8m", ""},
		"-XX:MaxRAM=2g -XX:MaxRAMPercentage=75 -XX:ActiveProcessorCount=8": {"1536m", "32m", "8m", "8"},
		"-XX:MaxRAM=200m -XX:MaxRAMPercentage=90":                          {"100m", "8m", "8m", ""},
		"-XX:MaxRAM=300m":         {"126m", "8m", "8m", ""},
		"-XX:MaxRAM=2g -Xms1g":    {"1g", "0", "", ""},
		"-XX:MaxRAM=24g -Xmx128m": {"128m", "0", "8m", ""},
		"-XX:MaxRAM=2g -XX:InitialRAMPercentage=12.5 -XX:MaxRAMFraction=2": {"1g", "256m", "8m", ""},
		"-Xmx1g -XX:InitialHeapSize=64m":                                   {"1g", "64m", "8m", ""},
		"-Xmx1g -XX:InitialHeapSize=64m -XX:MinHeapSize=16m":               {"1g", "64m", "16777216", ""},
		"-XX:ActiveProcessorCount=32":                                      {"", "", "", "23"},
		"-XX:ParallelGCThreads=3 -XX:ActiveProcessorCount=32":              {"", "", "", "3"},
		"-Xgcpolicy:balanced -XX:MaxRAM=1g":                                {"512m", "8m", "8m", ""},
	} {
		context := Context{Heap: 256 * units.MiB, Collectors: collectors, Get: func(string) (string, error) { return "", nil }}
		translation, err := Translate(line, context)
		require.NoError(t, err, line)
		got := map[string]string{}
		for _, setting := range translation.Settings {
			got[setting.Key] = setting.Value
		}
		assert.Equal(t, want, [4]string{got["heap.size"], got[InitialSizeKey], got[minHeapKey], got["workers"]}, line)
		assert.Empty(t, translation.Unmodelled, line)
	}
}

func TestAShareOfUnknownMemoryIsNamed(t *testing.T) {
	context := Context{Collectors: collectors, Get: func(string) (string, error) { return "", nil }}
	translation, err := Translate("-XX:MaxRAMPercentage=75 -XX:InitialRAMPercentage=50 -Xms1g", context)
	require.NoError(t, err)
	assert.Equal(t, []string{"-XX:MaxRAMPercentage=75 (add -XX:MaxRAM=SIZE, the machine's memory)"}, translation.Unmodelled)
}
