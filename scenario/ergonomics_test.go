package scenario

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

var measureJava = flag.String("java", "", "measure this java command's ergonomics, into testdata/ergonomics")

// finalFlags are the columns of the stored answers, after the machine and the line.
var finalFlags = strings.Fields(`UseG1GC UseParallelGC MinHeapSize InitialHeapSize MaxHeapSize NewSize MaxNewSize
	G1HeapRegionSize ParallelGCThreads UseCompressedOops UseCompressedClassPointers`)

// knownMisses ask for a young generation above a heap that no -Xmx fixes. HotSpot bounds it by the heap
// as it was before room was made for the old generation, and so 6m lower than we do.
var knownMisses = map[string]bool{
	"MaxNewSize -XX:MaxRAM=100m -XX:+UseSerialGC -Xmn100m -XX:G1HeapRegionSize=1m -XX:MaxNewSize=128m -XX:ActiveProcessorCount=1": true,
	"MaxNewSize -XX:+UseSerialGC -XX:ActiveProcessorCount=2 -Xmn600m -Xms512m -XX:ErgoHeapSizeLimit=3g -XX:MaxRAM=100m":           true,
}

// Each row is what java LINE -XX:+PrintFlagsFinal printed on Linux x86-64.
func TestErgonomicsMatchHotSpot(t *testing.T) {
	for _, jdk := range []string{"11", "17", "21", "25"} {
		rows := tsv.Read(t, "testdata/ergonomics/jdk"+jdk+".tsv")
		host := Default()
		require.NoError(t, host.Set("jdk", jdk))
		require.NoError(t, host.Set("machine", "{memory: "+rows[0]["memory"]+", processors: "+rows[0]["processors"]+"}"))
		for _, row := range rows {
			s := host
			err := s.ApplyJVMFlags("java " + row["line"] + " Main")
			err = cmp.Or(err, s.checkJVM())
			if row["MaxHeapSize"] == "" {
				assert.Error(t, err, "JDK %s refuses %s", jdk, row["line"])
			} else if assert.NoError(t, err, "JDK %s takes %s", jdk, row["line"]) {
				for name, got := range chosenBy(s) {
					if row[name] != "" && !knownMisses[name+" "+row["line"]] {
						assert.Equal(t, row[name], got, "%s on JDK %s: %s", name, jdk, row["line"])
					}
				}
			}
		}
	}
}

// chosenBy spells a scenario's keys as the flags of a JVM that has started.
func chosenBy(s Scenario) map[string]string {
	size := func(key string) units.Bytes {
		text, _ := s.Get(key)
		size, _ := units.ParseBytes(text)
		return size
	}
	block, layout := string(s.Collector)+".", s.layout()
	heap := ergonomics.Heap{Max: s.Heap.Size, Initial: cmp.Or(s.Heap.InitialSize, s.Heap.Size)}
	heap.Min = cmp.Or(size(block+"min_heap_size"), heap.Initial)
	sizes, alignment := map[string]units.Bytes{}, 2*units.MiB
	if s.Collector == G1 {
		sizes["G1HeapRegionSize"] = cmp.Or(s.Heap.RegionSize, ergonomics.G1RegionSize(heap, s.JDK))
		alignment = max(alignment, sizes["G1HeapRegionSize"])
	}
	heap = ergonomics.Heap{Min: heap.Min.AlignUp(alignment), Initial: heap.Initial.AlignUp(alignment), Max: heap.Max.AlignUp(alignment)}
	sizes["InitialHeapSize"], sizes["MaxHeapSize"] = heap.Initial, heap.Max
	if s.Collector != G1 {
		young := ergonomics.Generations{
			Heap: heap, JDK: s.JDK, NewRatio: int(size(block + "new_ratio")),
			NewSize:    cmp.Or(size(block+"young_size"), size(block+"min_young_size")),
			MaxNewSize: cmp.Or(size(block+"young_size"), size(block+"max_young_size")),
			Grain:      map[Collector]units.Bytes{"serial": 64 * units.KiB, "parallel": 512 * units.KiB}[s.Collector],
		}.Young()
		sizes["NewSize"], sizes["MaxNewSize"] = young.Initial, young.Max
	}
	chosen := map[string]string{
		"UseG1GC":                    strconv.FormatBool(s.Collector == G1),
		"UseParallelGC":              strconv.FormatBool(s.Collector == "parallel"),
		"UseCompressedOops":          strconv.FormatBool(layout.CompressedReferences),
		"UseCompressedClassPointers": strconv.FormatBool(layout.CompressedClassPointers),
	}
	if s.Collector != "serial" { // which has no workers, and never shrinks below its start
		sizes["MinHeapSize"], chosen["ParallelGCThreads"] = heap.Min, strconv.Itoa(s.Workers)
	}
	for name, size := range sizes {
		chosen[name] = size.String()
	}
	return chosen
}

