// Package workload owns what the sources of mutator operations have in common. The sources are its
// subpackages: synthetic for a described program, script for one written out step by step, and
// trace for one that was recorded.
package workload

import "github.com/regionsim/regionsim/sim"

// Workload is one run's source of operations.
type Workload interface {
	sim.Workload
	// Progress returns the share of the workload that has run, from 0 to 1, or 0 when its length
	// is unknown. Any goroutine may call it during the run.
	Progress() float64
	// HasPointers reports whether its objects can refer to each other. If not, a run says nothing of
	// cards, remembered sets or the write barrier.
	HasPointers() bool
	// Warnings returns, after the run, what was wrong with the input without being fatal.
	Warnings() []string
}

// Linked is a [Workload] that may be a recording, with or without pointers.
type Linked interface {
	// IsSample reports whether one object stands for many, which then lie side by side and die together.
	// The holes that they leave are far fewer and larger than the program's.
	IsSample() bool
	// HasLinks reports whether its pointers are a sample, among objects whose deaths it knows. A run then
	// tells how much of what it copied was dead, and not how many stores there were.
	HasLinks() bool
}
