package tgc

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
)

// The histogram has a column for empty sets, sizeClasses for the others, and one for dropped sets.
const (
	sizeClasses   = 16
	droppedColumn = sizeClasses + 1
)

// rememberedSetCardList is the histogram of TgcInterRegionRememberedSet.cpp. Our sets hold no
// duplicates, so none are shown.
func rememberedSetCardList(out *strings.Builder, p *sim.Pause) {
	b := p.Balanced
	step := max(1, (b.RememberedSetLimit+sizeClasses-1)/sizeClasses)
	histogram := make([][droppedColumn + 1]int, len(b.RegionsByAge))
	cards := 0
	for _, set := range b.RememberedSets {
		column := droppedColumn
		if set.Tracking != heap.Overflowed && set.Tracking != heap.Stable {
			column = min(max(0, (set.Cards+step-1)/step), sizeClasses)
			cards += set.Cards
		}
		histogram[min(max(0, int(set.Age)), len(histogram)-1)][column]++
	}

	pool := max(1, len(b.RememberedSets)*b.RememberedSetSize)
	fmt.Fprintf(out, "{RSCL: %d (%.2f%%) total reference cards to regions; max %d per region}\n",
		cards, 100*float64(cards)/float64(pool), b.RememberedSetLimit)
	fmt.Fprintf(out, "{RSCL: Histogram of reference cards TO regions after %s. "+
		"Duplicates percentage in brackets left to the region count. }\n", lastOperation(p))
	fmt.Fprintf(out, "{RSCL: Refs       =    0%s      OF }\n", sizeClassHeading(step))
	for age, counts := range histogram {
		fmt.Fprintf(out, "{RSCL: age %2d   ", age)
		for _, count := range counts {
			fmt.Fprintf(out, " %7d", count)
		}
		out.WriteString(" }\n")
	}
	out.WriteString("{RSCL: Total duplicates: 0% }\n")
}

func sizeClassHeading(step int) string {
	var heading string
	for class := 1; class <= sizeClasses; class++ {
		if bound := class * step; bound < 100000 {
			heading += fmt.Sprintf(" <=%5d", bound)
		} else {
			heading += fmt.Sprintf("  <=%3dK", bound/1024)
		}
	}
	return heading
}

func lastOperation(p *sim.Pause) string {
	switch {
	case p.Kind == sim.Global || p.Balanced.Compacted > 0:
		return "Compact"
	case p.Balanced.MarkOnly:
		return "Mark"
	}
	return "CopyForward"
}
