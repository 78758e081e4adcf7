// Package commandline finds the options of one JVM in the text that keeps them: a list of arguments,
// a shell script, a container's or a service's definition, or what jcmd prints. It runs nothing and
// reads no environment. A text with no meaning, or with more than one, is refused.
package commandline

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
)

// MaxLength is far above any real command line, class path included.
const MaxLength = 1 << 20

// Context is what the meaning of a text depends on.
type Context struct {
	// JDK decides the lines that hold only for some releases.
	JDK int
	// ReadFile opens the files that the text names. If it is nil, they are left out with a note.
	ReadFile func(path string) ([]byte, error)
	// IsGCFlag reports whether an option could change what a collector does.
	IsGCFlag func(option string) bool
}

// Line is what a text tells its JVM.
type Line struct {
	// Options are in the order in which the JVM applies them.
	Options []string
	// Limits are those of the JVM's container. A zero field is not limited.
	Limits ergonomics.Machine
	// Program is what java would run, which may be a flag that has lost its dash.
	Program []string
	// Empty is set for a text of nothing but comments.
	Empty bool
	// Final is set for flags as a running JVM lists them, which include those that it chose itself.
	Final bool
	// Gates are those of the GC flags that hold only for some releases.
	Gates []Gate
	// Notes are sentences on what the JVM does not get.
	Notes []string
}

// reader is the state of one [Read].
type reader struct {
	Context
	Line
	unknowns unknowns
	// texts are all that was read, in which flags that were left out are looked for.
	texts []string
	// work is what has been spent of maxWork, and depth counts the scripts within scripts.
	work, depth int
}

// maxWork bounds the time and the memory that one text may take. Its unit is a byte that a file or a
// variable adds.
const maxWork = 8 * MaxLength

var errTooLong = fmt.Errorf("its variables and files come to more than the limit of %d KiB", MaxLength>>10)

func (r *reader) spend(work int) error {
	if r.work += work; r.work > maxWork {
		return errTooLong
	}
	return nil
}

// Read returns the options in a text. One that is only @FILE stands for that file, in any of the forms.
func Read(text string, context Context) (Line, error) {
	r := reader{Context: context}
	path, namesFile := strings.CutPrefix(strings.TrimSpace(text), "@")
	if !namesFile || r.ReadFile == nil || strings.Contains(path, "\n") {
		return r.read(text, false)
	}
	content, err := r.ReadFile(path)
	switch {
	case err != nil && strings.ContainsAny(path, " \t\"'"): // a list that starts with a file
		return r.read(text, false)
	case err != nil:
		return Line{}, err
	}
	line, err := r.read(string(content), true)
	if err != nil {
		return Line{}, fmt.Errorf("@%s: %w", path, err)
	}
	return line, nil
}

// plainText undoes what editors and web pages do to a text unseen.
var plainText = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u00a0", " ")

var (
	// spaceAfterBackslash hides behind the backslash that joins two lines.
	spaceAfterBackslash = lazy.Regexp(`\\[ \t]+\n`)
	// foldedBackslash is such a backslash whose line end has become a space, as in YAML.
	foldedBackslash = lazy.Regexp(` \\ +-`)
)

func (r *reader) read(text string, isFile bool) (Line, error) {
	if len(text) > MaxLength {
		return Line{}, fmt.Errorf("a command line may have at most %d KiB", MaxLength>>10)
	}
	text = plainText.Replace(strings.ToValidUTF8(text, "?"))
	text = foldedBackslash().ReplaceAllString(spaceAfterBackslash().ReplaceAllString(text, "\\\n"), " -")
	if firstLine(text) == "" {
		return Line{Empty: true}, nil
	}
	if options, ok := finalFlags(text); ok {
		return Line{Options: options, Final: true}, nil
	}
	text = r.throughGates(text)
	r.texts = append(r.texts, text)
	processes, err := r.readForm(text, isFile)
	if err = cmp.Or(r.spend(0), err); err == nil {
		err = r.chooseJVM(processes)
	}
	if err != nil {
		return Line{}, err
	}
	r.noteLeftOut()
	return r.Line, nil
}

// firstLine returns the first line that is neither blank nor a comment, without its indentation.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

// refuse returns the error for a text whose flags cannot be known from reading it. Line is from 1, or 0.
func refuse(line int, format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	if line > 0 {
		problem = fmt.Sprintf("line %d: %s", line, problem)
	}
	return errors.New(problem + "; give the flags themselves, or what `jcmd PID VM.flags` prints for the running JVM " +
		"(for OpenJ9, its line in `ps`)")
}

// Abbreviate keeps a message short whatever was pasted.
func Abbreviate(word string) string {
	if short := fmt.Sprintf("%.80s", word); len(short) < len(word) {
		return short + "..."
	}
	return word
}
