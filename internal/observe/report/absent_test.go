package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
)

func TestAnAbsentFigureIsInNoOutput(t *testing.T) {
	s := Summary{
		Summary:  sim.Summary{Pauses: map[sim.PauseKind]int{sim.Young: 3, sim.Remark: 77}},
		PauseP50: 2, PauseP99: 55, PauseMax: 66, Timeline: Timeline{Pauses: make([]Span, 3)},
		absent: []string{"pause_p99_ms", "pauses_remark"},
	}
	var text, object strings.Builder
	require.NoError(t, s.WriteText(&text))
	require.NoError(t, s.WriteJSON(&object))
	for _, output := range []string{text.String(), object.String()} {
		assert.Contains(t, output, "66")
		assert.Contains(t, output, "young")
		assert.NotRegexp(t, "55|77|p99|remark", output)
	}
	for _, column := range s.Columns() {
		if !s.Has(column.Name) {
			assert.Equal(t, Column{Name: column.Name}, column)
		}
	}
	assert.Equal(t, 77, s.Pauses[sim.Remark], "writing changes nothing")
}
