package accuracy_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const services = "../../../testdata/services/"

// g1Run is a run beside three of a real JVM.
type g1Run struct {
	sim.Summary
	longest units.Millis
	real    tsv.Row
}

func replayG1(t *testing.T, s scenario.Scenario, measured tsv.Row) g1Run {
	if measured["jdk"] != "" {
		s.JDK = int(measured.Int(t, "jdk"))
	}
	require.NoError(t, s.ApplyJVMFlags(measured["flags"]))
	run, err := s.NewRun()
	require.NoError(t, err)
	result := g1Run{real: measured}
	run.Simulator.Observe(func(p *sim.Pause) error {
		result.longest = max(result.longest, p.Duration)
		return nil
	}, 0)
	result.Summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	require.Equal(t, sim.OK, result.Outcome, result.name())
	return result
}

func (r g1Run) name() string { return runName(r.real) }

// cells are the first two of the run's row in a table.
func (r g1Run) cells() string { return fmt.Sprintf("`%s` | `%s`", r.real["program"], r.real["config"]) }

func (r g1Run) evacuations() int { return r.Pauses[sim.Young] + r.Pauses[sim.Mixed] }

func (r g1Run) realEvacuations(t *testing.T) string {
	sum := func(end string) string { return fmt.Sprint(total(t, r.real, end, "young", "mixed")) }
	return realRange(tsv.Row{"_min": sum("_min"), "_max": sum("_max")}, "")
}

// ownSizingRuns replays the runs of a folder in which G1 chose its young size, each calibrated on its
// program's xmn64 log.
func ownSizingRuns(t *testing.T, folder string) (runs []g1Run) {
	programs := map[string]scenario.Scenario{}
	for _, measured := range tsv.Read(t, filepath.Join(folder, "truth.tsv")) {
		if strings.Contains(measured["flags"], "-Xmn") {
			continue
		}
		program := measured["program"]
		if _, loaded := programs[program]; !loaded {
			s := load(t, filepath.Join(folder, program, "lifetimes.csv.gz"))
			programs[program] = timedAs(t, s, filepath.Join(folder, program, "xmn64.log.gz"))
		}
		runs = append(runs, replayG1(t, programs[program], measured))
	}
	return runs
}

func compareOwnSizing(t *testing.T, name, folder string) {
	c := comparison{name: name}
	pauses := c.percent("Young and mixed pauses", 20).medianWithin(8)
	peak := c.percent("Largest heap, when it grows", 25)
	cycles := c.count("Marking cycles", 2)
	time := c.percent("Pause time", 30).medianWithin(10)
	longest := c.percent("Longest pause", noLimit)
	single := newTable("Program", "Run", "Young + mixed", "Real", "Largest heap", "Cycles", "Real", "Full", "Real",
		"Pause time", "Longest pause")
	for _, r := range ownSizingRuns(t, folder) {
		pauses.add(r.name(), beyond(t, r.evacuations(), r.real, "young", "mixed"))
		cycles.add(r.name(), outside(t, r.ConcurrentCycles, r.real, "concurrent_cycles"))
		peakOff := beyond(t, r.PeakCommitted, r.real, "peak_committed_bytes")
		if strings.HasPrefix(r.real["config"], "growing") {
			peak.add(r.name(), peakOff)
		}
		single.row("%s | %d | %s | %+.0f%% | %d | %s | %d | %s | %+.0f%% | %+.0f%%", r.cells(),
			r.evacuations(), r.realEvacuations(t), peakOff,
			r.ConcurrentCycles, realRange(r.real, "concurrent_cycles"), r.Pauses[sim.Full], realRange(r.real, "full"),
			time.add(r.name(), beyond(t, r.TotalPause, r.real, "pause_ms")),
			longest.add(r.name(), beyond(t, r.longest, r.real, "pause_max_ms")))
	}
	c.finish(t)
	publish(t, name, single)
}

func TestG1WithItsOwnSizing(t *testing.T) {
	t.Parallel()
	compareOwnSizing(t, "own sizing", services)
}

func TestG1WithItsOwnSizingFromARecordingOfVersion1(t *testing.T) {
	t.Parallel()
	compareOwnSizing(t, "version 1", corpus.Path(t, "services"))
}
