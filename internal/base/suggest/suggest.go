// Package suggest finds the name that a user probably meant.
package suggest

import "strings"

// maxWord bounds the work done on a word that is far too long to be a typing slip.
const maxWord = 100

// Nearest returns the first of the names that is closest to word, and the number of edits between
// the two, ignoring letter case. With no names it returns "".
func Nearest(word string, names []string) (nearest string, edits int) {
	word = strings.ToLower(word[:min(len(word), maxWord)])
	edits = 2 * maxWord
	for _, name := range names {
		if d := distance(word, strings.ToLower(name)); d < edits {
			nearest, edits = name, d
		}
	}
	return nearest, edits
}

// Likely returns the name of which word looks like a misspelling, if there is one.
func Likely(word string, names []string) (string, bool) {
	nearest, edits := Nearest(word, names)
	return nearest, edits <= max(1, len(nearest)/3)
}

// Choice returns the name that word spells, in any letter case and with _ for -.
func Choice(word string, names []string) (string, bool) {
	word = strings.ReplaceAll(strings.TrimSpace(word), "_", "-")
	for _, name := range names {
		if strings.EqualFold(word, strings.ReplaceAll(name, "_", "-")) {
			return name, true
		}
	}
	return "", false
}

// Fix says what to write instead of word: the likely name, or else all of them.
func Fix(word string, names []string) string {
	if name, ok := Likely(word, names); ok {
		return "did you mean " + name + "?"
	}
	return "choose from " + strings.Join(names, ", ")
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(old[j], row[j-1], old[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = old[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
