package experiment

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

var update = flag.Bool("update", false, "pin today's results, and raise the model's version if any has changed")

const pinsPath = "testdata/model.json"

// pins is what one version of the model gives: figures by name, for some runs.
type pins struct {
	Model int                          `json:"model"`
	Runs  map[string]map[string]string `json:"runs"`
}

// pinnedRuns returns every collector on a recording and on workloads with pointers, in tight heaps,
// and the settings that a JVM's own flags bring.
func pinnedRuns(t *testing.T) map[string]scenario.Scenario {
	runs := map[string]scenario.Scenario{}
	add := func(source string, settings ...string) {
		s, err := scenario.Load(source)
		require.NoError(t, err)
		for i := 0; i < len(settings); i += 2 {
			require.NoError(t, s.Set(settings[i], settings[i+1]))
		}
		runs[fmt.Sprint(source, settings)] = s
	}
	for _, collector := range scenario.Default().Collector.Choices() {
		add("h2", "collector", collector, "heap.size", "96m")
		add("demo", "collector", collector)
		add("../../cli/testdata/released/shop.yaml", "collector", collector)
	}
	for _, jdk := range []string{"11", "17", "21", "25"} {
		add("h2", "jdk", jdk, "jvm_flags", "-XX:+UseG1GC -Xms16m -Xmx64m")
	}
	add("h2", "jvm_flags", "-Xgcpolicy:balanced -Xmx96m")
	for _, selector := range scenario.Default().Choices("balanced.selector") {
		add("../../examples/sessions.yaml", SelectorKey, selector)
	}
	return runs
}

func todaysPins(t *testing.T) pins {
	today := pins{Model: model(), Runs: map[string]map[string]string{}}
	for name, s := range pinnedRuns(t) {
		summary := measure(t, s)
		today.Runs[name] = map[string]string{}
		for _, column := range summary.Columns() {
			if column.Value != 0 { // six digits, since the last ones differ between architectures
				today.Runs[name][column.Name] = strconv.FormatFloat(column.Value, 'g', 6, 64)
			}
		}
	}
	return today
}

// changes lists the pinned figures that differ today. A new figure or collector is not a change.
func (p pins) changes(today pins) []string {
	var changes []string
	for run, figures := range p.Runs {
		for name, was := range figures {
			if now := today.Runs[run][name]; now != was {
				changes = append(changes, fmt.Sprintf("%s: %s was %s and is %s", run, name, was, now))
			}
		}
	}
	return changes
}

func TestTheModelVersionRisesWithItsResults(t *testing.T) {
	var pinned pins
	content, err := os.ReadFile(pinsPath)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &pinned))
	today := todaysPins(t)
	changes := pinned.changes(today)
	if !*update {
		const fix = "if that is meant, run: go test ./internal/experiment -run ModelVersion -update"
		require.Empty(t, abridge(changes), "results have changed, but the model's version has not; "+fix)
		require.Len(t, pinned.Runs, len(today.Runs), "some runs are not pinned; "+fix)
		require.Equal(t, pinned.Model, model(), "the pins are those of another version; "+fix)
		return
	}
	if len(changes) > 0 {
		today.Model = max(model(), pinned.Model+1)
	}
	content, err = json.MarshalIndent(today, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(pinsPath, append(content, '\n'), 0o644))
	require.NoError(t, os.WriteFile("model.version", fmt.Appendln(nil, today.Model), 0o644))
}
