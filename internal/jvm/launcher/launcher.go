// Package launcher works out which options a java command gives its JVM, and which words are the
// program's, as the launcher and HotSpot of JDK 9 and later do. It reads only through a [Host].
package launcher

import (
	"fmt"
	"slices"
	"strings"
)

// The environment variables that hold options, in the order in which they count. The command line
// comes between the last two.
const (
	ToolOptions = "JAVA_TOOL_OPTIONS"
	JDKOptions  = "JDK_JAVA_OPTIONS"
	LastOptions = "_JAVA_OPTIONS"
)

// Variables returns the names of the environment variables that hold options.
func Variables() []string { return []string{ToolOptions, JDKOptions, LastOptions} }

// Host is what a java command sees of its computer. [os.Getenv] and [os.ReadFile] make the real one.
type Host struct {
	Getenv   func(name string) string
	ReadFile func(path string) ([]byte, error)
}

// Option is one option of the launcher or the JVM.
type Option struct {
	// Text is the option without its quotes, such as -Xmx1g.
	Text string
	// Value is the word that follows an option such as -cp. See [TakesValue].
	Value string
	// Source is the variable or the path of the file that holds the option. It is empty for the
	// command line.
	Source string
}

// Command is what a java command means.
type Command struct {
	// Options are in the order in which the JVM applies them, so the last of a repeated one wins. A
	// file of options is replaced by what it holds.
	Options []Option
	// Program names what runs: a main class or a source file, "-jar" and a jar, or "-m" and a module.
	// It is empty if the command names nothing.
	Program []string
	// Arguments are the program's own.
	Arguments []string
}

// TakesValue reports whether the word after an option is its value.
func TakesValue(option string) bool {
	switch option {
	case "-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
		"--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module",
		"--enable-native-access", "--source", "-d", "--describe-module":
		return true
	}
	return false
}

// Resolve reads the arguments that follow java. It fails where java would not start: on a file that
// cannot be read, a quote that is left open in a variable, or an option without its value.
func Resolve(args []string, host Host) (Command, error) {
	l := launch{host: host}
	if err := l.readVariable(); err != nil {
		return Command{}, err
	}
	if err := l.readAll(args, ""); err != nil {
		return Command{}, err
	}
	if l.valueNext {
		return Command{}, l.missingValue()
	}
	options, err := jvmOptions(l.Options, host)
	if err != nil {
		return Command{}, err
	}
	l.Options = options
	return l.Command, nil
}

// launch is the launcher's pass over its arguments.
type launch struct {
	Command
	host Host
	// mode is -jar or -m once one was read. The next word that is no option names the program.
	mode          string
	valueNext     bool
	filesDisabled bool
}

// readVariable reads JDK_JAVA_OPTIONS, which the launcher puts before its arguments.
func (l *launch) readVariable() error {
	words, err := SplitOptions(l.host.Getenv(JDKOptions))
	if err == nil {
		err = l.readAll(words, JDKOptions)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", JDKOptions, err)
	}
	if l.mode != "" || l.Program != nil {
		return fmt.Errorf("%s may hold only options, and no -jar, module or main class", JDKOptions)
	}
	return nil
}

func namesFile(word string) bool { return len(word) > 1 && word[0] == '@' }

// readAll reads words that may name argument files.
func (l *launch) readAll(words []string, source string) error {
	for _, word := range words {
		var err error
		switch {
		case l.Program != nil || l.filesDisabled || !namesFile(word):
			err = l.read(word, source)
		case word[1] == '@':
			err = l.read(word[1:], source)
		default:
			err = l.readFile(word[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *launch) readFile(path string) error {
	text, err := l.host.ReadFile(path)
	if err != nil {
		return fmt.Errorf("@%s: %w", path, err)
	}
	for _, word := range SplitFile(string(text)) {
		if err := l.read(word, path); err != nil {
			return err
		}
	}
	return nil
}

func (l *launch) read(word, source string) error {
	isOption := strings.HasPrefix(word, "-")
	switch {
	case l.Program != nil:
		l.Arguments = append(l.Arguments, word)
	case l.valueNext && isOption:
		return l.missingValue()
	case l.valueNext:
		l.Options[len(l.Options)-1].Value, l.valueNext = word, false
	case !isOption && l.mode != "":
		l.Program = []string{l.mode, word}
	case !isOption:
		l.Program = []string{word}
	case strings.HasPrefix(word, "--module="):
		l.Program = []string{word}
	case slices.Contains([]string{"-jar", "-m", "--module"}, word):
		l.mode = word
	case word == "--disable-@files":
		l.filesDisabled = true
	default:
		l.Options = append(l.Options, Option{Text: word, Source: source})
		l.valueNext = TakesValue(word)
	}
	return nil
}

func (l *launch) missingValue() error {
	return fmt.Errorf("%s needs a value after it", l.Options[len(l.Options)-1].Text)
}
