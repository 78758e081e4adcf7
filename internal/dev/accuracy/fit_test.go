package accuracy_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func fittedTo(t *testing.T, logPath string) scenario.Scenario {
	fitted, err := fit.Scenario(t.Context(), openLog(t, logPath), func(float64) {})
	require.NoError(t, err)
	s, err := scenario.Read("app.yaml", bytes.NewReader(fitted.YAML))
	require.NoError(t, err)
	return s
}

func TestAScenarioFittedToOneLog(t *testing.T) {
	t.Parallel()
	c := comparison{name: "fit"}
	type figures struct{ pauses, copied *figure }
	own := figures{c.percent("Pauses, the log's flags", 3), c.percent("Bytes copied, the log's flags", 10)}
	near := figures{c.percent("Pauses, no larger eden", 5), c.percent("Bytes copied, no larger eden", 15)}
	far := figures{c.percent("Pauses, a larger eden", noLimit), c.percent("Bytes copied, a larger eden", noLimit)}
	byConfig := map[string]figures{"xmn32": own, "xmn16": near, "xmn32-tt2": near, "xmn64": far, "xmn128": far}
	single := newTable("Program", "Run", "Pauses", "Bytes copied", "Promoted", "Pause time")
	for _, program := range programs {
		s := fittedTo(t, data+program+"/xmn32.log.gz")
		for _, config := range fixedYoung {
			want := truth(t, program, config)
			got, warnings := replay(t, s, want)
			held, name := byConfig[config], runName(want)
			warns := strings.Contains(strings.Join(warnings, ""), "regionsim record")
			assert.Equal(t, held == far, warns, "%s: only a larger eden should get a warning", name)
			copied := got.SurvivorBytes + got.PromotedBytes
			single.row("`%s` | `%s` | %+.1f%% | %+.1f%% | %+.1f%% | %+.0f%%", program, config,
				held.pauses.add(name, off(t, got.Pauses[sim.Young], want, "young")),
				held.copied.add(name, off(t, copied, want, "survivor_bytes", "promoted_bytes")),
				off(t, got.PromotedBytes, want, "promoted_bytes"), off(t, got.TotalPause, want, "pause_ms"))
		}
	}
	c.finish(t)
	publish(t, "fit", single)
}
