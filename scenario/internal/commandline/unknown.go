package commandline

import "strings"

// unknown is a value that only running the text would give. It travels through variables and words as
// one private character, and matters only if it ends up where a GC flag could stand.
type unknown struct {
	// text is how it was written, and because completes "it cannot be known, because".
	text, because string
	line          int
	// unset marks a variable that the text does not set. A shell takes it for empty.
	unset bool
}

// The characters of Unicode's last two private planes stand for unknowns. Any beyond those share the last.
const (
	firstUnknown = 0xF0000
	maxUnknowns  = 0xFFF0
)

type unknowns []unknown

// add returns the character that stands for a value.
func (u *unknowns) add(value unknown) string {
	if len(*u) == maxUnknowns {
		(*u)[maxUnknowns-1].unset = false
	} else {
		*u = append(*u, value)
	}
	return string(rune(firstUnknown + len(*u) - 1))
}

func (u unknowns) is(c rune) bool { return c >= firstUnknown && int(c-firstUnknown) < len(u) }

// find returns the first unknown in a text and its place, which is -1 if there is none.
func (u unknowns) find(text string) (unknown, int) {
	for at, c := range text {
		if u.is(c) {
			return u[c-firstUnknown], at
		}
	}
	return unknown{}, -1
}

func (u unknowns) in(text string) bool { return strings.ContainsFunc(text, u.is) }

// mayBeOption reports whether a word starts with an unknown, and could be an option or nothing at all.
func (u unknowns) mayBeOption(word string) bool {
	rest := strings.TrimLeftFunc(word, func(c rune) bool { return u.is(c) && u[c-firstUnknown].unset })
	_, at := u.find(rest)
	return at == 0 || rest != word && (rest == "" || rest[0] == '-')
}

// spell writes the unknowns in a word as the text has them.
func (u unknowns) spell(word string) string {
	var b strings.Builder
	for _, c := range Abbreviate(word) {
		if u.is(c) {
			b.WriteString(u[c-firstUnknown].text)
		} else {
			b.WriteRune(c)
		}
	}
	return Abbreviate(b.String())
}

// unsetVariable returns the value of a variable that the text has not set.
func (p *process) unsetVariable(written string, line int) string {
	if p.included != nil {
		return p.unknowns.add(unknown{text: written, because: p.included.because, line: p.included.line})
	}
	return p.unknowns.add(unknown{text: written, because: "nothing here sets " + written, line: line, unset: true})
}
