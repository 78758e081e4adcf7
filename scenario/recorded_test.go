package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

// recordingOf has 1,000 objects with two references and an int, and 1,000 byte arrays of length 4.
func recordingOf(collector, ownLayout string) string {
	return `# regionsim-recording: 3
# jdk: 24
# collector: ` + collector + `
# memory: 4g
# processors: 8
# layout: header=12 array-header=16 reference=4 alignment=8
# own-layout: ` + ownLayout + `
birth,death,size,count,thread,site,slots,array,padding
0,,24,1000.000,0,0,2,0,0
24000,,24,1000.000,0,0,0,1,4
# site 0: all
`
}

const (
	usualLayout   = "header=12 array-header=16 reference=4 alignment=8"
	compactLayout = "header=8 array-header=12 reference=4 alignment=8"
)

func TestAReplayTakesTheRecordingsJVM(t *testing.T) {
	dir := t.TempDir()
	path, file := filepath.Join(dir, "app.csv"), filepath.Join(dir, "app.yaml")
	require.NoError(t, os.WriteFile(path, []byte(recordingOf("parallel", usualLayout)), 0o600))
	require.NoError(t, os.WriteFile(file, []byte("workload: {trace: app.csv}"), 0o600))
	for name, load := range map[string]func() (Scenario, error){
		"file":     func() (Scenario, error) { return Load(path) },
		"scenario": func() (Scenario, error) { return Load(file) },
		"stream":   func() (Scenario, error) { return Read("in", strings.NewReader(recordingOf("parallel", usualLayout))) },
	} {
		s, err := load()
		require.NoError(t, err)
		assert.Equal(t, Machine{Memory: 4 * units.GiB, Processors: 8}, s.Machine, name)
		assert.EqualValues(t, "parallel", s.Collector)
		assert.Equal(t, 25, s.JDK)
		assert.Equal(t, units.GiB, s.Heap.Size)
		require.NoError(t, s.Validate())

		require.NoError(t, s.ApplyJVMFlags("-XX:+UseSerialGC"))
		require.NoError(t, s.Set("jdk", "17"))
		require.NoError(t, s.Set("machine.memory", "2g"))
		assert.EqualValues(t, "serial", s.Collector)
		assert.Equal(t, 17, s.JDK)
		assert.Equal(t, 512*units.MiB, s.Heap.Size)

		require.NoError(t, s.Set("workload.trace", "builtin:h2"))
		assert.Equal(t, Default().Machine.Processors, s.Machine.Processors)
	}
}

func TestARecordedCollectorThatIsNotSimulatedGivesWayToHotSpotsOwn(t *testing.T) {
	s, err := Read("in", strings.NewReader(recordingOf("epsilon", usualLayout)))
	require.NoError(t, err)
	assert.EqualValues(t, "g1", s.Collector)
	assert.Contains(t, strings.Join(s.Warnings(), ""), "epsilon, is not simulated")
	require.NoError(t, s.Set("collector", "g1"))
	assert.Empty(t, s.Warnings())
}

func TestSizesFollowTheLayout(t *testing.T) {
	for _, c := range []struct {
		own, flags    string
		object, array units.Bytes
	}{
		{usualLayout, "", 24, 24},
		{usualLayout, "-Xmx40g", 32, 24},
		{usualLayout, "-Xmx40g -XX:ObjectAlignmentInBytes=16", 32, 32},
		{usualLayout, "-XX:-UseCompressedOops -XX:-UseCompressedClassPointers", 40, 24},
		{usualLayout, "-XX:+UseCompactObjectHeaders", 24, 16},
		{compactLayout, "", 24, 16},
		{compactLayout, "-Xmx1g", 24, 24},
	} {
		s, err := Read("in", strings.NewReader(recordingOf("g1", c.own)))
		require.NoError(t, err)
		require.NoError(t, s.ApplyJVMFlags(c.flags))
		run, err := s.NewRun()
		require.NoError(t, err)
		summary, err := run.Execute(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 1000*(c.object+c.array), summary.BytesAllocated, c)
		assert.Empty(t, run.Warnings())
	}
}

func TestASettingOfBalancedCountsOverTheRecordingsCollector(t *testing.T) {
	s, err := Read("in", strings.NewReader(recordingOf("g1", usualLayout)))
	require.NoError(t, err)
	assert.False(t, s.NamesCollector())

	require.NoError(t, s.SetFrom("--set", "balanced.selector", "oracle"))
	assert.Equal(t, Balanced, s.Collector)
	assert.Equal(t, Default().Heap, s.Heap, "G1's ergonomics must be taken back")

	require.NoError(t, s.SetFrom("--set", "g1.reserve_percent", "20"))
	assert.Equal(t, G1, s.Collector, "settings for two collectors choose neither")
}
