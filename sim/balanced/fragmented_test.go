package balanced

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
)

func TestDefragmentationSkipsSlackThatFreesNoRegion(t *testing.T) {
	regions := []fragmented{
		{id: 1, group: 9, used: 400, score: 0.6}, {id: 2, group: 9, used: 500, score: 0.5},
		{id: 3, group: 9, used: 900, score: 0.1}, {id: 4, group: 5, used: 100, score: 0.9},
	}
	require.Equal(t, []region.ID{1, 2}, regionsOf(pickFragmented(regions, 1000, 5000)))
	require.Equal(t, []collectionset.Choice{{Region: 1, Reason: collectionset.ReasonDefragmentation, Score: 0.6}}, pickFragmented(regions, 1000, 399))
}
