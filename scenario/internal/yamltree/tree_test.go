package yamltree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "null",
		"# only a comment\n":                    "null",
		"---\na: 010 # text\n...\n":             "{a: 010}",
		"%YAML 1.2\n---\na: 1\n":                "{a: 1}",
		"a: 1 \t\r\n\r\nb: [x, 'y z']\r\nc:":    "{a: 1, b: [x, y z], c: null}",
		"{\n\t\"a\": {\"b\":\t\"x\\/y\"}\n}":    "{a: {b: x/y}}",
		"a: &p {x: 1, y: 2}\nb: {<<: *p, y: 3}": "{a: {x: 1, y: 2}, b: {y: 3, x: 1}}",
		"a: >-\n  one \n  two\n":                "{a: one two}",
		"a: -XX:+UseG1GC -Xmx1g":                `{a: "-XX:+UseG1GC -Xmx1g"}`,
	} {
		root, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, Inline(root), text)
	}
}

func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n" + lines(40, func(i int) string {
		return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", i+1, i)
	})
	for _, c := range []struct {
		text    string
		line    int
		problem string
	}{
		{"a:\n\tb: 1", 2, "spaces, not tabs"},
		{"a:\n  b: 1\n c: 2", 3, "check the indentation"},
		{"a: 1\nb:2\nc: 3", 2, "space after the colon"},
		{"a: {b: 1\nc: 2", 2, "bracket left open"},
		{"a: 1\na: 2", 2, "already defined"},
		{"a: 1\n---\nb: 2", 3, "second document"},
		{"a: !!binary x", 1, "do not use"},
		{"a: &a [*a]", 1, "no anchor"},
		{bomb, 18, "aliases may expand"},
		{"a: " + strings.Repeat("[", 5000), 1, "nested at most"},
		{strings.Repeat("- ", 5000) + "x", 1, "nested at most"},
		{lines(100, func(i int) string { return strings.Repeat(" ", i) + "a:" }), 33, "nested at most"},
		{lines(1000, func(i int) string { return fmt.Sprintf("k%d: 1", i) }), 201, "at most 200 keys"},
		{"{" + strings.Repeat("a,", 1000) + "}", 1, "at most 200 keys"},
		{strings.Repeat("-\n", 2000), 1001, "empty values"},
		{strings.Repeat("- a: # none\n", 2000), 1001, "empty values"},
		{strings.Repeat("- {a}\n", 2000), 1001, "empty values"},
		{strings.Repeat("k", 200) + ": 1", 1, "at most 100 characters"},
		{"a: [" + strings.Repeat("1,", maxMarks) + "]", 0, "punctuation marks"},
		{strings.Repeat("#", MaxBytes+1), 0, "at most 2 MiB"},
	} {
		_, err := Parse(c.text)
		var fault *Error
		require.ErrorAs(t, err, &fault, c.problem)
		assert.Contains(t, fault.Problem, c.problem)
		assert.Equal(t, c.line, fault.Line, c.problem)
	}
}

func TestLongListsAreNotTakenForWideMappings(t *testing.T) {
	root, err := Parse("steps:\n" + lines(1200, func(int) string { return "- a:\n  - 1\n  b: {c: 2}" }))
	require.NoError(t, err)
	assert.Len(t, root.Entries[0].Value.Items, 1200)
}

func anyNode(t *rapid.T, kind Kind, depth int) *Node {
	n := &Node{Kind: kind}
	if kind == Scalar {
		n.Text = rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-c0-1 .:#'"\\\n_/;()-]{0,8}`)).Draw(t, "text")
		return n
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "length") {
		child := anyNode(t, Kind(rapid.IntRange(int(Scalar), int(Scalar)+2*min(depth, 1)).Draw(t, "kind")), depth-1)
		if kind == List {
			n.Items = append(n.Items, child)
		} else {
			n.Entries = append(n.Entries, Entry{Key: fmt.Sprint("key", i), Value: child})
		}
	}
	return n
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written := anyNode(t, Mapping, 3)
		read, err := Parse(Format(written))
		require.NoError(t, err, Format(written))
		require.Equal(t, Inline(written), Inline(read))
	})
}
