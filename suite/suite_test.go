package suite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func TestTheBuiltInH2GivesTheFiguresOfItsFile(t *testing.T) {
	play := func(source, flags string) sim.Summary {
		s, err := scenario.Load(source)
		require.NoError(t, err)
		require.NoError(t, s.ApplyJVMFlags(flags))
		run, err := s.NewRun()
		require.NoError(t, err)
		summary, err := run.Execute(t.Context())
		require.NoError(t, err)
		return summary
	}
	for _, flags := range []string{"", "-Xmx128m"} {
		assert.Equal(t, play("h2.csv.gz", flags), play("h2", flags), "with the flags %q", flags)
	}
}
