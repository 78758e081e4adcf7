package jvmflags

import (
	"regexp"
	"slices"
	"strings"
)

// group is flags that stand together: those of a java command, or the value of a variable or a key.
type group struct {
	name  string
	flags []string
	// value is the text that was assigned, for a variable that holds no flags.
	value   string
	command bool
	// used is set once another group has taken this one in, and replaced once its variable is set anew.
	used, replaced bool
}

// place is where in a command the next word stands.
type place int

const (
	// outside is in a script or a configuration file, whose own words mean nothing here.
	outside place = iota
	// amongOptions is where the next word that is not a flag names the program.
	amongOptions
	inProgram
)

// position is how far the scan of one text has come. A value within that text gets a fresh one.
type position struct {
	place place
	group *group
	// depth counts the values that the text lies within.
	depth int
	// argumentNext is set after an option whose value is the next word.
	argumentNext bool
}

// maxDepth is more than the deepest real nesting, such as a variable in a command in sh -c in YAML.
const maxDepth = 8

// scanner finds the groups of flags in a text. It knows no file format: only that flags follow the
// java command, a name, or nothing, and that a value may hold more of the same.
type scanner struct {
	position
	rules     ruleBook
	groups    []*group
	variables map[string]*group
	// expanded counts the bytes that variables have added.
	expanded int
	// itemName is the last "name:" of a YAML list, to which a "value:" belongs.
	itemName string
	// conditions counts the open ifs and cases of a script, and conditional has the flags within them.
	conditions  int
	conditional []string
	// tested is set in a statement that is a test, and guarded in the next, as in [ -n "$A" ] && B=1.
	tested, guarded bool
}

var (
	launcher = regexp.MustCompile(`(?i)^(?:(?:[^=\s][^=\n]*)?[/\\])?javaw?(?:\.exe)?$|^[$%]\{?_?(?:run)?java_?(?:cmd|bin|exe)?[}%]?$`)
	// assignment is a name and its value, in a shell, a properties file, JSON or a long option.
	assignment = regexp.MustCompile(`(?s)^((?:--|\$env:)?[a-zA-Z_][\w.-]*)(\+=|[:?]?=|:)(.*)$`)
	// holderName is the name of something that holds flags, where no = or : shows that.
	holderName = regexp.MustCompile(`(?i)^(?:--)?[a-z_][\w.-]*(?:opts|options|args|arguments|flags|tune)[\w.-]*$`)
	// otherOption is an option of docker or the like, which may have a value.
	otherOption = regexp.MustCompile(`^(?:--[a-z][\w-]*|-[a-z])$`)
	unexpanded  = regexp.MustCompile(`^(?:@.|\$[{(]?[a-zA-Z_][^/]*$|%\w+%)`)
	jvmOption   = regexp.MustCompile(`^(?:-J)?-X|^\d{1,3}(?:-\d{0,3})?:-`)

	// takesArgument lists the launcher's options whose value is the next word.
	takesArgument = strings.Fields(`-cp -classpath --class-path -p --module-path --upgrade-module-path
		--add-modules --limit-modules --add-exports --add-opens --add-reads --patch-module
		--enable-native-access --source`)
	// onlyMentions lists the commands of a script that speak of flags and pass none on.
	onlyMentions = strings.Fields(`if elif case while echo printf grep sed test`)
)

func (s *scanner) scan(statements []statement) {
	for _, words := range statements {
		if words[0] == "-" { // an item of a YAML list
			words = words[1:]
		}
		if len(words) == 0 || s.followControl(words) {
			continue
		}
		if len(words) > 2 && (words[1] == "=" || words[1] == "+=") {
			words = append(statement{strings.Join(words[:3], "")}, words[3:]...)
		}
		s.begin(words)
		for i, word := range words {
			s.read(word, words[i+1:])
		}
	}
}

// followControl keeps count of a script's conditions, and reports whether a statement passes on no flags.
func (s *scanner) followControl(words statement) bool {
	switch words[0] {
	case "if", "case":
		s.conditions++
	case "fi", "esac":
		s.conditions = max(0, s.conditions-1)
	}
	if s.depth == 0 {
		s.guarded, s.tested = s.tested, words[0] == "test"
	}
	return slices.Contains(onlyMentions, words[0])
}

