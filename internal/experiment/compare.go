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
	// Overall is empty unless the heap size or the program is varied as well.
	Overall []Overall `json:"overall,omitempty"`
	// Needs is empty unless the heap size is varied, and some value is short of room in some of the sizes.
	Needs []Need `json:"needs,omitempty"`

	question                Question
	matrix                  matrix
	hasOracle, hasIntervals bool
}

// Question says what a comparison is to show.
type Question struct {
	Figures []string
	// HeldOut names the programs that are reported apart.
	HeldOut []string
	// Brief leaves the single configurations out of the text, for an experiment that has too many to read.
	Brief bool
}

// Result is one figure of one configuration, against the baseline's.
type Result struct {
	// Where gives the other varied keys, as "heap.size=2x".
	Where  string `json:"where"`
	Figure string `json:"figure"`
	Value  string `json:"value"`
	// Clairvoyant is set if one of its policies knows more than a real one could.
	Clairvoyant bool `json:"clairvoyant"`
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
	Fails       Verdict = "out of memory"
	Unknown     Verdict = "unknown"
	// BaselineFails is an overall verdict: the baseline ran out of memory where this value did not.
	BaselineFails Verdict = "baseline out of memory"
)

// Compare answers a question from the experiment's finished table.
func (e *Experiment) Compare(t *Table, q Question) (Comparison, error) {
	c, err := compare(t, q)
	if err != nil {
		return c, err
	}
	if note := e.scopeNote(c); note != "" {
		c.Notes = slices.Insert(c.Notes, 0, note)
	}
	if e.concurrent && !t.gives(stallColumn) {
		c.Notes = slices.Insert(c.Notes, 0, hiddenCostNote)
	}
	if e.paceNote != "" {
		c.Notes = slices.Insert(c.Notes, 0, e.paceNote)
	}
	return c, nil
}

func compare(t *Table, q Question) (Comparison, error) {
	columns, err := t.figureColumns(q.Figures)
	if err != nil {
		return Comparison{}, err
	}
	all := t.configurations()
	c := Comparison{
		Version: comparisonVersion, Key: t.keys()[0], Baseline: all[0].values()[0], Seeds: len(all[0]), Notes: []string{},
		question: q, matrix: newMatrix(t, all),
		hasIntervals: slices.ContainsFunc(all, func(c configuration) bool { return !c.deterministic() }),
	}
	c.addResults(t.keys(), all, columns)
	if err := c.addOverall(); err != nil {
		return c, err
	}
	if t.gives(stallColumn) { // or nothing tells that a heap is too small for a concurrent collector
		c.addNeeds(c.Key == collectorKey || t.Concurrent())
	}
	c.addNotes(all)
	return c, nil
}

func (c *Comparison) addResults(keys []string, all []configuration, columns []int) {
	// The first key varies slowest, so the baseline's configurations come first.
	places := slices.IndexFunc(all, func(other configuration) bool { return other.values()[0] != c.Baseline })
	for place := range places {
		var rivals []configuration
		for i := place; i < len(all); i += places {
			rivals = append(rivals, all[i])
		}
		where := settings(keys, rivals[0].values(), func(i int) bool { return i > 0 })
		oracle := c.oracleAmong(rivals)
		c.hasOracle = oracle != nil
		for i, figure := range c.question.Figures {
			for rank, rival := range rivals {
				result := Result{
					Where: where, Figure: figure, Value: rival.values()[0], Clairvoyant: rival.clairvoyant(),
					OutOfMemory: rival.outOfMemory(),
				}
				result.against(rival, rivals[0], oracle, columns[i])
				if rank == 0 && result.Pairs > 0 {
					result.Ratio, result.OracleShare, result.Verdict = nil, nil, Baseline
				}
				c.Results = append(c.Results, result)
			}
		}
	}
}

func isOracle(selector string) bool {
	return strings.EqualFold(selector, string(collectionset.ReasonOracle))
}

// oracleAmong returns the oracle's configuration, if there is one and it is not the baseline.
func (c *Comparison) oracleAmong(rivals []configuration) configuration {
	for _, rival := range rivals[1:] {
		if c.Key == SelectorKey && isOracle(rival.values()[0]) {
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
			r.Verdict = Fails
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
