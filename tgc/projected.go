package tgc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// projectedStats is the table of TgcProjectedStats.cpp.
func projectedStats(out *strings.Builder, b *sim.BalancedPause, regionSize units.Bytes) {
	ages := len(b.RegionsByAge)
	var heading string
	for age := range ages {
		heading += fmt.Sprintf(" %5d", age)
	}
	dashes := strings.Repeat("------", ages)
	perContext := func(label string, cell func(sim.Group) string) {
		for groups := range slices.Chunk(b.Groups, ages) {
			context := ""
			if groups[0].Context != 0 {
				context = fmt.Sprintf("AC%2d", groups[0].Context)
			}
			fmt.Fprintf(out, "\n%-8s%4s %s", label, context, strings.Join(row(label, groups, cell).Cells, " "))
		}
	}

	fmt.Fprintf(out, "\n%12s%s\n%12s%s", "", heading, "", dashes)
	perContext("PrLvB", func(g sim.Group) string { return formatBytes(g.ProjectedLive) })
	perContext("PrISR", func(g sim.Group) string { return fmt.Sprintf("%4d%%", int(100*g.ProjectedSurvivalRate)) })
	fmt.Fprintf(out, "\n\nCmpt Grp    %s   all\n%12s%s", heading, "", dashes)
	perContext("AvAbDv", func(g sim.Group) string { return meanError(regionSize, g) })
	fmt.Fprintf(out, " %s\n", meanError(regionSize, b.Groups...))
}

// meanError spells how far the projection missed in the groups' average object region, in regions.
func meanError(regionSize units.Bytes, groups ...sim.Group) string {
	var missed units.Bytes
	regions := 0
	for _, g := range groups {
		missed += g.ProjectionError
		regions += g.RegionsAfter - g.LeafRegionsAfter
	}
	if regions <= 0 {
		return "NoRgn"
	}
	return fmt.Sprintf("%.3f", float64(missed)/float64(regions)/float64(regionSize))
}
