package launcher

import (
	"errors"
	"strings"
)

const (
	// fileSpace separates the words of an argument file, and space those of the other sources.
	fileSpace = " \t\f\r\n"
	space     = fileSpace + "\v"
	lineEnds  = "\r\n"
)

// cutAny splits text before the first of the bytes in set, or at its end.
func cutAny(text, set string) (before, rest string) {
	if at := strings.IndexAny(text, set); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// SplitFile returns the words of an argument file.
func SplitFile(text string) []string {
	var words []string
	var word strings.Builder
	for text = strings.TrimLeft(text, fileSpace); text != ""; {
		plain, rest := cutAny(text, fileSpace+`#"'`)
		if strings.HasPrefix(rest, "#") {
			// The comment takes the unquoted text that touches it. What was quoted before that
			// stays, and java joins it to the next word.
			_, rest = cutAny(rest, lineEnds)
			if text = strings.TrimLeft(rest, fileSpace); text == "" {
				return words
			}
			continue
		}
		word.WriteString(plain)
		switch {
		case rest == "":
			text = ""
		case rest[0] == '"' || rest[0] == '\'':
			var complete bool
			if text, complete = readQuoted(&word, rest); !complete {
				return words
			}
		default:
			words = append(words, word.String())
			word.Reset()
			text = strings.TrimLeft(rest, fileSpace)
		}
	}
	if word.Len() > 0 {
		words = append(words, word.String())
	}
	return words
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'f': '\f'}

// readQuoted adds the quoted text at the start of an argument file's text to a word. The end of the
// line closes the quote too. A file that ends within an escape leaves the word incomplete.
func readQuoted(word *strings.Builder, text string) (rest string, complete bool) {
	quote := text[:1]
	rest = text[1:]
	for {
		var plain string
		plain, rest = cutAny(rest, quote+lineEnds+`\`)
		word.WriteString(plain)
		escaped, isEscape := strings.CutPrefix(rest, `\`)
		switch {
		case !isEscape:
			return strings.TrimPrefix(rest, quote), true
		case escaped == "":
			return "", false
		case strings.ContainsAny(escaped[:1], lineEnds):
			if rest = strings.TrimLeft(escaped, fileSpace); rest == "" {
				return "", false
			}
		default:
			c, special := escapes[escaped[0]]
			if !special {
				c = escaped[0]
			}
			word.WriteByte(c)
			rest = escaped[1:]
		}
	}
}

// SplitOptions returns the words of a variable or a VMOptionsFile. These have quotes, but neither
// escapes nor comments.
func SplitOptions(text string) ([]string, error) {
	var words []string
	for text = strings.TrimLeft(text, space); text != ""; text = strings.TrimLeft(text, space) {
		word, rest, closed := cutWord(text)
		if !closed {
			return nil, errors.New("a quote is never closed")
		}
		words, text = append(words, word), rest
	}
	return words, nil
}

// cutWord takes the text up to the first white space outside quotes, and removes the quotes.
func cutWord(text string) (word, rest string, closed bool) {
	var b strings.Builder
	for {
		plain, rest := cutAny(text, space+`"'`)
		b.WriteString(plain)
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			return b.String(), rest, true
		}
		quoted, after, closed := strings.Cut(rest[1:], rest[:1])
		b.WriteString(quoted)
		if !closed {
			return b.String(), "", false
		}
		text = after
	}
}

// splitFlagsFile returns the words of a -XX:Flags file. A # starts a comment only where a word would
// start, and a quote ends with its line.
func splitFlagsFile(text string) []string {
	var words []string
	for line := range strings.SplitSeq(text, "\n") {
		for line = strings.TrimLeft(line, space); line != "" && line[0] != '#'; line = strings.TrimLeft(line, space) {
			var word string
			word, line, _ = cutWord(line)
			words = append(words, word)
		}
	}
	return words
}
