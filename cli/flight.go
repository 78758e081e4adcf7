package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/flight"
	"github.com/regionsim/regionsim/sim"
)

// flightAddOn keeps the latest pauses, and writes them out if the heap runs out or fails verification.
func flightAddOn(a *app, cmd *cobra.Command) hooks {
	flags := cmd.Flags()
	options := flags.String("flight-recorder", "",
		"keep the latest pauses in buffers sized by JFR's `OPTIONS`, such as memorysize=1m")
	path := flags.String("flight-file", "regionsim-flight.jsonl",
		"write them to `FILE` if the heap runs out or fails verification")
	guardOutput(cmd, "flight-file", outfile.Pauses, "flight-recorder")
	var (
		recorder *flight.Recorder
		file     *outfile.File
	)
	return hooks{
		attach: func(s *session) (err error) {
			if !flags.Changed("flight-recorder") && !flags.Changed("flight-file") {
				return nil
			}
			if recorder, err = flight.New(*options, s.run.ReportOptions()); err != nil {
				return usageErrorf("--flight-recorder: %w", err)
			}
			s.run.Simulator.Observe(recorder.Observe, 0)
			file, err = s.create(*path, outfile.Pauses)
			return err
		},
		finish: func(s *session) error {
			if file == nil || s.summary.Outcome != sim.OutOfMemory && !errors.As(s.err, new(*heap.VerifyError)) {
				return nil
			}
			pauses, err := recorder.Dump(file)
			if err == nil {
				err = file.Commit()
			}
			if err != nil {
				// The run's own error is the one to exit with.
				a.warn("the flight recorder could not be written: %v", err)
			} else {
				a.say("flight recorder: wrote the last " + prose.Count(pauses, "pause") + " to " + *path)
			}
			return nil
		},
	}
}
