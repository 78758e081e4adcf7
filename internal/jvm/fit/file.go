package fit

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"strconv"
	"text/template"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

//go:embed scenario.tmpl
var layout string

// The scenario is written from a template, because its comments are half of its worth.
var fileTemplate = template.Must(template.New("scenario").Funcs(template.FuncMap{
	"quote":   strconv.Quote,
	"number":  number[units.Millis],
	"percent": func(share float64) string { return number(100 * share) },
	"size":    func(b units.Bytes) units.Bytes { return roundSize(float64(b)) },
	"comment": func(text string) string {
		return "# " + string(bytes.ReplaceAll(bytes.TrimSpace([]byte(prose.Wrap("", text, 98))), []byte("\n"), []byte("\n# ")))
	},
}).Parse(layout))

// number writes four digits, and no exponent.
func number[T ~float64](value T) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// file is what the template shows.
type file struct {
	*Fit
	Logs      []string
	Collector *gclog.Collector
	JDK       int
	Flags     string
	Cost      sim.CostModel
	Warmup    units.Bytes
	Phases    []filePhase
}

type filePhase struct {
	Name        string
	Allocate    units.Bytes
	Collect     bool
	Populations []population
}

type population struct {
	Name     string
	Share    float64
	Size     units.Bytes
	Lifetime string
}

func (m *model) file(t tuning, w workload, fit *Fit) file {
	f := file{
		Fit: fit, Collector: m.log.Collector, JDK: m.jvm.jdk, Flags: m.jvm.commandLine(t.young),
		Cost: m.calibration.Cost, Warmup: w.warmup, Phases: w.phases,
	}
	for _, path := range m.log.Files {
		f.Logs = append(f.Logs, filepath.Base(path))
	}
	return f
}

func (f file) yaml() []byte {
	var out bytes.Buffer
	_ = fileTemplate.Execute(&out, f) // a buffer cannot fail, and every fit parses what comes out
	return out.Bytes()
}
