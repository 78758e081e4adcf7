package region

// Committed returns the number of regions that have memory behind them: the heap's present size.
func (t *Table) Committed() int { return t.committed }

// IsCommitted reports whether a region has memory behind it. One that has none is [Free] by its
// role, but is not on the free list and not in [Table.Count].
func (t *Table) IsCommitted(id ID) bool { return t.Has(id) && !t.uncommitted.Has(int(id)) }

// Commit grows the heap by up to n free regions, from the lowest address up. It returns how many it added.
func (t *Table) Commit(n int) int {
	n = min(max(0, n), t.Len()-t.committed)
	for range n {
		t.commit(ID(t.uncommitted.Next(0)))
	}
	return n
}

// CommitRun commits what is missing of the lowest n adjacent regions that are not in use. It does
// nothing if there are none.
func (t *Table) CommitRun(n int) {
	for first := 0; n > 0 && n <= t.Len()-first; {
		if used := t.inUse.Next(first); used >= 0 && used < first+n {
			first = used + 1
			continue
		}
		for id := ID(first); id < ID(first+n); id++ {
			if !t.IsCommitted(id) {
				t.commit(id)
			}
		}
		return
	}
}

func (t *Table) commit(id ID) {
	t.uncommitted.Remove(int(id))
	t.committed++
	t.peakCommitted = max(t.peakCommitted, t.committed)
	t.list(id, Free)
}

// Uncommit shrinks the heap by up to n free regions, from the highest address down, so the committed
// regions may have gaps between them. It returns how many it gave up.
func (t *Table) Uncommit(n int) int {
	n = min(max(0, n), t.counts[Free])
	for range n {
		id := t.free.Previous(t.Len() - 1)
		t.unlist(ID(id))
		t.uncommitted.Add(id)
		t.touched.Remove(id)
		t.committed--
	}
	return n
}

func (t *Table) touch(id ID) {
	if !t.touched.Has(int(id)) {
		t.touched.Add(int(id))
		t.firstUses++
	}
}

// FirstUses counts the times that a region was put to use for the first time since it was committed,
// which is when the operating system has to find its pages.
func (t *Table) FirstUses() int { return t.firstUses }

// PeakCommitted returns the most regions that have been committed at one time.
func (t *Table) PeakCommitted() int { return t.peakCommitted }
