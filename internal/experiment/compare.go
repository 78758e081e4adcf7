package experiment

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/collectionset"
)

// comparisonVersion is the version of the JSON. Keys may be added without raising it.
const comparisonVersion = 1

// Comparison sets each value of a table's first key against its first value, seed by seed.
type Comparison struct {
	Version  int    `json:"version"`
	Key      string `json:"key"`
	Baseline string `json:"baseline"`
	Seeds    int    `json:"seeds"`
	// Notes say what a reader must know before trusting the results.
	Notes   []string `json:"notes"`
	Results []Result `json:"results"`

	hasOracle, hasIntervals bool
}

// Result is one figure of one configuration, against the baseline's.
type Result struct {
	// Where gives the other varied keys, as "heap.size=2x".
	Where  string `json:"where"`
	Figure string `json:"figure"`
	Value  string `json:"value"`
	// Pairs is the seeds on which both configurations completed. The rest is worked out from those.
	Pairs int `json:"pairs"`
	// OutOfMemory is the seeds on which this configuration did not complete.
	OutOfMemory int       `json:"out_of_memory"`
	Mean        *float64  `json:"mean"`
	Ratio       *Estimate `json:"ratio"`
	Verdict     Verdict   `json:"verdict"`
	// OracleShare is this configuration's gain on the baseline over the oracle's: 1 is all of it.
	OracleShare *Estimate `json:"oracle_share"`
}

// Verdict says how a figure stands to the baseline's.
type Verdict string

// The verdicts.
const (
	Baseline    Verdict = "baseline"
	Lower       Verdict = "lower"
	Higher      Verdict = "higher"
	Same        Verdict = "same"
	WithinNoise Verdict = "within noise"
	NoPairs     Verdict = "out of memory"
	Unknown     Verdict = "unknown"
)

// Compared returns the figures that [Experiment.Compare] takes: the columns among those asked for, or
// else the usual ones.
func (e *Experiment) Compared(asked []string) ([]string, error) {
	if columns := slices.DeleteFunc(slices.Clone(asked), IsCurve); len(columns) > 0 {
		return columns, nil
	}
	total := "total_pause_ms"
	if e.design.Base.Warmup > 0 {
		total = "measured_pause_ms"
	}
	return e.Given(total, "mark_cons", "pause_p99_ms", "pause_max_ms", "peak_footprint_bytes")
}

// Compare compares some figures of the experiment's finished table.
func (e *Experiment) Compare(t *Table, figures []string) (Comparison, error) {
	c, err := compare(t, figures)
	if note := e.seedNote(c.hasIntervals); note != "" {
		c.Notes = slices.Insert(c.Notes, 0, note)
	}
	return c, err
}

func (e *Experiment) seedNote(hasIntervals bool) string {
	switch reason := e.NoSeed(); {
	case reason != "" && hasIntervals:
		return "The intervals show only a selector's random draws, since " + reason + "."
	case reason != "":
		return "There are no intervals, since " + reason + ". " +
			"The ratios are exact for this one run of the program, and say nothing of the next." +
			e.PerturbationHint()
	case e.Seeds() == 1:
		return "One seed gives no interval, so any difference may be noise. Add --seeds 10."
	case !hasIntervals:
		return "There are no intervals, since every seed gave the same figures."
	case e.design.Base.Workload.Perturb:
		return "The intervals show how much the figures depend on where the pauses fall. Every seed plays the same recording."
	}
	return ""
}

// PerturbationHint is a sentence, after a space, that offers seeds to a workload that can have them.
func (e *Experiment) PerturbationHint() string {
	s, err := e.scenario(1)
	s.Workload.Perturb = true
	if err != nil || s.Validate() != nil {
		return ""
	}
	return " For intervals, add --set workload.perturb=true."
}

