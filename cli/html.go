package cli

import (
	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/web"
)

// htmlAddOn writes the run as a page.
func htmlAddOn(a *app, cmd *cobra.Command) hooks {
	path := cmd.Flags().String("html", "", "write a self-contained `FILE` that steps through the run in a browser")
	guardOutput(cmd, "html", outfile.Page)
	var (
		file     *outfile.File
		recorder *web.Recorder
	)
	return hooks{
		attach: func(s *session) (err error) {
			if !cmd.Flags().Changed("html") {
				return nil
			}
			if recorder, err = web.Record(s.scenario, s.run); err != nil {
				return usageErrorf("--html: %w", err)
			}
			file, err = s.create(*path, outfile.Page)
			return err
		},
		finish: func(s *session) error {
			if file == nil || s.err != nil {
				return nil
			}
			if err := recorder.WriteReport(file, a.warned.take()); err != nil {
				return err
			}
			return file.Commit()
		},
	}
}
