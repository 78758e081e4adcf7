package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
)

var (
	partialPause = &sim.Pause{
		Kind: sim.Partial, Cause: sim.CauseTaxation, Clock: 1 << 40, Start: 1.5, Duration: 0.25, UsedBefore: 9,
		UsedAfter: 3,
		CollectionSet: []collectionset.Choice{
			{Region: 0, Reason: collectionset.ReasonNursery},
			{Region: 5, Reason: "mine", Age: 3, Score: math.NaN()},
			{Region: 6, Reason: collectionset.ReasonRateOfReturn, Age: 2, Context: 1, Score: 0.5},
		},
		SurvivorPLAB: &plab.Stats{Used: 3},
		Balanced:     &sim.BalancedPause{RegionsByAge: []int{1}, Groups: []sim.Group{{}}, PartialsLeft: -1},
	}
	youngPause = &sim.Pause{
		ID: 1, Kind: sim.Young, Cause: sim.CauseEdenFull, SurvivorPLAB: &plab.Stats{}, OldPLAB: &plab.Stats{Wasted: 8},
		CollectionSet: []collectionset.Choice{{Region: 2, Reason: collectionset.ReasonNursery}},
		Own:           &g1.Pause{Phase: g1.PhaseNormal}, NUMA: twoNodes(),
	}
	incrementPause = &sim.Pause{ID: 2, Kind: sim.MarkIncrement, Balanced: &sim.BalancedPause{}}
)

func written(t *testing.T, open func(io.Writer, Options) PauseWriter, options Options, pauses ...*sim.Pause) string {
	t.Helper()
	var out strings.Builder
	writer := open(&out, options)
	for _, p := range pauses {
		require.NoError(t, writer.Observe(p))
	}
	require.NoError(t, writer.Close())
	return out.String()
}

func TestJSONLHasOnlyWhatThePauseHas(t *testing.T) {
	partial := written(t, NewJSONL, Options{}, partialPause)
	assert.Contains(t, partial, `{"id":0,"kind":"partial","cause":"allocation-taxation","clock_bytes":1099511627776,`+
		`"start_ms":1.5,"pause_ms":0.25,"used_before":9,"used_after":3,"collection_set":[{"region":0,"reason":"nursery","age":0},`+
		`{"region":5,"reason":"mine","age":3},{"region":6,"reason":"rate-of-return","age":2,"context":1,"score":0.5}]`)
	assert.Contains(t, partial, `"regions_by_age":[1],"groups":[{"context":0,"age":0,`)
	assert.NotRegexp(t, `"old":\{|"g1"|floating_garbage`, partial)

	young := written(t, NewJSONL, Options{Census: true}, youngPause)
	assert.Contains(t, young, `"collection_set":[{"region":2,"reason":"nursery"}]`)
	assert.Contains(t, young, `"old":{"allocated":0,"wasted":8,`)
	assert.Contains(t, young, `"floating_garbage_bytes":0`)
	assert.Contains(t, young, `"placement":{"hits":11,"requests":16,"matrix":[[7,1],[0,4],[2,2]]}`)

	increment := written(t, NewJSONL, Options{}, incrementPause)
	assert.Contains(t, increment, `"collection_set":[]`)
	assert.NotRegexp(t, `"plab"|"groups"|regions_by_age`, increment)
}

// scalars is the naive way from a JSON object to CSV cells.
func scalars(cells map[string]string, prefix string, object map[string]any) {
	for key, value := range object {
		switch value := value.(type) {
		case map[string]any:
			scalars(cells, prefix+key+"_", value)
		case []any:
		default:
			cells[prefix+key] = fmt.Sprint(value)
		}
	}
}

func TestCSVHasTheScalarsOfJSONL(t *testing.T) {
	pauses := []*sim.Pause{partialPause, youngPause, incrementPause}
	rows, err := csv.NewReader(strings.NewReader(written(t, NewCSV, Options{}, pauses...))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 4)
	assert.Equal(t, strings.Join(rows[0], ",")+"\n", written(t, NewCSV, Options{}),
		"a run without pauses has the same header")

	decoder := json.NewDecoder(strings.NewReader(written(t, NewJSONL, Options{}, pauses...)))
	decoder.UseNumber()
	for _, row := range rows[1:] {
		var object map[string]any
		require.NoError(t, decoder.Decode(&object))
		want := map[string]string{}
		scalars(want, "", object)
		for i, name := range rows[0] {
			assert.Equal(t, want[name], row[i], name)
			delete(want, name)
		}
		assert.Empty(t, want)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteEndsTheRun(t *testing.T) {
	for _, writer := range []PauseWriter{
		NewJSONL(fullDisk{}, Options{}), NewCSV(fullDisk{}, Options{}),
		NewXlog(fullDisk{}, shortRun{}, Options{Collector: g1.Definition()}, sim.DefaultConfig()),
	} {
		assert.ErrorIs(t, writer.Observe(youngPause), errFull)
	}
}
