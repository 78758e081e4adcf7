package sim

import (
	"math"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/units"
)

// Decision is one choice that a policy made, with what it was made from.
type Decision struct {
	// Choice is what was decided, such as a "young size" of 12 regions.
	Choice Quantity
	// Reason is a clause that can follow "because".
	Reason string
	// Inputs are the figures that the policy looked at.
	Inputs []Quantity
}

// Decide is for a [Collector]: it records a decision in the pause.
func (p *Pause) Decide(d Decision) { p.Decisions = append(p.Decisions, d) }

// Why is the explanation that a policy gives with its answer.
type Why struct {
	// Reason is a clause that can follow "because". A decision without one ends the run.
	Reason string
	// Inputs are the figures that the policy looked at, if it cares to show them.
	Inputs []Quantity
}

// Decision returns the record of a choice that was made for this reason.
func (w Why) Decision(choice Quantity) Decision {
	return Decision{Choice: choice, Reason: w.Reason, Inputs: w.Inputs}
}

// String returns a line such as "young size: 12 regions, because it is fixed (free: 80 regions)".
func (d Decision) String() string {
	if d.Reason == "" {
		return d.Choice.String() + d.Grounds()
	}
	return d.Choice.String() + ", because " + d.Grounds()
}

// Grounds returns the reason, and then the inputs in brackets.
func (d Decision) Grounds() string {
	if len(d.Inputs) == 0 {
		return d.Reason
	}
	inputs := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		inputs[i] = input.String()
	}
	return d.Reason + " (" + strings.Join(inputs, "; ") + ")"
}

// Quantity is a named figure in a [Decision].
type Quantity struct {
	Name  string
	Value float64
	Unit  Unit
}

// InBytes returns a quantity that is a size.
func InBytes(name string, size units.Bytes) Quantity {
	return Quantity{Name: name, Value: float64(size), Unit: UnitBytes}
}

// Unit says what a [Quantity] counts. Any other singular noun, such as "card", is a unit too.
type Unit string

// The units that have a spelling of their own. The empty unit is a plain number.
const (
	UnitBytes   Unit = "bytes"
	UnitMillis  Unit = "ms"
	UnitPercent Unit = "percent"
	UnitRegions Unit = "region"
)

// String returns the name and the value, as in "free: 12 MiB".
func (q Quantity) String() string {
	value := strconv.FormatFloat(math.Round(q.Value*100)/100, 'f', -1, 64)
	switch {
	case q.Unit == "":
	case q.Unit == UnitBytes:
		value = units.Bytes(q.Value).Rounded()
	case q.Unit == UnitMillis:
		value = prose.Duration(units.Millis(q.Value))
	case q.Unit == UnitPercent:
		value = prose.Percent(q.Value / 100)
	case value == "1":
		value += " " + string(q.Unit)
	default:
		value += " " + string(q.Unit) + "s"
	}
	return q.Name + ": " + value
}
