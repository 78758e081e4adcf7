package jvmflags

import (
	"os"
	"regexp"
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
			tr := translator{scenario: everyKey("0")}
			for _, value := range []string{"8", "1m", "1:2", "true"} {
				_ = r.apply(&tr, value)
			}
			for _, setting := range tr.Settings {
				row := regexp.MustCompile("(?m)^\\|[^|]*\\b" + name + "`[^|]*\\|[^|]*`" + setting.Key + "`")
				assert.True(t, setting.Value == "" || row.Match(page), "%s and %s", name, setting.Key)
				checked++
			}
		}
	}
	assert.Greater(t, checked, 60)
}
