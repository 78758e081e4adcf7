// Package record runs a Java program under a lifetime-sampling JVMTI agent, and writes what the
// agent saw as a recording that the simulator replays.
package record

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/units"
)

// Options say how finely to record.
type Options struct {
	// Interval is the mean allocation between two samples. Zero takes them at the default interval, and
	// keeps fewer of a long run.
	Interval units.Bytes
	// Step is the allocation between two checkpoints. Zero gives checkpoints half of the time.
	Step units.Bytes
	// Pointers also records what dead objects refer to, and writes to old objects.
	Pointers bool
}

// defaultInterval gives about 250,000 samples for each GiB allocated.
const defaultInterval = 4 * units.KiB

func (o Options) interval() units.Bytes { return cmp.Or(o.Interval, defaultInterval) }

// Validate refuses what the JVM cannot sample.
func (o Options) Validate() error {
	if o.interval() < 256 || o.Interval > units.GiB {
		return fmt.Errorf("--interval %s is out of range; use 256 to 1g", o.Interval)
	}
	if o.Step != 0 && o.Step < o.interval() {
		return fmt.Errorf("--step %s is below the sampling interval, %s; raise it", o.Step, o.interval())
	}
	return nil
}

// Slowdown says what recording will cost. With no step, checkpoints get half of the time, and
// sampling takes up to as long again as the program, the more the faster it allocates.
func (o Options) Slowdown() string {
	switch {
	case o.Step != 0:
		return fmt.Sprintf("the program stops for a full collection after every %s that it allocates, which can make "+
			"it many times slower", o.Step.Rounded())
	case o.interval() < defaultInterval:
		return "expect the program to run at least 2 times slower, and more the faster it allocates"
	case o.Pointers:
		return "expect the program to run 3 to 6 times slower, and a second longer still"
	}
	return "expect the program to run up to 4 times slower, and a second longer still"
}

// Streams are the program's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Result is how a recorded run ended.
type Result struct {
	// ExitCode is the program's own, or 128 plus the signal that killed it.
	ExitCode int
	Elapsed  time.Duration
	// Recording has no samples if the JVM ended before its first checkpoint.
	Recording *Recording
}

// patience is how long an interrupted program has to run its shutdown hooks.
const patience = 30 * time.Second

// Recorder is a command that is ready to be recorded.
type Recorder struct {
	command Command
	agent   string
	jvm     ownJVM
}

// Prepare checks the command's JDK, compiles the agent for it if need be, and asks the JVM what the
// command's options come to.
func (c Command) Prepare(ctx context.Context) (*Recorder, error) {
	j, err := findJDK(ctx, c.java)
	if err != nil {
		return nil, err
	}
	r := &Recorder{command: c}
	if r.agent, err = j.agent(ctx); err != nil {
		return nil, err
	}
	if r.jvm, err = c.probe(ctx, r.agent); err != nil {
		return nil, err
	}
	r.jvm.JDK = j.feature
	return r, nil
}

// Run runs the command to its end. Cancelling ctx interrupts the program, and the recording then
// holds what ran.
func (r *Recorder) Run(ctx context.Context, options Options, streams Streams) (Result, error) {
	hidden, visible := r.command.arguments(r.agentOption(options),
		slices.Concat(r.jvm.recordingOptions(), options.walkOptions()))
	p, err := newProcess(ctx, r.command.java, hidden, visible)
	if err != nil {
		return Result{}, err
	}
	defer p.close()
	journal, err := p.attachAgent()
	if err != nil {
		return Result{}, err
	}
	p.Stdin, p.Stdout, p.Stderr = streams.In, streams.Out, streams.Err
	p.Cancel, p.WaitDelay = p.interrupt, patience
	start := time.Now()
	if err := p.Run(); p.ProcessState == nil {
		return Result{}, err
	}
	result := Result{ExitCode: exitCode(p.ProcessState), Elapsed: time.Since(start)}
	result.Recording, err = readJournal(io.NewSectionReader(journal, 0, math.MaxInt64), options, r.jvm)
	if err != nil {
		return Result{}, err
	}
	result.Recording.noteExit(result.ExitCode, ctx.Err() != nil)
	return result, nil
}

// agentOption loads the agent, with the options that agent/lifetimes.c reads.
func (r *Recorder) agentOption(options Options) string {
	gcDisabled := 0
	if r.jvm.explicitGCDisabled {
		gcDisabled = 1
	}
	return fmt.Sprintf("-agentpath:%s=%d,%d,%d,%d,%d",
		r.agent, options.interval(), options.Step, r.jvm.maxMemory, gcDisabled, options.sameTime())
}

// noteExit marks the recording of a program that did not finish its work.
func (r *Recording) noteExit(code int, interrupted bool) {
	r.exitCode = code
	switch {
	case interrupted || code == 128+int(syscall.SIGINT):
		r.Partial = "the program was interrupted"
	case code != 0:
		r.Partial = fmt.Sprintf("the program failed with exit code %d", code)
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
