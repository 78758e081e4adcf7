package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// pull is how strongly a cost is drawn to its shared default: doubling it counts like an error of 11% in one run.
// It settles the costs that the runs cannot tell apart. More makes the collectors more alike.
const pull = 0.15

// term is one cost that is fitted.
type term struct {
	key string
	// scale multiplies the time that the cost stands for, and returns the cost as a setting.
	scale func(c *sim.CostModel, factor float64) string
}

// The costs of marked bytes and of refills are too small a part of any pause to be fitted. That of fresh pages is the
// kernel's, and logs show it apart as system time.
var terms = []term{
	{"pause_ms", func(c *sim.CostModel, f float64) string { return scaleTime(&c.Pause, f) }},
	{"region_ms", func(c *sim.CostModel, f float64) string { return scaleTime(&c.Region, f) }},
	{"copy_rate", func(c *sim.CostModel, f float64) string { return scaleRate(&c.CopyRate, f) }},
	{"object_ns", func(c *sim.CostModel, f float64) string { return scaleTime(&c.ObjectNanos, f) }},
	{"mark_object_ns", func(c *sim.CostModel, f float64) string { return scaleTime(&c.MarkObjectNanos, f) }},
	{"reference_ns", func(c *sim.CostModel, f float64) string { return scaleTime(&c.ReferenceNanos, f) }},
	{"card_ns", func(c *sim.CostModel, f float64) string { return scaleTime(&c.CardNanos, f) }},
}

func scaleTime[T ~float64](cost *T, factor float64) string {
	*cost *= T(factor)
	return fmt.Sprintf("%.3g", float64(*cost))
}

func scaleRate(rate *units.Bytes, factor float64) string {
	*rate = units.Bytes(float64(*rate) / factor)
	return fmt.Sprintf("%dm", *rate/units.MiB)
}

// observation is a time that the JVM logged, beside the time that the shared costs give the same work.
type observation struct {
	logged float64
	// parts has the time of each term, and rest that of the costs that are not fitted.
	parts []float64
	rest  float64
}

// job is a simulated pause, or a step of concurrent marking, which has no workers.
type job struct {
	work    sim.Work
	workers int
}

func timeOf(jobs []job, costs sim.CostModel) (total float64) {
	for _, j := range jobs {
		if j.workers == 0 {
			total += float64(costs.WorkTime(j.work))
		} else {
			total += float64(costs.PauseTime(j.work, j.workers))
		}
	}
	return total
}

// observe splits the time of some jobs by term. Time is linear in each, so doubling one shows its part.
func observe(logged float64, jobs []job, costs sim.CostModel) observation {
	whole := timeOf(jobs, costs)
	o := observation{logged: logged, rest: whole}
	for _, term := range terms {
		doubled := costs
		term.scale(&doubled, 2)
		part := timeOf(jobs, doubled) - whole
		o.parts, o.rest = append(o.parts, part), o.rest-part
	}
	return o
}

// replay plays a recording with the flags of a real run. It returns up to three observations: of full
// collections, of all other pauses, and of G1's concurrent marking.
func replay(s scenario.Scenario, measured row) ([]observation, error) {
	if err := s.ApplyJVMFlags(measured["flags"]); err != nil {
		return nil, err
	}
	run, err := s.NewRun()
	if err != nil {
		return nil, err
	}
	var full, others, marking []job
	run.Simulator.Observe(func(p *sim.Pause) error {
		if p.Kind == sim.Full {
			full = append(full, job{p.Work, p.Workers})
		} else {
			others = append(others, job{p.Work, p.Workers})
		}
		for _, phase := range p.Since.Phases {
			if phase.Kind == sim.PhaseMark {
				marking = append(marking, job{work: phase.Work})
			}
		}
		return nil
	}, 0)
	summary, err := run.Execute(context.Background())
	if err != nil {
		return nil, err
	}
	costs := sim.DefaultConfig().Cost
	costs.TouchRate = s.Cost.TouchRate
	seen := []observation{observe(measured.number("pause_ms")-measured.number("full_ms"), others, costs)}
	// Full collections and cycles are few, and one more is no error of the costs. So their means are compared.
	if n := measured.number("full"); n > 0 && len(full) > 0 {
		seen = append(seen, observe(measured.number("full_ms")/n*float64(len(full)), full, costs))
	}
	if n, cycles := measured.number("cycles"), summary.Pauses[sim.Remark]; n > 0 && cycles > 0 {
		seen = append(seen, observe(measured.number("marking_ms")/n*float64(cycles), marking, costs))
	}
	return seen, nil
}

// number returns a cell of suite/measured.tsv, or NaN, which the fit refuses.
func (r row) number(column string) float64 {
	n, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// solve returns the factor on each shared cost that gives the least sum of squared logarithmic errors.
func solve(seen []observation) ([]float64, error) {
	factors := make([]float64, len(terms))
	misfit := func(logs []float64) (sum float64) {
		for i, x := range logs {
			factors[i] = math.Exp(x)
		}
		for _, o := range seen {
			sum += math.Pow(math.Log((o.rest+floats.Dot(factors, o.parts))/o.logged), 2)
		}
		return sum + pull*pull*floats.Dot(logs, logs)
	}
	method := &optimize.NelderMead{SimplexSize: 0.5}
	best, err := optimize.Minimize(optimize.Problem{Func: misfit}, make([]float64, len(terms)), nil, method)
	if err != nil {
		return nil, err
	}
	misfit(best.X)
	return factors, nil
}

// fit writes the costs of each collector that suit the measured runs of the programs that are not held out.
func fit(w io.Writer, programs []program) error {
	runs, err := readTable("suite/measured.tsv")
	if err != nil {
		return err
	}
	seen := map[string][]observation{}
	for _, p := range slices.DeleteFunc(programs, func(p program) bool { return p.heldOut }) {
		s, err := scenario.Load(p.recording())
		if err != nil {
			return err
		}
		for _, measured := range runs {
			if measured["program"] != p.name {
				continue
			}
			more, err := replay(s, measured)
			if err != nil {
				return fmt.Errorf("%s with %s: %w", p.name, measured["flags"], err)
			}
			seen[measured["collector"]] = append(seen[measured["collector"]], more...)
		}
	}
	for _, collector := range collectors {
		name := strings.ToLower(collector)
		factors, err := solve(seen[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		costs := sim.DefaultConfig().Cost
		fmt.Fprintf(w, "%s:", name)
		for i, term := range terms {
			fmt.Fprintf(w, " %s=%s", term.key, term.scale(&costs, factors[i]))
		}
		fmt.Fprintln(w)
	}
	return nil
}
