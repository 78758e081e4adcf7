package commandline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// process is one script, container or service: its variables, and the java commands that it runs.
type process struct {
	*reader
	variables map[string]*variable
	// passed are the variables and keys that it gives to commands other than java.
	passed   []*variable
	commands []command
	limits   ergonomics.Machine
	// included is set once a file or a value from elsewhere may have set any variable.
	included *condition
}

// variable is a variable of the environment, or a key of a configuration file.
type variable struct {
	name, value string
	// items are those of a shell's array, and value is then all of them.
	items []string
	line  int
	// exported is set if commands get it, and used once its value has gone into another or into java.
	exported, used bool
}

// command is one start of java.
type command struct {
	arguments []string
	// environment has the variables that java itself reads.
	environment map[string]string
	line        int
	// named is set if the text has the word java.
	named bool
}

// condition is what makes a value depend on running the text.
type condition struct {
	// because completes "it cannot be known, because".
	because string
	line    int
}

func fromElsewhere(source string, line int) *condition {
	return &condition{because: source + " may have a say, and is not read", line: line}
}

func (r *reader) newProcess() *process { return &process{reader: r, variables: map[string]*variable{}} }

// export sets a variable that commands get.
func (p *process) export(name, value string, line int) {
	p.variables[name] = &variable{name: name, value: value, line: line, exported: true}
}

// use returns the value of a variable that goes into another, or into a command.
func (p *process) use(name string) (string, bool) {
	v := p.variables[name]
	if v == nil {
		return "", false
	}
	v.used = true
	return v.value, true
}

// include notes that something which is not at hand may change any variable.
func (p *process) include(c condition) error {
	p.included = &c
	if err := p.spendOnVariables(); err != nil {
		return err
	}
	for _, v := range p.sorted() {
		if err := p.forget(v.name, c); err != nil {
			return err
		}
	}
	return nil
}

// spendOnVariables pays for a pass over all of them.
func (p *process) spendOnVariables() error { return p.spend(16 * len(p.variables)) }

// forget makes a variable's value unknown. That is refused at once for one that holds GC flags.
func (p *process) forget(name string, c condition) error {
	v := cmp.Or(p.variables[name], &variable{name: name, line: c.line})
	if p.mentionsGCFlag(v.value) {
		return refuse(c.line, "the flags in %s cannot be known, because %s", Abbreviate(name), c.because)
	}
	v.value, v.items = p.unknowns.add(unknown{text: "$" + name, because: c.because, line: c.line}), nil
	p.variables[name] = v
	return nil
}

// sorted returns the variables in the order of the text.
func (p *process) sorted() []*variable {
	var all []*variable
	for _, v := range p.variables {
		all = append(all, v)
	}
	slices.SortFunc(all, func(a, b *variable) int { return cmp.Or(a.line-b.line, strings.Compare(a.name, b.name)) })
	return all
}

// launch notes a start of java. Given are the variables that are set for this command alone.
func (p *process) launch(arguments []string, given []*variable, line int) {
	c := command{arguments: arguments, environment: map[string]string{}, line: line}
	for _, name := range launcher.Variables() {
		if v := p.variables[name]; v != nil && v.exported {
			c.environment[name] = v.value
		}
	}
	for _, v := range given {
		c.environment[v.name] = v.value
	}
	p.commands = append(p.commands, c)
}

var (
	javaProgram  = lazy.Regexp(`(?i)^([^=]*[/\\])?javaw?(\.exe)?$`)
	shellProgram = lazy.Regexp(`^(.*/)?(ba|da|a|k|z)?sh$`)
	shellOption  = lazy.Regexp(`^-[a-z]*c[a-z]*$`)
	// nameAndValue is an assignment, as env, docker's -e and Spark's --conf take it, or a long option.
	nameAndValue = lazy.Regexp(`(?s)^(?:--env=|--conf=|-D)?((?:--)?[a-zA-Z_][\w.-]*)=(.*)$`)

	// wrappers run the command that follows them. $ is a prompt.
	wrappers = []string{"exec", "nohup", "env", "sudo", "time", "command", "$"}
	// mentioners are commands that may speak of flags, and pass none on.
	mentioners = []string{"echo", "printf", "logger", "grep", "egrep", "pgrep", "pkill", "sed", "test", "[", ":"}
)

