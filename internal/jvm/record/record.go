// Package record runs a Java program under a lifetime-sampling JVMTI agent, and writes what the
// agent saw as a recording that the simulator replays.
package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/units"
)

// Options say how finely to record.
type Options struct {
	// Interval is the mean allocation between two samples.
	Interval units.Bytes
	// Step is the allocation between two checkpoints. Zero follows the live set.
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

// Slowdown says how much slower to expect the program to run. Checkpoints are nearly all of the
// cost, and each takes time in proportion to the live set.
func (o Options) Slowdown() string {
	const least, most = 4, 14 // time in checkpoints over the program's own, at 32 steps per live set
	if o.Step == 0 {
		return fmt.Sprintf("%d to %d times slower", 1+least, 1+most)
	}
	steps := float64(units.MiB) / float64(o.Step)
	return fmt.Sprintf("%.3g to %.3g times slower with 32 MiB of live data, and more with more", 1+least*steps, 1+most*steps)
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
	// Recording is nil if the JVM ended before its first checkpoint.
	Recording *Recording
}

// patience is how long an interrupted program has to run its shutdown hooks.
const patience = 30 * time.Second

// Run runs the command to its end. Cancelling ctx interrupts the program, and the recording then
// holds what ran.
func (c Command) Run(ctx context.Context, agent string, options Options, streams Streams) (Result, error) {
	dir, err := os.MkdirTemp("", "regionsim-record-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	journal := filepath.Join(dir, "journal")

	load := fmt.Sprintf("-agentpath:%s=%d,%d,%s", agent, options.Interval, options.Step, journal)
	cmd := exec.CommandContext(ctx, c.Java, append([]string{load}, c.args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.In, streams.Out, streams.Err
	cmd.Cancel, cmd.WaitDelay = func() error { return interrupt(cmd.Process) }, patience
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{}, err
	}
	result := Result{ExitCode: exitCode(cmd.ProcessState), Elapsed: time.Since(start)}
	result.Recording, err = openJournal(journal, options.Interval)
	if result.Recording != nil && (ctx.Err() != nil || result.ExitCode == 128+int(syscall.SIGINT)) {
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

func openJournal(path string, interval units.Bytes) (*Recording, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return readJournal(file, interval)
}
