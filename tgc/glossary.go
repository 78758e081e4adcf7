package tgc

import (
	"fmt"
	"strings"
)

// Term explains one row of the dynamicCollectionSet table.
type Term struct{ Label, Meaning string }

// Glossary returns the 16 rows in order, and then those that [PercentReclaimed] and [ReturnAtChoice] add.
func Glossary() []Term {
	return []Term{
		{"RegCnt", "Regions of this age that hold objects after the collection; age 0 is eden's survivors."},
		{"AvgHis", "A slow average of RegCnt, in which the latest collection counts for a tenth."},
		{"AvgH10", "A fast average of RegCnt, in which the latest collection counts for half. It starts at 0."},
		{labelReturn, "Rate of return: of 1000 bytes collected at this age up to now, how many were garbage."},
		{"RgCtB", "Regions of this age before the collection, the leaves of large arrays included."},
		{"RgLfB", "The array leaves among RgCtB. A leaf counts at the age of its array's spine."},
		{"RgCtA", "Regions of this age after the collection, array leaves included."},
		{"RgLfA", "The array leaves among RgCtA."},
		{"RgOv", "Regions that no partial collection may take, because their remembered set is incomplete."},
		{"RgLfOv", "Array leaves whose spine is in such a region."},
		{"RcRgB", "Regions of this age in the collection set or emptied by a sweep, array leaves included."},
		{"RcLfB", "The array leaves among RcRgB."},
		{"RcRgA", "RcRgB less the regions won back, which are RgCtB less RgCtA, or none if the age grew."},
		{"RcLfA", "The array leaves among RcRgA."},
		{"RcBcB", "Bytes in the collection set at this age, alive or dead."},
		{"RcBcA", "The bytes of RcBcB that survived."},
		{labelReclaimed, "The percentage of RcBcB that was reclaimed; in parentheses if the bytes grew instead."},
		{labelChosenAt, "ROR as the selector saw it, before this collection changed it."},
	}
}

func glossaryText(reclaimed, chosenAt bool) string {
	var out strings.Builder
	out.WriteString("Each table is one collection. Its columns are region ages, in collections survived.\n")
	for _, term := range Glossary() {
		if (reclaimed || term.Label != labelReclaimed) && (chosenAt || term.Label != labelChosenAt) {
			fmt.Fprintf(&out, "%-8s  %s\n", indented(term.Label), term.Meaning)
		}
	}
	return out.String()
}