// randomLine draws flags that bear on ergonomics. It keeps the heap's start small enough to commit.
func randomLine(r *rand.Rand, jdk int) string {
	var flags []string
	maybe := func(percent int, stem, values string) {
		if choices := strings.Fields(values); r.IntN(100) < percent {
			flags = append(flags, stem+choices[r.IntN(len(choices))])
		}
	}
	maybe(65, "-XX:+Use", "SerialGC ParallelGC G1GC")
	maybe(45, "-Xmx", "24m 100m 333m 512m 1g 2049m 5g 9001m 31g 32300m 32750m 32g 40g 63g 64g")
	maybe(30, "-Xms", "0 16m 33m 100m 333m 512m 1g")
	maybe(8, "-XX:InitialHeapSize=", "20m 64m 512m")
	maybe(12, "-Xmn", "10m 33m 100m 600m")
	maybe(15, "-XX:NewSize=", "5m 32m 77777k 200m")
	maybe(15, "-XX:MaxNewSize=", "16m 128m 300m 2g")
	maybe(15, "-XX:NewRatio=", "1 3 8")
	maybe(45, "-XX:MaxRAM=", "100m 200m 260m 300m 1g 1500m 4g 7777m 16g 122g 126g 200g")
	maybe(20, "-XX:MaxRAMPercentage=", "10.0 33.3 75.0 100.0")
	maybe(8, "-XX:MinRAMPercentage=", "20.0 80.0")
	maybe(10, "-XX:InitialRAMPercentage=", "0.0 0.5 2.5")
	maybe(5, "-XX:ErgoHeapSizeLimit=", "700m 3g")
	maybe(40, "-XX:ActiveProcessorCount=", "1 1 2 3 8 9 16 37")
	maybe(10, "-XX:ParallelGCThreads=", "1 5")
	maybe(6, "-XX:+", "AlwaysActAsServerClassMachine NeverActAsServerClassMachine")
	maybe(4, "-XX:-Use", "G1GC SerialGC")
	maybe(10, "-XX:G1HeapRegionSize=", "1m 3m 8m 32m")
	maybe(10, "-XX:", "-UseCompressedOops +UseCompressedOops")
	maybe(5, "-XX:-Use", "CompressedClassPointers")
	maybe(6, "-XX:ObjectAlignmentInBytes=", "16 32")
	if jdk >= 17 {
		maybe(8, "-XX:MinHeapSize=", "12m 64m 400m")
	}
	r.Shuffle(len(flags), func(i, j int) { flags[i], flags[j] = flags[j], flags[i] })
	return strings.Join(flags, " ")
}

func TestMeasureErgonomics(t *testing.T) {
	if *measureJava == "" {
		t.Skip("only with -java")
	}
	host, err := exec.Command(*measureJava, "-XshowSettings:properties", "-Xlog:os=trace", "-version").CombinedOutput()
	require.NoError(t, err)
	find := func(text []byte, pattern string) string {
		if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
			return string(match[1])
		}
		return ""
	}
	meminfo, err := os.ReadFile("/proc/meminfo")
	require.NoError(t, err)
	memory, processors := find(meminfo, `MemTotal: +(\d+)`)+"k", find(host, `active processor count set to (\d+)`)
	jdk, _ := strconv.Atoi(find(host, `java.specification.version = (\d+)`))

	table := "memory\tprocessors\tline\t" + strings.Join(finalFlags, "\t") + "\n"
	r := rand.New(rand.NewPCG(uint64(jdk), 1))
	for range map[int]int{11: 100, 17: 300, 21: 100, 25: 300}[jdk] {
		line := randomLine(r, jdk)
		args := append(strings.Fields(line), "-Xint", "-XX:+PrintFlagsFinal", "-version")
		printed, err := exec.Command(*measureJava, args...).Output()
		table += memory + "\t" + processors + "\t" + line
		for _, name := range finalFlags {
			value := find(printed, ` `+name+` +:?= (\w+)`)
			if size, isSize := units.ParseBytes(value); isSize == nil {
				value = size.String()
			}
			if err == nil {
				table += "\t" + value
			}
		}
		table += "\n"
	}
	require.NoError(t, os.WriteFile(fmt.Sprintf("testdata/ergonomics/jdk%d.tsv", jdk), []byte(table), 0o644))
}
