package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/stranger"
)

const h2Log = "../testdata/programs/h2/xmn32.log.gz"

// smallRecording allocates 400 MiB, of which 8 stay and a twentieth live for 30 MiB.
func smallRecording(t *testing.T) string {
	rows := []string{"birth,death,size,count", "0,,1024,8192"}
	for birth := 8 << 20; birth < 400<<20; birth += 1 << 20 {
		rows = append(rows, fmt.Sprintf("%d,%d,1024,972", birth, birth+1<<20),
			fmt.Sprintf("%d,%d,1024,52", birth+972<<10, birth+30<<20))
	}
	return written(t, "small.csv", strings.Join(rows, "\n")+"\n")
}

func written(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

type advice struct {
	Flags     string          `json:"jvm_flags"`
	Set       []string        `json:"set"`
	Met       bool            `json:"goals_met"`
	Predicted json.RawMessage `json:"predicted"`
}

var withStranger = []Option{WithCollector(stranger.Definition()), WithPolicy("stranger.growth", stranger.StepPolicy())}

func advised(t *testing.T, args ...string) (a advice) {
	result := commandWith(t, withStranger, slices.Concat([]string{"tune", "--format", "json"}, args)...)
	require.Zero(t, result.code, result.stderr)
	require.NoError(t, json.Unmarshal([]byte(result.stdout), &a))
	return a
}

// follow runs a source with nothing but the advice, and any further arguments.
func (a advice) follow(t *testing.T, args ...string) string {
	line := []string{"run", "--format", "json", "--jvm-flags", a.Flags}
	for _, assignment := range a.Set {
		line = append(line, "--set", assignment)
	}
	result := commandWith(t, withStranger, append(line, args...)...)
	require.Zero(t, result.code, result.stderr)
	return result.stdout
}

func TestRunRepeatsWhatTunePredicts(t *testing.T) {
	long.Only(t)
	small := smallRecording(t)
	file := written(t, "fitted.yaml", "jvm_flags: -XX:+UseG1GC -Xms16m -Xmx1g -Xmn4m -XX:ParallelGCThreads=2\n"+
		"g1: {mixed_live_percent: 70}\nworkload: {trace: '"+small+"'}\n")
	const borrowersGoal = "gc_percent<=25" // the costs of another collector count twice
	calibrated := []string{small, "--calibrate", h2Log}
	for name, c := range map[string]struct {
		source, flags []string
		has, lacks    string
		goal          string
		set           []string
	}{
		"a log picks its collector": {source: calibrated, has: "-XX:+UseG1GC -XX:ParallelGCThreads=2"},
		"a file is only the start": {
			source: []string{file}, lacks: "-Xmx1g -Xms16m -Xmn4m",
			has: "-XX:ParallelGCThreads=2 -XX:+UnlockExperimentalVMOptions -XX:G1MixedGCLiveThresholdPercent=70",
		},
		"flags stay": {
			source: calibrated,
			flags: []string{
				"--jvm-flags", "-Xshare:off -XX:MaxTenuringThreshold=15 -XX:NewRatio=1", "--set", "g1.survivor_ratio=8",
			},
			has: "-Xshare:off -XX:MaxTenuringThreshold=15 -XX:NewRatio=1 -XX:SurvivorRatio=8", lacks: "-Xmn",
		},
		"a whole command line": {
			source: calibrated, flags: []string{"--jvm-flags", "java -Xms12m -XX:SurvivorRatio=3 -jar app.jar -Xmx9g"},
			has: "-Xms12m -XX:SurvivorRatio=3", lacks: "java -jar -Xmx9g",
		},
		"keys with no flag": {
			source: calibrated, flags: []string{"--jdk", "21", "--warmup", "50m", "--set", "workload.replays=2"},
			set: []string{"jdk=21", "warmup=50m", "workload.replays=2"},
		},
		"balanced": {source: []string{small}, has: "-Xgcpolicy:balanced"},
		"serial": {
			source: calibrated, flags: []string{"--collector", "serial"},
			has: "-XX:+UseSerialGC", lacks: "ParallelGCThreads", goal: borrowersGoal,
		},
		"a choice of collectors": {
			source: calibrated,
			flags:  []string{"--jvm-flags", "-XX:+UseG1GC -Xss1m", "--vary", "collector=serial,parallel"},
			has:    "-Xss1m", lacks: "UseG1GC", goal: borrowersGoal,
		},
		"parallel": {source: []string{small}, flags: []string{"--collector", "parallel"}, has: "-XX:+UseParallelGC"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := advised(t, slices.Concat(c.source, c.flags,
				[]string{"--minimize", "heap_bytes", "--goal", cmp.Or(c.goal, "gc_percent<=6")})...)
			assert.True(t, a.Met)
			assert.JSONEq(t, string(a.Predicted), a.follow(t, c.source...))
			assert.Subset(t, strings.Fields(a.Flags), strings.Fields(c.has))
			for lacked := range strings.FieldsSeq(c.lacks) {
				assert.NotContains(t, a.Flags, lacked)
			}
			assert.ElementsMatch(t, c.set, a.Set)
		})
	}
}

func TestTuneTakesACollectorAndAPolicyOfOnesOwn(t *testing.T) {
	small := smallRecording(t)
	a := advised(t, small, "--collector", "stranger", "--heap", "64m",
		"--set", "heap.initial_size=1m", "--set", "stranger.growth=step",
		"--minimize", "pause_count", "--vary", "stranger.step.regions=1,2,500")
	assert.Contains(t, a.Set, "stranger.step.regions=500")
	assert.JSONEq(t, string(a.Predicted), a.follow(t, small))
}

