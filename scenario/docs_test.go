package scenario_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func TestTheManualHasEveryKeyWithItsDefault(t *testing.T) {
	page, err := os.ReadFile("../docs/scenarios.md")
	require.NoError(t, err)
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9_.]+)` \\| ?([^|]*) \\|").FindAllStringSubmatch(string(page), -1) {
		documented = append(documented, row[1])
		if row[2] != "" {
			assert.Equal(t, get(t, scenario.Default(), row[1]), row[2], "the default of %s", row[1])
		}
	}
	assert.ElementsMatch(t, append(scenario.Default().Keys(), "version"), documented)
}

func TestTheManualsScenarioRuns(t *testing.T) {
	page, err := os.ReadFile("../docs/scenarios.md")
	require.NoError(t, err)
	summary, _ := execute(t, read(t, regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(page))[1]))
	assert.EqualValues(t, 69906, summary.Allocations)
}
