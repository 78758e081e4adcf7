package document

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilesAreOpenedOnlyIfEachIsUsed(t *testing.T) {
	t.Chdir(t.TempDir())
	const withTrace = "# mine\nworkload: {trace: elsewhere/a.trace}\n"
	for name, text := range map[string]string{
		"a.trace": "a T1 O1 S32 N1\n+ T1 O1\n", "b.trace": "a T1 O1 S64 N1\n+ T1 O1\n",
		"a.yaml": withTrace, "empty.log": "[0.003s][info][gc] Using G1\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	opened, err := Open(t.Context(), nil, "a.trace", "a.yaml")
	require.NoError(t, err)
	assert.Equal(t, Document{Name: "a.yaml", Text: withTrace}, opened)

	for _, c := range []struct {
		want  string
		paths []string
	}{
		{"cannot be opened together", []string{"a.yaml", "b.trace"}},
		{"cannot be opened together", []string{"a.yaml", "empty.log"}},
		{"ends before the first pause", []string{"empty.log"}},
	} {
		_, err := Open(t.Context(), nil, c.paths...)
		assert.ErrorContains(t, err, c.want, c.paths)
	}
}

func TestAScenarioWithAMistakeOpensAsItsText(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.trace", []byte("a T1 O1 S32 N1\n+ T1 O1\n"), 0o600))
	for name, text := range map[string]string{
		"typo.yaml":     "wrokers: 2\n",
		"typo.yaml.txt": "# saved by Notepad\n\ncolector: g1\nheap: {size: 8m}\n",
		"tabs":          "heap:\n\tsize: 8m\n",
		"bracket.json":  "{\n  \"workload\": {\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		for _, paths := range [][]string{{name}, {"a.trace", name}} {
			opened, err := Open(t.Context(), nil, paths...)
			require.NoError(t, err, paths)
			assert.Equal(t, Document{Name: name, Text: text}, opened)
		}
	}
}

func TestAForeignFileIsToldWhatCanBeOpened(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"node.log":    "[4242:0x5f8e3a0]       44 ms: Scavenge 2.4 (3.2) -> 2.0 (4.2) MB, 0.5 / 0.0 ms  allocation failure\n",
		"app.log":     "2024-05-01 10:00:00 INFO  main: started\n  at a: b: c\n",
		"go.log":      "gc 1 @0.012s 2%: 0.026+0.39+0.10 ms clock, 4->4->0 MB, 5 MB goal, 8 P\n",
		"report.html": "<!doctype html>\n<html lang=\"en\">\n<head>\n<style>\nheap: 1\n",
		"README.md":   "# A tool\n\nIt runs.\nIt stops.\n\nWrite this:\n\n```yaml\ncollector: g1\n```\n",
		"paper.pdf":   "%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\n",
		"pic.png":     "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"table.csv":   "name,age\nAnn,3\n",
		"empty.txt":   "",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		_, err := Open(t.Context(), nil, name)
		require.ErrorContains(t, err, "This is not a scenario, a trace or a GC log that can be read. ", name)
		assert.ErrorContains(t, err, "The page opens", name)
	}
}
