package accuracy_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// noLimit is the limit of a figure that is published and not held.
const noLimit = math.MaxFloat64

// comparison gathers the errors of some figures over a set of real runs.
type comparison struct {
	name    string
	figures []*figure
}

// figure is one quantity's errors. A run whose error passes the limit is a miss, and needs a ceiling.
type figure struct {
	name, unit         string
	limit, medianLimit float64
	errors             []float64
	misses             map[string]float64 // the size of the error, by run
}

// percent adds a figure whose errors and limit are in percent.
func (c *comparison) percent(name string, limit float64) *figure {
	f := c.count(name, limit)
	f.unit = "%"
	return f
}

// factor adds a figure whose errors and limit are the larger of two counts over the smaller.
func (c *comparison) factor(name string, limit float64) *figure {
	f := c.count(name, limit)
	f.unit = "×"
	return f
}

// count adds a figure whose errors and limit are differences of counts.
func (c *comparison) count(name string, limit float64) *figure {
	f := &figure{name: name, limit: limit, medianLimit: noLimit, misses: map[string]float64{}}
	c.figures = append(c.figures, f)
	return f
}

// medianWithin sets a second limit, on the median of the errors.
func (f *figure) medianWithin(limit float64) *figure {
	f.medianLimit = limit
	return f
}

// add notes a run's error, and returns it.
func (f *figure) add(run string, err float64) float64 {
	f.errors = append(f.errors, err)
	if !(math.Abs(err) <= f.limit) { // NaN is a miss too
		f.misses[run] = math.Abs(err)
	}
	return err
}

// addCount notes the error of a count, in percent. A count that is off by one is never a miss.
func (f *figure) addCount(run string, simulated int, measured float64) {
	f.add(run, 100*(float64(simulated)/measured-1))
	if math.Abs(float64(simulated)-measured) <= 1 {
		delete(f.misses, run)
	}
}

func (f *figure) spell(size float64) string {
	if f.unit != "" && size < 10 && size != math.Trunc(size) {
		return fmt.Sprintf("%.1f%s", size, f.unit)
	}
	return fmt.Sprintf("%.0f%s", size, f.unit)
}

// finish holds every miss under its ceiling, and publishes the table "NAME totals".
func (c *comparison) finish(t *testing.T) {
	totals := newTable("Figure", "Limit", "Median error", "Worst error", "Runs over the limit")
	misses := ceilings{}
	for _, f := range c.figures {
		require.NotEmpty(t, f.errors, f.name)
		median, worst := spread(f.errors)
		limit, over := "none", "–"
		if f.limit != noLimit {
			limit, over = f.spell(f.limit), fmt.Sprintf("%d of %d", len(f.misses), len(f.errors))
		}
		totals.row("%s | %s | %s | %s | %s", f.name, limit, f.spell(median), f.spell(worst), over)
		for run, size := range f.misses {
			misses[miss{c.name, run, f.name}] = size
		}
		if median > f.medianLimit {
			misses[miss{c.name, "the median", f.name}] = median
		}
	}
	holdUnderCeilings(t, c.name, misses)
	publish(t, c.name+" totals", totals)
}
