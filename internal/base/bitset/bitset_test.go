package bitset

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAgreesWithASortedList(t *testing.T) {
	const capacity = 3 * 4096
	rapid.Check(t, func(t *rapid.T) {
		var set Set
		set.Grow(capacity)
		var list []int
		for _, i := range rapid.SliceOf(rapid.IntRange(0, capacity-1)).Draw(t, "toggled") {
			if at, found := slices.BinarySearch(list, i); found {
				set.Remove(i)
				list = slices.Delete(list, at, at+1)
			} else {
				set.Add(i)
				list = slices.Insert(list, at, i)
			}
		}
		var up, down []int
		for i := set.Next(0); i >= 0; i = set.Next(i + 1) {
			up = append(up, i)
		}
		for i := set.Previous(capacity - 1); i >= 0; i = set.Previous(i - 1) {
			down = slices.Insert(down, 0, i)
		}
		require.True(t, slices.Equal(list, up) && slices.Equal(list, down), "want %v, got %v and %v", list, up, down)
	})
}
