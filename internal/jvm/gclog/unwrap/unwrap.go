// Package unwrap takes off a log's lines what a container runtime, syslog or a service wrapper has
// put around them. Each line is judged alone, since files of several kinds may have been joined.
package unwrap

import (
	"bytes"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/textio"
)

// Line is what a program wrote.
type Line struct {
	// Text has no white space at its end, and is valid until the next line is unwrapped.
	Text []byte
	// Source names the container or the process, if the wrapping does.
	Source string
}

// record is a line while its layers come off.
type record struct {
	text           []byte
	source, stream string
	// partial is set if the next record of the same source and stream goes on with the text.
	partial bool
	// escaped is set if syslog may have written control characters as #011.
	escaped bool
}

func (r *record) addSource(name string) { r.source = strings.TrimSpace(r.source + " " + name) }

type channel struct{ source, stream string }

// Unwrapper joins the lines that a runtime has cut up. The zero value is ready for use.
type Unwrapper struct {
	pending map[channel][]byte
	// keepsNewlines is set once a JSON record has ended in one, so that one without is partial.
	keepsNewlines bool
	lines         []Line
}

// maxLayers is more than real logs have: a service wrapper's, in a container, shown by compose with times.
const maxLayers = 6

var (
	colour        = lazy.Regexp(`\x1b\[[\d;?]*[a-zA-Z]`)
	syslogEscapes = strings.NewReplacer("#011", "\t", "#012", "\n", "#015", "")
	noBreakSpace  = []byte("\u00a0") // as pasted from a web page
)

// Lines returns the lines that one line of a file completes, valid until the next call. That is none
// for a partial record, and several for a message that has line ends in it.
func (u *Unwrapper) Lines(raw []byte) []Line {
	r := record{text: bytes.TrimRight(raw, "\r\n")}
	if bytes.Contains(r.text, noBreakSpace) {
		r.text = bytes.ReplaceAll(r.text, noBreakSpace, []byte(" "))
	}
	for range maxLayers {
		if bytes.IndexByte(r.text, '\x1b') >= 0 {
			r.text = colour().ReplaceAll(r.text, nil)
		}
		if !u.peelJSON(&r) && !peelPrefix(&r) || !u.join(&r) {
			break
		}
	}
	u.lines = u.lines[:0]
	if r.partial {
		return nil
	}
	if r.escaped {
		r.text = []byte(syslogEscapes.Replace(string(r.text)))
	}
	for text := range bytes.Lines(r.text) {
		u.lines = append(u.lines, Line{bytes.TrimRight(text, " \t\r\n"), r.source})
	}
	return u.lines
}

// join holds a partial record back, or puts what was held before the rest. It reports whether the
// record is whole.
func (u *Unwrapper) join(r *record) bool {
	key := channel{r.source, r.stream}
	start, held := u.pending[key]
	if !held && !r.partial {
		return true
	}
	r.text = append(start, r.text...) // a copy, since the reader uses its buffer again
	delete(u.pending, key)
	if r.partial = r.partial && len(r.text) < textio.MaxLine; r.partial {
		if u.pending == nil {
			u.pending = map[channel][]byte{}
		}
		u.pending[key] = r.text
	}
	return !r.partial
}

// Rest returns the lines whose end never came.
func (u *Unwrapper) Rest() []Line {
	var lines []Line
	for key, text := range u.pending {
		lines = append(lines, Line{bytes.TrimSpace(text), key.source})
	}
	slices.SortFunc(lines, func(a, b Line) int { return bytes.Compare(a.Text, b.Text) })
	return lines
}

// Text unwraps a block of lines, such as the head of a file.
func Text(block []byte) []byte {
	var u Unwrapper
	var text []byte
	for raw := range bytes.Lines(block) {
		for _, line := range u.Lines(raw) {
			text = append(append(text, line.Text...), '\n')
		}
	}
	return text
}
