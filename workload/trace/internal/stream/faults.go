package stream

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/textio"
)

// linesShown is how many line numbers a warning lists.
const linesShown = 5

// Fault is a kind of flaw that real traces have and that a replay can go on after.
type Fault struct {
	// Name is a countable noun, such as "zombie reference".
	Name string
	// Meaning says what is wrong with the line, and Effect what the replay did about it.
	Meaning, Effect string
}

// Faults counts a trace's faults by kind.
type Faults struct {
	File string
	// Strict makes the first fault an error.
	Strict  bool
	tallies []tally
}

type tally struct {
	fault *Fault
	count int64
	lines []int
}

// Add counts a fault. It returns an error only when strict.
func (f *Faults) Add(fault *Fault, line int) error {
	if f.Strict {
		return textio.Errorf(f.File, line, "%s: %s; without strict mode it is only counted", fault.Name, fault.Meaning)
	}
	i := slices.IndexFunc(f.tallies, func(t tally) bool { return t.fault == fault })
	if i < 0 {
		i, f.tallies = len(f.tallies), append(f.tallies, tally{fault: fault})
	}
	t := &f.tallies[i]
	t.count++
	if len(t.lines) < linesShown {
		t.lines = append(t.lines, line)
	}
	return nil
}

// Warnings returns one message for each kind of fault, in the order of their first lines.
func (f *Faults) Warnings() []string {
	var warnings []string
	for _, t := range f.tallies {
		var lines []string
		for _, line := range slices.Sorted(slices.Values(t.lines)) {
			lines = append(lines, strconv.Itoa(line))
		}
		if t.count > linesShown {
			lines = append(lines, "...")
		}
		plural := "s"
		if t.count == 1 {
			plural = ""
		}
		warnings = append(warnings, fmt.Sprintf("%s: %d %s%s (line%s %s): %s; %s", f.File, t.count,
			t.fault.Name, plural, plural, strings.Join(lines, ", "), t.fault.Meaning, t.fault.Effect))
	}
	return warnings
}

// Blame puts an operation that the heap refused down to its line. Other errors, out-of-memory
// among them, are not the line's fault and pass unchanged.
func (f *Faults) Blame(line int, err error) error {
	if errors.Is(err, heap.ErrInvalid) {
		return &textio.Error{File: f.File, Line: line, Err: err}
	}
	return err
}
