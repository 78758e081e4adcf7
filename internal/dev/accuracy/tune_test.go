package accuracy_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const tuned = "../../../testdata/tune/"

// question is one that tune was asked, with the line that it gave then and three real runs of that line.
type question struct {
	tsv.Row
	source  scenario.Scenario // calibrated on the log
	logPath string
	goal    tune.Goal
}

func readQuestions(t *testing.T) (questions []question) {
	sources := map[string]scenario.Scenario{}
	for _, row := range tsv.Read(t, tuned+"runs.tsv") {
		program := row["program"]
		logPath := tuned + program + "/xmn64.log.gz"
		if _, loaded := sources[program]; !loaded {
			sources[program] = timedAs(t, load(t, filepath.Join(tuned, row["recording"])), logPath)
		}
		goal, err := tune.ParseGoal(row["goal"], sources[program].Catalog)
		require.NoError(t, err)
		questions = append(questions, question{row, sources[program], logPath, goal})
	}
	return questions
}

func (q question) name() string { return q.Row["program"] + " " + q.goal.String() }

// measured returns the goal's figure in the three logs that a column names, in ascending order.
func (q question) measured(t *testing.T, column string) (values []float64) {
	for i := range 3 {
		summary := openLog(t, fmt.Sprintf("%s%s-%d.log.gz", tuned, q.Row[column], i+1)).Summary()
		figures := map[string]float64{"gc_percent": summary.GCPercent, "pause_p99_ms": float64(summary.P99)}
		values = append(values, figures[q.goal.Figure])
	}
	slices.Sort(values)
	require.Positive(t, values[0])
	return values
}

// prediction is the simulated value of the goal's figure under a line of flags, and that line's heap.
type prediction struct {
	value float64
	heap  units.Bytes
}

// predictStored simulates the line that the real JVM ran.
func (q question) predictStored(t *testing.T) prediction {
	s := q.source
	require.NoError(t, s.ApplyJVMFlags(q.Row["flags"]))
	m := measure(t, s)
	figure, known := m.Figure(q.goal.Figure)
	require.True(t, known, q.name())
	return prediction{figure.Value, s.Heap.Size}
}

// askAgain puts the question to today's search, and returns its prediction for the line that it advises.
func (q question) askAgain(t *testing.T) prediction {
	log := openLog(t, q.logPath)
	require.NoError(t, q.source.Set("collector", "g1"))
	start, err := tune.AsLogged(q.source, log)
	require.NoError(t, err)
	advice, err := tune.Tune(t.Context(), tune.Request{
		Start: start, Minimize: q.Row["minimize"], Goals: []tune.Goal{q.goal}, Jobs: runtime.GOMAXPROCS(0),
	})
	require.NoError(t, err)
	i := slices.IndexFunc(advice.Figures, func(c tune.Change) bool { return c.Figure == q.goal.Figure })
	require.NotEqual(t, -1, i, q.name())
	return prediction{advice.Figures[i].After, advice.Predicted.HeapSize}
}

// overGoal is by how many percent a value passes the goal, and 0 if it meets it.
func (q question) overGoal(value float64) float64 { return max(0, 100*(value/q.goal.Limit-1)) }

func TestPredictionsOfTuneAgainstARealJVM(t *testing.T) {
	t.Parallel()
	c := comparison{name: "tune"}
	predictions := map[string]*figure{
		"gc_percent":   c.percent("Predicted `gc_percent`", 30),
		"pause_p99_ms": c.percent("Predicted `pause_p99_ms`", 30),
	}
	single := newTable("Program", "Goal, and the line that was run", "Predicted", "Real", "Range", "Against the goal",
		"Defaults")
	for _, q := range readQuestions(t) {
		runs, predicted := q.measured(t, "logs"), q.predictStored(t).value
		predictions[q.goal.Figure].add(q.name(), 100*(predicted/runs[1]-1))
		spell := report.Describe(q.goal.Figure).Spell
		single.row("`%s` | `%v`: `%s` | %s | %s | %s to %s | %+.0f%% | %s", q.Row["program"], q.goal, q.ownFlags(),
			spell(predicted), spell(runs[1]), spell(runs[0]), spell(runs[2]), 100*(runs[1]/q.goal.Limit-1),
			spell(q.measured(t, "defaults_logs")[1]))
	}
	c.finish(t)
	publish(t, "tune", single)
}

// Today's advice need not be the line that the real JVM ran. So its prediction is corrected by the
// model's error on that line, and must then be near the goal. A search that left too little room for
// that error would pass the goal, and one that left too much would ask for a larger heap.
func TestAdviceOfTuneAgainstARealJVM(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := comparison{name: "advice"}
	excess, heap := c.percent("Excess over the goal", 25), c.percent("Smallest heap, against the one that was run", 15)
	for _, q := range readQuestions(t) {
		stored, today := q.predictStored(t), q.askAgain(t)
		correction := q.measured(t, "logs")[1] / stored.value
		excess.add(q.name(), q.overGoal(today.value*correction))
		if q.Row["minimize"] == "heap_bytes" {
			heap.add(q.name(), 100*(float64(today.heap)/float64(stored.heap)-1))
		}
	}
	c.finish(t)
}

// ownFlags leaves out of the stored line what every line has.
func (q question) ownFlags() string {
	line := q.Row["flags"]
	return strings.ReplaceAll(line[strings.Index(line, "-Xmx"):], "-XX:", "")
}
