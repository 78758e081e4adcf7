package tune

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

func jvmNamed(t *testing.T, name string, jdk int) jvm {
	s := scenario.Default()
	s.Collector, s.JDK = scenario.Collector(name), jdk
	j, err := jvmOf(s)
	require.NoError(t, err)
	return j
}

func TestAKeyIsSpelledAsItsJVMHasIt(t *testing.T) {
	for _, c := range []struct {
		collector        string
		jdk              int
		key, value, want string
	}{
		{"g1", 17, "g1.young_size", "32 MB", "-Xmn32m"},
		{"g1", 17, "g1.max_young_size", "32m", "-XX:MaxNewSize=32m"},
		{"g1", 17, "g1.adaptive_ihop", "false", "-XX:-G1UseAdaptiveIHOP"},
		{"g1", 17, "g1.preventive_gc", "false", "-XX:-G1UsePreventiveGC"},
		{"g1", 21, "g1.preventive_gc", "false", ""},
		{"g1", 17, "g1.pause_target_ms", "2.5", ""},
		{"g1", 17, "g1.young_size", "0", ""},
		{"g1", 17, "heap.region_size", "4m", "-XX:G1HeapRegionSize=4m"},
		{"g1", 17, "heap.region_size", "64k", ""},
		{"parallel", 17, "workers", "3", "-XX:ParallelGCThreads=3"},
		{"balanced", 17, "workers", "3", "-Xgcthreads3"},
		{"balanced", 17, "balanced.selector", "rate-of-return", "-Xgc:tarokDisableProjectedSurvivalCollectionSet"},
		{"balanced", 17, "balanced.selector", "oracle", ""},
		{"semispace", 17, "workers", "3", ""},
	} {
		assert.Equal(t, c.want, jvmNamed(t, c.collector, c.jdk).spell(c.key, c.value), "%+v", c)
	}
}

func TestARealJVMTakesTheFlagOfEverySetting(t *testing.T) {
	version, err := exec.Command("java", "-version").CombinedOutput()
	release := regexp.MustCompile(`version "(17|21|25)\b`).FindSubmatch(version)
	if err != nil || release == nil || strings.Contains(string(version), "OpenJ9") {
		t.Skip("it needs HotSpot 17, 21 or 25")
	}
	for _, name := range []string{"g1", "serial", "parallel"} {
		j := jvmNamed(t, name, map[string]int{"17": 17, "21": 21, "25": 25}[string(release[1])])
		line := Line{Flags: []string{j.Definition().JVM.Flag}}
		for _, setting := range j.Settings() {
			value, _ := j.Get(setting.Key)
			if o := j.keyOption(setting.Key, value); o.flags != "" && j.CollectorOf(setting.Key) == j.Collector {
				line.add(o)
			}
		}
		require.Greater(t, len(line.Flags), 8)
		output, err := exec.Command("java", append(line.Flags, "-version")...).CombinedOutput()
		assert.NoError(t, err, "%v: %s", line.Flags, output)
	}
}

func TestALadderHasRoundSizesAFewPercentApart(t *testing.T) {
	sizes := ladder(30*units.MiB, 2*units.GiB, 2*units.MiB, heapSteps)
	assert.Equal(t, []units.Bytes{30 * units.MiB, 2 * units.GiB}, []units.Bytes{sizes[0], sizes[len(sizes)-1]})
	assert.Contains(t, sizes, 384*units.MiB)
	for i, size := range sizes[1:] {
		assert.Zero(t, size%(2*units.MiB))
		assert.LessOrEqual(t, float64(size), float64(sizes[i])*(1+leastGain), "leaving out a flag may cost a step")
	}
}

func TestWordsStayTextInAShell(t *testing.T) {
	assert.Equal(t, `-Xmx1g '-Xlog:gc*' '-Da=$(b)' 'it'\''s'`,
		shellWords([]string{"-Xmx1g", "-Xlog:gc*", "-Da=$(b)", "it's"}))
}
