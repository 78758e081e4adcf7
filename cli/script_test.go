package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/stranger"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/script")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"regionsim": func() { os.Exit(Main(os.Args[1:])) },
		"stranger": func() {
			os.Exit(Main(os.Args[1:], WithCollector(stranger.Definition()), WithPolicy("stranger.growth", stranger.StepPolicy())))
		},
	})
}

// TestScript runs the command transcripts. In them, $ROOT is the project's root folder.
func TestScript(t *testing.T) {
	root := corpus.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "long" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return long.Wanted(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is `exec` with an exit code to expect: exits 2 regionsim run missing.yaml
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND [ARG...]")
	}
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// outcome is what a command left behind.
type outcome struct {
	code           int
	stdout, stderr string
}

// command runs a command line in this process, with nothing on standard input.
func command(t *testing.T, args ...string) outcome {
	t.Helper()
	return commandWith(t, nil, args...)
}

func commandWith(t *testing.T, options []Option, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	a := &app{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr}
	for _, option := range options {
		option(a)
	}
	code := a.execute(t.Context(), args)
	return outcome{code, stdout.String(), stderr.String()}
}