func TestAdviceHoldsWhenTheModelIsOffAndIsNotWasteful(t *testing.T) {
	long.Only(t)
	small := smallRecording(t)
	args := []string{small, "--collector", "g1", "--set", "cost.copy_rate=200m",
		"--minimize", "heap_bytes", "--goal", "gc_percent<=12"}
	a := advised(t, append(args, "--jobs", "1")...)
	assert.Equal(t, a, advised(t, append(args, "--jobs", "7")...))

	type figures struct {
		Heap     int64   `json:"heap_bytes"`
		GC       float64 `json:"gc_percent"`
		Failures int     `json:"evacuation_failures"`
	}
	var predicted, off figures
	require.NoError(t, json.Unmarshal(a.Predicted, &predicted))
	worse := a.follow(t, small, "--set", "cost.copy_rate=180m", "--heap", fmt.Sprint(predicted.Heap*92/100))
	require.NoError(t, json.Unmarshal([]byte(worse), &off))
	assert.LessOrEqual(t, off.GC, 12.0)
	assert.Zero(t, off.Failures)
	assert.Greater(t, predicted.GC, 12*0.6, "a goal that is met by far has cost memory")
}

func TestEachCollectorIsJudgedByItsOwnLog(t *testing.T) {
	small, logs := smallRecording(t), "../testdata/tune/h2/"
	ask := func(args ...string) advice {
		return advised(t, append(args, small, "--heap", "64m",
			"--minimize", "gc_percent", "--vary", "jvm_flags=-Xmn16m")...)
	}
	serialLog, parallelLog := "--calibrate="+logs+"serial.log.gz", "--calibrate="+logs+"parallel.log.gz"
	serial, parallel := ask(serialLog), ask(parallelLog)
	require.Less(t, serial.gcPercent(t), parallel.gcPercent(t)*0.8)
	assert.Equal(t, serial, ask(parallelLog, serialLog))
	assert.Equal(t, parallel, ask(serialLog, parallelLog, "--collector=parallel"), "a collector that is named stays")

	borrowing := ask(serialLog, "--collector=parallel")
	require.Less(t, borrowing.gcPercent(t), serial.gcPercent(t)*0.9)
	assert.Equal(t, serial, ask(serialLog, "--vary=collector=serial,parallel"), "borrowed costs may be twice as high")
}

func (a advice) gcPercent(t *testing.T) float64 {
	var figures struct {
		GC float64 `json:"gc_percent"`
	}
	require.NoError(t, json.Unmarshal(a.Predicted, &figures))
	return figures.GC
}

// fitted is a scenario as fit writes it, with the given lines under that key.
func fitted(t *testing.T, lines string) string {
	return written(t, "app.yaml", `
jvm_flags: -XX:+UseG1GC -Xms1g -Xmx1g -Xmn400m
workload: {phases: [{allocate: 4g, populations: [{share: 99, size: 16k, lifetime: 0}, {size: 16k, lifetime: 1g}]}]}
fitted:
  logs: [gc.log]
  `+lines)
}

func TestTheAdviceKeepsAYoungSizeThatTheSearchDidNotVary(t *testing.T) {
	a := advised(t, fitted(t, ""), "--minimize", "heap_bytes", "--vary", "g1.max_tenuring_threshold=15")
	assert.Contains(t, strings.Fields(a.Flags), "-Xmn400m")
	assert.Empty(t, a.Set)
}

func TestNoCommandGivesAFigureThatAFitDidNotReproduce(t *testing.T) {
	file := fitted(t, `figures: [gc_percent, pause_count]
  unanswered: [{about: the longest pauses, because: its tail is too short, figures: [pause_p99_ms]}]`)
	for _, args := range [][]string{
		{"run", file, "--format", "json"},
		{"tune", file, "--heap", "1g", "--minimize", "gc_percent", "--vary", "workers=2", "--format", "json"},
	} {
		result := commandWith(t, nil, args...)
		require.Zero(t, result.code, result.stderr)
		assert.Contains(t, result.stdout, `"gc_percent"`)
		assert.NotContains(t, result.stdout, "pause_p99_ms")
	}
	for _, asks := range [][]string{
		{"--minimize", "pause_p99_ms"}, {"--minimize", "heap_bytes", "--goal", "pause_p99_ms<=30"},
	} {
		result := commandWith(t, nil, append([]string{"tune", file}, asks...)...)
		assert.Equal(t, 2, result.code)
		assert.Regexp(t, `pause_p99_ms: its tail is too short.*regionsim record`, result.stderr)
		assert.Empty(t, result.stdout)
	}
}

func TestNoCommandGivesALeastHeapThatTheLogDidNotShow(t *testing.T) {
	for lines, cause := range map[string]string{
		"ran_out: true": "ran out of memory",
		"unanswered: [{about: a smaller heap, because: too light, heap_below: 1g, holds_less: true}]": "too light",
	} {
		file := fitted(t, lines)
		for _, args := range [][]string{
			{"minheap", file}, {"run", file, "--heap", "2x"}, {"tune", file, "--minimize", "heap_bytes"},
		} {
			result := commandWith(t, nil, args...)
			assert.Equal(t, 2, result.code, args)
			assert.Contains(t, result.stderr, cause)
			assert.Empty(t, result.stdout)
		}
	}
}
