package fit

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"text/template"

	"github.com/regionsim/regionsim/internal/base/prose"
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
	Logs   []string
	JDK    int
	Flags  string
	Cost   sim.CostModel
	Warmup units.Bytes
	Phases []filePhase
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

// A scenario allocates about usualObjects objects, unless they would have to be larger than a
// region holds several of. Past maxObjects one run takes minutes.
const (
	usualObjects = 1 << 21
	maxObjects   = 1 << 31
)

// objectSize is a stand-in: a log counts bytes, not objects.
func (m *model) objectSize() units.Bytes {
	return min(max(powerOfTwoAbove((units.Bytes(m.length)+m.inherited)/usualObjects), 64), m.jvm.regionSize/8)
}

func (m *model) file(t tuning, fit *Fit) file {
	f := file{Fit: fit, JDK: m.jvm.jdk, Flags: m.jvm.commandLine(t.young), Cost: m.calibration.Cost}
	for _, path := range m.log.Files {
		f.Logs = append(f.Logs, filepath.Base(path))
	}
	inherited := (units.Bytes(float64(m.inherited) * t.live)).AlignUp(units.MiB)
	var flows []inflow
	if inherited > 0 {
		flows = append(flows, inflow{-float64(inherited), 0, curve{tenured: 1}})
	}
	var curves []curve
	clock := 0.0
	for _, p := range m.phases {
		c := p.curve(t.survival, t.tenure, t.live*m.tailRoom())
		curves, flows = append(curves, c), append(flows, inflow{clock, clock + p.length, c})
		clock += p.length
	}
	stay := fitTenure(flows, m.live, t.live, meanEden(m.intervals))
	if inherited > 0 {
		f.Warmup = inherited + m.jvm.regionSize
		f.Phases = []filePhase{{"before-the-log", inherited, true, m.populations(phase{}, curve{tenured: 1}, stay)}}
	}
	for i, p := range m.phases {
		if len(f.Phases) > 0 && stay != immortal {
			stay.resident = 0
		}
		length := units.Bytes(p.length).AlignUp(units.MiB)
		f.Phases = append(f.Phases, filePhase{fmt.Sprint("phase-", i+1), length, false, m.populations(p, curves[i], stay)})
	}
	return f
}

func (m *model) populations(p phase, c curve, stay tenure) []population {
	var populations []population
	add := func(name string, share float64, size units.Bytes, lifetime string) {
		const negligible = 1e-7
		if share > negligible {
			populations = append(populations, population{name, share, size, lifetime})
		}
	}
	size, small := m.objectSize(), 1-p.humongous
	add("temporary", small*(1-c.transient-c.tenured), size, "0")
	add("transient", small*c.transient, size, fmt.Sprintf("{weibull: {scale: %s, shape: %.3g}}", roundSize(c.scale), c.shape))
	add("tenured", small*c.tenured*(1-stay.resident), size, exponential(stay.mean))
	add("resident", small*c.tenured*stay.resident, size, "immortal")
	add("humongous", p.humongous, m.jvm.regionSize, exponential(p.humongousLife))
	return populations
}

func exponential(mean float64) string {
	switch {
	case math.IsInf(mean, 1):
		return "immortal"
	case mean < 1:
		return "0"
	}
	return fmt.Sprintf("{exponential: {mean: %s}}", roundSize(mean))
}

func (f file) yaml() []byte {
	var out bytes.Buffer
	_ = fileTemplate.Execute(&out, f) // a buffer cannot fail, and every fit parses what comes out
	return out.Bytes()
}
