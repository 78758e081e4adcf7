package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// The study itself takes minutes, so these check only that it could still be run.

func TestEveryProgramLoads(t *testing.T) {
	t.Chdir("../../..")
	for _, p := range programs {
		s, err := scenario.Load(p.source)
		require.NoError(t, err)
		assert.NoError(t, s.Validate(), p.name)
	}
}

func TestOnlyTheTablesAreRewritten(t *testing.T) {
	page, err := os.ReadFile("../../../" + pagePath)
	require.NoError(t, err)
	text, err := replaceTables(string(page), "new tables\n")
	require.NoError(t, err)
	assert.Contains(t, text, startMark+"new tables\n"+endMark)
	assert.True(t, strings.HasPrefix(text, "# A worked study"))
	assert.Contains(t, text, "## What it does not show")
	assert.NotContains(t, text, "| H2 |")

	_, err = replaceTables("a page without marks", "")
	assert.Error(t, err)
}
