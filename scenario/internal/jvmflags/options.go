package jvmflags

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Gate is the releases for which a line of Elasticsearch's jvm.options holds, such as "8-13:".
type Gate struct {
	// Line is the gate and its flag, as written.
	Line string
	// Taken says whether the flag was applied.
	Taken     bool
	low, high int
}

// Admits reports whether the line holds for a JDK.
func (g Gate) Admits(jdk int) bool { return jdk >= g.low && jdk <= g.high }

var gatedFlag = regexp.MustCompile(`^(\d{1,3})(-?)(\d{0,3}):(-.*)$`)

// options returns the words that the JVM itself would read, and warns of the GC flags that are not
// among them.
func (t *translator) options(text string) ([]string, error) {
	statements, err := split(text)
	if err != nil {
		return nil, err
	}
	s := scanner{rules: t.rules, variables: map[string]*group{}}
	s.open("")
	s.scan(statements)
	if s.expanded > maxLength {
		return nil, fmt.Errorf("its variables expand to more than the limit of %d KiB", maxLength>>10)
	}
	left := leftOut{rules: t.rules, accounted: map[string]bool{}}
	groups := left.oneJVM(s.groups)
	var flags []string
	for _, g := range groups {
		g.flags = t.throughGates(slices.DeleteFunc(g.flags, s.setsLater), &left)
		flags = append(flags, g.flags...)
	}
	left.noteOverridden(groups)
	left.noteTheRest(statements, flags, s.variables)
	t.unapplied = left.sentences()
	if assumed := slices.DeleteFunc(s.conditional, func(f string) bool { return !left.accounted[f] || !t.rules.isGCFlag(f) }); len(assumed) > 0 {
		t.unapplied = append(t.unapplied, "the script's conditions are not evaluated, so these flags are read as if each held: "+listed(assumed))
	}
	return flags, s.checkFound(statements)
}

// setsLater reports whether a word is a variable that the text sets further on, and so has its own group.
func (s *scanner) setsLater(word string) bool {
	m := reference.FindStringSubmatch(word)
	return m != nil && m[0] == word && s.variables[cmp.Or(m[1], m[3], m[4], m[5])] != nil
}

// checkFound refuses a text that has words of its own and not one flag.
func (s *scanner) checkFound(statements []statement) error {
	if slices.ContainsFunc(s.groups, func(g *group) bool { return g.command || len(g.flags) > 0 }) {
		return nil
	}
	for _, word := range slices.Concat(statements...) {
		if isFlag(word) {
			break
		}
		if word != "export" && word != "set" && !strings.Contains(word, "=") && !strings.ContainsAny(word[:1], "@$%") {
			return errors.New(abbreviate(word) + " is neither a JVM flag nor the java command; flags start with -, as in -Xmx1g")
		}
	}
	return nil
}

// throughGates keeps the flags that hold for the scenario's JDK.
func (t *translator) throughGates(words []string, left *leftOut) []string {
	release := t.scenario.Get(jdkKey)
	jdk, _ := strconv.Atoi(release)
	var flags []string
	for _, word := range words {
		m := gatedFlag.FindStringSubmatch(word)
		if m == nil {
			flags = append(flags, word)
			continue
		}
		gate := Gate{Line: abbreviate(word), high: unbounded}
		if gate.low, _ = strconv.Atoi(m[1]); m[2] == "" || m[3] != "" {
			gate.high, _ = strconv.Atoi(cmp.Or(m[3], m[1]))
		}
		if gate.Taken = gate.Admits(jdk); gate.Taken {
			flags = append(flags, m[4])
		}
		if !t.rules.isGCFlag(m[4]) {
			continue
		}
		t.gates = append(t.gates, gate)
		if left.accounted[m[4]] = true; !gate.Taken {
			left.note("are for another JDK than "+release+", which --jdk changes", word)
		}
	}
	return flags
}
