package fit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/units"
)

// Both JVMs ran with -Xmx360m -Xmn120m.
func TestFitToSerialAndParallel(t *testing.T) {
	for _, name := range []string{"serial", "parallel"} {
		log, err := logfile.Open(corpus.Path(t, "services", "cache", name+".log.gz"))
		require.NoError(t, err)
		fit, s := fitOf(t, log)
		assert.EqualValues(t, name, s.Collector)
		assert.Equal(t, 360*units.MiB, s.Heap.Size)
		assert.Contains(t, string(fit.YAML), " -Xmn120m ")
		assert.InDelta(t, fit.Real.Evacuations, fit.Simulated.Evacuations, 1, name)
		assert.InEpsilon(t, float64(fit.Real.Copied()), float64(fit.Simulated.Copied()), 0.1, name)
	}
}
