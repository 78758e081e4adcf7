package memory

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

func TestWatchStopsShortOfTheLimit(t *testing.T) {
	var used atomic.Int64
	growing := func() units.Bytes { return units.Bytes(used.Add(int64(32 * units.MiB))) }
	ctx, stop := watch(t.Context(), func() []limit {
		return []limit{{name: "the test's limit", size: units.GiB, used: growing}}
	})
	defer stop()
	<-ctx.Done()
	require.ErrorContains(t, context.Cause(ctx), "all that the test's limit of 1 GiB allows")
	require.Equal(t, 992*units.MiB, units.Bytes(used.Load()))
}

func TestThisMachineHasALimitThatIsNotNear(t *testing.T) {
	found := limits()
	require.NotEmpty(t, found)
	for _, l := range found {
		require.False(t, l.near(), l.name)
	}
}
