package jvmflags

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
)

var collectors = []collector.Definition{balanced.Definition(), g1.Definition()}

// everyKey returns a scenario in which nobody has set a key, and all have one value.
func everyKey(value string) Scenario {
	return Scenario{
		Collectors: collectors,
		Get:        func(string) string { return value },
		Origin:     func(string) Origin { return Origin{} },
		Free:       func(string) bool { return true },
	}
}

func translate(line string) (Line, error) { return Lines{}.Translate(line, nil, everyKey("0")) }

func spelled(settings []Setting) string {
	var pairs []string
	for _, s := range settings {
		pairs = append(pairs, s.Key+"="+s.Value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

func TestPastedCommandLines(t *testing.T) {
	for _, line := range []string{
		"-Xmx1g",
		"java -Xmx1g",
		"-Xmx2g -Xmx1024M",
		"-XX:MaxHeapSize=0x40000000",
		"-J-Xmx1g",
		"$ sudo -u app /usr/bin/java -server -ea -Xss1m -Xmx1g -jar app.jar -Xmx2g --port 80",
		"java -cp 'a b.jar:-Xmx2g' -Dname=\"it's -Xmx2g\" -Xmx1g com.example.Main -Xmx2g",
		"java -jar -Xmx1g app.jar -Xmx2g",
		"java --add-opens java.base/java.lang=ALL-UNNAMED -Xmx1g -m app/com.example.Main -Xmx2g",
		"java -Xlog:gc*:file=gc.log \\\n  -verbose:gc \\\r\n  -Xmx1g \\\n  Main",
		"java -Xss1m \\ -Xmx1g",
		"java.exe -Xss1m ^\r\n -Xmx1g Main",
		`"C:\Program Files\Java\bin\java.exe" -cp "C:\lib\" -Xmx1g Main`,
		`java -cp C:\lib\ -Xmx1g Main`,
		`/opt/my\ jdk/bin/java -Dpath=a\ b -Xmx1g Main`,
		`export JAVA_OPTS="-Xss1m -Xmx1g"`,
		"JAVA_HOME=/opt/java JAVA_TOOL_OPTIONS=-Xmx1g java Main",
		"-Xmx1g -XX:-AlwaysPreTouch -XX:ConcGCThreads=1 -XX:-UseTLAB -XX:+UnlockExperimentalVMOptions",
		"-Xmx1g -XX:+PrintGCDetails -XX:+HeapDumpOnOutOfMemoryError -XX:MaxMetaspaceSize=1g -Xmso256k -Xmixed",
		"-XX:+UseZGC -XX:-UseZGC\u00a0-Xmx1g",
	} {
		got, err := translate(line)
		require.NoError(t, err, line)
		assert.Equal(t, "heap.size=1g", spelled(got.Settings), line)
		assert.Empty(t, got.unmodelled, line)
	}
}

func TestMeanings(t *testing.T) {
	const fixedEden = "balanced.adaptive_eden=false balanced.eden_size=32m "
	for line, want := range map[string]string{
		"-Xgc:regionsize=3m":                   "heap.region_size=2m",
		"-Xms1g":                               "heap.initial_size=1g",
		"-Xmn32m":                              fixedEden + "g1.young_size=32m",
		"-XX:NewSize=32m -XX:MaxNewSize=16m":   fixedEden + "g1.young_size=32m",
		"-Xmns32m":                             fixedEden + "g1.min_young_size=32m",
		"-Xmnx32m":                             "balanced.adaptive_eden=true balanced.eden_size=32m balanced.max_eden_size=32m g1.max_young_size=32m",
		"-XX:YoungPLABSize=4k -XX:-ResizePLAB": "g1.plab.resize=false g1.plab.young_size=4096",
		"-XX:MaxTenuringThreshold=3 -XX:+NeverTenure":  "g1.max_tenuring_threshold=16",
		"-XX:+AlwaysTenure -XX:MaxTenuringThreshold=3": "g1.max_tenuring_threshold=3",
		"-XX:+UseCompactObjectHeaders":                 "heap.min_object_size=8",
		"-Xgcpolicy:gencon -Xgcpolicy:balanced":        "collector=balanced",
		"-Xminf0.1 -Xmaxf.3": "balanced.resize.max_free_percent=30 balanced.resize.min_free_percent=10 " +
			"g1.max_free_percent=30 g1.min_free_percent=10",
		"-XX:GCTimeRatio=0": "g1.gc_time_ratio=12",
		"-XX:+DisableExplicitGC -XX:+ExplicitGCInvokesConcurrent":             "disable_explicit_gc=true g1.explicit_gc_concurrent=true",
		"-Xdisableexplicitgc -Xdisableexcessivegc":                            "balanced.excessive_gc=false disable_explicit_gc=true",
		"-Xgc:excessiveGCratio=90":                                            "balanced.excessive_gc_percent=90",
		"-Xshare:off -XX:-UseDynamicNumberOfGCThreads":                        "dynamic_workers=false g1.class_sharing=false",
		"-Xgcpolicy:balanced -XX:+UseConcMarkSweepGC -XX:G1HeapRegionSize=4m": "collector=balanced",
		"-Xgcthreads4": "workers=4",
		"-XXgc:tarokRegionMaxAge=5,tarokNurseryMaxAge=5": "balanced.max_age=5 balanced.nursery_max_age=1",
		"-XXgc:tarokPGCtoGMP=1:3":                        "balanced.global_mark.ratio_mark=3 balanced.global_mark.ratio_partial=1",
		"-XXgc:tarokGMPIntermission=auto":                "balanced.global_mark.intermission=-1",
		"-Xtgc:numa -Xtgc:projectedstats":                "tgc.tables=numa,projectedStats",
	} {
		got, err := translate(line)
		require.NoError(t, err, line)
		assert.Equal(t, want, spelled(got.Settings), line)
	}
}

func TestOneBoundLoosensAFixedYoungSize(t *testing.T) {
	got, err := Lines{}.Translate("-XX:MaxNewSize=64m", nil, everyKey("32m"))
	require.NoError(t, err)
	assert.Contains(t, spelled(got.Settings), "g1.max_young_size=64m g1.min_young_size=32m g1.young_size=0")
}

func TestUnmodelledFlagsAreListed(t *testing.T) {
	got, err := translate("-Xms64m -Xmx1g -XX:SoftRefLRUPolicyMSPerMB=9 -XX:G1PeriodicGCInterval=5 -XX:+ResizeTLAB -XX:+ResizeTLAB " +
		"-Xmine1m -Xgc:concurrentScavenge,targetPausetime=5 -Xtgc:file=tgc.log -XX:TieredStopAtLevel=1")
	require.NoError(t, err)
	assert.Equal(t, []string{
		"-XX:SoftRefLRUPolicyMSPerMB=9", "-XX:G1PeriodicGCInterval=5", "-XX:+ResizeTLAB", "-Xmine1m", "-Xgc:concurrentScavenge",
		"-Xtgc:file=tgc.log",
	}, got.unmodelled)
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-XX:+UseZGC":                         "-XX:+UseZGC: ZGC is not simulated",
		"-XX:+UseParallelGC -XX:+UseG1GC":     "the Parallel collector is not simulated",
		"-Xgcpolicy:gencon":                   "gencon policy is not simulated",
		"-Xgcpolicy:ballanced":                "did you mean balanced?",
		"-XX:MaxGCPauseMilis=50":              "did you mean -XX:MaxGCPauseMillis=50?",
		"-XX:MaxGCPause=50":                   "did you mean -XX:MaxGCPauseMillis=50?",
		"-XX:+useg1gc":                        "did you mean -XX:+UseG1GC?",
		"-XX:+UseG1":                          "did you mean -XX:+UseG1GC?",
		"-XX+UseG1GC":                         "did you mean -XX:+UseG1GC?",
		"-xmx1g":                              "did you mean -Xmx1g?",
		"Xmx1g":                               "did you mean -Xmx1g?",
		"–Xmx1g":                              "did you mean -Xmx1g?",
		"-XXgc:tarokRegionMaxAg=3":            "did you mean tarokRegionMaxAge?",
		"-Xtgc:dynamicColectionSet":           "did you mean dynamicCollectionSet?",
		"-XX:UseG1GC":                         "write -XX:+UseG1GC or -XX:-UseG1GC",
		"-XX:+SurvivorRatio":                  "write -XX:SurvivorRatio=VALUE",
		"-Xmx1.5g":                            "write 1536m",
		"-Xmx=1g":                             "write 1g",
		"-Xmx 1g":                             "no space before it",
		"-Xmx9999999999t":                     "too large",
		"-Xminf2":                             "a share from 0 to 1",
		"-Xms64m -XX:MinHeapSize=1g":          "the least heap is larger than -Xms64m",
		"'-Xmx{{ heap }}'":                    "nothing here fills in its value",
		"-Xgcpolicy:balanced -Xmns2m -Xmnx1m": "first size is above its maximum",
		"-Xmn0":                               "cannot be 0",
		"-Xms2g -Xmx1g":                       "larger than the maximum",
		"-XX:MaxTenuringThreshold=17":         "0 to 16",
		"-XX:G1HeapRegionSize=1g":             "0 to 512m",
		"-Xgc:regionSize=256k":                "512k to 1t",
		"-XXgc:tarokPGCtoGMP=2:3":             "one side 1",
		"-Dname='unfinished":                  "never closed",
		"UseG1GC":                             "neither a JVM flag nor the java command",
	} {
		_, err := translate(line)
		assert.ErrorContains(t, err, want, line)
	}
}

// A flag that a real JVM has must never be refused as a slip for one of ours.
func TestNoRealFlagIsANearMiss(t *testing.T) {
	listing, err := exec.Command("java", "-XX:+UnlockExperimentalVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintFlagsFinal", "-version").Output()
	flags := regexp.MustCompile(`(?m)^ *\w+ (\w+) +:?=`).FindAllStringSubmatch(string(listing), -1)
	if err != nil || len(flags) == 0 {
		t.Skip("no HotSpot JDK on PATH to list its flags")
	}
	names := newRuleBook(collectors).hotSpotNames
	for _, flag := range flags {
		meant, slip := nearMiss(flag[1], names)
		assert.False(t, slip, "%s is taken for %s", flag[1], meant)
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add(`java -XX:+UseG1GC -Xmx1g -Xmn32m -cp "a b" \` + "\n -XX:G1HeapRegionSize=3m Main")
	f.Add("JAVA_OPTS='-Xgcpolicy:balanced -XXgc:tarokPGCtoGMP=1:2,tarokNurseryMaxAge=9 -Xtgc:numa -Xms1k'")
	f.Add("1:\n-XX:InitialHeapSize=8388608 -XX:MaxHeapSize=8388608 -XX:NewRatio=2 -XX:NewSize=1 -XX:+UseSerialGC")
	f.Fuzz(func(t *testing.T, line string) {
		got, err := translate(line)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, setting := range got.Settings {
			require.False(t, seen[setting.Key] || setting.Flag == "", "%+v", setting)
			seen[setting.Key] = true
		}
	})
}
