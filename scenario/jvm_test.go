package scenario_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// Each JVM's own defaults, written out as flags, must be valid and must be the simulator's.
func TestTheJVMsDefaultsAreOurs(t *testing.T) {
	for flags, differences := range map[string]map[string]string{
		`-XX:+UseG1GC -Xms256m -Xmx256m -XX:ObjectAlignmentInBytes=8
		-XX:G1NewSizePercent=5 -XX:G1MaxNewSizePercent=60 -XX:SurvivorRatio=8
		-XX:TargetSurvivorRatio=50 -XX:MaxTenuringThreshold=15 -XX:G1ReservePercent=10 -XX:MaxGCPauseMillis=200
		-XX:G1ConfidencePercent=50 -XX:+G1UsePreventiveGC -XX:MarkSweepDeadRatio=5 -XX:-UseNUMA -XX:YoungPLABSize=4096
		-XX:OldPLABSize=1024 -XX:+ResizePLAB -XX:ParallelGCBufferWastePct=10 -XX:TargetPLABWastePct=10
		-XX:G1LastPLABAverageOccupancy=50.0 -XX:PLABWeight=75 -XX:MinTLABSize=2048 -XX:InitiatingHeapOccupancyPercent=45
		-XX:+G1UseAdaptiveIHOP -XX:G1AdaptiveIHOPNumInitialSamples=3 -XX:G1MixedGCLiveThresholdPercent=85
		-XX:G1HeapWastePercent=5 -XX:G1MixedGCCountTarget=8 -XX:G1OldCSetRegionThresholdPercent=10
		-XX:+G1EagerReclaimHumongousObjects`: {
			"collector": "g1", "parallel.dead_percent": "5", "parallel.survivor_ratio": "8", // Parallel's own defaults differ
			"g1.class_sharing": "true", "dynamic_workers": "true", "parallel.pause_target_ms": "200",
			"zgc.max_tenuring_threshold": "15",
		},

		`-Xgcpolicy:balanced -Xmx256m -Xgc:targetPausetime=200,dnssExpectedTimeRatioMinimum=2,dnssExpectedTimeRatioMaximum=5
		-XXgc:tarokRegionMaxAge=24,tarokNurseryMaxAge=1,tarokEnableDynamicCollectionSetSelection,tarokPGCtoGMP=1:1
		-XXgc:tarokDynamicCollectionSetSelectionPercentageBudget=7,tarokDynamicCollectionSetSelectionAbsoluteBudget=0
		-XXgc:tarokCoreSamplingPercentageBudget=3,tarokCoreSamplingAbsoluteBudget=0,tarokGMPIntermission=auto
		-XXgc:tarokCopyForwardFragmentationTarget=5,tarokDefragmentEmptinessThreshold=0,tarokPGCOnlyCopyForward
		-XXgc:tarokGlobalMarkIncrementTimeMillis=0,tarokKickoffHeadroomRegionRate=2,tarokEnableIncrementalGMP
		-XXgc:tarokEnableConcurrentGMP,tarokEnableStableRegionDetection`: {
			"balanced.selector": "projected-survival", "balanced.adaptive_eden": "true", "heap.initial_size": "8m",
			"balanced.min_region_size": "1m", "balanced.off_heap_arrays": "true",
			"cost.copy_rate": "1g", "cost.object_ns": "215", "cost.mark_object_ns": "127", "cost.reference_ns": "0",
		},
	} {
		plain := read(t, tinyWork)
		flagged := plain
		require.NoError(t, flagged.ApplyJVMFlags(flags))
		require.NoError(t, flagged.Validate())
		assert.Empty(t, flagged.Warnings())
		named := plain // A collector has its own costs, however it is chosen.
		require.NoError(t, named.Set("collector", string(flagged.Collector)))
		plain.Cost = named.Cost
		changed := map[string]string{}
		for _, key := range scenario.Default().Keys()[1:] {
			if value := get(t, flagged, key); value != get(t, plain, key) {
				changed[key] = value
			}
		}
		assert.Equal(t, differences, changed)
	}
}

func TestAJVMsDefaultLeavesAFieldThatWasSet(t *testing.T) {
	s := read(t, tinyWork)
	s.Cost.ObjectNanos = 0
	require.NoError(t, s.ApplyJVMFlags("-Xgcpolicy:balanced"))
	assert.Zero(t, s.Cost.ObjectNanos)
	assert.Equal(t, units.GiB, s.Cost.CopyRate)
}

