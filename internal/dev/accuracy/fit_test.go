package accuracy_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func TestAScenarioFittedToOneLog(t *testing.T) {
	limits := map[string]struct{ pauses, copied float64 }{"xmn32": {3, 10}, "xmn16": {5, 15}}
	figures := newTable("Program", "Run", "Pauses", "Survivor + promoted", "Promoted", "Pause time", "Warns")
	for _, program := range programs {
		fitted, err := fit.Scenario(t.Context(), realLog(t, program, "xmn32"), func(float64) {})
		require.NoError(t, err)
		s, err := scenario.Read("app.yaml", bytes.NewReader(fitted.YAML))
		require.NoError(t, err)
		for _, config := range fixedYoung {
			want := truth(t, program, config)
			got, warnings := replay(t, s, want)
			pauses := off(t, got.Pauses[sim.Young], want, "young")
			copied := off(t, got.SurvivorBytes+got.PromotedBytes, want, "survivor_bytes", "promoted_bytes")
			if limit, ok := limits[config]; ok {
				assert.InDelta(t, 0, pauses, limit.pauses, "pauses of %s %s", program, config)
				assert.InDelta(t, 0, copied, limit.copied, "copied bytes of %s %s", program, config)
			}
			warns := strings.Contains(strings.Join(warnings, ""), "regionsim record")
			assert.Equal(t, config == "xmn64" || config == "xmn128", warns, "%s %s", program, config)
			figures.row("%s | %s | %+.1f%% | %+.1f%% | %+.1f%% | %+.0f%% | %s", program, config, pauses, copied,
				off(t, got.PromotedBytes, want, "promoted_bytes"), off(t, got.TotalPause, want, "pause_ms"), map[bool]string{true: "yes", false: "no"}[warns])
		}
	}
	publish(t, "fit", figures)
}

func TestPauseTimesOfARecording(t *testing.T) {
	others := slices.DeleteFunc(slices.Clone(fixedYoung), func(config string) bool { return config == "xmn32" })
	figures := newTable(append([]string{"Cost model", "Program"}, others...)...)
	for _, model := range []string{"default", "calibrated"} {
		var errors []float64
		for _, program := range programs {
			s, cells := recording(t, program), ""
			if model == "calibrated" {
				s = timedAs(t, s, data+program+"/xmn32.log.gz")
			}
			for _, config := range others {
				want := truth(t, program, config)
				got, _ := replay(t, s, want)
				errors = append(errors, off(t, got.TotalPause, want, "pause_ms"))
				cells += fmt.Sprintf(" | %+.0f%%", errors[len(errors)-1])
			}
			figures.row("%s | %s%s", model, program, cells)
		}
		median, worst := spread(errors)
		figures.row("**%s** | **median %.0f%%, worst %.0f%%** | | | |", model, median, worst)
		if model == "calibrated" {
			assert.Less(t, median, 12.0)
			assert.Less(t, worst, 30.0)
		}
	}
	publish(t, "pause times", figures)
}
