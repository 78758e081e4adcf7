package tgc

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/regionsim/regionsim/sim"
)

// format lays out the rows of [History.Add] as OpenJ9 does, from the empty line above the ages.
func format(rows []Row) string { return layout(rows, nil) }

// layout colours the table by the given groups, if there are any.
func layout(rows []Row, groups []sim.Group) string {
	if len(rows) == 0 {
		return ""
	}
	var out strings.Builder
	ages := len(rows[0].Cells)
	out.WriteString("\n        ")
	for age := range ages {
		out.WriteString(" " + paint(fmt.Sprintf("%5d", age), ageColor(groups, age)...))
	}
	// OpenJ9's dashes start one column early.
	out.WriteString("\n       " + strings.Repeat("------", ages) + "\n")
	for _, r := range rows {
		fmt.Fprintf(&out, "%-8s", indented(r.Label))
		for i, cell := range r.Cells {
			var attributes []color.Attribute
			if i < len(groups) {
				attributes = cellColor(r.Label, cell, groups[i])
			}
			out.WriteString(" " + paint(fmt.Sprintf("%5s", cell), attributes...))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// indented sets a label in under the row that it breaks down.
func indented(label string) string {
	switch {
	case label == "RegCnt" || label == labelReturn:
		return label
	case strings.Contains(label, "Lf"):
		return "  " + label
	}
	return " " + label
}

// ageColor marks an age at which any context had regions collected.
func ageColor(groups []sim.Group, age int) []color.Attribute {
	for _, g := range groups {
		if int(g.Age) == age && g.ReclaimableRegionsBefore > 0 {
			return []color.Attribute{color.ReverseVideo}
		}
	}
	return nil
}

// goodReturn is the rate of return, in thousandths, from which a collection frees more than it copies.
const goodReturn = 500

// cellColor tells a good return from a poor one by cyan and yellow, which colour blindness keeps apart.
func cellColor(label, cell string, g sim.Group) []color.Attribute {
	good := rateOfReturn(g) >= goodReturn
	if label == labelReclaimed {
		good = 2*g.ReclaimableBytesAfter <= g.ReclaimableBytesBefore
	}
	switch {
	case cell == "0":
		return []color.Attribute{color.Faint}
	case label != labelReturn && label != labelReclaimed:
		return nil
	case good:
		return []color.Attribute{color.FgCyan, color.Bold}
	}
	return []color.Attribute{color.FgYellow}
}

func paint(text string, attributes ...color.Attribute) string {
	if len(attributes) == 0 {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}