// run reads the words of one command. That may be java, a shell that is given a script, or another
// program, whose variables and keys may hold flags for a JVM that it starts.
func (p *process) run(words []string, given []*variable, line int) error {
	if len(words) == 0 || slices.Contains(mentioners, words[0]) {
		return nil
	}
	if p.isGCFlag(words[0]) || strings.HasPrefix(words[0], "-X") { // the arguments of a container's own java
		p.launch(words, given, line)
		return nil
	}
	var ofTool []string
	for i := 0; i < len(words); i++ {
		word, rest := words[i], words[i+1:]
		switch {
		case p.startsJava(words, i):
			p.launch(rest, given, line)
			p.commands[len(p.commands)-1].named = true
			return nil
		case shellProgram().MatchString(word) && len(rest) > 1 && shellOption().MatchString(rest[0]):
			return p.runShell(rest[1], given, line)
		case strings.HasPrefix(word, "-J-"): // for the JVM of a tool such as javac
			ofTool = append(ofTool, word)
		case p.isGCFlag(word):
			return refuse(line, "%s goes to %s and not to java, so what comes of it cannot be known",
				p.unknowns.spell(word), p.unknowns.spell(words[0]))
		default:
			if v, length := settingAt(words[i:], line); v != nil {
				if err := p.dockerLimit(words[:i], v); err != nil {
					return err
				}
				given, i = append(given, v), i+length-1
			}
		}
	}
	if p.passed = append(p.passed, given...); ofTool != nil {
		p.launch(ofTool, given, line)
	}
	return nil
}

// valueOption matches the options whose value, in the next word, may bear on a JVM.
var valueOption = lazy.Regexp(`(?i)^(-m|--cpus|--[\w-]*(memory|heap|opts|options|args))$`)

// settingAt returns the variable or the option that the words start with, and how many of them it takes.
func settingAt(words []string, line int) (*variable, int) {
	if m := nameAndValue().FindStringSubmatch(words[0]); m != nil {
		return &variable{name: m[1], value: m[2], line: line}, 1
	}
	if len(words) > 1 && valueOption().MatchString(words[0]) {
		return &variable{name: words[0], value: words[1], line: line}, 2
	}
	return nil, 0
}

// startsJava reports whether a word is the java command, and not a folder or a user of that name.
func (p *process) startsJava(words []string, i int) bool {
	isCommand := i == 0 || slices.Contains(wrappers, words[i-1])
	next := ""
	if i+1 < len(words) {
		next = words[i+1]
	}
	if javaProgram().MatchString(words[i]) {
		_, unknownAt := p.unknowns.find(next)
		return isCommand || strings.IndexAny(next, "-@") == 0 || unknownAt == 0 && strings.Contains(words[i], "/")
	}
	return isCommand && p.unknowns.in(words[i]) && javaVariable().MatchString(p.unknowns.spell(words[i]))
}

// javaVariable is a variable that names the java command by common use, such as $JAVA or $_RUNJAVA.
var javaVariable = lazy.Regexp(`(?i)^[$%]\{?_?(run_?)?java_?(cmd|bin|exe|exec|command|path)?[}%]?$`)

// runShell reads the script of sh -c, which sees only the variables that are exported.
func (p *process) runShell(script string, given []*variable, line int) error {
	if err := p.spendOnVariables(); err != nil {
		return err
	}
	child := p.newProcess()
	child.included = p.included
	for _, v := range p.variables {
		if v.exported {
			child.variables[v.name] = v
		}
	}
	for _, v := range given {
		v.exported, child.variables[v.name] = true, v
	}
	err := child.readScript(script, max(line, 1))
	p.commands, p.passed = append(p.commands, child.commands...), append(p.passed, child.passed...)
	for _, v := range child.sorted() {
		if p.variables[v.name] != v {
			p.passed = append(p.passed, v)
		}
	}
	return err
}