func TestLayers(t *testing.T) {
	s := read(t, tinyWork+"workers: 3\nbalanced.max_age: 9\njvm_flags: [-Xgcthreads8, -Xmx64m, '-XXgc:tarokCoreSamplingAbsoluteBudget=2']\n")
	assert.Equal(t, 3, s.Workers, "a key wins over the file's flags, wherever it stands")
	assert.Equal(t, 64*units.MiB, s.Heap.Size)

	require.NoError(t, s.ApplyJVMFlags("-Xgcthreads5 -Xgcpolicy:balanced"))
	assert.Equal(t, 5, s.Workers)
	assert.Equal(t, 64*units.MiB, s.Heap.Size, "only written flags override")
	assert.Equal(t, "9", get(t, s, "balanced.max_age"))
	assert.Equal(t, "projected-survival", get(t, s, "balanced.selector"))
	assert.Equal(t, "true", get(t, s, "balanced.adaptive_eden"))

	s = read(t, tinyWork+"balanced: {selector: rate-of-return}\njvm_flags: -Xmn8m\n")
	require.NoError(t, s.ApplyJVMFlags("-Xgcpolicy:balanced"))
	assert.Equal(t, "rate-of-return", get(t, s, "balanced.selector"), "a JVM's default is the weakest layer")
	assert.Equal(t, "false", get(t, s, "balanced.adaptive_eden"))
}

func TestFlagsOfOneJDK(t *testing.T) {
	s := read(t, tinyWork+"jvm_flags: -XX:+UseG1GC -XX:SurvivorAlignmentInBytes=32\n")
	assert.Equal(t, 11, s.JDK)
	assert.Empty(t, s.Warnings())
	require.NoError(t, s.Set("jdk", "25"))
	assert.Equal(t, []string{"a real JDK 25 does not take -XX:SurvivorAlignmentInBytes=32, which belongs to JDK 11"}, s.Warnings())

	s = read(t, tinyWork+"jvm_flags: -XX:+UseG1GC -Xmx4g -XX:G1HeapRegionSize=33m\n")
	assert.ErrorContains(t, s.Validate(), "s.yaml:2: -XX:G1HeapRegionSize=33m: heap.region_size: JDK 17 refuses 64m")
	for key, value := range map[string]string{"jdk": "25", "heap.region_size": "64m"} {
		changed := s
		require.NoError(t, changed.Set(key, value))
		assert.NoError(t, changed.Validate(), key)
	}
}

func TestWarningsAboutIdleFlags(t *testing.T) {
	s := read(t, tinyWork+"collector: balanced\njvm_flags: -Xmn8m -XX:SurvivorRatio=2 -XX:+UseNUMA -XX:SoftRefLRUPolicyMSPerMB=9 -Xshare:off\n")
	assert.Equal(t, []string{
		"GC flags that are not modelled, and so have no effect: -XX:SoftRefLRUPolicyMSPerMB=9, -XX:+UseNUMA (set numa.nodes to the machine's nodes)",
		"the collector is balanced, so these settings for g1, serial and parallel have no effect: -XX:SurvivorRatio=2",
	}, s.Warnings())
	require.NoError(t, s.Set("collector", "g1"))
	require.NoError(t, s.Set("numa.nodes", "2"))
	assert.Equal(t, []string{"GC flags that are not modelled, and so have no effect: -XX:SoftRefLRUPolicyMSPerMB=9"}, s.Warnings())
}

func TestAFileThatForgetsToPickItsCollectorIsWarned(t *testing.T) {
	const block = "serial: {survivor_ratio: 4}\n"
	s := read(t, tinyWork+block)
	assert.Equal(t, []string{
		`the file names no collector, so it runs under balanced and its settings for serial have no effect; add "collector: serial"`,
	}, s.Warnings())

	for _, meant := range []string{"collector: g1\n", "jvm_flags: -XX:+UseSerialGC -Xms1g -Xmx1g\n", "balanced: {max_age: 5}\n"} {
		assert.Empty(t, read(t, tinyWork+block+meant).Warnings(), meant)
	}
}

func TestH2LeavesG1ItsOwnRegionSize(t *testing.T) {
	s := builtin(t, "h2")
	require.NoError(t, s.ApplyJVMFlags("-XX:+UseG1GC -Xmx1g -Xmn32m"))
	run, err := s.NewRun()
	require.NoError(t, err)
	assert.Equal(t, units.MiB, run.Simulator.Config().Heap.RegionSize)
}

func TestG1RoundsAsHotSpotDoes(t *testing.T) {
	for flags, want := range map[string]string{
		"-Xmx33m": "34m in 1m", "-Xmx33m -XX:G1HeapRegionSize=1m": "34m in 1m", "-Xmx33m -XX:G1HeapRegionSize=3m": "36m in 4m",
		"-Xmx2g": "2g in 1m", "-Xmx2049m": "2050m in 2m", "-Xmx100g": "100g in 32m",
	} {
		run, err := read(t, tinyWork+"jvm_flags: -XX:+UseG1GC "+flags).NewRun()
		require.NoError(t, err)
		heap := run.Simulator.Config().Heap
		assert.Equal(t, want, heap.Size.String()+" in "+heap.RegionSize.String(), flags)
	}
}

