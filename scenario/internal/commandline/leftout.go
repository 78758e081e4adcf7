package commandline

import (
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
)

var (
	// flagInText is a flag, with what follows it if that makes it part of a longer word.
	flagInText = lazy.Regexp(`(?:^|[^\w])(?:-J)?(-X[\w:+=.-]+)([\\$%]|["'][$%])?`)
	comment    = lazy.Regexp(`(?mi)(?:^|\s)#.*$|^\s*(?:;|::|@?rem\s).*$`)
)

// isGCFlag is [Context.IsGCFlag] for any word.
func (r *reader) isGCFlag(word string) bool { return strings.HasPrefix(word, "-X") && r.IsGCFlag(word) }

// mentionsGCFlag reports whether a value has a GC flag anywhere in it.
func (r *reader) mentionsGCFlag(value string) bool {
	for {
		_, rest, found := strings.Cut(value, "-X")
		if !found {
			return false
		}
		if r.IsGCFlag("-X" + rest[:min(len(rest), longestName)]) {
			return true
		}
		value = rest
	}
}

// longestName is longer than the name of any flag.
const longestName = 80

// mentioned returns the GC flags that the texts spell out, but for those in comments and among the options.
func (r *reader) mentioned(options []string) []string {
	given := map[string]bool{}
	for _, option := range options {
		if strings.HasPrefix(option, "-X") {
			flag, _, _ := strings.Cut(option, ",")
			given[flag] = true
		}
	}
	var flags []string
	for _, text := range r.texts {
		for line := range strings.Lines(text) {
			isAccounted := func(word string) bool { return given[word] || !strings.Contains(word, "-X") }
			if len(slices.DeleteFunc(strings.Fields(line), isAccounted)) == 0 { // which is quick to see
				continue
			}
			for _, m := range flagInText().FindAllStringSubmatch(comment().ReplaceAllString(line, ""), -1) {
				if flag, unfinished := m[1], m[2] != ""; !unfinished && !given[flag] && r.IsGCFlag(flag) {
					flags = append(flags, flag)
				}
			}
		}
	}
	return flags
}

// noteLeftOut names the GC flags that stand in the text and do not reach the JVM, whatever the cause.
func (r *reader) noteLeftOut() {
	r.note("left out GC flags that java would not get, such as those in a variable that it does not read, "+
		"or after the main class or the jar", r.mentioned(r.Options))
}

// maxListed bounds the flags that one message names.
const maxListed = 200

// note adds a sentence that ends in a list, unless the list is empty.
func (r *reader) note(sentence string, items []string) {
	if len(items) > 0 {
		r.Notes = append(r.Notes, sentence+": "+List(items))
	}
}

// List spells flags for a message, each once, and not too many.
func List(flags []string) string {
	var names []string
	for _, flag := range flags {
		if flag = Abbreviate(flag); !slices.Contains(names, flag) {
			names = append(names, flag)
		}
		if len(names) == maxListed {
			break
		}
	}
	return strings.Join(names, ", ")
}