func compare(t *Table, figures []string) (Comparison, error) {
	columns, err := t.figureColumns(figures)
	if err != nil {
		return Comparison{}, err
	}
	all := t.configurations()
	c := Comparison{
		Version: comparisonVersion, Key: t.keys()[0], Baseline: all[0].values()[0], Seeds: len(all[0]), Notes: []string{},
	}
	// The first key varies slowest, so the baseline's configurations come first.
	places := slices.IndexFunc(all, func(other configuration) bool { return other.values()[0] != c.Baseline })
	for place := range places {
		var rivals []configuration
		for i := place; i < len(all); i += places {
			rivals = append(rivals, all[i])
		}
		where := settings(t.keys(), rivals[0].values(), func(i int) bool { return i > 0 })
		oracle := c.oracleAmong(rivals)
		c.hasOracle = oracle != nil
		for i, figure := range figures {
			for rank, rival := range rivals {
				result := Result{Where: where, Figure: figure, Value: rival.values()[0], OutOfMemory: rival.outOfMemory()}
				result.against(rival, rivals[0], oracle, columns[i])
				if rank == 0 && result.Pairs > 0 {
					result.Ratio, result.OracleShare, result.Verdict = nil, nil, Baseline
				}
				c.Results = append(c.Results, result)
			}
		}
	}
	c.hasIntervals = slices.ContainsFunc(all, func(c configuration) bool { return !c.deterministic() })
	c.addNotes(all)
	return c, nil
}

// oracleAmong returns the oracle's configuration, if there is one and it is not the baseline.
func (c *Comparison) oracleAmong(rivals []configuration) configuration {
	for _, rival := range rivals[1:] {
		if c.Key == SelectorKey && strings.EqualFold(rival.values()[0], string(collectionset.ReasonOracle)) {
			return rival
		}
	}
	return nil
}

func (r *Result) against(rival, baseline, oracle configuration, column int) {
	samples := paired(column, rival, baseline)
	if r.Pairs = len(samples[0]); r.Pairs == 0 {
		r.Verdict = Unknown // one side does not give the figure
		if rival.outOfMemory()+baseline.outOfMemory() > 0 {
			r.Verdict = NoPairs
		}
		return
	}
	r.Mean, r.Ratio = new(stat.Mean(samples[0], nil)), pairedRatio(samples[0], samples[1])
	if r.Ratio != nil {
		r.Verdict = judge(*r.Ratio, 1)
	} else {
		r.Verdict = judge(pairedDifference(samples[0], samples[1]), 0)
	}
	if oracle == nil {
		return
	}
	if samples = paired(column, rival, oracle, baseline); len(samples[0]) > 0 {
		if IsUtilization(r.Figure) { // the only figures of which more is better
			for _, sample := range samples {
				floats.Scale(-1, sample)
			}
		}
		r.OracleShare = shareOfGain(samples[0], samples[1], samples[2])
	}
}

func judge(e Estimate, neutral float64) Verdict {
	switch {
	case e.allows(neutral) && e.Interval == nil:
		return Same
	case e.allows(neutral):
		return WithinNoise
	case e.Value < neutral:
		return Lower
	}
	return Higher
}

// paired returns a figure of each configuration, for the seeds on which all of them completed.
func paired(column int, configurations ...configuration) [][]float64 {
	samples := make([][]float64, len(configurations))
	for seed := range configurations[0] {
		if slices.ContainsFunc(configurations, func(c configuration) bool {
			return !c[seed].ok || math.IsNaN(c[seed].figures[column])
		}) {
			continue
		}
		for i, c := range configurations {
			samples[i] = append(samples[i], c[seed].figures[column])
		}
	}
	return samples
}

func (c *Comparison) addNotes(all []configuration) {
	if slices.ContainsFunc(all, func(c configuration) bool { return c.outOfMemory() > 0 }) {
		c.Notes = append(c.Notes,
			"A seed on which either side ran out of memory is left out of that pair, which flatters the side that failed.")
	}
	if c.hasOracle {
		c.Notes = append(c.Notes, "Oracle's gain: what a selector saves on "+c.Baseline+", "+
			"as a share of what the oracle saves. It is blank where the oracle saves under 1% or only noise. "+
			"The oracle is greedy, not optimal, so a share can pass 100%.")
	}
}
