package fit

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/units"
)

// The rows of the check that are on the live set, and so on the least heap.

// bestSamples returns the samples after full collections if there are any, as the summary of a log does.
func (m *model) bestSamples() (samples []level, exact bool) {
	if samples = samplesOf(m.samples, afterFull); len(samples) > 0 {
		return samples, true
	}
	return m.samples, false
}

// outgrowsSamples reports whether a workload holds far more at some moment than the log was seen to keep.
// It then follows the occupancy, which is only a bound.
func (m *model) outgrowsSamples(w workload) bool {
	if len(m.samples) == 0 {
		return true
	}
	samples, _ := m.bestSamples()
	afterLast := w.fullest() > samples[len(samples)-1].clock
	return afterLast && w.peak() > (1+closeTolerance)*slices.MaxFunc(samples, byTotal).total
}

func (m *model) liveRows(w workload) []row {
	title := "peak live set (at most)"
	if m.outgrowsSamples(w) {
		return []row{sizes(title, units.Bytes(m.fullest), units.Bytes(w.peak())).closely().under(leastHeap)}
	}
	samples, exact := m.bestSamples()
	if exact {
		title = "peak live set"
	}
	var shown, held []units.Bytes
	const enough = 256 // moments
	for i := 0; i < len(samples); i += 1 + len(samples)/enough {
		at := samples[i].clock
		shown = append(shown, units.Bytes(samples[i].total))
		held = append(held, units.Bytes(w.liveAt(at)+w.batchAt(at)/2))
	}
	peak := slices.MaxFunc(samples, byTotal).total
	return []row{
		sizes(title, units.Bytes(peak), units.Bytes(w.peak())).closely().under(leastHeap),
		sizes("  median", logged.Median(shown), logged.Median(held)).closely().under(leastHeap),
	}
}

// unprovenLiveSet says why the log's figures are no more than a bound on the live set, or returns "".
func (m *model) unprovenLiveSet(w workload) string {
	// Marking leaves garbage of up to G1HeapWastePercent of the heap, a quarter of this share.
	const leastProven = 0.2
	samples, exact := m.bestSamples()
	switch {
	case len(samples) == 0:
		return "the log does not show old objects dying, so its live set is only a bound"
	case m.outgrowsSamples(w):
		return "the heap grew after its old objects were last collected, " +
			"and the log does not show how much of that is alive"
	}
	if peak := slices.MaxFunc(samples, byTotal).total; !exact && peak < leastProven*float64(m.jvm.Peak) {
		return fmt.Sprintf("the log shows only that at most %s is alive, and in a heap so much larger a good part "+
			"of that may be garbage", units.Bytes(peak).Rounded())
	}
	return ""
}
