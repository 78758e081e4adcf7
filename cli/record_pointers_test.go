package cli

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
)

func TestRecordPointers(t *testing.T) {
	start, recording := churn(t)
	// An eden of 12.8m, whose survivor space cannot take the queue.
	flags := []string{"--jvm-flags", "-XX:+UseSerialGC -Xms256m -Xmx256m -Xmn16m"}
	figures := func(t *testing.T, options []string, args ...string) map[string]any {
		recorded := command(t, slices.Concat(start[:3], []string{"--step", "4m"}, options, start[3:], args)...)
		require.Zero(t, recorded.code, recorded.stderr)
		assert.NotContains(t, recorded.stderr, "pointers, as")
		var summary map[string]any
		res := command(t, slices.Concat([]string{"run", recording, "--format", "json"}, flags)...)
		require.NoError(t, json.Unmarshal([]byte(res.stdout), &summary), res.stderr)
		return summary
	}

	t.Run("a promoted cell of a queue holds all that come after it", func(t *testing.T) {
		// After the first of 7 pauses, each copies the 9.1 MB that has left the queue and was still young.
		assert.InEpsilon(t, 6*9.1e6, figures(t, nil, "Habits", "queue", "linked")["dead_survivor_bytes"], 0.15)
		assert.Regexp(t, `dead old objects made pauses copy.*\n.*held by\n.*% +Habits\$Cell at Habits\.queue`,
			command(t, append([]string{"profile", recording}, flags...)...).stdout)
		assert.Regexp(t, `(?s)already dead.*held by Habits\$Cell`,
			command(t, append([]string{"run", recording, "--explain"}, flags...)...).stdout)
	})

	t.Run("an unlinked one holds nothing", func(t *testing.T) {
		long.Only(t)
		assert.Less(t, figures(t, nil, "Habits", "queue", "unlinked")["dead_survivor_bytes"], 1e6)
	})

	t.Run("wide references and a larger alignment are read too", func(t *testing.T) {
		long.Only(t)
		summary := figures(t, nil, "-XX:-UseCompressedOops", "-XX:ObjectAlignmentInBytes=32", "Habits", "queue", "linked")
		assert.InEpsilon(t, 6*9.1e6, summary["dead_survivor_bytes"], 0.15)
	})

	t.Run("writes to an old table dirty its cards", func(t *testing.T) {
		long.Only(t)
		// After the first of 9 pauses, each finds nearly all of the 2,000 cards written since the one before.
		assert.InEpsilon(t, 8*2000, figures(t, nil, "Habits", "table")["cards_scanned"], 0.3)
	})

	t.Run("without pointers those figures are absent", func(t *testing.T) {
		summary := figures(t, []string{"--pointers=false"}, "Habits", "queue", "linked")
		assert.NotContains(t, summary, "dead_survivor_bytes")
		assert.NotContains(t, summary, "cards_scanned")
	})
}
