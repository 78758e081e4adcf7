package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		edits int
	}{{"", "abc", 3}, {"size", "size", 0}, {"szie", "size", 1}, {"kitten", "sitting", 3}, {"heap", "heaps", 1}} {
		assert.Equal(t, c.edits, distance(c.a, c.b), "%s, %s", c.a, c.b)
		assert.Equal(t, c.edits, distance(c.b, c.a), "%s, %s", c.b, c.a)
	}
}

func TestFix(t *testing.T) {
	names := []string{"balanced", "g1"}
	assert.Equal(t, "did you mean balanced?", Fix("BALLANCE", names))
	assert.Equal(t, "choose from balanced, g1", Fix("shenandoah", names))
}

func TestChoiceIgnoresCaseAndSeparator(t *testing.T) {
	name, ok := Choice(" Rate_Of_Return", []string{"random", "rate-of-return"})
	assert.True(t, ok)
	assert.Equal(t, "rate-of-return", name)
	_, ok = Choice("rate", []string{"rate-of-return"})
	assert.False(t, ok)
}
