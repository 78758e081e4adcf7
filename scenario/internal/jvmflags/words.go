package jvmflags

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// continuation is the end of a line that goes on, in sh (\), cmd (^) or PowerShell (`). YAML folds
	// the line end itself into a space, so one before a flag counts too.
	continuation = regexp.MustCompile("^[\\\\^`](?:[ \t]*\n|\\s*$|\\s+(-))")
	// lineComment starts a comment where a statement would: in cmd, an ini file, Groovy and XML.
	lineComment = regexp.MustCompile(`^(?i:@?rem\s|::|;|//\s|//-)`)
	// markup is an XML comment, or a tag without attributes, or the end of one with them.
	markup = regexp.MustCompile(`^(?:<!--(?s:.*?)(?:-->|$)|</?[a-zA-Z][\w.:-]*>|/>)`)

	// shellTest is the bracket that stands for the command test.
	shellTest = regexp.MustCompile(`^\[\[? +(?:! |-[a-z] |"?x?\$)`)
	// wholeFlag is a flag of which a # cannot be a part.
	wholeFlag = regexp.MustCompile(`^-X(?:m[a-z]+\d+\w?|X:[+-]\w+|X:\w+=[\d.]+\w?)$`)

	// colour is what grep --color leaves around a match.
	colour   = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")
)

// statement is the words of one line, or of several that continue each other.
type statement []string

// lexer cuts text into words as a shell would, and drops comments and the punctuation of lists. A
// backslash escapes only a space or a quote, so that Windows paths stay whole.
type lexer struct {
	rest       string
	word       strings.Builder
	current    statement
	statements []statement
	unclosed   error
	unbalanced bool
}

// split returns the statements of a text. They are of use even with the error of a quote left open.
func split(text string) ([]statement, error) {
	l := lexer{rest: lineEnds.Replace(colour.ReplaceAllString(strings.ToValidUTF8(text, ""), ""))}
	for l.rest != "" {
		if !l.skipComment() && !l.skipSeparator() {
			l.readWordPart()
		}
	}
	l.endStatement()
	return l.statements, l.unclosed
}

func (l *lexer) endWord() {
	if l.word.Len() > 0 {
		l.current = append(l.current, l.word.String())
	}
	l.word.Reset()
}

func (l *lexer) endStatement() {
	if l.endWord(); len(l.current) > 0 {
		l.statements = append(l.statements, l.current)
	}
	l.current = nil
}

func (l *lexer) atStart() bool { return l.word.Len() == 0 && len(l.current) == 0 }

func (l *lexer) skipComment() bool {
	hash := l.rest[0] == '#' && (l.word.Len() == 0 || wholeFlag.MatchString(l.word.String()))
	if !hash && (!l.atStart() || !lineComment.MatchString(l.rest)) {
		return false
	}
	comment, _, _ := strings.Cut(l.rest, "\n")
	l.rest = l.rest[len(comment):]
	return true
}

// skipSeparator moves over whatever ends a word or a statement.
func (l *lexer) skipSeparator() bool {
	r, size := utf8.DecodeRuneInString(l.rest)
	after := l.rest[size:]
	last := after == "" || strings.ContainsAny(after[:1], " \t\n")
	switch {
	case r == '\n', r == ';' && last, (r == '&' || r == '|') && l.word.Len() == 0:
		l.endStatement()
	case r == '[' && l.atStart() && shellTest.MatchString(l.rest):
		l.word.WriteString("test")
	case unicode.IsSpace(r), l.word.Len() == 0 && strings.ContainsRune("[({", r), r == '(' && strings.HasPrefix(after, `"-`):
	case strings.ContainsRune("])}", r) && (last || strings.ContainsAny(after[:1], "])},;")):
	case r == ',' && (last || strings.ContainsAny(after[:1], `"'{`) || strings.HasPrefix(after, "-X")):
	case strings.ContainsRune("\\^`", r) && continuation.MatchString(l.rest):
		after = l.rest[len(strings.TrimSuffix(continuation.FindString(l.rest), "-")):]
	case (r == '<' || r == '/') && markup.MatchString(l.rest):
		after = l.rest[len(markup.FindString(l.rest)):]
	default:
		return false
	}
	l.endWord()
	l.rest = after
	return true
}

func (l *lexer) take(length int) {
	l.word.WriteString(l.rest[:length])
	l.rest = l.rest[length:]
}

func (l *lexer) readWordPart() {
	switch c := l.rest[0]; {
	case c == '"' || c == '\'':
		l.readQuoted(c)
	case c == '\\' && len(l.rest) > 1 && strings.ContainsAny(l.rest[1:2], ` "':=`):
		l.rest = l.rest[1:]
		l.take(1)
	case strings.HasPrefix(l.rest, "${"):
		l.take(max(1, 1+l.closer('{', '}')))
	case strings.HasPrefix(l.rest, "$("):
		l.take(max(1, 1+l.closer('(', ')')))
	case strings.HasPrefix(l.rest, "=(") && l.closer('(', ')') > 0: // an array of the shell
		end := l.closer('(', ')')
		l.word.WriteString("=" + l.rest[len("=("):end])
		l.rest = l.rest[end+1:]
	default:
		_, size := utf8.DecodeRuneInString(l.rest)
		l.take(size)
	}
}

// closer returns the index of the bracket that closes the next one, or -1. After one that is never
// closed it searches no more, which would take quadratic time.
func (l *lexer) closer(opening, closing byte) int {
	depth := 0
	for i := 0; i < len(l.rest) && !l.unbalanced; i++ {
		switch l.rest[i] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	l.unbalanced = true
	return -1
}

// readQuoted reads through the closing quote. One that follows a letter and is not closed on its
// line is an apostrophe.
func (l *lexer) readQuoted(quote byte) {
	end := closingQuote(l.rest, quote)
	previous, _ := utf8.DecodeLastRuneInString(l.word.String())
	switch {
	case unicode.IsLetter(previous) && (end < 0 || strings.Contains(l.rest[:end], "\n")):
		l.take(1)
	case end < 0:
		l.unclosed = errors.New("a " + string(quote) + " quote is never closed")
		l.take(1)
	default:
		inside := l.rest[1:end]
		if quote == '"' {
			inside = strings.ReplaceAll(inside, `\"`, `"`)
		}
		l.word.WriteString(inside)
		l.rest = l.rest[end+1:]
	}
}

// closingQuote returns the index of the quote that closes the one that text starts with, or -1. The
// backslash in "C:\lib\" escapes nothing: no quote is left to close the word.
func closingQuote(text string, quote byte) int {
	end := -1
	for i := 1; i < len(text); i++ {
		if text[i] != quote {
			continue
		}
		if end = i; quote == '\'' || text[i-1] != '\\' {
			break
		}
	}
	return end
}

// abbreviate keeps a message short whatever was pasted.
func abbreviate(word string) string {
	if runes := []rune(word); len(runes) > 80 {
		return string(runes[:80]) + "..."
	}
	return word
}
