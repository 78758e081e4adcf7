package commandline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// jvm is one JVM that a text may start.
type jvm struct {
	options []string
	// program is the main class, if there is one.
	program []string
	limits  ergonomics.Machine
	// unset has the variables among its options that nothing sets, and unopened the files that were not read.
	unset, unopened []string
	line            int
	// named is set if the text has the word java, and is not only taken to be for it.
	named bool
	// idle is set for a command such as java -version, which neither runs a program nor has GC flags.
	idle bool
}

// chooseJVM takes the options of the one JVM that the processes start.
func (r *reader) chooseJVM(processes []*process) error {
	var all []jvm
	var unsized error
	for _, p := range processes {
		jvms, err := p.jvms()
		if errors.As(err, new(sizeError)) && len(jvms) == 0 { // it may be no JVM at all
			unsized = cmp.Or(unsized, err)
		} else if err != nil {
			return err
		}
		all = append(all, jvms...)
	}
	if slices.ContainsFunc(all, func(j jvm) bool { return !j.idle }) {
		all = slices.DeleteFunc(all, func(j jvm) bool { return j.idle })
	} else if unsized != nil {
		return unsized
	}
	if len(all) == 0 {
		return r.refuseEmpty()
	}
	chosen, flags := all[0], r.gcFlags(all[0].options)
	for _, other := range all[1:] {
		if !slices.Equal(r.gcFlags(other.options), flags) || other.limits != chosen.limits {
			return refuse(other.line, "this starts a second JVM, with other settings than that of line %d", chosen.line)
		}
	}
	if !chosen.named && len(flags) == 0 && len(r.mentioned(nil)) > 0 {
		return r.refuseEmpty()
	}
	r.Options, r.Limits, r.Program = chosen.options, chosen.limits, chosen.program
	r.note("variables among the JVM's options that nothing here sets, and so count as empty", chosen.unset)
	r.note("files of options that are not expanded, as only --jvm-flags opens them", chosen.unopened)
	return nil
}

func (r *reader) gcFlags(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !r.IsGCFlag(option) })
}

func (r *reader) refuseEmpty() error {
	if flags := r.mentioned(nil); len(flags) > 0 {
		return refuse(0, "it has %s, but in no form that is read here", flags[0])
	}
	word, _, _ := strings.Cut(firstLine(r.texts[0]), " ")
	return fmt.Errorf("%s is neither a JVM flag nor the java command; flags start with -, as in -Xmx1g",
		Abbreviate(word))
}

// jvms returns those that a process starts itself. If it starts none, its variables are for one that
// some other script starts.
func (p *process) jvms() ([]jvm, error) {
	var jvms []jvm
	for _, c := range p.commands {
		j, err := p.resolve(c)
		if err != nil {
			return nil, err
		}
		jvms = append(jvms, j)
	}
	if slices.ContainsFunc(jvms, func(j jvm) bool { return !j.idle }) {
		return jvms, nil
	}
	c, found, err := p.commandOfVariables()
	if err != nil {
		return nil, err
	}
	if found {
		j, err := p.resolve(c)
		if err != nil {
			return nil, err
		}
		jvms = append(jvms, j)
	}
	return jvms, p.checkSizeSettings()
}

// resolve works out a command's options as java does.
func (p *process) resolve(c command) (jvm, error) {
	j := jvm{limits: p.limits, line: c.line, named: c.named}
	host := launcher.Host{
		Getenv: func(name string) string {
			words, err := launcher.SplitOptions(c.environment[name])
			if err != nil || !p.unknowns.in(c.environment[name]) {
				return c.environment[name]
			}
			return Join(p.asOptions(words))
		},
		ReadFile: func(path string) ([]byte, error) { return p.readOptionsFile(path, &j) },
	}
	arguments, err := p.withoutReferences(c)
	if err != nil {
		return j, err
	}
	resolved, err := launcher.Resolve(p.asOptions(arguments), host)
	if err != nil {
		return j, err
	}
	for _, option := range resolved.Options {
		text, err := p.known(option.Text, &j)
		if err != nil {
			return j, err
		}
		if text != "" {
			j.options = append(j.options, text)
		}
	}
	j.program = resolved.Program
	j.idle = resolved.Program == nil && !slices.ContainsFunc(j.options, p.IsGCFlag)
	return j, nil
}

