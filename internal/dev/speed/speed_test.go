//go:build linux

package speed_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/gentrace"
	"github.com/regionsim/regionsim/units"
)

const mib = float64(units.MiB)

func underEachCollector(b *testing.B, measure func(b *testing.B, collector string)) {
	for _, collector := range []string{"balanced", "g1"} {
		b.Run(collector, func(b *testing.B) { measure(b, "--collector="+collector) })
	}
}

// generated returns the path of a new file. It is written as a stream, since a child process's peak
// size starts at that of its parent.
func generated(b *testing.B, write func(io.Writer)) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "input"))
	require.NoError(b, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	write(out)
	require.NoError(b, out.Flush())
	return file.Name()
}

// BenchmarkPointers sets recording, and the replay of what was recorded, against the program's own run.
func BenchmarkPointers(b *testing.B) {
	const flags = "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn64m"
	classes, sources := b.TempDir(), filepath.Join(corpus.Root(b), "testdata", "java")
	for _, program := range []string{"Stream", "Batch", "Sheet"} {
		b.Run(program, func(b *testing.B) {
			output, err := exec.Command("javac", "-sourcepath", sources, "-d", classes,
				filepath.Join(sources, program+"Driver.java")).CombinedOutput()
			require.NoError(b, err, "%s", output)
			java := slices.Concat([]string{"java"}, strings.Fields(flags), []string{"-cp", classes, program + "Driver"})
			linked, plain := filepath.Join(b.TempDir(), "linked.csv.zst"), filepath.Join(b.TempDir(), "plain.csv.zst")
			costs := race(b, java,
				append(regionsim("record -o", linked, "--"), java...),
				append(regionsim("record --pointers=false -o", plain, "--"), java...),
				regionsim("run --jvm-flags", flags, linked),
			)
			jvm := costs[0].seconds
			b.ReportMetric(jvm, "s/JVM")
			atMost(b, 10, costs[1].seconds/jvm, "record/JVM")
			atMost(b, 4, costs[2].seconds/jvm, "lifetimes/JVM")
			atMost(b, 1.0/25, costs[3].seconds/jvm, "run/JVM")
		})
	}
}

// BenchmarkEdenRegions has ten times the eden regions, each left with room that the next object does not fit.
func BenchmarkEdenRegions(b *testing.B) {
	sized := func(gib int) string {
		return saved(b, fmt.Sprintf(`{collector: balanced, heap: {size: %dg, region_size: 512k}, workload: {phases: [
			{allocate: %dg, populations: [{share: 90, size: 100k, lifetime: 0}, {share: 10, size: 100k, lifetime: %dm}]}]}}`,
			gib, 3*gib, 512*gib))
	}
	costs := race(b, regionsim("run --tgc none", sized(8)), regionsim("run --tgc none", sized(80)))
	atMost(b, 15, costs[1].seconds/costs[0].seconds, "times")
}

// BenchmarkH2 sets the simulation of a recording against the JVM that runs the program itself.
func BenchmarkH2(b *testing.B) {
	const jar, flags = "/usr/share/java/h2.jar", "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn32m"
	if _, err := os.Stat(jar); err != nil {
		b.Skip("it needs a JDK and " + jar)
	}
	classes, sources := b.TempDir(), filepath.Join(corpus.Root(b), "testdata", "java")
	driver := filepath.Join(corpus.Root(b), "suite", "drivers", "H2Driver.java")
	javac := exec.Command("javac", "-cp", jar, "-sourcepath", sources, "-d", classes, driver)
	output, err := javac.CombinedOutput()
	require.NoError(b, err, "%s", output)

	costs := race(b,
		slices.Concat([]string{"java"}, strings.Fields(flags), []string{"-cp", classes + ":" + jar, "H2Driver"}),
		regionsim("run h2 --jvm-flags", flags),
		regionsim("sweep h2 --collector g1 --vary heap.size=128m..1280m:128m --vary g1.young_size=16m..64m:2m"),
		regionsim("minheap h2 --collector balanced"),
		regionsim("minheap h2 --collector g1"),
	)
	jvm := costs[0].seconds
	b.ReportMetric(jvm, "s/JVM")
	atMost(b, 1.0/25, costs[1].seconds/jvm, "run/JVM")
	atMost(b, 100, costs[1].bytes/mib, "MiB/run")
	atMost(b, 1, costs[2].seconds/jvm, "sweep/JVM")
	atMost(b, 1, costs[3].seconds/jvm, "minheap-balanced/JVM")
	atMost(b, 1, costs[4].seconds/jvm, "minheap-g1/JVM")
}

// BenchmarkZGC sets the replay of each of the suite's recordings under ZGC against that under G1.
func BenchmarkZGC(b *testing.B) {
	recordings, err := filepath.Glob(filepath.Join(corpus.Root(b), "suite", "*.csv.gz"))
	require.NoError(b, err)
	for _, recording := range recordings {
		b.Run(strings.TrimSuffix(filepath.Base(recording), ".csv.gz"), func(b *testing.B) {
			costs := race(b,
				regionsim("run --jdk 25 --heap 256m --collector g1", recording),
				regionsim("run --jdk 25 --heap 256m --collector zgc", recording),
			)
			atMost(b, 2, costs[1].seconds/costs[0].seconds, "ZGC/G1")
		})
	}
}

