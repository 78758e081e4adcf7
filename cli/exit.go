package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
)

const (
	exitOK = iota
	exitFailure
	exitUsage
	exitOutOfMemory
)

// exitError carries an exit code. With no error inside, nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit code %d", e.code)
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

func withExit(code int, err error) error { return &exitError{code, err} }

func usageErrorf(format string, args ...any) error {
	return withExit(exitUsage, fmt.Errorf(format, args...))
}

// exit prints what went wrong, if anything did, and returns the exit code.
func (a *app) exit(err error) int {
	var (
		explicit *exitError
		input    *textio.Error
		setting  *sim.SettingError
	)
	code := exitFailure
	switch {
	case err == nil || isClosedPipe(err):
		return exitOK
	case errors.As(err, &explicit):
		if code = explicit.code; explicit.err == nil {
			return code
		}
	case errors.Is(err, context.Canceled):
		if !strings.Contains(err.Error(), "interrupted") {
			err = errors.New("interrupted")
		}
	case errors.As(err, &input), errors.As(err, &setting):
		code = exitUsage
	}
	a.say("regionsim: " + err.Error())
	return code
}

func (a *app) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	a.warned.add(warning)
	a.say("warning: " + warning)
}

// warningLog collects the warnings that were printed. It may be used from any goroutine.
type warningLog struct {
	mu       sync.Mutex
	warnings []string
}

func (l *warningLog) add(warning string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.warnings = append(l.warnings, warning)
}

// take returns the warnings since the last call.
func (l *warningLog) take() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.warnings
	l.warnings = nil
	return taken
}

// say writes a line to standard error.
func (a *app) say(message string) {
	_, _ = io.WriteString(a.screen.share(a.stderr), printable(strings.TrimRight(message, "\n"))+"\n")
}

// printable keeps text that came from a file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// isClosedPipe reports whether the reader of the output, such as head, has had enough.
func isClosedPipe(err error) bool {
	const brokenPipe, noData syscall.Errno = 109, 232 // Windows' ERROR_BROKEN_PIPE and ERROR_NO_DATA
	if runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData)) {
		return true
	}
	return errors.Is(err, syscall.EPIPE)
}

// markStarts returns a flag that is set once cobra has accepted the command line. Any error
// before that is bad usage.
func markStarts(root *cobra.Command) *bool {
	started := new(bool)
	for _, cmd := range root.Commands() {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				*started = true
				return run(cmd, args)
			}
		}
	}
	return started
}

// misuse adds the likely fix to cobra's complaint about a command line.
func misuse(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if hint := unknownFlag(cmd, unknown); hint != nil {
			return hint
		}
	}
	if complaint, meant, ok := strings.Cut(err.Error(), "\n\nDid you mean this?"); ok {
		return usageErrorf("%s; did you mean %s?", complaint, strings.Join(strings.Fields(meant), " or "))
	}
	return usageErrorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// unknownFlag returns an error that says what was probably meant, or nil.
func unknownFlag(cmd *cobra.Command, unknown *pflag.NotExistError) error {
	short, long := unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()
	run, _, _ := cmd.Root().Find([]string{"run"})
	switch ofJVM := strings.HasPrefix(short, "X"); {
	case ofJVM && cmd.Flags().Lookup("jvm-flags") != nil:
		return usageErrorf(`-%s is a JVM flag; put all of them in one pair of quotes, as in --jvm-flags "-Xmx1g -Xmn32m"`,
			short)
	case ofJVM && (cmd.Name() == "jfr-size" || cmd.Name() == "record"):
		return usageErrorf("-%s is a JVM flag; put it after --, as `%s --help` shows", short, cmd.CommandPath())
	case run.Flags().Lookup(long) != nil:
		return usageErrorf("--%s is a flag of `%s`, but not of `%s`; see `%[3]s --help`",
			long, run.CommandPath(), cmd.CommandPath())
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if name, ok := suggest.Likely(long, names); ok {
		return usageErrorf("%w; did you mean --%s?", unknown, name)
	}
	return nil
}
