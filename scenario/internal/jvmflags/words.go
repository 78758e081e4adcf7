package jvmflags

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// continuation is the end of a line that goes on, in sh (\), cmd (^) or PowerShell (`). YAML folds
// the line end itself into a space, so one before a flag counts too.
var continuation = regexp.MustCompile("[\\\\^`](?:[ \t]*\r?\n|\\s*$|\\s+(-))")

// split cuts a command line into words as a shell would. A backslash escapes only a space or a
// quote, so that Windows paths stay whole.
func split(text string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	runes := []rune(continuation.ReplaceAllString(text, " $1") + " ")
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && quote != '\'' && escapes(runes[i+1:], quote):
			i++
			word.WriteRune(runes[i])
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if word.Len() > 0 {
				words = append(words, word.String())
			}
			word.Reset()
		default:
			word.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil, errors.New("a " + string(quote) + " quote is never closed")
	}
	return words, nil
}

// escapes reports whether a backslash takes away the meaning of what follows it. The one in
// "C:\lib\" does not: no quote is left to close the word.
func escapes(rest []rune, quote rune) bool {
	if quote != 0 {
		return rest[0] == quote && slices.Contains(rest[1:], quote)
	}
	return len(rest) > 1 && strings.ContainsRune(` "'`, rest[0])
}

var (
	launcher   = regexp.MustCompile(`(?i)(^|[/\\])javaw?(\.exe)?$`)
	assignment = regexp.MustCompile(`(?s)^\w+=(.*)$`)

	// takesArgument lists the launcher's options whose value is the next word.
	takesArgument = strings.Fields(`-cp -classpath --class-path -p --module-path --upgrade-module-path
		--add-modules --limit-modules --add-exports --add-opens --add-reads --patch-module
		--enable-native-access --source`)
)

// options returns the words that the JVM itself would read: not the launcher and what leads up to
// it, nor the program and its arguments.
func options(text string, rules ruleBook) ([]string, error) {
	words, err := split(text)
	if err != nil {
		return nil, err
	}
	var found []string
	start := 0
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
		start = 1 + slices.IndexFunc(words, func(w string) bool { return launcher.MatchString(w) && !assignment.MatchString(w) })
	}
	for _, word := range words[:start] {
		found = append(found, variableOptions(word)...)
	}
	for i := start; i < len(words); i++ {
		switch word := words[i]; {
		case slices.Contains(takesArgument, word):
			i++
		case word == "-jar":
			// The launcher reads on until it meets the jar's name.
			if i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				return found, nil
			}
		case word == "-m" || word == "--module" || strings.HasPrefix(word, "--module="):
			return found, nil
		case strings.ContainsAny(word[:1], "-@$%") || rules.misspelt(word) != "":
			found = append(found, strings.TrimPrefix(word, "-J"))
		case start == 0 && (word == "export" || word == "set" || assignment.MatchString(word)):
			found = append(found, variableOptions(word)...)
		case start == 0 && len(found) == 0:
			return nil, errors.New(abbreviate(word) + " is neither a JVM flag nor the java command; flags start with -, as in -Xmx1g")
		default:
			return found, nil
		}
	}
	return found, nil
}

// variableOptions returns the flags in a word such as JAVA_OPTS="-Xmx1g -Xmn32m".
func variableOptions(word string) []string {
	match := assignment.FindStringSubmatch(word)
	if match == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(match[1]), func(w string) bool { return !strings.HasPrefix(w, "-") })
}

// abbreviate keeps a message short whatever was pasted.
func abbreviate(word string) string {
	if runes := []rune(word); len(runes) > 80 {
		return string(runes[:80]) + "..."
	}
	return word
}