// BenchmarkTrace sets the replay of a large GarCoSim trace against merely hashing its file.
func BenchmarkTrace(b *testing.B) {
	trace := generated(b, func(w io.Writer) { _, _ = gentrace.Write(w, gentrace.Server) })
	underEachCollector(b, func(b *testing.B, collector string) {
		costs := race(b, []string{"md5sum", trace}, regionsim("run --heap 64m --final-gc", trace, collector))
		atMost(b, 2, costs[1].seconds/costs[0].seconds, "run/md5sum")
		atMost(b, 96, costs[1].bytes/mib, "MiB")
	})
	b.Run("TraceFileSim", func(b *testing.B) {
		if os.Getenv("REGIONSIM_PEER") == "" {
			b.Skip("REGIONSIM_PEER names no binary")
		}
		// It crashes on exit, with its work done.
		const peer = `"$REGIONSIM_PEER" "$0" -c balanced -a regionBased -h 64M -fGC enabled -d "$1/" -l peer; true`
		costs := race(b, []string{"sh", "-c", peer, trace, b.TempDir()}, regionsim("run --heap 64m --final-gc", trace))
		atMost(b, 1.0/40, costs[1].seconds/costs[0].seconds, "run/peer")
	})
}

// BenchmarkLinkedObjects measures the memory of objects that each need a row of their own.
func BenchmarkLinkedObjects(b *testing.B) {
	const depth, objects = 23, 1<<23 - 1
	tree := saved(b, population("tree: {depth: %d}", depth))
	underEachCollector(b, func(b *testing.B, collector string) {
		costs := race(b, regionsim("run --heap 2g --final-gc", tree, collector))
		atMost(b, 64, costs[0].bytes/objects, "bytes/object")
	})
}

func population(shape string, size int) string {
	return fmt.Sprintf("workload: {phases: [{populations: [{count: 1, size: 32, lifetime: immortal, "+shape+"}]}]}",
		size)
}

// shapes are inputs that must take time in proportion to their size. Each writes itself at size n,
// and returns the flags to run it with.
var shapes = []struct {
	name  string
	size  int
	write func(w io.Writer, n int) (flags string)
}{
	{"operations", 10_000_000, func(w io.Writer, n int) string {
		_, _ = gentrace.Write(w, gentrace.Options{Ops: n, Buckets: 128, Seed: 1})
		return "--heap 8m --region-size 128k"
	}},
	{"list", 5_000_000, func(w io.Writer, n int) string {
		fmt.Fprint(w, population("list: {length: %d}", n))
		return fmt.Sprint("--heap ", 100*n)
	}},
	{"array", 5_000_000, func(w io.Writer, n int) string {
		fmt.Fprint(w, population("array: {length: %d}", n))
		return fmt.Sprint("--heap ", 100*n)
	}},
	{"roots", 1_000_000, func(w io.Writer, n int) string {
		for id := 1; id <= n; id++ {
			fmt.Fprintf(w, "a T0 O%d S64 N0\n+ T0 O%d\n", id, id)
		}
		for id := 1; id <= n; id++ { // oldest first, which is the worst order for a stack
			fmt.Fprintf(w, "- T0 O%d\n", id)
		}
		return fmt.Sprint("--heap ", 200*n)
	}},
	{"regions", 500_000, func(w io.Writer, n int) string {
		fmt.Fprintf(w, "workload: {phases: [{allocate: %dk, populations: [", 2*n)
		fmt.Fprintf(w, "{size: 200, lifetime: {exponential: {mean: %dk}}}]}]}", n/20)
		return fmt.Sprintf("--heap %dk --region-size 1k --set g1.young_size=%dk", n, n/4)
	}},
	{"sparse-ids", 1_000_000, func(w io.Writer, n int) string {
		random := rand.New(rand.NewPCG(1, 1))
		for previous := int64(0); n > 0; n-- {
			id := 1 + random.Int64N(1<<63-1)
			fmt.Fprintf(w, "a T0 O%d S64 N1\n+ T0 O%d\nw T0 P%d #0 O%d\n", id, id, id, previous)
			previous = id
		}
		return ""
	}},
}

// BenchmarkTenTimes sets each shape against a tenth of it. Quadratic would be 100 times the time. The
// limit is above 10 because the tenth fits the processor's caches better.
func BenchmarkTenTimes(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			command := func(n int) []string {
				var flags string
				path := generated(b, func(w io.Writer) { flags = shape.write(w, n) })
				return regionsim("run --final-gc "+flags, path)
			}
			tenth, whole := command(shape.size/10), command(shape.size)
			underEachCollector(b, func(b *testing.B, collector string) {
				costs := race(b, append(tenth, collector), append(whole, collector))
				atMost(b, 20, costs[1].seconds/costs[0].seconds, "times-the-time")
				b.ReportMetric(costs[1].bytes/costs[0].bytes, "times-the-memory")
			})
		})
	}
}

// BenchmarkIdleRegions makes the same ten thousand pauses in a heap with ten times the regions.
func BenchmarkIdleRegions(b *testing.B) {
	pauses := saved(b, `heap: {region_size: 4k}
balanced: {eden_size: 64k}
g1: {young_size: 64k}
workload: {phases: [{allocate: 640m, populations: [{size: 1k, lifetime: 2k}]}]}
`)
	underEachCollector(b, func(b *testing.B, collector string) {
		costs := race(b, regionsim("run --heap 40m", pauses, collector),
			regionsim("run --heap 400m", pauses, collector))
		atMost(b, 1.5, costs[1].seconds/costs[0].seconds, "times-the-time")
	})
}
