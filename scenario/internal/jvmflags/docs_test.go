package jvmflags

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestTheManualHasEveryHonouredFlag checks that each flag shares a row with the key it sets.
func TestTheManualHasEveryHonouredFlag(t *testing.T) {
	page, err := os.ReadFile("../../../docs/jvm-flags.md")
	require.NoError(t, err)
	checked := 0
	book := newRuleBook(collectors)
	for _, rules := range []map[string]rule{book.hotSpot, book.openJ9} {
		for name, r := range rules {
			tr := translator{context: Context{Get: func(string) (string, error) { return "0", nil }}}
			for _, value := range []string{"8", "1m", "1:2", "true"} {
				_ = r.apply(&tr, value)
			}
			for _, setting := range tr.Settings {
				assert.Regexp(t, "(?m)^\\|[^|]*\\b"+name+"`[^|]*\\|[^|]*`"+setting.Key+"`", string(page), name)
				checked++
			}
		}
	}
	assert.Greater(t, checked, 60)
}
