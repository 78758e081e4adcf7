package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/regionsim/regionsim/internal/observe/explain"
	"github.com/regionsim/regionsim/sim"
)

// explainAddOn puts each pause in words, and draws its regions.
func explainAddOn(_ *app, cmd *cobra.Command) hooks {
	words := cmd.Flags().Bool("explain", false, "say after each pause why it ran, what it chose and what came of it")
	picture := cmd.Flags().Bool("map", false, "draw the regions before and after each pause")
	return hooks{attach: func(s *session) error {
		definition, config := s.scenario.Definition(), s.run.Simulator.Config()
		// Stepping through pauses that print nothing would teach nothing.
		if stepping, _ := cmd.Flags().GetBool("step"); *words || stepping && !*picture {
			var detail sim.Detail
			if s.scenario.Census { // the words can then say which of the objects that moved were dead
				detail = sim.Snapshots
			}
			s.run.Simulator.Observe(func(p *sim.Pause) error {
				return explain.Pause(definition, config, p).Write(s.out, s.out.width)
			}, detail)
		}
		if *picture {
			heapMap := explain.Map{RegionSize: config.Heap.RegionSize, Width: s.out.width, Color: s.out.colour}
			s.run.Simulator.Observe(func(p *sim.Pause) error { return heapMap.Write(s.out, p) }, sim.Snapshots)
		}
		return nil
	}}
}

// stepAddOn waits for a key after each pause.
func stepAddOn(a *app, cmd *cobra.Command) hooks {
	stepping := cmd.Flags().Bool("step", false, "on a terminal, wait for a key after each pause")
	return hooks{attach: func(s *session) error {
		if !*stepping {
			return nil
		}
		if !isTerminal(a.stdin) || s.scenario.Name == stdinName {
			a.warn("--step needs a terminal to read keys from; running without stopping")
			return nil
		}
		waiting := true
		s.run.Simulator.Observe(func(*sim.Pause) (err error) {
			if waiting {
				waiting, err = a.step(s)
			}
			return err
		}, 0)
		return nil
	}}
}

// step asks what to do next, and reports whether to ask again after the next pause.
func (a *app) step(s *session) (again bool, err error) {
	const ctrlC, ctrlD = 3, 4
	if err := s.out.flush(); err != nil {
		return false, err
	}
	prompt := a.screen.share(a.stderr)
	fmt.Fprint(prompt, "[any key: next pause, c: continue to the end, q: quit] ")
	key, err := readKey(s.ctx, a.stdin)
	fmt.Fprint(prompt, "\n")
	switch {
	case errors.Is(err, io.EOF) || key == 'c' || key == 'C':
		return false, nil
	case key == 'q' || key == 'Q' || key == ctrlD:
		return false, withExit(exitOK, nil)
	case key == ctrlC:
		return false, context.Canceled
	}
	return true, err
}

// readKey reads one key press from a terminal, and leaves the terminal as it was whatever happens.
func readKey(ctx context.Context, keyboard io.Reader) (byte, error) {
	fd, _ := terminalOf(keyboard)
	before, err := term.MakeRaw(fd)
	if err != nil {
		return 0, err
	}
	restore := sync.OnceFunc(func() { _ = term.Restore(fd, before) })
	defer restore()
	defer context.AfterFunc(ctx, restore)()

	var sequence [16]byte // an arrow key sends several bytes at once
	_, err = keyboard.Read(sequence[:])
	return sequence[0], err
}
