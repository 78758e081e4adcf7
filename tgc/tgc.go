// Package tgc owns the tables that OpenJ9 prints for its Balanced collector under -Xtgc, above all
// dynamicCollectionSet, which shows by region age what a collection took and what it got back.
// Without colour, the bytes are OpenJ9's.
//
// A [Printer] observes a run and writes its tables. A [History] gives one table as data.
package tgc

import (
	"fmt"
	"slices"
	"strings"
)

// Table is the name of a table, as -Xtgc spells it.
type Table string

// The tables.
const (
	// DynamicCollectionSet has the regions, bytes and rate of return of each age.
	DynamicCollectionSet Table = "dynamicCollectionSet"
	// PercentReclaimed is DynamicCollectionSet with one more row, which OpenJ9 does not have.
	PercentReclaimed Table = "percentReclaimed"
	// ReturnAtChoice is DynamicCollectionSet with a row for the rate of return that the selector saw,
	// which OpenJ9 does not have either.
	ReturnAtChoice Table = "returnAtChoice"
	// ProjectedStats has the projected live bytes and survival rate of each age, and their error.
	ProjectedStats Table = "projectedStats"
	// RememberedSetCardList is a histogram of remembered-set sizes by age.
	RememberedSetCardList Table = "rememberedSetCardList"
	// AllocationContext has each context's regions and threads, before and after a pause.
	AllocationContext Table = "allocationContext"
	// NUMA has each node's regions and threads before a pause.
	NUMA Table = "numa"
)

var allTables = []Table{
	DynamicCollectionSet, PercentReclaimed, ReturnAtChoice, ProjectedStats, RememberedSetCardList,
	AllocationContext, NUMA,
}

// ParseTables reads a comma-separated list of names in any letter case, or "all" or "none".
func ParseTables(list string) ([]Table, error) {
	var tables []Table
	for name := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(list), "-Xtgc:"), ",") {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(allTables, func(t Table) bool { return strings.EqualFold(string(t), name) })
		switch {
		case i >= 0:
			tables = append(tables, allTables[i])
		case strings.EqualFold(name, "all"):
			tables = append(tables, allTables...)
		case name != "" && !strings.EqualFold(name, "none"):
			return nil, unknownTable(name)
		}
	}
	return tables, nil
}

func unknownTable(name string) error {
	var names []string
	for _, table := range allTables {
		names = append(names, string(table))
	}
	return fmt.Errorf("there is no table named %.40q; choose from %s, all and none", name, strings.Join(names, ", "))
}
