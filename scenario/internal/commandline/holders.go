package commandline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// A text with no java command keeps flags in variables or keys, for a start script that is not at hand.

// unused returns the variables and keys whose values went nowhere else.
func (p *process) unused() []*variable {
	return slices.DeleteFunc(append(p.sorted(), p.passed...), func(v *variable) bool { return v.used })
}

var (
	startsWithFlag = lazy.Regexp(`^\s*["']?-(X|D|server\b)`)
	namedForFlags  = lazy.Regexp(`(?i)(java|jvm|gc|heap|mem).*(opts|options|args|flags)$`)
)

// commandOfVariables joins the variables that hold flags into one command, if they are for one JVM
// and their order does not matter.
func (p *process) commandOfVariables() (c command, found bool, err error) {
	c.environment = map[string]string{}
	var holders []*variable
	for _, v := range p.unused() {
		u, at := p.unknowns.find(v.value)
		switch {
		case !p.mentionsGCFlag(v.value) && (at < 0 || u.unset || !namedForFlags().MatchString(v.name)):
			found = found || startsWithFlag().MatchString(v.value)
		case slices.Contains(launcher.Variables(), v.name):
			c.environment[v.name], c.line, found = v.value, cmp.Or(c.line, v.line), true
		case p.arguments(v) != nil:
			holders, c.line, found = append(holders, v), cmp.Or(c.line, v.line), true
			c.arguments = append(c.arguments, p.arguments(v)...)
		}
	}
	return c, found, cmp.Or(checkOneOwner(holders), p.checkNoConflict(holders))
}

// arguments returns those in a variable, or nil for a sentence that only mentions a flag.
func (p *process) arguments(v *variable) []string {
	words, err := launcher.SplitOptions(v.value)
	switch {
	case v.items != nil:
		words = v.items
	case err != nil:
		words = strings.Fields(v.value)
	case len(words) == 1:
		words = splitFlags(words[0])
	}
	if len(words) == 0 {
		return nil
	}
	if _, at := p.unknowns.find(words[0]); at == 0 || strings.IndexAny(words[0], "-@$") == 0 {
		return words
	}
	if javaProgram().MatchString(words[0]) {
		return words[1:]
	}
	return nil
}

var (
	namePart = lazy.Regexp(`#\d+|[A-Z]+[a-z]*|[a-z]+`)
	// kindOfFlags are the words of a name that say what it holds, and not whose it is.
	kindOfFlags = strings.Fields(`java jvm vm jdk opts opt options option args arguments flags gc heap mem memory size
		sizes tune tuning performance perf extra additional default base common custom log logging jmx jvmargs value`)
)

// ownerOf returns what a name says of the program that gets it: "kafka" for KAFKA_HEAP_OPTS, and
// nothing for JAVA_OPTS.
func ownerOf(name string) string {
	var owner []string
	for _, part := range namePart().FindAllString(name, -1) {
		if part = strings.ToLower(part); !slices.Contains(kindOfFlags, part) {
			owner = append(owner, part)
		}
	}
	return strings.Join(owner, " ")
}

func checkOneOwner(holders []*variable) error {
	var first *variable
	for _, v := range holders {
		if ownerOf(v.name) == "" {
			continue
		}
		if first = cmp.Or(first, v); ownerOf(v.name) != ownerOf(first.name) {
			return refuse(v.line, "%s and %s may be for two JVMs", Abbreviate(first.name), Abbreviate(v.name))
		}
	}
	return nil
}

// flagName matches any option, and captures the name of one that a later one of that name replaces.
var flagName = lazy.Regexp(`^(?:-XX:[+-]?(\w+)|-X(m[a-z]+|gcpolicy)|)`)

// checkNoConflict refuses two variables that give one flag different values.
func (p *process) checkNoConflict(holders []*variable) error {
	type setting struct {
		flag   string
		holder *variable
	}
	earlier := map[string]setting{}
	for _, v := range holders {
		for _, flag := range p.gcFlags(p.arguments(v)) {
			name := strings.Join(flagName().FindStringSubmatch(flag)[1:], "")
			if other, ok := earlier[name]; ok && name != "" && other.holder != v && other.flag != flag {
				return refuse(v.line, "%s has %s and %s has %s, and only the script that joins them knows which wins",
					Abbreviate(other.holder.name), p.unknowns.spell(other.flag),
					Abbreviate(v.name), p.unknowns.spell(flag))
			}
			earlier[name] = setting{flag, v}
		}
	}
	return nil
}

var (
	sizeName  = lazy.Regexp(`(?i)(heap[._-]?(new|max|min|initial)?|xm[xsn]|jvmm[xs]|memory|mem)([._-]?(size|mb))?$`)
	sizeValue = lazy.Regexp(`(?i)^\d+(\.\d+)?[kmgt]?b?$`)
)

// sizeError is the refusal of a size that a start script turns into a flag, such as SOLR_HEAP=4g.
type sizeError struct{ error }

func (p *process) checkSizeSettings() error {
	var names []string
	line := 0
	for _, v := range p.unused() {
		if sizeName().MatchString(v.name) && sizeValue().MatchString(v.value) && len(names) < maxListed {
			names, line = append(names, Abbreviate(v.name)), cmp.Or(line, v.line)
		}
	}
	if len(names) == 0 {
		return nil
	}
	const problem = "only the program that starts the JVM knows which flags it makes of %s"
	return sizeError{refuse(line, problem, prose.List(names))}
}
