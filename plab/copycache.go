package plab

import "github.com/regionsim/regionsim/units"

// CopyCache is OpenJ9's rule for sizing buffers, which it calls copy caches.
type CopyCache struct {
	// Min and Max bound a buffer (scanCacheMinimumSize, scanCacheMaximumSize).
	Min, Max units.Bytes
	// Share of a worker's copying that one buffer may be: twice tarokCopyForwardFragmentationTarget,
	// since the last buffer is half empty on average.
	Share float64
	// Alignment is the object alignment.
	Alignment units.Bytes
}

// largestCached is the largest object that may cost a buffer its rest (tlhMinimumSize).
const largestCached units.Bytes = 768

// Rule returns the rule for a destination that is expected to receive the given bytes from each worker.
func (c CopyCache) Rule(expected units.Bytes) Rule {
	return func(miss Miss) units.Bytes {
		size := min(max(units.Bytes(c.Share*float64(max(miss.Buffered, expected))), c.Min), c.Max)
		if miss.Size > min(largestCached, size) {
			return 0
		}
		return size.AlignUp(max(units.Word, c.Alignment))
	}
}
