package gclog

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// Losses is what a parser had to leave out.
type Losses struct {
	// Unread counts the lines that look like a pause but were not understood, and Unfinished the
	// pauses whose end is missing.
	Unread, Unfinished int

	// unreadDetails counts the lines that look like a pause's sizes or ages but were not understood.
	unreadDetails int

	unread, unfinished, details []string // the first few places
}

// examples is how many places a warning names.
const examples = 3

// Place names the line that a file is at.
func Place(file *textio.Reader) string { return fmt.Sprintf("%s:%d", file.Name(), file.Line()) }

// NotUnderstood counts the line that a file is at.
func (l *Losses) NotUnderstood(file *textio.Reader) {
	l.Unread++
	l.unread = withQuoted(l.unread, file)
}

// DetailNotUnderstood counts the line that a file is at, whose pause is kept without it.
func (l *Losses) DetailNotUnderstood(file *textio.Reader) {
	l.unreadDetails++
	l.details = withQuoted(l.details, file)
}

func withQuoted(lines []string, file *textio.Reader) []string {
	if len(lines) == examples {
		return lines
	}
	return append(lines, fmt.Sprintf("%s: %.160q", Place(file), file.Text()))
}

// NeverEnded counts a pause that began at the given place.
func (l *Losses) NeverEnded(place string) {
	l.Unfinished++
	if len(l.unfinished) < examples {
		l.unfinished = append(l.unfinished, place)
	}
}

// Sentences tells a user of the losses.
func (l *Losses) Sentences() []string {
	var sentences []string
	if l.Unread > 0 {
		sentences = append(sentences, fmt.Sprintf("left out %s like a pause but could not be read:\n  %s",
			plural(l.Unread, "line that looks", "lines that look"), strings.Join(l.unread, "\n  ")))
	}
	if l.unreadDetails > 0 {
		sentences = append(sentences, fmt.Sprintf("left out %s like an age table or the heap's sizes but could not "+
			"be read; if something has wrapped or escaped the lines, undo that first:\n  %s",
			plural(l.unreadDetails, "line that looks", "lines that look"), strings.Join(l.details, "\n  ")))
	}
	if l.Unfinished > 0 {
		sentences = append(sentences, fmt.Sprintf("left out %s whose end is not in the log: see %s",
			plural(l.Unfinished, "pause", "pauses"), strings.Join(l.unfinished, ", ")))
	}
	return sentences
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