// unexpanded is a word that is the name of a variable, where no shell has put in its value.
var unexpanded = lazy.Regexp(`^\$\{?(\w+)\}?$`)

// withoutReferences returns a command's arguments with such words as variables that are not set. One
// that is set was meant to hold flags, which java does not get.
func (p *process) withoutReferences(c command) ([]string, error) {
	arguments := slices.Clone(c.arguments)
	for i, word := range arguments {
		m := unexpanded().FindStringSubmatch(word)
		if m == nil {
			continue
		}
		if v := p.variables[m[1]]; v != nil && p.mentionsGCFlag(v.value) {
			return nil, refuse(c.line, "no shell stands before java to put in the value of %s", Abbreviate(word))
		}
		arguments[i] = p.unsetVariable(word, c.line)
	}
	return arguments, nil
}

// asOptions prepares words for the launcher. An unknown that could be an option is made to look like
// one, so that it does not pass for the main class.
func (p *process) asOptions(words []string) []string {
	var prepared []string
	previous := ""
	for _, word := range words {
		isValue := launcher.TakesValue(previous) || slices.Contains([]string{"-jar", "-m", "--module"}, previous)
		previous = word
		if !isValue && p.unknowns.mayBeOption(word) {
			word = "-" + word
		}
		if strings.HasPrefix(word, "-J-") {
			word = word[len("-J"):]
		}
		// ps and jvm.options do not quote -XX:OnError=kill -9 %p, and no class has such a name.
		if word != "" && word != "%p" {
			prepared = append(prepared, word)
		}
	}
	return prepared
}

func (p *process) readOptionsFile(path string, j *jvm) ([]byte, error) {
	if p.ReadFile == nil {
		j.unopened = append(j.unopened, p.unknowns.spell(path))
		return nil, nil
	}
	if u, at := p.unknowns.find(path); at >= 0 {
		return nil, refuse(u.line, "the file %s cannot be known, because %s", p.unknowns.spell(path), u.because)
	}
	content, err := p.ReadFile(path)
	if err != nil {
		return nil, refuse(0, "%v", err)
	}
	if err := p.spend(len(content)); err != nil {
		return nil, err
	}
	text := p.throughGates(string(content))
	p.texts = append(p.texts, text)
	return []byte(text), nil
}

// gcFlagStart matches the start of an option that the next characters could make a GC flag of.
var gcFlagStart = lazy.Regexp(`^-(X|Xm\w*|XX:?|XX:[+-]?\w*)?$`)

// known returns an option without its unknowns, or "" if it is of no account. It refuses one that an
// unknown could make, or change, a GC flag.
func (p *process) known(option string, j *jvm) (string, error) {
	for {
		u, at := p.unknowns.find(option)
		switch {
		case at < 0:
			return option, nil
		case at == 1 && u.unset: // see asOptions
			if u.text != "$@" && u.text != "$*" && u.text != "%*" {
				j.unset = append(j.unset, u.text)
			}
			rest := option[at+len(string(rune(firstUnknown))):]
			if _, next := p.unknowns.find(rest); next == 0 {
				rest = "-" + rest
			}
			if option = rest; !strings.HasPrefix(option, "-") {
				return "", nil
			}
		case at == 1:
			return "", refuse(u.line, "the flags in %s cannot be known, because %s", Abbreviate(u.text), u.because)
		case gcFlagStart().MatchString(option[:at]) || p.IsGCFlag(option):
			return "", refuse(u.line, "%s cannot be known, because %s", p.unknowns.spell(option), u.because)
		default:
			return "", nil
		}
	}
}
