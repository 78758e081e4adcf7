package jfr

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// The defaults of jfrOptionSet.cpp.
const (
	defaultMemorySize       = 10 * units.MiB
	defaultGlobalBufferSize = 512 * units.KiB
	defaultBufferCount      = 20
	defaultThreadBufferSize = 8 * units.KiB
)

// maxPickedSize bounds a global buffer that the sizer picks itself (MAX_ADJUSTED_GLOBAL_BUFFER_SIZE).
const maxPickedSize = units.MiB

// A sizer is JfrMemorySizer, with a record of every change it makes.
type sizer struct {
	Sizes
	Config
}

// derive is the bare sizer, without the checks that the JVM makes before and after it.
func derive(given Options, config Config) (Sizes, error) {
	s := sizer{Config: config, Sizes: Sizes{
		MemorySize:       *cmp.Or(given.MemorySize, new(defaultMemorySize)),
		GlobalBufferSize: *cmp.Or(given.GlobalBufferSize, new(defaultGlobalBufferSize)),
		BufferCount:      *cmp.Or(given.BufferCount, new(int64(defaultBufferCount))),
		ThreadBufferSize: *cmp.Or(given.ThreadBufferSize, new(defaultThreadBufferSize)),
		Adjustments:      []Adjustment{},
	}}
	if err := atLeast(BufferCount, &s.BufferCount, 1); err != nil {
		return Sizes{}, err
	}
	if given.MemorySize != nil && given.GlobalBufferSize != nil && given.BufferCount != nil {
		if err := s.checkAgreement(); err != nil {
			return Sizes{}, err
		}
	}
	const whole = "rounded up to whole pages"
	set(&s, MemorySize, &s.MemorySize, s.MemorySize.AlignUp(s.PageSize), whole)
	set(&s, GlobalBufferSize, &s.GlobalBufferSize, s.GlobalBufferSize.AlignUp(s.PageSize), whole)
	set(&s, ThreadBufferSize, &s.ThreadBufferSize, s.ThreadBufferSize.AlignUp(s.PageSize), whole)
	err := s.applyRule(given)
	return s.Sizes, err
}

// checkAgreement refuses a memory size, buffer size and count that contradict each other.
func (s *sizer) checkAgreement() error {
	buffer := max(s.GlobalBufferSize, s.PageSize)
	if err := holds(GlobalBufferSize, &buffer, ThreadBufferSize, &s.ThreadBufferSize); err != nil {
		return err
	}
	total, err := multiply(buffer, s.BufferCount)
	if err == nil && total != s.MemorySize {
		return fmt.Errorf("the options are ambiguous: %s %v times %s %d is %v, but %s is %v; "+
			"leave one of the three out",
			GlobalBufferSize, buffer, BufferCount, s.BufferCount, total, MemorySize, s.MemorySize)
	}
	return err
}

// applyRule picks the rule for the combination of options given.
func (s *sizer) applyRule(given Options) error {
	memory, global := given.MemorySize != nil, given.GlobalBufferSize != nil
	count, thread := given.BufferCount != nil, given.ThreadBufferSize != nil
	var err error
	switch {
	case !memory && (global || !thread): // none, G, C, GC, GT, GCT
		return s.multiplyOut()
	case global: // MG, MGC, MGT, MGCT
		err = s.split()
	case memory && !count: // M, MT
		set(s, GlobalBufferSize, &s.GlobalBufferSize, pick(s.MemorySize).AlignUp(s.PageSize),
			"a power of two that suits a memory of "+s.MemorySize.String())
		s.fitThreadBuffer()
		return s.split()
	default: // MC, T, CT, MCT
		set(s, GlobalBufferSize, &s.GlobalBufferSize, max(s.PageSize, s.share()),
			fmt.Sprintf("a memory of %v shared among %d buffers, in whole pages", s.MemorySize, s.BufferCount))
		if err = s.split(); !thread {
			return err
		}
	}
	switch {
	case err != nil || s.ThreadBufferSize <= s.GlobalBufferSize:
		return err
	case !memory && s.Rules == RulesCurrent:
		return s.multiplyOut()
	}
	s.fitThreadBuffer()
	return s.split()
}

func (s *sizer) fitThreadBuffer() {
	set(s, GlobalBufferSize, &s.GlobalBufferSize, max(s.GlobalBufferSize, s.ThreadBufferSize),
		"a global buffer must hold a thread buffer")
}

// multiplyOut keeps the count and lets the memory size follow.
func (s *sizer) multiplyOut() error {
	s.fitThreadBuffer()
	total, err := multiply(s.GlobalBufferSize, s.BufferCount)
	set(s, MemorySize, &s.MemorySize, total, fmt.Sprintf("%d buffers of %v", s.BufferCount, s.GlobalBufferSize))
	return err
}

// split cuts the memory into as many global buffers as fit, and shares the rest among them.
func (s *sizer) split() error {
	if s.GlobalBufferSize > s.MemorySize {
		return fmt.Errorf("a buffer of %v does not fit in %s %v; raise %[2]s",
			s.GlobalBufferSize, MemorySize, s.MemorySize)
	}
	set(s, BufferCount, &s.BufferCount, int64(s.MemorySize/s.GlobalBufferSize),
		fmt.Sprintf("as many buffers of %v as fit in %v", s.GlobalBufferSize, s.MemorySize))
	set(s, GlobalBufferSize, &s.GlobalBufferSize, s.share(), "the pages left over are shared among the buffers")
	set(s, MemorySize, &s.MemorySize, s.GlobalBufferSize*units.Bytes(s.BufferCount),
		"pages that cannot be shared evenly are dropped")
	return nil
}

// share returns one buffer's part of the memory, rounded down to whole pages.
func (s *sizer) share() units.Bytes {
	return s.MemorySize / s.PageSize / units.Bytes(s.BufferCount) * s.PageSize
}

// pick returns a global buffer size that gives about 20 buffers and leaves little over.
func pick(memory units.Bytes) units.Bytes {
	low := defaultGlobalBufferSize
	if memory < defaultMemorySize {
		low = minGlobalBufferSize
	}
	size := min(max(memory/defaultBufferCount, low), maxPickedSize)
	size = 1 << (bits.Len64(uint64(size)) - 1)
	for size > low && memory%size >= size/2 {
		size /= 2
	}
	return size
}

func set[T ~int64](s *sizer, option Option, field *T, value T, reason string) {
	if *field != value {
		s.Adjustments = append(s.Adjustments, Adjustment{
			Option: option, From: int64(*field), To: int64(value), Reason: reason,
		})
		*field = value
	}
}
