package simtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/simtest"
	"github.com/regionsim/regionsim/units"
)

func TestTheKitFollowsSettingsThatChangeAnExplicitCollection(t *testing.T) {
	for _, key := range []string{"disable_explicit_gc", "g1.explicit_gc_concurrent"} {
		options := simtest.Options{Set: map[string]string{"collector": "g1", key: "true"}, Cases: 20, Dir: t.TempDir()}
		assert.Positive(t, simtest.Check(t, options)["young"], key)
	}
}

// JDK 17 pins two of the four regions, and the small object takes a third.
func TestTheKitKnowsThatTheArchiveLeavesLessRoom(t *testing.T) {
	s := scenario.Default()
	s.Collector, s.Heap.Size, s.Heap.RegionSize = scenario.G1, 4*units.MiB, units.MiB
	require.NoError(t, s.Set("g1.class_sharing", "true"))
	reached, err := simtest.Run(s, simtest.Program{
		{Kind: simtest.Cohort, Count: 1, Size: 16, Lifetime: units.GiB},
		{Kind: simtest.Allocate, Object: 1, Size: 1500 * units.KiB},
	})
	require.NoError(t, err)
	assert.Equal(t, 1, reached["out-of-memory"])
}
