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
		"a.yaml": withTrace, "bad.yaml": "collector: g1\nwrokers: 2\n", "empty.log": "[0.003s][info][gc] Using G1\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	opened, err := Open(t.Context(), "a.trace", "a.yaml")
	require.NoError(t, err)
	assert.Equal(t, Document{Name: "a.yaml", Text: withTrace}, opened)

	for _, c := range []struct {
		want  string
		paths []string
	}{
		{"cannot be opened together", []string{"a.yaml", "b.trace"}},
		{"cannot be opened together", []string{"a.yaml", "empty.log"}},
		{"bad.yaml:2", []string{"bad.yaml"}},
		{"bad.yaml:2", []string{"bad.yaml", "a.trace"}},
		{"ends before the first pause", []string{"empty.log"}},
	} {
		_, err := Open(t.Context(), c.paths...)
		assert.ErrorContains(t, err, c.want, c.paths)
	}
}
