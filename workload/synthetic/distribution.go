package synthetic

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// Distribution is a random number of bytes: a size or a lifetime. It has exactly one of the fields
// above Min.
type Distribution struct {
	Constant    *units.Bytes `yaml:"constant"`
	Uniform     *Uniform     `yaml:"uniform"`
	Exponential *Exponential `yaml:"exponential"`
	LogNormal   *LogNormal   `yaml:"lognormal"`
	Weibull     *Weibull     `yaml:"weibull"`
	Pareto      *Pareto      `yaml:"pareto"`
	Mixture     []Component  `yaml:"mixture"`
	// Survival is a lifetime given as a curve: straight lines from all alive at age 0 through the
	// points. Whatever is alive at the last point is immortal.
	Survival []SurvivalPoint `yaml:"survival"`
	// Immortal is a lifetime without end.
	Immortal bool `yaml:"immortal"`
	// Phase is a lifetime that ends with the phase.
	Phase bool `yaml:"phase"`
	// Until is a lifetime that ends when the workload has allocated so much in all.
	Until *units.Bytes `yaml:"until"`

	// Min and Max, unless zero, replace any value beyond them.
	Min units.Bytes `yaml:"min"`
	Max units.Bytes `yaml:"max"`
}

// Uniform makes every value from Min to Max equally likely.
type Uniform struct {
	Min units.Bytes `yaml:"min"`
	Max units.Bytes `yaml:"max"`
}

// Exponential is the lifetime of objects whose age says nothing about their future.
type Exponential struct {
	Mean units.Bytes `yaml:"mean"`
}

// LogNormal has a normal logarithm, with standard deviation Sigma.
type LogNormal struct {
	Median units.Bytes `yaml:"median"`
	Sigma  float64     `yaml:"sigma"`
}

// Weibull has 63% of its values below Scale. With a Shape below 1 most objects die young; above 1
// they wear out.
type Weibull struct {
	Scale units.Bytes `yaml:"scale"`
	Shape float64     `yaml:"shape"`
}

// Pareto starts at Scale and has a heavy tail: the heavier, the smaller its Shape.
type Pareto struct {
	Scale units.Bytes `yaml:"scale"`
	Shape float64     `yaml:"shape"`
}

// Component is one part of a mixture. Its Weight is its share of the objects, relative to the others.
type Component struct {
	Weight       float64      `yaml:"weight"`
	Distribution Distribution `yaml:",inline"`
}

// SurvivalPoint says that the share Alive of the objects, from 0 to 1, outlives Age.
type SurvivalPoint struct {
	Age   units.Bytes `yaml:"age"`
	Alive float64     `yaml:"alive"`
}

// Constant returns the distribution that always gives the same value.
func Constant(value units.Bytes) Distribution { return Distribution{Constant: &value} }

// UnmarshalText reads the short forms: a size such as "48" or "2m", "immortal" and "phase".
func (d *Distribution) UnmarshalText(text []byte) error {
	switch word := strings.ToLower(strings.TrimSpace(string(text))); word {
	case "immortal":
		*d = Distribution{Immortal: true}
	case "phase":
		*d = Distribution{Phase: true}
	default:
		value, err := units.ParseBytes(word)
		if err != nil {
			return fmt.Errorf("%w, or as immortal, phase or a distribution such as {exponential: {mean: 1m}}", err)
		}
		*d = Constant(value)
	}
	return nil
}
