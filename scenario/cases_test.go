package scenario_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func readCase(path string) ([]byte, error) { return os.ReadFile("testdata/lines/" + path) }

// assertKeys takes the wanted values as KEY=VALUE, separated by spaces.
func assertKeys(t *testing.T, s scenario.Scenario, want, about string) {
	t.Helper()
	for pair := range strings.FieldsSeq(want) {
		key, value, _ := strings.Cut(pair, "=")
		assert.Equal(t, value, get(t, s, key), "%s: %s", about, key)
	}
}

func TestALineMeansWhatItMeansToAJVM(t *testing.T) {
	const fixed = " heap.initial_size=0 g1.min_heap_size=0"
	for line, want := range map[string]string{
		"java -jar app.jar":                                        "collector=g1 heap.size=4g heap.initial_size=256m g1.min_heap_size=8m workers=2",
		"-XX:+UseG1GC -Xms512m":                                    "heap.size=4g heap.initial_size=512m g1.min_heap_size=0",
		"-XX:+UseG1GC -Xmx2g":                                      "heap.size=2g heap.initial_size=256m g1.min_heap_size=8m",
		"-Xms1g -Xmx1g":                                            "collector=g1 heap.size=1g" + fixed,
		"-Xms0 -Xmx512m -XX:MaxRAM=4g":                             "heap.initial_size=64m",
		"-Xms1g -Xmx1g -XX:ActiveProcessorCount=1":                 "collector=serial",
		"-XX:MaxRAM=1g":                                            "collector=g1 heap.size=256m heap.initial_size=16m",
		"-XX:+UseSerialGC -XX:MaxRAM=4g":                           "heap.size=1g heap.initial_size=64m",
		"-XX:+UseParallelGC -XX:MaxRAM=4g":                         "heap.size=1g heap.initial_size=64m parallel.adaptive_sizing=true parallel.min_heap_size=8m",
		"-Xms32m -Xmx1g -Xminf0.1 -Xmaxf0.3":                       "g1.min_free_percent=10 g1.max_free_percent=30",
		"-Xms32m -Xmx1g -XX:GCTimeRatio=0":                         "g1.gc_time_ratio=12",
		"-XX:+UseParallelGC -XX:GCTimeRatio=0 -XX:SurvivorRatio=6": "parallel.gc_time_ratio=0 parallel.min_survivor_ratio=8",
		"-XX:ActiveProcessorCount=32":                              "workers=23 dynamic_workers=true",
		"-XX:ParallelGCThreads=3 -XX:ActiveProcessorCount=32":      "workers=3 dynamic_workers=false",
		"-Xmx1g":                        "g1.class_sharing=true",
		"-Xmx40g":                       "g1.class_sharing=false",
		"-Xmx1g -XX:-UseCompressedOops": "layout.compressed_references=false g1.class_sharing=false",
		"-Xtgc:numa":                    "collector=balanced heap.size=256m heap.initial_size=0",

		"-Xgcpolicy:balanced": "heap.size=4g heap.initial_size=8m workers=2",
		"-Xgcpolicy:balanced -XX:MaxRAM=4g -XX:+UseContainerSupport":         "heap.size=3g",
		"-Xgcpolicy:balanced -Xms512m -Xmx512m -XX:ActiveProcessorCount=128": "workers=64",
		"docker run -m 1g app java -Xgcpolicy:balanced -jar app.jar":         "heap.size=512m machine.container=true",
		"docker run -m 1g --cpus 4 app java -jar app.jar":                    "collector=serial heap.size=256m",

		"@eval-exec.sh":            "collector=g1 heap.size=700m" + fixed,
		"@no-collector.Dockerfile": "collector=g1 heap.size=900m heap.initial_size=300m",
		"@joined.sh":               "collector=g1 heap.size=1g" + fixed,
		"@minf.options":            "g1.min_free_percent=5 g1.max_free_percent=10",
		"java -XX:MaxRAM=4g @continued.args -jar app.jar": "heap.size=2g",
		`JVM_OPTS="-Xms1g -Xmx1g"` + strings.Repeat("\nJVM_OPTS=\"$JVM_OPTS -Dcom.example.shop.setting=enabled\"", 1000) +
			"\nexec java $JVM_OPTS -jar shop.jar": "collector=g1 heap.size=1g" + fixed,
	} {
		s, about := builtin(t, "h2"), fmt.Sprintf("%.70s", line)
		require.NoError(t, s.ApplyJVMFlagsWithFiles(line, readCase), about)
		assertKeys(t, s, want, about)
		assert.Empty(t, s.Warnings(), about)
		_, err := s.NewSimulator()
		assert.NoError(t, err, about)
	}
}

