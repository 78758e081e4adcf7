package fit

import (
	"bytes"
	_ "embed"
	"strconv"
	"strings"
	"text/template"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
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
	"comment": comment,
	"join":    strings.Join,
}).Parse(layout))

func comment(text string) string {
	const width = 98
	return "# " + strings.ReplaceAll(strings.TrimSpace(prose.Wrap("", text, width)), "\n", "\n# ")
}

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
	Collector *gclog.Collector
	JDK       int
	Machine   gclog.Machine
	Flags     string
	Cost      sim.CostModel
	Warmup    units.Bytes
	Phases    []filePhase
	// Fitted and Notes are left out of a trial.
	Fitted *scenario.Fitted
	Notes  []string
}

type filePhase struct {
	Name        string
	Allocate    units.Bytes
	Collect     sim.Scope
	Populations []population
	// Phases, if there are any, take the place of Populations.
	Phases []filePhase
	// Repeat is 0 for a phase that runs once.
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

func (m *model) file(t tuning, w window) file {
	f := file{
		Collector: m.log.Collector, JDK: m.jvm.JDK, Machine: m.log.Longest().JVM.Machine,
		Flags: m.jvm.CommandLine(t.young), Cost: m.cost, Warmup: w.warmup, Phases: w.phases,
	}
	f.Cost.MarkingCPUs *= t.marking
	return f
}

func (f file) yaml() []byte {
	var out bytes.Buffer
	_ = fileTemplate.Execute(&out, f) // a buffer cannot fail, and every fit parses what comes out
	return out.Bytes()
}
