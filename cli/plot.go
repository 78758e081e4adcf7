package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/chart"
	"github.com/regionsim/regionsim/internal/observe/plot"
)

// plottedUsage ends the usage of --figure where it is only for --plot.
const plottedUsage = "gc_percent, and with ZGC also gc_cpu_ms and longest_stop_ms)"

// chartFlags are --plot and --figure.
type chartFlags struct {
	path    string
	figures figureList
}

// figureList is the value of --figure: names in lower case, each once.
type figureList []string

func (l *figureList) String() string { return strings.Join(*l, ",") }
func (l *figureList) Type() string   { return "LIST" }

func (l *figureList) Set(text string) error {
	for name := range strings.SplitSeq(strings.ToLower(text), ",") {
		if name = strings.TrimSpace(name); !slices.Contains(*l, name) {
			*l = append(*l, name)
		}
	}
	return nil
}

func (a *app) addChartFlags(cmd *cobra.Command, figureUsage string) *chartFlags {
	f := &chartFlags{}
	f.addPlotFlag(cmd)
	cmd.Flags().Var(&f.figures, "figure", figureUsage)
	figures := cobra.FixedCompletions(experiment.Chartable(a.catalog), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("figure", figures)
	return f
}

func (f *chartFlags) addPlotFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "plot", "", "draw the results in `FILE`, which ends in .svg, .pdf or .png")
	guardOutput(cmd, "plot", outfile.Picture)
}

func (f *chartFlags) requirePlot() error {
	if f.path == "" && len(f.figures) > 0 {
		return usageErrorf("--figure chooses what --plot draws; add --plot FILE")
	}
	return nil
}

// start refuses, before any run, what could not be drawn after them.
func (f *chartFlags) start(e *experiment.Experiment, inputs []string) (*picture, error) {
	if err := e.CheckFigures(f.figures); err != nil || f.path == "" {
		return nil, err
	}
	if err := chart.Check(e.Axes()); err != nil {
		return nil, err
	}
	if len(f.figures) == 0 {
		var err error
		if f.figures, err = e.Given(append(experiment.Plotted(e.Concurrent()), experiment.BMU)...); err != nil {
			return nil, err
		}
	}
	return f.create(inputs)
}

// picture is a plot waiting for its data. The nil picture was not asked for, and draws nothing.
type picture struct {
	file    *outfile.File
	format  plot.Format
	figures []string
}

func (f *chartFlags) create(inputs []string) (*picture, error) {
	if f.path == "" {
		return nil, nil
	}
	format, err := plot.FormatOf(f.path)
	if err != nil {
		return nil, usageErrorf("--plot %s: %w", f.path, err)
	}
	file, err := outfile.Create(f.path, outfile.Picture, inputs...)
	if err != nil {
		return nil, err
	}
	return &picture{file, format, f.figures}, nil
}

func (p *picture) discard() {
	if p != nil {
		p.file.Discard()
	}
}

func (p *picture) drawTable(t *experiment.Table) error {
	if p == nil {
		return nil
	}
	if len(p.figures) == 0 {
		p.figures = experiment.Plotted(t.Concurrent())
	}
	figure, err := chart.Sweep(t, p.figures)
	if err != nil {
		return err
	}
	return p.draw(figure)
}

func (p *picture) draw(figure plot.Figure) error {
	if err := figure.Write(p.file, p.format); err != nil {
		return err
	}
	return p.file.Commit()
}

// resultsWith returns standard output. With a picture still to draw, a closed pipe ends nothing.
func (a *app) resultsWith(p *picture) io.Writer {
	if p == nil {
		return a.screen.share(a.stdout)
	}
	return optionalWriter{a.screen.share(a.stdout)}
}

type optionalWriter struct{ io.Writer }

func (w optionalWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if isClosedPipe(err) {
		return len(p), nil
	}
	return n, err
}

// plotAddOn draws the utilisation curves of one run.
func plotAddOn(_ *app, cmd *cobra.Command) hooks {
	path := cmd.Flags().String("plot", "",
		"draw the mutator utilisation curves in `FILE`, which ends in .svg, .pdf or .png")
	guardOutput(cmd, "plot", outfile.Picture)
	var p picture
	return hooks{
		attach: func(s *session) (err error) {
			if *path == "" {
				return nil
			}
			if err := s.scenario.Fitted.Require("mmu_10ms"); err != nil {
				return usageErrorf("--plot: %w", err)
			}
			if p.format, err = plot.FormatOf(*path); err != nil {
				return usageErrorf("--plot %s: %w", *path, err)
			}
			p.file, err = s.create(*path, outfile.Picture)
			return err
		},
		finish: func(s *session) error {
			if p.file == nil || s.err != nil {
				return nil
			}
			return p.draw(chart.Utilization(s.summary.Timeline))
		},
	}
}
