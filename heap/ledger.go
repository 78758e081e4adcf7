package heap

// Ledger counts the collector's work since the heap was made, wherever it was done. Package sim prices
// what happens outside a pause by it.
type Ledger struct {
	// Marked was traced and left in place, and Copied was moved. Both are footprints.
	Marked, Copied Totals
	// References is the slots of those objects, null or not.
	References int64
	// Cards is the remembered cards scanned.
	Cards int64
	// Reclaimed is in the workload's own sizes.
	Reclaimed Totals
}

// Ledger returns the work so far.
func (h *Heap) Ledger() Ledger {
	ledger := h.ledger
	ledger.Reclaimed = h.allocated.less(h.held)
	return ledger
}

// Since returns the work that has been added to an earlier ledger.
func (l Ledger) Since(earlier Ledger) Ledger {
	return Ledger{
		Marked:     l.Marked.less(earlier.Marked),
		Copied:     l.Copied.less(earlier.Copied),
		References: l.References - earlier.References,
		Cards:      l.Cards - earlier.Cards,
		Reclaimed:  l.Reclaimed.less(earlier.Reclaimed),
	}
}

func (t Totals) less(other Totals) Totals {
	return Totals{Objects: t.Objects - other.Objects, Bytes: t.Bytes - other.Bytes}
}

func (l *Ledger) addEvacuation(e Evacuation) {
	l.Copied.add(e.Copied.Objects, e.Copied.Bytes)
	l.Marked.add(e.InPlace.Objects, e.InPlace.Bytes)
	l.Cards += e.Cards
}

// Withhold keeps so many more free regions from the mutator, or gives them back if the number is
// negative. Work beside the program changes the heap at once, but what it frees is of no use until its
// time has passed.
func (h *Heap) Withhold(regions int) { h.withheld += regions }

// Withheld returns the free regions that the mutator may not take yet.
func (h *Heap) Withheld() int { return h.withheld }
