package survivor

import "github.com/regionsim/regionsim/units"

// Space estimates how much of a heap space equal objects take, as HotSpot's survivor-alignment
// tests do. It is exact for objects copied through PLABs, except that a buffer's last object may
// have no pad. It is too high for objects that are allocated directly, which are never padded.
//
// A field that is 0 takes its default.
type Space struct {
	// Alignment is SurvivorAlignmentInBytes for survivor space. The default, for eden and old
	// space, is the object alignment.
	Alignment units.Bytes
	// ObjectAlignment is 8 by default.
	ObjectAlignment units.Bytes
	// Precision is the step in which the space's use can be measured: a region for G1's eden and
	// survivor space. The default is the object alignment.
	Precision units.Bytes
}

// AlignmentHelper's constants.
const (
	minObjectSize    units.Bytes = 16
	tolerancePercent units.Bytes = 5
)

func roundUp(size, step units.Bytes) units.Bytes { return (size + step - 1) / step * step }

func (s Space) objectAlignment() units.Bytes { return max(units.Word, s.ObjectAlignment) }

// Size returns the space that one object takes, with the pad that follows it. A pad too small to
// hold a filler object grows by another step.
func (s Space) Size(object units.Bytes) units.Bytes {
	object, alignment := max(object, minObjectSize), max(s.Alignment, s.objectAlignment())
	size := roundUp(object, alignment)
	if pad := size - object; pad >= s.objectAlignment() && pad < minObjectSize {
		size = roundUp(size+minObjectSize, alignment)
	}
	return size
}

// ObjectsToFill returns how many objects fit in the given memory.
func (s Space) ObjectsToFill(memory, object units.Bytes) int64 {
	return int64(max(0, memory) / max(1, s.Size(object)))
}

// ExpectedUsage returns the use that the space should report for count objects.
func (s Space) ExpectedUsage(object units.Bytes, count int64) units.Bytes {
	return roundUp(s.Size(object)*units.Bytes(max(0, count)), s.precision())
}

// AllowedDeviation returns how far a measured use may be from an expected one: 5%, rounded up to
// the precision.
func (s Space) AllowedDeviation(expected units.Bytes) units.Bytes {
	return roundUp(max(0, expected)*tolerancePercent/100, s.precision())
}

func (s Space) precision() units.Bytes { return max(s.Precision, s.objectAlignment()) }