// begin decides whether a statement goes on with the one before, as the lines of an argument file do.
func (s *scanner) begin(words statement) {
	first := words[0]
	switch {
	case isFlag(first):
		if s.place == outside {
			s.place = amongOptions
		}
	case first == "args:" || first == "CMD" && !slices.ContainsFunc(words, launcher.MatchString):
		s.argumentNext = s.place != outside // a container's arguments follow its command
	case s.argumentNext && !strings.HasSuffix(first, ":"):
	case slices.ContainsFunc(words, startsGroup):
		s.place, s.argumentNext = outside, false
	}
	if first == "name:" && len(words) == 2 {
		s.itemName = words[1]
	}
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") || jvmOption.MatchString(word) }

func startsGroup(word string) bool {
	return !isFlag(word) && (launcher.MatchString(word) || assignment.MatchString(word) || holderName.MatchString(word))
}

func (s *scanner) read(word string, rest []string) {
	if s.argumentNext {
		s.argumentNext = false
		return
	}
	if !isFlag(word) && launcher.MatchString(word) && (s.place == outside || len(s.group.flags) == 0) {
		s.open("java").command, s.place = true, amongOptions
		return
	}
	if s.place == inProgram || s.readName(word, rest) {
		return
	}
	text := s.expand(word)
	if strings.ContainsAny(text, " \t\n") && !isOneFlag(word) {
		s.readText(text, !strings.HasPrefix(word, "$"))
	} else if text = strings.TrimSpace(text); text != "" {
		s.readPlain(text, rest)
	}
}

var flagList = regexp.MustCompile(`^-(?:X\S*|server|ea)\s+[-$\\]`)

// isOneFlag tells a flag whose value has spaces, such as -XX:OnError="kill -9 %p", from several in quotes.
func isOneFlag(word string) bool {
	return isFlag(word) && (!flagList.MatchString(word) || strings.HasPrefix(word, "-XX:On"))
}

// launched reports whether the words in hand follow a java command.
func (s *scanner) launched() bool { return s.group.command && s.place != outside }

func (s *scanner) open(name string) *group {
	s.group = &group{name: name}
	s.groups = append(s.groups, s.group)
	return s.group
}

// readName reads a word that names the flags in it or after it, and reports whether it is one.
func (s *scanner) readName(word string, rest []string) bool {
	if s.launched() || s.rules.misspelt(word) != "" {
		return false
	}
	name, operator, value := word, ":", ""
	if m := assignment.FindStringSubmatch(word); m != nil {
		name, operator, value = m[1], m[2], m[3]
	} else if !holderName.MatchString(word) || len(rest) == 0 || startsGroup(rest[0]) && !strings.Contains(rest[0], " ") {
		return false
	}
	valueNext := operator == ":" && value == "" && len(rest) > 0 && !launcher.MatchString(rest[0])
	if valueNext {
		value = rest[0]
	}
	s.assign(strings.TrimPrefix(name, "$env:"), operator == "+=", value)
	s.argumentNext = s.argumentNext || valueNext
	return true
}

// readText reads a value that holds several words. A sentence that mentions a flag is passed over.
func (s *scanner) readText(text string, mayBeProse bool) {
	statements, _ := split(text)
	if len(statements) == 0 || s.depth == maxDepth {
		return
	}
	first := statements[0][0]
	holdsFlags := isFlag(first) || strings.ContainsAny(first[:1], "@$%") || slices.ContainsFunc(slices.Concat(statements...), startsGroup)
	if mayBeProse && !holdsFlags {
		s.readBare()
		return
	}
	outer := s.position
	s.depth++
	s.scan(statements)
	if s.depth = outer.depth; s.group != outer.group && s.group.command || outer.place == outside && s.place != inProgram {
		s.place, s.argumentNext = outer.place, false
	}
}

func (s *scanner) readPlain(word string, rest []string) {
	among := s.place == amongOptions
	switch {
	case among && slices.Contains(takesArgument, word):
		s.argumentNext = true
	case word == "-jar":
		// The launcher reads on until it meets the jar's name.
		s.add(word)
		if s.place = amongOptions; len(rest) > 0 && !isFlag(rest[0]) {
			s.place = inProgram
		}
	case among && (word == "-m" || word == "--module" || strings.HasPrefix(word, "--module=")):
		s.place = inProgram
	case jvmOption.MatchString(word) || s.rules.misspelt(word) != "":
		s.add(strings.TrimPrefix(word, "-J"))
		s.place = amongOptions
	case !s.launched() && otherOption.MatchString(word):
		s.argumentNext = among && len(rest) > 0 && !isFlag(rest[0]) && !startsGroup(rest[0])
	case isFlag(word) || unexpanded.MatchString(word):
		holdsFlags := among || len(s.group.flags) > 0 || s.group.name == "" || holderName.MatchString(s.group.name)
		if holdsFlags {
			s.add(word)
		}
	case !strings.ContainsAny(word[:1], "@$%"):
		s.readBare()
	}
}

// readBare takes a word for the program's name, where one can stand.
func (s *scanner) readBare() {
	if s.place == amongOptions && (s.depth == 0 || s.group.command) {
		s.place = inProgram
	}
}

func (s *scanner) add(flag string) {
	s.group.flags = append(s.group.flags, flag)
	if s.conditions > 0 || s.guarded {
		s.conditional = append(s.conditional, flag)
	}
}
