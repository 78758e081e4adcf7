// Package record runs a Java program under a lifetime-sampling JVMTI agent, and writes what the
// agent saw as a recording that the simulator replays.
package record

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/units"
)

// Options say how finely to record.
type Options struct {
	// Interval is the mean allocation between two samples.
	Interval units.Bytes
	// Step is the allocation between two checkpoints. Zero gives checkpoints half of the time.
	Step units.Bytes
}

// DefaultInterval gives about 250,000 samples for each GiB allocated.
const DefaultInterval = 4 * units.KiB

// Validate refuses what the JVM cannot sample.
func (o Options) Validate() error {
	if o.Interval < 256 || o.Interval > units.GiB {
		return fmt.Errorf("--interval %s is out of range; use 256 to 1g", o.Interval)
	}
	if o.Step != 0 && o.Step < o.Interval {
		return fmt.Errorf("--step %s is below the sampling interval, %s; raise it", o.Step, o.Interval)
	}
	return nil
}

// Slowdown says what recording will cost. With no step, checkpoints get half of the time, and
// sampling takes up to as long again as the program, the more the faster it allocates.
func (o Options) Slowdown() string {
	switch {
	case o.Step != 0:
		return fmt.Sprintf("the program stops for a full collection after every %s that it allocates, which can make it many times slower", o.Step.Rounded())
	case o.Interval < DefaultInterval:
		return "expect the program to run at least 2 times slower, and more the faster it allocates"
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

// Run runs the command to its end. Cancelling ctx interrupts the program, and the recording then
// holds what ran.
func (c Command) Run(ctx context.Context, agent string, options Options, streams Streams) (Result, error) {
	journal, err := os.CreateTemp("", "regionsim-journal-")
	if err != nil {
		return Result{}, fmt.Errorf("no place for the recorder's journal: %w", err)
	}
	defer os.Remove(journal.Name()) // the agent removes it as it starts, where an open file may be removed
	defer journal.Close()

	load := fmt.Sprintf("-agentpath:%s=%d,%d,%s", agent, options.Interval, options.Step, journal.Name())
	cmd := exec.CommandContext(ctx, c.Java, append([]string{load}, c.args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.In, streams.Out, streams.Err
	cmd.Cancel, cmd.WaitDelay = func() error { return interrupt(cmd.Process) }, patience
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{}, err
	}
	result := Result{ExitCode: exitCode(cmd.ProcessState), Elapsed: time.Since(start)}
	result.Recording, err = readJournal(journal, options.Interval)
	if err == nil && (ctx.Err() != nil || result.ExitCode == 128+int(syscall.SIGINT)) {
		result.Recording.Partial = "the program was interrupted"
	}
	return result, err
}

// interrupt passes Ctrl-C on. A console on Windows has sent it to the program already.
func interrupt(program *os.Process) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	return program.Signal(os.Interrupt)
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
