package record

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
	"github.com/regionsim/regionsim/units"
)

// resolve reads a line on a computer that has the given variables and files.
func resolve(t *testing.T, line string, host map[string]string) Command {
	resolved, err := launcher.Resolve(strings.Fields(line), launcher.Host{
		Getenv:   func(name string) string { return host[name] },
		ReadFile: func(path string) ([]byte, error) { return []byte(host[path]), nil },
	})
	require.NoError(t, err)
	return Command{typed: strings.Fields(line), Command: resolved}
}

func TestOnlyTheJVMsOwnOptionsAreReplaced(t *testing.T) {
	host := map[string]string{
		"main": "Main secret", "z": "-XX:+UseZGC -Dpassword=x", "flags": "+UseParallelGC NewRatio=1 -UseTLAB +UseNUMA",
	}
	for line, want := range map[string]string{
		"-XX:+UseG1GC -Xmx1g -jar a.jar -XX:+UseZGC":         "HEAP -jar a.jar | -XX:+UseZGC",
		"-cp lib -Xmn1g -XX:SurvivorRatio=1 Main -Xlog:gc":   "-cp lib HEAP Main | -Xlog:gc",
		"-Dchild=-XX:+UseG1GC -Xmixed -verbose:gc Main.java": "-Dchild=-XX:+UseG1GC -Xmixed HEAP Main.java | ",
		"@main -XX:+UseG1GC x":                               "HEAP Main secret | -XX:+UseG1GC x",
		"@z -XX:+AlwaysPreTouch -m a/b":                      "-Dpassword=x HEAP -m a/b | ",
		"-XX:VMOptionsFile=z -XX:Flags=flags Main @z":        "-XX:+UseNUMA -Dpassword=x HEAP Main | @z",
	} {
		hidden, visible := resolve(t, line, host).arguments("AGENT", []string{"HEAP"})
		assert.Equal(t, "AGENT "+want, strings.Join(hidden, " ")+" | "+strings.Join(visible, " "))
	}
}

func TestNoJVMGetsAnOptionThatWritesAFile(t *testing.T) {
	for _, option := range strings.Fields(`
		-Xlog:gc -Xlog:GC* -Xlog:safepoint,gc+heap=debug -Xlog:all:file=a -Xlog::a -Xlog:safepoint:a:uptime -Xlog:os:#2
		-Xloggc:a -verbose:gc -verbosegc -XX:+PrintGCDetails -XX:+HeapDumpBeforeFullGC -XX:+HeapDumpOnOutOfMemoryError
		-XX:StartFlightRecording -XX:StartFlightRecording:filename=a -XX:LogFile=a -XX:+LogVMOutput -XX:ErrorFile=a
		-XX:ArchiveClassesAtExit=a -XX:+AutoCreateSharedArchive -XX:DumpLoadedClassList=a -XX:AOTCacheOutput=a
		-XX:PerfDataSaveFile=a -Xshare:dump`) {
		for _, variable := range launcher.Variables() {
			c := resolve(t, "Main", map[string]string{variable: option})
			hidden, _ := c.arguments("AGENT", nil)
			assert.Equal(t, []string{"AGENT", "Main"}, hidden)
			assert.Empty(t, c.probeOptions())
			assert.Equal(t, []string{option}, c.Reports())
		}
	}
	harmless := resolve(t, "-Xlog:disable -Xlog:class+load -Xlog:all=warning:stderr -Xlog:async Main", nil)
	assert.Empty(t, harmless.Reports())
}

func TestTheProbeLoadsNoCode(t *testing.T) {
	c := resolve(t, "-javaagent:a -agentlib:jdwp -Xrunjdwp:x -Dcom.sun.management.jmxremote "+
		"-Xmx1g -XX:+UseZGC -cp a Main", nil)
	assert.Equal(t, []string{"-Xmx1g", "-XX:+UseZGC"}, c.probeOptions())
}

func TestAnyWordSurvivesTheArgumentFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a é#@'\"\\\n\r\t\fn"))), 1, 5).Draw(t, "words")
		assert.Equal(t, words, launcher.SplitFile(argumentFile(words)))
	})
}

func TestTheVariablesAreHiddenFromTheJVM(t *testing.T) {
	t.Setenv(launcher.ToolOptions, "-Xlog:gc:gc.log")
	assert.Contains(t, environment(), "REGIONSIM_JAVA_TOOL_OPTIONS=-Xlog:gc:gc.log")
	assert.NotContains(t, environment(), "JAVA_TOOL_OPTIONS=-Xlog:gc:gc.log")
	assert.Len(t, environment(), len(os.Environ()))
}

func TestTheOldGenerationHoldsTheProgramsWholeHeap(t *testing.T) {
	usual, compact, wide := ergonomics.DefaultLayout(), ergonomics.DefaultLayout(), ergonomics.DefaultLayout()
	compact.CompactHeaders, wide.CompressedReferences = true, false
	for want, jvm := range map[string]ownJVM{
		"+UseCompressedOops 48m 48m 32m":     {maxHeap: 16 * units.MiB, layout: usual},
		"+UseCompressedOops 400m 400m 100m":  {maxHeap: 300 * units.MiB, layout: usual},
		"+UseCompressedOops 700m 700m 100m":  {maxHeap: 300 * units.MiB, layout: compact},
		"+UseCompressedOops 32766m 12g 256m": {maxHeap: 32700 * units.MiB, layout: usual},
		"-UseCompressedOops 41216m 12g 256m": {maxHeap: 40 * units.GiB, layout: wide},
	} {
		jvm.Machine.Memory = 16 * units.GiB
		options := jvm.recordingOptions()
		got := []string{strings.TrimPrefix(options[1], "-XX:")}
		for _, prefix := range []string{"-Xmx", "-Xms", "-Xmn"} {
			at := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, prefix) })
			size, err := units.ParseBytes(strings.TrimPrefix(options[at], prefix))
			require.NoError(t, err)
			got = append(got, size.String())
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}