func TestFlagsThatTheJVMPassesOverAreNamed(t *testing.T) {
	for line, want := range map[string][2]string{
		"java -XX:MaxRAM=4g @hash.args -jar app.jar": {"heap.size=1g", "would not get.*: -Xmx2g$"},
		"java @main.args mode=batch -Xmn32m":         {"heap.size=1g g1.young_size=0", "would not get.*: -Xmn32m$"},
		"java -Xshareclasses -Xmx1g Main":            {"collector=balanced", "its JVM runs gencon"},
		"@openj9-g1.sh":                              {"collector=balanced heap.size=1g", "OpenJ9 ignores.*UseG1GC"},
		"-XX:+UseSerialGC -XX:G1HeapRegionSize=4m":   {"heap.region_size=0", "G1's -XX:G1HeapRegionSize=4m has no effect"},
	} {
		s := builtin(t, "h2")
		require.NoError(t, s.ApplyJVMFlagsWithFiles(line, readCase), line)
		assertKeys(t, s, want[0], line)
		require.NotEmpty(t, s.Warnings(), line)
		assert.Regexp(t, want[1], s.Warnings()[0])
	}
}

func TestScriptsThatMustBeRunAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"cms-branch.sh":           "line 3: .*`if`",
		"size-setting.Dockerfile": "line 3: .*JVM_XMN, JVM_XMS and JVM_XMX",
		"two-jvms.properties":     "line 2: org.gradle.jvmargs and kotlin.daemon.jvmargs",
		"procrun.bat":             "line 1: .*--JvmMs and --JvmMx",
	} {
		s := builtin(t, "h2")
		err := s.ApplyJVMFlagsWithFiles("@"+file, readCase)
		require.Error(t, err, file)
		assert.Regexp(t, "^@"+file+": "+want+".*jcmd PID VM.flags", err.Error())
	}
}

func TestASizeWithoutItsUnitIsRefused(t *testing.T) {
	for _, flag := range []string{"-Xmx2048", "-Xms512", "-Xmx1m"} {
		s := read(t, tinyWork)
		require.NoError(t, s.ApplyJVMFlags(flag))
		assert.ErrorContains(t, s.Validate(), flag+": heap.")
	}
}

func TestEachItemOfAListIsOneArgument(t *testing.T) {
	s := read(t, tinyWork+`jvm_flags: ["-XX:+UseG1GC", "-Dcolour=a #b", "-Dx=it's -Xmn1m", "-Xms1g -Xmx1g"]`)
	assertKeys(t, s, "heap.size=1g heap.initial_size=0 g1.young_size=0", "")
}

// With NewSize in a fixed heap, a real Serial had 82 young pauses and no full one.
func TestAFixedHeapKeepsItsYoungGenerationAtNewSize(t *testing.T) {
	s := read(t, `workload:
  phases:
    - populations: [{count: 153600, size: 1k, lifetime: immortal}]
    - {allocate: 3000m, populations: [{size: 1k, lifetime: 0}]}`)
	require.NoError(t, s.ApplyJVMFlagsWithFiles("@newsize.options", readCase))
	summary, _ := execute(t, s)
	assert.InDelta(t, 82, summary.Pauses[sim.Young], 1)
	assert.Zero(t, summary.Pauses[sim.Full])
}

func TestSizesAndACollectorNeedNoWarning(t *testing.T) {
	for _, collector := range []string{"", "-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseParallelGC", "-Xgcpolicy:balanced"} {
		for _, sizes := range []string{"-server", "-Xmx2g", "-Xmx64m", "-Xms64m", "-Xms64m -Xmx1g", "-Xms1g -Xmx1g", "-Xmn32m", "-Xmx40g"} {
			s := read(t, tinyWork+"jvm_flags: "+collector+" "+sizes)
			run, err := s.NewRun()
			require.NoError(t, err, "%s %s", collector, sizes)
			_, err = run.Execute(t.Context())
			require.NoError(t, err)
			assert.Empty(t, append(s.Warnings(), run.Warnings()...), "%s %s", collector, sizes)
		}
	}
}

// Each row is what jcmd printed for a JVM that was started with the row's flags.
func TestWhatJcmdPrintsMeansTheLineThatStartedTheJVM(t *testing.T) {
	for _, row := range tsv.Read(t, "testdata/lines/jcmd.tsv") {
		jdk, flags := row["jdk"], row["flags"]
		if jdk == "8" && flags == "" {
			flags = "-XX:+UseParallelGC"
		}
		machine := tinyWork + "machine: {memory: 24681184k}\njdk: " + strings.Replace(jdk, "8", "11", 1) + "\n"
		started, listed := read(t, machine), read(t, machine)
		require.NoError(t, started.ApplyJVMFlags("java "+flags+" Main"))
		require.NoError(t, listed.ApplyJVMFlags(strings.ReplaceAll(row["output"], `\n`, "\n")))
		assert.Empty(t, listed.Warnings(), "JDK %s %s", jdk, flags)
		for _, key := range started.Keys()[1:] {
			if started.Uses(key) && key != "heap.region_size" {
				assert.Equal(t, get(t, started, key), get(t, listed, key), "%s on JDK %s: %s", key, jdk, flags)
			}
		}
	}
}

