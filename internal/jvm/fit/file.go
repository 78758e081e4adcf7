package fit

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"strconv"
	"strings"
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
	"list":    list,
	"number":  number[units.Millis],
	"percent": func(share float64) string { return number(100 * share) },
	"size":    func(b units.Bytes) units.Bytes { return roundSize(float64(b)) },
	"comment": func(text string) string {
		return "# " + string(bytes.ReplaceAll(bytes.TrimSpace([]byte(prose.Wrap("", text, 98))), []byte("\n"), []byte("\n# ")))
	},
}).Parse(layout))

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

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
	// Phases, if there are any, take the place of Populations and run Repeat times.
	Phases []filePhase
	Repeat int
}

type population struct {
	Name     string
	Share    float64
	Size     units.Bytes
	Lifetime string
	// Count, unless it is 0, takes the place of Share.
	Count int64
}

// warmup leaves the phase before the log out of a run's figures.
func (m *model) warmup(whole window) units.Bytes {
	if whole.lead == 0 {
		return 0
	}
	return whole.lead + m.jvm.regionSize
}

func (m *model) file(t tuning, whole window, fit *Fit) file {
	f := file{
		Fit: fit, Collector: m.log.Collector, JDK: m.jvm.jdk, Flags: m.jvm.commandLine(t.young),
		Cost: m.calibration.Cost, Warmup: m.warmup(whole), Phases: whole.phases,
	}
	f.Cost.MarkingCPUs *= t.marking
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
