package accuracy_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/units"
)

func sizesIn(t *testing.T, cell string) (sizes []units.Bytes) {
	for text := range strings.FieldsSeq(cell) {
		size, err := units.ParseBytes(text)
		require.NoError(t, err)
		sizes = append(sizes, size)
	}
	return sizes
}

// Each row has the sizes of -Xmx in which a real JVM ran out of memory, and those in which it completed.
// The answer must be no less than one of the second, which all lie above the first.
func TestMinimumHeapsAgainstARealJVM(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := comparison{name: "minheap"}
	excess := c.percent("The answer, over the least heap seen to complete", 35)
	single := newTable("Program", "JVM", "Simulated", "Answer", "Ran out of memory", "Completed")
	for _, row := range tsv.Read(t, tuned+"minheap.tsv") {
		s := load(t, filepath.Join(tuned, row["recording"]))
		require.NoError(t, s.Set("jdk", row["jdk"]))
		require.NoError(t, s.ApplyJVMFlags(row["flags"]))
		least, err := experiment.Search{Jobs: runtime.GOMAXPROCS(0)}.MinHeap(t.Context(), s)
		require.NoError(t, err)

		jvm := fmt.Sprintf("%s, JDK %s", s.Definition().Title, row["jdk"])
		enough := slices.Min(sizesIn(t, row["completed"]))
		assert.GreaterOrEqual(t, least.Size, enough, "%s, %s", row["program"], jvm)
		excess.add(row["program"]+" "+jvm, 100*(float64(least.Size)/float64(enough)-1))
		single.row("`%s` | %s | %v | %v | %s | %s", row["program"], jvm, least.Simulated, least.Size,
			cmp.Or(row["ran_out"], "–"), row["completed"])
	}
	c.finish(t)
	publish(t, "minheap", single)
}