func TestWhoDecides(t *testing.T) {
	log := scenario.Environment{Machine: scenario.Machine{Memory: 4 * units.GiB, Processors: 16}, JDK: 24, Collector: "serial"}
	for _, c := range []struct{ file, steps, want string }{
		{"", "", "collector=balanced heap.size=256m heap.initial_size=0 workers=2"},
		{"", "collector=g1", "heap.size=256m heap.initial_size=0 g1.class_sharing=false"},
		{"", "collector=balanced jvm_flags=-Xmx1g", "collector=balanced heap.size=1g heap.initial_size=0"},
		{"", "jvm_flags=-Xmx1g collector=parallel", "parallel.adaptive_sizing=true heap.initial_size=256m"},
		{"", "jvm_flags=-Xmn8m machine.memory=1g", "collector=serial heap.size=256m heap.initial_size=16m"},
		{"", "jvm_flags=-Xmn8m machine.memory=1g machine.memory=8g", "collector=g1 heap.size=2g heap.initial_size=128m"},
		{"", "jvm_flags=-Xmx2g heap.size=1g", "heap.size=1g heap.initial_size=0 g1.min_heap_size=0"},
		{"", "jvm_flags=-Xmx2g jvm_flags=-XX:MaxRAM=1g", "heap.size=2g heap.initial_size=16m"},
		{"", "collector=serial machine.memory=2g", "heap.size=512m heap.initial_size=32m"},
		{"", "jvm_flags=-XX:G1HeapRegionSize=3m jdk=11", "heap.region_size=2m"},
		{"", "log", "collector=serial jdk=25 machine.memory=4g workers=13 heap.size=256m"},
		{"", "log jvm_flags=-Xms64m", "collector=serial heap.size=1g"},
		{"", "collector=g1 jdk=17 machine.processors=2 log", "collector=g1 jdk=17 workers=2 machine.memory=4g"},
		{"", "log jvm_flags=-XX:+UseG1GC", "collector=g1 jdk=25"},
		{"collector: parallel", "log", "collector=parallel"},
		{"heap: {size: 64m}\njvm_flags: -Xmn8m", "", "collector=g1 heap.size=64m heap.initial_size=0"},
		{"balanced: {max_age: 5}\njvm_flags: -Xmx64m", "", "collector=balanced heap.size=64m heap.initial_size=0"},
		{"collector: parallel\njvm_flags: -Xms64m -Xmx64m", "", "parallel.adaptive_sizing=false"},
		{"jvm_flags: -Xms1g -Xmx1g", "jvm_flags=-XX:MaxRAM=2g", "heap.size=512m heap.initial_size=32m g1.min_heap_size=8m"},
		{"workers: 3", "jvm_flags=-XX:ActiveProcessorCount=8", "workers=8"},
		{"fitted: {logs: [gc.log]}\njvm_flags: -XX:+UseG1GC -Xmx1g", "", "heap.initial_size=0 g1.min_heap_size=0"},
	} {
		s := read(t, tinyWork+c.file)
		for step := range strings.FieldsSeq(c.steps) {
			if key, value, isKey := strings.Cut(step, "="); isKey {
				require.NoError(t, s.Set(key, value))
			} else {
				require.NoError(t, s.Adopt(log))
			}
		}
		assertKeys(t, s, c.want, c.file+" "+c.steps)

		saved, err := s.YAML()
		require.NoError(t, err)
		again := read(t, string(saved))
		for _, key := range s.Keys()[1:] {
			if !strings.HasPrefix(key, "machine.") {
				assert.Equal(t, get(t, s, key), get(t, again, key), "%s after saving %s %s", key, c.file, c.steps)
			}
		}
	}
}

func TestAFieldCountsAsSet(t *testing.T) {
	s := read(t, tinyWork+"jvm_flags: -server")
	s.Machine.Processors, s.Heap.Size = 4, 64*units.MiB
	simulator, err := s.NewSimulator()
	require.NoError(t, err)
	config := simulator.Config()
	assert.Equal(t, []units.Bytes{64 * units.MiB, 0}, []units.Bytes{config.Heap.Size, config.Heap.InitialSize})
	assert.Equal(t, 4, config.Workers)
}

func BenchmarkUnknownFlags(b *testing.B) {
	var line strings.Builder
	for i := range 48_000 {
		fmt.Fprintf(&line, "-XX:+NoSuchFlag%d\n", i)
	}
	for b.Loop() {
		s := scenario.Default()
		require.NoError(b, s.ApplyJVMFlags(line.String()))
	}
}
