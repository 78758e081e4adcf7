package balanced

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/units"
)

func TestKickoffLeavesTimeToMarkAndTheHeadroom(t *testing.T) {
	config := DefaultConfig().GlobalMark
	f := forecast{reclaimable: 530, eden: 100, survivors: 30, consumption: 10, headroom: 15, markTime: 45, increment: 10}
	assert.Equal(t, 40, f.partialsLeft())
	wait, why := f.kickoff(config)
	assert.Equal(t, 40-(5+1)-2, wait)
	assert.Contains(t, why.String(), "memory lasts: 40 partial collections; marking needs: 6 increments")

	config.RatioPartial = 2
	wait, _ = f.kickoff(config)
	assert.Equal(t, 20-(5+1)-1, wait, "there is half a mark point to each partial collection")

	f.reclaimable = 120
	wait, _ = f.kickoff(config)
	assert.Zero(t, wait)

	f.consumption = -1
	wait, _ = f.kickoff(config)
	assert.Equal(t, unbounded, wait)
}

func TestDefragmentationIsSpreadOverTheFreeMemory(t *testing.T) {
	config := DefaultConfig().GlobalMark
	found := fragmentation{live: 120, gain: 70, spare: 30, discardRatio: 0.15, regions: 500, regionSize: units.MiB}
	got, _ := found.plan(config)
	assert.Equal(t, pace{compactRatio: 120.0 / (98 - 18), headroom: 2, freeTenure: 98}, got)

	config.Headroom = 100 * units.MiB
	got, why := found.plan(config)
	assert.Equal(t, pace{compactRatio: 501, headroom: 100}, got)
	assert.Contains(t, why.Reason, "no free memory")
}
