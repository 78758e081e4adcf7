package unwrap

import (
	"bytes"
	"regexp"

	"github.com/regionsim/regionsim/internal/base/lazy"
)

// Parts of patterns.
const (
	clock = `\d\d:\d\d:\d\d(?:[.,]\d+)?`
	zone  = `(?:[Zz]|[+-]\d\d:?\d\d)`
	// instant is RFC 3339. JDK 8's own date stamp has a colon after it, and no space.
	instant = `\d{4}-\d\d-\d\d[Tt]` + clock + zone
	// syslogTime is rsyslog's, and that of journalctl's short, short-iso, short-full, short-unix and
	// short-monotonic.
	syslogTime = `(?:<\d+>)?(?:[\pL.]{3,5} +\d\d? ` + clock + `|(?:\pL{2,3} )?\d{4}-\d\d-\d\d[Tt ]` + clock + zone +
		`?(?: [A-Z]{3,5}| [+-]\d\d)?|\d{10}\.\d{6}|\[ *\d+\.\d{6}\])`
	tag = `[\w./@-]+`
	// plainHost is no word of a JVM's, so that "CommandLine flags:" is not taken for a host and a tag.
	plainHost = `(?:[a-z\d]|[A-Z][A-Z\d-]|[A-Z][a-z]*[\d.-])[\w.-]*`
)

// prefix is one kind of text before a line. The groups of its pattern name the source.
type prefix struct {
	// hint is near the start of every line that has the prefix. It spares most others the pattern.
	hint    string
	pattern func() *regexp.Regexp
	syslog  bool
}

// prefixes are tried in order, since some begin as a later one does.
var prefixes = []prefix{
	{hint: "[pod/", pattern: lazy.Regexp(`^\[(pod/[^\]\s]+)\](?: |$)`)},
	// The Tanuki service wrapper, in its file and on the console.
	{
		hint:    "|",
		pattern: lazy.Regexp(`^(?:[A-Z]+ *\| )?(jvm \d+|wrapper\w?) *\|(?: \d{4}/\d\d/\d\d ` + clock + ` \|)?(?: |$)`),
	},
	// docker compose and docker service logs.
	{hint: "|", pattern: lazy.Regexp(`^([\w.@-]+) +\|(?: |$)`)},
	// RFC 5424.
	{
		hint: ">1 ", syslog: true,
		pattern: lazy.Regexp(`^(?:\d+ )?<\d+>1 \S+ (\S+ \S+ \S+) \S+ (?:-|(?:\[(?:[^\]\\]|\\.)*\])+)(?: \x{feff}?|$)`),
	},
	{
		hint: "]:", syslog: true,
		pattern: lazy.Regexp(`^` + syslogTime + ` ((?:[\w.-]+ )?` + tag + `\[[\w.]+\]):(?: |$)`),
	},
	{hint: ":", syslog: true, pattern: lazy.Regexp(`^` + syslogTime + ` (` + plainHost + ` ` + tag + `):(?: |$)`)},
	// docker logs -t and kubectl logs --timestamps.
	{hint: ":", pattern: lazy.Regexp(`^` + instant + `(?: |$)`)},
	// journalctl's verbose and export.
	{hint: "MESSAGE=", pattern: lazy.Regexp(`^ *MESSAGE=`)},
}

// criPrefix is that of the files that Kubernetes keeps. P marks a partial line.
var criPrefix = lazy.Regexp(`^` + instant + ` (?i:(stdout|stderr) ([FP]))(?: |$)`)

// hintReach is how far into a line a hint may lie: a time, a host and a long name of a container.
const hintReach = 256

// peelPrefix takes one prefix off, and reports whether there was one.
func peelPrefix(r *record) bool {
	if isUnified(r.text) {
		return false
	}
	head := r.text[:min(len(r.text), hintReach)]
	if len(head) > 4 && head[4] == '-' {
		if m := criPrefix().FindSubmatch(head); m != nil {
			r.text, r.stream, r.partial = r.text[len(m[0]):], string(m[1]), bytes.EqualFold(m[2], []byte("P"))
			return true
		}
	}
	for _, p := range prefixes {
		if !bytes.Contains(head, []byte(p.hint)) || head[0] == ' ' && p.hint == ":" {
			continue
		}
		if m := p.pattern().FindSubmatch(r.text); m != nil {
			r.text, r.escaped = r.text[len(m[0]):], r.escaped || p.syslog
			r.addSource(string(bytes.Join(m[1:], nil)))
			return true
		}
	}
	return false
}

// isUnified is a quick test for a line that starts with the JVM's own decorators, as most lines do.
func isUnified(text []byte) bool {
	if len(text) == 0 || text[0] != '[' {
		return false
	}
	end := bytes.IndexByte(text, ']')
	return end > 0 && end+1 < len(text) && text[end+1] == '['
}
