// Package cli is the regionsim command: its flags, files, colour, progress and exit codes. A
// program that calls [Main] has every command, and can add collectors and policies of its own to them.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/memory"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
)

// Option changes what [Main] offers.
type Option func(*app)

// WithCollector adds a collector to every command, as [scenario.Catalog.AddCollector] does.
func WithCollector(definition collector.Definition) Option {
	return func(a *app) { a.badOption = cmp.Or(a.badOption, a.catalog.AddCollector(definition)) }
}

// WithPolicy adds a policy to those that a key such as balanced.selector takes, as
// [scenario.Catalog.AddPolicy] does. One for an added collector comes after its [WithCollector].
func WithPolicy(key string, policy collector.Policy) Option {
	return func(a *app) { a.badOption = cmp.Or(a.badOption, a.catalog.AddPolicy(key, policy)) }
}

// WithSelector is [WithPolicy] for a selector with no settings. Every run calls newSelector for one
// of its own, so a selector may keep state even when runs are parallel. It may draw on View.Rand, so it
// counts as seeded.
func WithSelector(name string, newSelector func() collectionset.Selector) Option {
	return WithPolicy(experiment.SelectorKey, collector.NamePolicy(name, newSelector))
}

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	colour         bool // for stdout
	// catalog has the collectors and policies that options added, and is what scenarios are loaded with.
	catalog scenario.Catalog
	// badOption is the first mistake in those options.
	badOption error
	screen    screen
	// warned is kept so that a page can show what the terminal did.
	warned warningLog
}

// Main runs the command that args names, without the program's own name, on the process's standard
// streams. It returns the exit code: 0 when done, 2 for bad usage or bad input, 3 when the
// simulated heap ran out of memory, and 1 for anything else.
func Main(args []string, options ...Option) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	// With SIGPIPE caught, a closed pipe is an error from Write, and temporary files get removed.
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	defer signal.Stop(pipes)

	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, colour: wantsColour(os.Stdout)}
	for _, option := range options {
		option(a)
	}
	return a.execute(ctx, args)
}

// stopSignals end a command in good order. Closing the terminal is one, except under nohup.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func (a *app) execute(ctx context.Context, args []string) int {
	if a.badOption != nil {
		return a.exit(a.badOption)
	}
	ctx, stop := memory.Watch(ctx)
	defer stop()
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	started := markStarts(root)
	cmd, err := root.ExecuteContextC(ctx)
	// A refused output, or a failure to print the help, is no fault of the command line.
	aboutAFile := errors.As(err, new(*textio.Error)) || errors.As(err, new(*fs.PathError))
	if err != nil && !*started && !aboutAFile {
		err = misuse(cmd, err)
	}
	return a.exit(explainExhaustion(ctx, err))
}