func TestOpenJ9sHeapFlags(t *testing.T) {
	for flags, want := range map[string]map[string]string{
		"-Xms64m -Xmx512m":          {"heap.initial_size": "64m"},
		"-Xms512m -Xmx512m -Xmn32m": {"heap.initial_size": "0", "balanced.eden_size": "32m", "balanced.adaptive_eden": "false"},
		"-Xmx512m -Xmn32m":          {"balanced.min_eden_size": "8m", "balanced.max_eden_size": "32m", "balanced.adaptive_eden": "true"},
		"-Xminf0.29 -Xmaxt.1":       {"balanced.resize.min_free_percent": "29", "balanced.resize.max_gc_percent": "10"},

		"-XXgc:regionSizeWithOverride=100k":                                           {"heap.region_size": "64k"},
		"-XXgc:tarokCoreSamplingAbsoluteBudget=9,tarokCoreSamplingPercentageBudget=4": {"balanced.core_sample_budget.regions": "0"},
	} {
		s := read(t, tinyWork)
		require.NoError(t, s.ApplyJVMFlags("-Xgcpolicy:balanced "+flags))
		require.NoError(t, s.Validate())
		assert.Empty(t, s.Warnings(), flags)
		for key, value := range want {
			assert.Equal(t, value, get(t, s, key), "%s: %s", flags, key)
		}
	}
}

func TestWhatOpenJ9RefusesRunsWithAWarning(t *testing.T) {
	for _, flags := range []string{
		"-XXgc:tarokCoreSamplingPercentageBudget=101", "-XXgc:tarokKickoffHeadroomRegionRate=51",
		"-Xgc:regionSize=512k", "-Xminf30", "-Xminf0.7", "-Xmint0.2 -Xmaxt0.1",
	} {
		s := read(t, tinyWork)
		require.NoError(t, s.ApplyJVMFlags("-Xgcpolicy:balanced "+flags))
		require.NoError(t, s.Validate())
		require.Len(t, s.Warnings(), 1, flags)
		assert.Contains(t, s.Warnings()[0], "a real OpenJ9 refuses "+flags+": ")
	}
}

func TestAYoungGenerationAboveTheHeapStarts(t *testing.T) {
	for _, collector := range []string{"G1", "Serial", "Parallel"} {
		assert.NoError(t, read(t, tinyWork+"jvm_flags: -XX:+Use"+collector+"GC -Xmx64m -Xmn128m\n").Validate(), collector)
	}
}

func TestG1sOwnFlagsPickItUnlessACollectorIsNamed(t *testing.T) {
	const flag = "-XX:G1ReservePercent=20"
	for text, want := range map[string]scenario.Collector{
		"": "g1", "collector: balanced\n": "balanced", "jvm_flags: -Xgcpolicy:balanced\n": "balanced", "collector: serial\n": "serial",
	} {
		s := read(t, tinyWork+text)
		require.NoError(t, s.ApplyJVMFlags(flag))
		assert.Equal(t, want, s.Collector, text)
	}
	assert.Equal(t, scenario.G1, read(t, tinyWork+"jvm_flags: "+flag+"\n").Collector)

	implied := builtin(t, "h2")
	require.NoError(t, implied.ApplyJVMFlags(flag))
	named := implied
	require.NoError(t, named.Set("collector", "balanced"))
	assert.Contains(t, strings.Join(named.Warnings(), ""), "no effect: "+flag)
}

func TestEveryRefusalNamesTheFlagThatWasWritten(t *testing.T) {
	base, refused := builtin(t, "h2"), 0
	for _, d := range base.Collectors() {
		stems := []string{"-Xmx", "-Xms", "-Xmn", "-Xmns", "-Xmnx", "-XX:G1HeapRegionSize=", "-XXgc:regionSizeWithOverride=", "-XX:MaxRAM="}
		for _, setting := range d.Settings {
			for _, flag := range setting.Flags {
				if !strings.HasPrefix(flag.Name, "-Xm") && !strings.HasPrefix(flag.Name, "-XX:+") {
					stems = append(stems, flag.Name+"=")
				}
			}
		}
		for _, stem := range stems {
			for _, value := range []string{"0", "1", "99", "4k", "512m"} {
				s := base
				err := s.ApplyJVMFlags(d.JVM.Flag + " " + stem + value)
				if err = cmp.Or(err, s.Validate()); err != nil {
					refused++
					assert.ErrorContains(t, err, stem+value, d.Name)
				}
			}
		}
	}
	assert.Greater(t, refused, 50)
}
