package accuracy_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const tuned = "../../../testdata/tune/"

// question is one that tune was asked, with the line that it gave then and three real runs of that line.
type question struct {
	tsv.Row
	start tune.Start
	goal  tune.Goal
}

func readQuestions(t *testing.T) (questions []question) {
	for _, row := range tsv.Read(t, tuned+"runs.tsv") {
		start := calibratedOn(t, row, row["calibration"])
		goal, err := tune.ParseGoal(row["goal"], start.Source.Catalog)
		require.NoError(t, err)
		questions = append(questions, question{row, start, goal})
	}
	return questions
}

// starts has what [calibratedOn] has worked out, by the log's name.
var starts sync.Map

// calibratedOn returns a row's program as tune has it after --calibrate with the named log.
func calibratedOn(t *testing.T, row tsv.Row, name string) tune.Start {
	if known, ok := starts.Load(name); ok {
		return known.(tune.Start)
	}
	path := tuned + name + ".log.gz"
	s, log := load(t, filepath.Join(tuned, row["recording"])), openLog(t, path)
	require.NoError(t, s.Adopt(logged.EnvironmentOf(log)))
	start, err := tune.AsLogged(timedAs(t, s, path), log)
	require.NoError(t, err)
	starts.Store(name, start)
	return start
}

func (q question) title() string { return q.start.Given.Definition().Title }

func (q question) name() string {
	return fmt.Sprintf("%s %s %v", q.Row["program"], q.start.Logged, q.goal)
}

// measured returns the goal's figure in the logs that a column names, in ascending order.
func (q question) measured(t *testing.T, column string) (values []float64) {
	paths, err := filepath.Glob(tuned + q.Row[column] + "-[1-3].log.gz")
	require.NoError(t, err)
	require.NotEmpty(t, paths, q.name())
	for _, path := range paths {
		summary := openLog(t, path).Summary()
		figures := map[string]float64{"gc_percent": summary.GCPercent, "pause_p99_ms": float64(summary.P99)}
		values = append(values, figures[q.goal.Figure])
	}
	slices.Sort(values)
	require.Positive(t, values[0])
	return values
}

func (q question) median(t *testing.T, column string) float64 {
	values := q.measured(t, column)
	return values[len(values)/2]
}

// prediction is the simulated value of the goal's figure under a line of flags, and that line's heap.
type prediction struct {
	value float64
	heap  units.Bytes
}

// predictStored simulates the line that the real JVM ran.
func (q question) predictStored(t *testing.T, start tune.Start) prediction {
	s := start.Source
	require.NoError(t, s.ApplyJVMFlags(q.Row["flags"]))
	m := measure(t, s)
	figure, known := m.Figure(q.goal.Figure)
	require.True(t, known, q.name())
	return prediction{figure.Value, s.Heap.Size}
}

// askAgain puts the question to today's search, and returns its prediction for the line that it advises.
func (q question) askAgain(t *testing.T) prediction {
	advice, err := tune.Tune(t.Context(), tune.Request{
		Start: q.start, Minimize: q.Row["minimize"], Goals: []tune.Goal{q.goal}, Jobs: runtime.GOMAXPROCS(0),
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
	questions := readQuestions(t)
	for _, q := range questions {
		runs, predicted := q.measured(t, "logs"), q.predictStored(t, q.start).value
		predictions[q.goal.Figure].add(q.name(), 100*(predicted/runs[1]-1))
		spell := report.Describe(q.goal.Figure).Spell
		single.row("`%s`, %s | `%v`: `%s` | %s | %s | %s to %s | %+.0f%% | %s", q.Row["program"], q.title(), q.goal,
			q.ownFlags(), spell(predicted), spell(runs[1]), spell(runs[0]), spell(runs[2]),
			100*(runs[1]/q.goal.Limit-1), spell(q.median(t, "defaults_logs")))
	}
	c.finish(t)
	publish(t, "tune", single)
	publish(t, "tune goals", goalsMet(t, questions))
}

// goalsMet counts the goals that the real JVM met, with the advice and with the heap alone.
func goalsMet(t *testing.T, questions []question) *table {
	goals := newTable("Collector", "Goal on", "Met with the advice", "Worst miss", "Met with the defaults")
	for _, title := range []string{"G1", "Serial", "Parallel"} {
		for _, figure := range []string{"gc_percent", "pause_p99_ms"} {
			asked, worst, met := 0, 0.0, map[string]int{}
			for _, q := range questions {
				if q.title() != title || q.goal.Figure != figure {
					continue
				}
				asked, worst = asked+1, max(worst, q.overGoal(q.median(t, "logs")))
				for _, column := range []string{"logs", "defaults_logs"} {
					if q.median(t, column) <= q.goal.Limit {
						met[column]++
					}
				}
			}
			goals.row("%s | `%s` | %d of %d | %.0f%% | %d",
				title, figure, met["logs"], asked, worst, met["defaults_logs"])
		}
	}
	return goals
}

// The limit is the room that tune leaves for costs from another collector's log.
func TestPredictionsFromAnotherCollectorsLog(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := comparison{name: "borrowed"}
	excess := map[string]*figure{
		"gc_percent":   c.percent("Real `gc_percent`, against the predicted", 100),
		"pause_p99_ms": c.percent("Real `pause_p99_ms`, against the predicted", 100),
	}
	for _, q := range readQuestions(t) {
		for _, other := range []scenario.Collector{"g1", "serial", "parallel"} {
			if other == q.start.Logged || q.start.Logged == scenario.G1 { // G1's lines ran on another machine
				continue
			}
			predicted := q.predictStored(t, calibratedOn(t, q.Row, q.Row["program"]+"/"+string(other))).value
			excess[q.goal.Figure].add(q.name()+" by "+string(other), 100*(q.median(t, "logs")/predicted-1))
		}
	}
	c.finish(t)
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
		stored, today := q.predictStored(t, q.start), q.askAgain(t)
		correction := q.median(t, "logs") / stored.value
		excess.add(q.name(), q.overGoal(today.value*correction))
		if q.Row["minimize"] == "heap_bytes" {
			heap.add(q.name(), 100*(float64(today.heap)/float64(stored.heap)-1))
		}
	}
	c.finish(t)
}

// ownFlags leaves out of the stored line what every line has.
func (q question) ownFlags() string {
	_, rest, _ := strings.Cut(q.Row["flags"], "-Xmx")
	return "-Xmx" + strings.ReplaceAll(rest, "-XX:", "")
}
