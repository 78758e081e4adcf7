// Command regionsim-site writes the lessons as a static site, which needs no server but one for
// plain files. The simulator runs in the visitor's browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/pflag"

	"github.com/regionsim/regionsim/internal/web/site"
	"github.com/regionsim/regionsim/scenario"
)

const usage = `Usage: regionsim-site -o DIR [SCENARIO...]

Write the lessons as a static site: index.html and all that it needs. Each SCENARIO,
a scenario file, a trace or a recording, is published in it too.
`

// The exit codes are those of regionsim.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	fail := func(code int, err error) int {
		fmt.Fprintln(stderr, "regionsim-site:", err)
		return code
	}
	flags := pflag.NewFlagSet("regionsim-site", pflag.ContinueOnError)
	dir := flags.StringP("output", "o", "", "write the site into `DIR`")
	flags.Usage = func() { fmt.Fprintf(stdout, "%s\n%s", usage, flags.FlagUsages()) }
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err != nil:
		return fail(exitUsage, err)
	case *dir == "":
		return fail(exitUsage, errors.New("name a folder for the site with -o DIR"))
	}
	scenarios, err := load(flags.Args())
	if err != nil {
		return fail(exitUsage, err)
	}
	if err := site.Check(*dir, scenarios); err != nil {
		return fail(exitUsage, err)
	}
	simulator, err := site.Compile(ctx)
	if err != nil {
		return fail(exitFailure, err)
	}
	if err := site.Write(ctx, *dir, scenarios, simulator); err != nil {
		return fail(exitFailure, err)
	}
	fmt.Fprintf(stdout, "Wrote %d scenarios to %s. Put that folder on any web server.\n", len(scenarios), *dir)
	return 0
}

// load returns the user's scenarios and then the built-in ones. It checks them, so that a mistake
// is reported before the wait for the compiler.
func load(sources []string) ([]scenario.Scenario, error) {
	builtins := slices.DeleteFunc(scenario.Builtins(), func(name string) bool { return slices.Contains(sources, name) })
	var scenarios []scenario.Scenario
	for _, source := range slices.Concat(sources, builtins) {
		s, err := scenario.Load(source)
		if err != nil {
			return nil, err
		}
		if err := s.Validate(); err != nil {
			return nil, err
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}
