package simtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/simtest"
)

func TestTheKitFollowsSettingsThatChangeAnExplicitCollection(t *testing.T) {
	for _, key := range []string{"disable_explicit_gc", "g1.explicit_gc_concurrent"} {
		options := simtest.Options{Set: map[string]string{"collector": "g1", key: "true"}, Cases: 20, Dir: t.TempDir()}
		assert.Positive(t, simtest.Check(t, options)["young"], key)
	}
}
