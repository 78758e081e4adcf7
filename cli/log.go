package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/chart"
)

func (a *app) logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log FILE...",
		Short: "Summarise a real GC log",
		Long: `log reads a real GC log and prints its pauses by kind, the allocation and
promotion rates, the bytes copied, survival by age and the live set. --plot draws
the heap, the pauses and the rates over time.

It reads the logs of HotSpot's G1, Serial and Parallel from JDK 7 on, of
generational ZGC, whose cycles and stalls it lists too, and of OpenJ9's Balanced.
Give rotated files together, in any order, or in a zip. They may be compressed,
cut off, overlapping, mixed with the program's output, or wrapped by docker,
kubectl, journalctl or syslog. - is standard input. The fullest logs come from
  -Xlog:gc*,gc+age=trace,gc+plab=debug:file=gc.log
  -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintTenuringDistribution  (JDK 7 and 8)
  -Xverbosegclog:gc.xml                                              (OpenJ9)`,
		Example: `  regionsim log gc.log
  regionsim log gc.log* --format json
  regionsim log gc.log --plot gc.png`,
		Args: cobra.MinimumNArgs(1),
	}
	output := addFormats(cmd, "text or json", formatText, formatJSON)
	var charts chartFlags
	charts.addPlotFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		picture, err := charts.create(paths)
		if err != nil {
			return err
		}
		defer picture.discard()
		log, err := a.readLog(cmd.Context(), paths)
		if err != nil {
			return err
		}
		if err := writeLogSummary(a.resultsWith(picture), log.Summary(), output); err != nil || picture == nil {
			return err
		}
		return picture.draw(chart.Log(log))
	}
	return cmd
}

func writeLogSummary(out io.Writer, summary gclog.Summary, output *formatFlag) error {
	if output.chosen == formatJSON {
		return summary.WriteJSON(out)
	}
	var text strings.Builder
	_ = summary.WriteText(&text)
	_, err := io.WriteString(out, printable(text.String()))
	return err
}

// readLog reads the files of one GC log, and prints its warnings.
func (a *app) readLog(ctx context.Context, paths []string) (*gclog.Log, error) {
	log, err := interruptible(ctx, func() (*gclog.Log, error) {
		var files []*textio.Reader
		for _, path := range paths {
			file, err := a.openText(path)
			if err != nil {
				return nil, err
			}
			defer file.Close()
			files = append(files, file)
		}
		defer a.watch(func() (label string, share float64) {
			for _, file := range files {
				share += file.Progress() / float64(len(files))
			}
			return "reading the log", share
		})()
		return logfile.Read(files...)
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range log.Warnings {
		a.warn("%s", warning)
	}
	return log, nil
}

func (a *app) openText(path string) (*textio.Reader, error) {
	if path == "-" {
		return textio.NewReader(stdinName, a.stdin)
	}
	return textio.Open(path)
}
