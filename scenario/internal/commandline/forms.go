package commandline

import (
	"iter"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
)

// What tells the forms apart. Those without (?m) look at the first line that is not a comment.
var (
	isList       = lazy.Regexp(`^["']?(-[^\s-]|--\w|@\S)`)
	isDockerfile = lazy.Regexp(`^((?i:FROM)|ARG|ENV|CMD|ENTRYPOINT|RUN|COPY|WORKDIR|EXPOSE|USER)\s+[^=\s]`)
	isUnit       = lazy.Regexp(`(?m)^\s*(\[Service\]|ExecStart\s*=|Environment\s*=)`)
	isYAML       = lazy.Regexp(`^(---|-(\s|$)|\{\s*("|$)|\[\s*("|java|-X|$)|"?[\w./-]+"?:(\s|$))`)
	isProperties = lazy.Regexp(`(?m)^\s*[a-zA-Z][\w-]*(\.[\w-]+)(\s*=|(\.[\w-]+)+\s*[=: \t]\s*"?-|(\.[\w-]+)+\s*=)`)
	isBatch      = lazy.Regexp("(?mi)^\\s*(@echo |@?rem |set \"?\\w+=|\\$env:)|(?-i:%[A-Z_]{3,}%)|" +
		"\\.exe\"?\\s|\\b[a-z]:\\\\\\w|\\s[\\^`]$")
	continued = lazy.Regexp(`\s\\\n`)
)

// readForm returns the processes that a text describes.
func (r *reader) readForm(text string, isFile bool) ([]*process, error) {
	p := r.newProcess()
	first := firstLine(text)
	list := first == "" || isList().MatchString(first) && !strings.HasPrefix(strings.ToLower(first), "@echo ") &&
		!strings.HasPrefix(strings.ToLower(first), "@rem ")
	manyLines := strings.Contains(strings.TrimSpace(text), "\n")
	var err error
	switch {
	case strings.HasPrefix(text, "#!"):
		err = p.readScript(text, 0)
	case list && (isFile || manyLines) && !continued().MatchString(text) && !isBatch().MatchString(first):
		err = p.readArgumentFile(text)
	case isDockerfile().MatchString(first):
		return r.readDockerfile(text)
	case isUnit().MatchString(text):
		err = p.readUnit(text)
	case isYAML().MatchString(first):
		return r.readYAML(text)
	case !list && isProperties().MatchString(continued().ReplaceAllString(text, " ")):
		p.readProperties(text)
	case isBatch().MatchString(text):
		err = p.readBatch(text)
	case list:
		err = p.readList(text)
	default:
		err = p.readScript(text, 0)
	}
	return []*process{p}, err
}

// logicalLines yields each line with its number, after joining those that end in one of the
// continuation characters. It leaves out blank lines, and those that start with a comment character.
func logicalLines(text, continuation, comment string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		start, number := 0, 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line == "" || strings.ContainsAny(line[:1], comment) {
				continue
			}
			if joined.Len() == 0 {
				start = number
			}
			if last := len(line) - 1; strings.ContainsAny(line[last:], continuation) {
				joined.WriteString(line[:last] + " ")
				continue
			}
			if !yield(start, joined.String()+line) {
				return
			}
			joined.Reset()
		}
		if joined.Len() > 0 {
			yield(start, joined.String())
		}
	}
}
