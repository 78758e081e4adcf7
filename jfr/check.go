package jfr

import (
	"cmp"
	"fmt"

	"github.com/regionsim/regionsim/units"
)

// The limits of jfrMemorySizer.cpp.
const (
	minMemorySize       = units.MiB      // MIN_MEMORY_SIZE
	minGlobalBufferSize = 64 * units.KiB // MIN_GLOBAL_BUFFER_SIZE
	minBufferCount      = 2              // MIN_BUFFER_COUNT
	minThreadBufferSize = 4 * units.KiB  // MIN_THREAD_BUFFER_SIZE
	maxBufferSize       = 2 * units.GiB  // MAX_GLOBAL_BUFFER_SIZE, MAX_THREAD_BUFFER_SIZE
)

// Our own limits, which keep the arithmetic from overflowing.
const (
	minPageSize             = 4 * units.KiB
	maxPageSize             = units.GiB
	maxSize     units.Bytes = 1 << 62
)

// checkOptions makes the checks of jfrOptionSet.cpp, in its order. They see only the options given.
func checkOptions(o Options, rules Rules) error {
	largestBuffer := maxSize
	if rules == RulesCurrent {
		largestBuffer = maxBufferSize
	}
	err := cmp.Or(
		atLeast(MemorySize, o.MemorySize, minMemorySize),
		atLeast(GlobalBufferSize, o.GlobalBufferSize, minGlobalBufferSize),
		atLeast(BufferCount, o.BufferCount, minBufferCount),
		atLeast(ThreadBufferSize, o.ThreadBufferSize, minThreadBufferSize),
		atMost(MemorySize, o.MemorySize, maxSize),
		atMost(GlobalBufferSize, o.GlobalBufferSize, largestBuffer),
		atMost(ThreadBufferSize, o.ThreadBufferSize, largestBuffer),
		holds(MemorySize, o.MemorySize, GlobalBufferSize, o.GlobalBufferSize),
		holds(GlobalBufferSize, o.GlobalBufferSize, ThreadBufferSize, o.ThreadBufferSize),
	)
	if err == nil && rules == RulesCurrent {
		err = holds(MemorySize, o.MemorySize, ThreadBufferSize, o.ThreadBufferSize)
	}
	if err != nil || o.GlobalBufferSize == nil || o.BufferCount == nil {
		return err
	}
	total, err := multiply(*o.GlobalBufferSize, *o.BufferCount)
	if err == nil && total < minMemorySize {
		return fmt.Errorf("%s %v times %s %d is %v, below the minimum memory of %v; raise one of them",
			GlobalBufferSize, *o.GlobalBufferSize, BufferCount, *o.BufferCount, total, minMemorySize)
	}
	return err
}

// checkSizes makes the checks that current JVMs added after the sizer.
func checkSizes(s Sizes, rules Rules) error {
	switch {
	case rules == Rules2018:
		return nil
	case s.BufferCount < minBufferCount:
		return fmt.Errorf("%s %v holds only one global buffer and the minimum is %d; "+
			"raise it or ask for smaller buffers",
			MemorySize, s.MemorySize, minBufferCount)
	case s.GlobalBufferSize < s.ThreadBufferSize:
		return fmt.Errorf("%s comes to %v, smaller than %s %v; raise %s or lower %s",
			GlobalBufferSize, s.GlobalBufferSize, ThreadBufferSize, s.ThreadBufferSize, MemorySize, BufferCount)
	}
	return nil
}

func atLeast[T ~int64](option Option, value *T, limit T) error {
	if value != nil && *value < limit {
		return fmt.Errorf("%s %v is below the minimum of %v", option, *value, limit)
	}
	return nil
}

func atMost(option Option, value *units.Bytes, limit units.Bytes) error {
	if value != nil && *value > limit {
		return fmt.Errorf("%s %v is above the maximum of %v", option, *value, limit)
	}
	return nil
}

func holds(outer Option, outerSize *units.Bytes, inner Option, innerSize *units.Bytes) error {
	if outerSize != nil && innerSize != nil && *innerSize > *outerSize {
		return fmt.Errorf("%s %v is larger than %s %v, which must hold it", inner, *innerSize, outer, *outerSize)
	}
	return nil
}

func multiply(size units.Bytes, count int64) (units.Bytes, error) {
	if count > int64(maxSize/size) {
		return 0, fmt.Errorf("%d global buffers of %v are more memory than a JVM can address", count, size)
	}
	return size * units.Bytes(count), nil
}
