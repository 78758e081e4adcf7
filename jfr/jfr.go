// Package jfr owns the sizing of JDK Flight Recorder's memory. From any of the 16 combinations of
// memorysize, globalbuffersize, numglobalbuffers and threadbuffersize it derives all four, as
// HotSpot does at start-up, and says what it adjusted and why.
package jfr

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/units"
)

// Option is the name of a memory option in -XX:FlightRecorderOptions.
type Option string

// The four memory options.
const (
	MemorySize       Option = "memorysize"
	GlobalBufferSize Option = "globalbuffersize"
	BufferCount      Option = "numglobalbuffers"
	ThreadBufferSize Option = "threadbuffersize"
)

// Options holds the memory options that were given. Which ones are nil decides how the rest are
// derived, so giving an option its default value is not the same as leaving it out.
type Options struct {
	MemorySize       *units.Bytes
	GlobalBufferSize *units.Bytes
	BufferCount      *int64
	ThreadBufferSize *units.Bytes
}

// Rules names a version of HotSpot's sizer and of the checks around it.
type Rules string

// The rule sets.
const (
	// RulesCurrent is what JDK 17 and 25 do.
	RulesCurrent Rules = "current"
	// Rules2018 is the sizer as first published, with JDK 11.
	Rules2018 Rules = "2018"
)

// Config describes the JVM. The zero value is a current one with 4k pages.
type Config struct {
	// PageSize is the operating system's page, a power of two from 4k to 1g.
	PageSize units.Bytes
	Rules    Rules
}

// Sizes is what the recorder allocates. MemorySize is BufferCount times GlobalBufferSize, and every
// size is a whole number of pages.
type Sizes struct {
	MemorySize       units.Bytes `json:"memory_size"`
	GlobalBufferSize units.Bytes `json:"global_buffer_size"`
	BufferCount      int64       `json:"buffer_count"`
	ThreadBufferSize units.Bytes `json:"thread_buffer_size"`
	// Adjustments lead, in order, from the options given and the defaults to the four figures.
	Adjustments []Adjustment `json:"adjustments"`
}

// Adjustment is one change to an option's value: bytes, or buffers for [BufferCount].
type Adjustment struct {
	Option Option `json:"option"`
	From   int64  `json:"from"`
	To     int64  `json:"to"`
	Reason string `json:"reason"`
}

// String returns the adjustment as one line.
func (a Adjustment) String() string {
	return fmt.Sprintf("%s %s -> %s: %s", a.Option, a.Option.spell(a.From), a.Option.spell(a.To), a.Reason)
}

func (o Option) spell(value int64) string {
	if o == BufferCount {
		return fmt.Sprint(value)
	}
	return units.Bytes(value).String()
}

// Size returns the memory that a JVM started with the options would give its recorder. It returns
// an error where that JVM would refuse to start, fail an assertion or divide by zero.
func Size(options Options, config Config) (Sizes, error) {
	config = Config{PageSize: cmp.Or(config.PageSize, minPageSize), Rules: cmp.Or(config.Rules, RulesCurrent)}
	if !slices.Contains([]Rules{RulesCurrent, Rules2018}, config.Rules) {
		return Sizes{},
			fmt.Errorf("there are no rules named %.40q; use %s or %s", config.Rules, RulesCurrent, Rules2018)
	}
	if page := config.PageSize; !page.IsPowerOfTwo() || page < minPageSize || page > maxPageSize {
		return Sizes{},
			fmt.Errorf("the page size %v must be a power of two from %v to %v", page, minPageSize, maxPageSize)
	}
	if err := checkOptions(options, config.Rules); err != nil {
		return Sizes{}, err
	}
	sizes, err := derive(options, config)
	if err != nil {
		return Sizes{}, err
	}
	if err := checkSizes(sizes, config.Rules); err != nil {
		return Sizes{}, err
	}
	return sizes, nil
}
