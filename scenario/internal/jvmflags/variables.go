package jvmflags

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// reference is a variable in a shell, with or without a default, in Kubernetes, or in cmd.
	reference = regexp.MustCompile(`\$\{(\w+)(?:\[[@*]\])?(?::?[-=]((?:[^{}]|\{[^{}]*\})*))?\}|\$\((\w+)\)|\$(\w+)|%(\w+)%`)
	// environmentName tells a variable, which has one value, from a key that a file may repeat.
	environmentName = regexp.MustCompile(`^[A-Z_][A-Z\d_]*$`)
)

// assign starts the group of a variable or a key. Flags that follow the value belong to it too.
func (s *scanner) assign(name string, appends bool, value string) {
	if name == "value" {
		name, s.itemName = cmp.Or(s.itemName, name), ""
	}
	if strings.HasPrefix(value, "$(") && strings.Contains(value, " ") || strings.HasPrefix(value, "`") {
		s.open(name)
		s.place = inProgram // the words are those of a command, whose output is unknown
		return
	}
	earlier := cmp.Or(s.variables[name], &group{})
	s.variables[name] = earlier // a variable may add to itself before it is set
	if appends {
		value = "${" + name + "} " + value
	}
	value = s.expand(value)
	earlier.replaced = environmentName.MatchString(name)
	g := s.open(name)
	g.value, s.variables[name], s.place = value, g, outside
	s.readText(value, true)
}

// expand puts in the variables that the text has set so far, and the defaults of the others. The
// environment of this process is not the JVM's, and is never read.
func (s *scanner) expand(word string) string {
	if !strings.ContainsAny(word, "$%") {
		return word
	}
	return reference.ReplaceAllStringFunc(word, func(written string) string {
		m := reference.FindStringSubmatch(written)
		g := s.variables[cmp.Or(m[1], m[3], m[4], m[5])]
		switch {
		case s.expanded > maxLength:
			return ""
		case g == nil && !strings.ContainsAny(written, "-="):
			return written
		case g == nil:
			return unquoted(m[2])
		}
		g.used = true
		value := cmp.Or(g.text(), g.value, unquoted(m[2]))
		s.expanded += len(value)
		return value
	})
}

// text spells the flags so that they are split into the same words again.
func (g *group) text() string {
	words := slices.Clone(g.flags)
	for i, flag := range words {
		if strings.Contains(flag, " ") {
			words[i] = `"` + strings.ReplaceAll(flag, `"`, `\"`) + `"`
		}
	}
	return strings.Join(words, " ")
}

func unquoted(text string) string { return strings.Trim(text, `"'`) }
