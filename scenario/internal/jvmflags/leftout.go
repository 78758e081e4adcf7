package jvmflags

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// leftOut gathers the GC flags of a text that are not applied, by the reason.
type leftOut struct {
	rules   ruleBook
	reasons []string
	flags   map[string][]string
	// accounted has the flags that are applied, or have their reason.
	accounted map[string]bool
}

// note takes a reason that completes "GC flags that".
func (l *leftOut) note(reason, flag string) {
	if l.flags == nil {
		l.flags = map[string][]string{}
	}
	if l.flags[reason] == nil && len(l.reasons) < maxListed {
		l.reasons = append(l.reasons, reason)
	}
	l.flags[reason], l.accounted[flag] = append(l.flags[reason], flag), true
}

func (l *leftOut) noteGroup(reason string, g *group) {
	for _, flag := range g.flags {
		if l.rules.isGCFlag(flag) {
			l.note(reason, flag)
		}
	}
}

func (l *leftOut) sentences() []string {
	var sentences []string
	for _, reason := range l.reasons {
		sentences = append(sentences, "left out GC flags that "+reason+": "+listed(l.flags[reason]))
	}
	return sentences
}

func listed(flags []string) string {
	var names []string
	for _, flag := range flags {
		if flag = abbreviate(flag); len(names) < maxListed && !slices.Contains(names, flag) {
			names = append(names, flag)
		}
	}
	return strings.Join(names, ", ")
}

var (
	// roleName is the part of a name that says which process of a system the flags are for.
	roleName = regexp.MustCompile(`(?i)(?:^|[._-])(executor|worker|taskmanager|regionserver|datanode|server|` +
		`driver|master|am|jobmanager|namenode|client|map|reduce|kotlin)(?:[._-]|$)`)
	// busyRoles are the processes that do a system's work, and so the ones to simulate.
	busyRoles = []string{"executor", "worker", "taskmanager", "regionserver", "datanode", "server"}
)

func (g *group) role() string {
	if m := roleName.FindStringSubmatch(g.name); m != nil {
		return strings.ToLower(m[1])
	}
	return ""
}

// oneJVM returns the groups that one JVM would read, in its order: the environment, then its command.
func (l *leftOut) oneJVM(all []*group) []*group {
	all = slices.DeleteFunc(slices.Clone(all), func(g *group) bool { return g.used || len(g.flags) == 0 })
	chosen, command := l.choose(all)
	var groups []*group
	for _, g := range all {
		switch {
		case g.replaced:
			l.noteGroup("a later "+abbreviate(g.name)+" replaces", g)
		case g.command && command != nil && !slices.Equal(g.flags, command.flags):
			l.noteGroup("belong to a second java command", g)
		case g.role() != "" && chosen != nil && g.role() != chosen.role():
			l.noteGroup("are in "+abbreviate(g.name)+", for another JVM than "+abbreviate(chosen.name), g)
		default:
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return a.precedence() - b.precedence() })
	return groups
}

// choose returns the group whose role counts and the command that does, of those with GC flags.
func (l *leftOut) choose(groups []*group) (role, command *group) {
	for _, g := range groups {
		if g.replaced || !slices.ContainsFunc(g.flags, l.rules.isGCFlag) {
			continue
		}
		if g.command {
			command = cmp.Or(command, g)
		}
		if g.role() != "" && (role == nil || slices.Contains(busyRoles, g.role()) && !slices.Contains(busyRoles, role.role())) {
			role = g
		}
	}
	return role, command
}

func (g *group) precedence() int {
	switch {
	case g.name == "_JAVA_OPTIONS":
		return 2
	case g.command:
		return 1
	case g.name == "JAVA_TOOL_OPTIONS":
		return -1
	}
	return 0
}

var flagName = regexp.MustCompile(`^-XX:[+-]?(\w+)|^-X([a-z]+)`)

// noteOverridden names the flags that another group gives another value. Within one group that is
// the JVM's own rule, but two groups may well be meant for two JVMs.
func (l *leftOut) noteOverridden(groups []*group) {
	later := map[string]string{}
	for _, g := range slices.Backward(groups) {
		own := map[string]string{}
		for _, flag := range g.flags {
			m := flagName.FindStringSubmatch(flag)
			if m == nil || !l.rules.isGCFlag(flag) || strings.HasSuffix(m[2], "gc") { // -Xgc: and -Xtgc: add up
				continue
			}
			name := m[1] + m[2]
			if own[name] = cmp.Or(later[name], flag); own[name] != flag {
				l.note("another variable, key or command overrides", flag)
			}
		}
		for name, flag := range own {
			later[name] = flag
		}
	}
}

var (
	mentionedFlag = regexp.MustCompile(`(?:^|[^\w])(?:-J)?(-X(?:X?gc:[\w=,:.]+|[^\s"',;<>()\[\]{}\\]+))`)
	commentLine   = regexp.MustCompile(`(?m)(?:^|\s)#.*$`)
	// heapSetting is a size that a start script turns into a flag.
	heapSetting = regexp.MustCompile(`(?i)(?:^|\s)([\w.-]*(?:heap(?:[._]?(?:new|max|min|initial)?_?size)?|(?:executor|driver)[.-]memory|(?:max|init)memory))(?:=|:? )\d+[kmgt]?b?\b`)
)

// noteTheRest is the net under the scanner: it looks for GC flags anywhere but in comments.
func (l *leftOut) noteTheRest(statements []statement, applied []string, variables map[string]*group) {
	for _, flag := range applied {
		l.accounted[flag] = true
	}
	names := map[string]bool{}
	for flag := range l.accounted {
		names[flagName.FindString(flag)] = true
	}
	for _, words := range statements {
		for _, word := range words {
			l.noteMentions(word, names)
		}
		for _, m := range heapSetting.FindAllStringSubmatch(strings.Join(words, " "), -1) {
			if g := variables[m[1]]; (g == nil || !g.used) && !jvmOption.MatchString(m[1]) && !strings.HasPrefix(m[1], "-D") {
				l.note("a start script would make from these settings, so add -Xmx and the like", strings.TrimSpace(m[0]))
			}
		}
	}
}

func (l *leftOut) noteMentions(word string, names map[string]bool) {
	const reason = "are not among the JVM's options, such as those after the main class or the jar"
	name, _, _ := strings.Cut(strings.TrimLeft(word, "+-"), "=")
	if _, known := l.rules.hotSpot[name]; known {
		l.note("do not start with -XX", word)
	}
	for _, m := range mentionedFlag.FindAllStringSubmatch(commentLine.ReplaceAllString(word, ""), -1) {
		// One with a variable in it is accounted for under its value, so only its name can be found.
		flag := m[1]
		expanded := strings.ContainsAny(flag, "$%") && names[flagName.FindString(flag)]
		if !l.accounted[flag] && !expanded && l.rules.isGCFlag(flag) {
			l.note(reason, flag)
		}
	}
}

var gcOption = regexp.MustCompile(`^-X(?:m[xsn][sx]?(?:[^a-zA-Z]|$)|X?gc|tgc|numa|m(?:in|ax)[tf])`)

// isGCFlag reports whether a flag looks as if it could change what a collector does.
func (b ruleBook) isGCFlag(flag string) bool {
	if m := flagName.FindStringSubmatch(flag); m != nil && m[1] != "" {
		_, known := b.hotSpot[m[1]]
		return known || gcFlag.MatchString(m[1]) && !bystander.MatchString(m[1])
	}
	return gcOption.MatchString(flag) || unmodelledOption.MatchString(flag)
}
