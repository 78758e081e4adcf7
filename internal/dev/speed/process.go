//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/internal/dev/gentrace"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// job is a command to time.
type job struct {
	args []string
	env  []string
	// crashes is for the peer, which does so on exit with its work done.
	crashes bool
	// extra is its further runs in each round.
	extra int
}

// often is for a job so short that a few runs would give no steady median.
func (j job) often() job {
	j.extra = 4
	return j
}

// cost is a job's medians, and its last output.
type cost struct {
	seconds float64
	memory  units.Bytes // peak resident
	output  []byte
}

func (c cost) summary() (summary sim.Summary, err error) {
	if err = json.Unmarshal(c.output, &summary); err == nil && summary.Outcome != sim.OK {
		err = fmt.Errorf("the run ended %s", summary.Outcome)
	}
	return summary, err
}

func (c cost) String() string { return fmt.Sprintf("%.3g s, %d MiB", c.seconds, c.memory/units.MiB) }

func median[T float64 | units.Bytes](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

func (b bench) command(args ...string) job { return job{args: append([]string{b.binary}, args...)} }

func (b bench) simulate(args ...string) job {
	return b.command(slices.Concat([]string{"run", "--format", "json"}, args)...)
}

func (b bench) once(j job) (cost, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(j.args[0], j.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = b.dir, append(os.Environ(), j.env...), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	if err != nil && (!j.crashes || cmd.ProcessState == nil) {
		return cost{}, fmt.Errorf("%v: %w\n%s", j.args, err, &stderr)
	}
	memory := units.Bytes(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * units.KiB
	return cost{time.Since(start).Seconds(), memory, stdout.Bytes()}, nil
}

// race runs the jobs in turn, round after round.
func (b bench) race(jobs ...job) ([]cost, error) {
	costs := make([]cost, len(jobs))
	seconds, memory := make([][]float64, len(jobs)), make([][]units.Bytes, len(jobs))
	for range b.rounds {
		for i, j := range jobs {
			for range 1 + j.extra {
				c, err := b.once(j)
				if err != nil {
					return nil, err
				}
				seconds[i], memory[i], costs[i].output = append(seconds[i], c.seconds), append(memory[i], c.memory), c.output
			}
		}
	}
	for i := range costs {
		costs[i].seconds, costs[i].memory = median(seconds[i]), median(memory[i])
	}
	return costs, nil
}

// file writes a file into the scratch folder, where the jobs run.
func (b bench) file(name, text string) error {
	return os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600)
}

func (b bench) generate(name string, options gentrace.Options) (gentrace.Figures, error) {
	file, err := os.Create(filepath.Join(b.dir, name))
	if err != nil {
		return gentrace.Figures{}, err
	}
	defer file.Close()
	return gentrace.Write(file, options)
}
