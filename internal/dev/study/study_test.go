package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/scenario"
)

// The whole study takes a minute, so only one of its programs is run again.

func TestEveryProgramLoads(t *testing.T) {
	t.Chdir("../../..")
	for _, p := range programs {
		s, err := scenario.Load(p.source)
		require.NoError(t, err)
		assert.NoError(t, s.Validate(), p.name)
	}
}

func TestThePagesCommandsGiveItsResults(t *testing.T) {
	t.Chdir("../../..")
	content, err := os.ReadFile(pagePath)
	require.NoError(t, err)
	page := regexp.MustCompile(`\\\r?\n +`).ReplaceAllString(string(content), "")
	assert.Contains(t, page, "regionsim "+sixCollectors)

	command := regexp.MustCompile(`regionsim (compare .*)`).FindStringSubmatch(page)[1]
	output := stdoutOf(t, strings.Fields(command))
	for _, selector := range selectors.Values[1:] {
		row := regexp.MustCompile(`\| Lucene, ` + selector + `.*`).FindString(page)
		lines := regexp.MustCompile(`  `+selector+` +[\d.]+ m?s +(\d\.\d{3})`).FindAllStringSubmatch(output, -1)
		require.Len(t, lines, len(heaps.Values))
		for i, listed := range regexp.MustCompile(`\d\.\d{3}`).FindAllString(row, -1) {
			assert.Equal(t, lines[i][1], listed, "%s at %s; run: go run ./internal/dev/study", selector, heaps.Values[i])
		}
		assert.NotEmpty(t, row)
	}
}

func stdoutOf(t *testing.T, args []string) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	require.NoError(t, err)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	require.Zero(t, cli.Main(args))
	require.NoError(t, file.Close())
	output, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	return string(output)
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
