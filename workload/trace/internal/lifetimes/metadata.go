package lifetimes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// facts are what the comment lines of version 3 say. They may stand anywhere in a file.
type facts struct {
	jvm ergonomics.Environment
	// layout is that of the sizes, and ownLayout that of the program's own command line.
	layout, ownLayout Layout
	// explicit has, for each System.gc(), the number of rows that were born before it.
	explicit []int
	// latestExplicit is the line that names the latest row.
	latestExplicit struct{ row, line int }
	cleared        int
	pointers       pointerLines
	// err is the first faulty line. In an older version, such a line is a comment like any other.
	err *textio.Error
}

// add takes a comment's key and value, and ignores any that it does not know.
func (f *facts) add(key, value string, line int) {
	var err error
	switch key {
	case "gc":
		err = f.addExplicit(value, line)
	case "jdk":
		f.jvm.JDK, err = wholeFrom(1, value)
	case "processors":
		f.jvm.Machine.Processors, err = wholeFrom(1, value)
	case "memory":
		f.jvm.Machine.Memory, err = units.ParseBytes(value)
	case "collector":
		f.jvm.Collector = strings.ToLower(strings.Map(printable, value))
	case "layout":
		f.layout, err = parseLayout(value)
	case "own-layout":
		f.ownLayout, err = parseLayout(value)
	case "cleared-references":
		f.cleared, err = wholeFrom(0, value)
	default:
		err = f.pointers.add(key, value, line)
	}
	if err != nil && f.err == nil {
		f.err = &textio.Error{Line: line, Err: fmt.Errorf("%s: %w", key, err)}
	}
}

// JVMOf returns the JVM and the layout of the program's own command line, from the start of a recording.
// They are zero if the text does not say.
func JVMOf(head []byte) (ergonomics.Environment, Layout) {
	var f facts
	described := false
	for line := range bytes.Lines(head[:bytes.LastIndexAny(head, "\r\n")+1]) {
		key, value, _ := metadata(line)
		if key == markerKey || key == "version" {
			version, _ := strconv.Atoi(value)
			described = version >= 3
		}
		f.add(key, value, 0)
	}
	if !described || f.err != nil { // reading the whole recording reports the fault
		return ergonomics.Environment{}, Layout{}
	}
	return f.jvm, cmp.Or(f.ownLayout, f.layout)
}

func wholeFrom(least int, text string) (int, error) {
	number, err := strconv.ParseInt(text, 10, 0)
	if err != nil || number < int64(least) {
		return 0, fmt.Errorf("%.30q is not a whole number from %d up", text, least)
	}
	return int(number), nil
}

func (f *facts) addExplicit(value string, line int) error {
	row, err := wholeFrom(0, value)
	switch {
	case err != nil:
		return err
	case len(f.explicit) == MaxRows:
		return fmt.Errorf("the recording has more than the limit of %d calls of System.gc()", MaxRows)
	case row > f.latestExplicit.row:
		f.latestExplicit.row, f.latestExplicit.line = row, line
	}
	f.explicit = append(f.explicit, row)
	return nil
}

func parseLayout(text string) (Layout, error) {
	var l Layout
	_, err := fmt.Sscanf(strings.ToLower(text), "header=%d array-header=%d reference=%d alignment=%d",
		&l.Header, &l.ArrayHeader, &l.Reference, &l.Alignment)
	if err != nil {
		return l, errors.New("write it as in: header=12 array-header=16 reference=4 alignment=8")
	}
	return l, l.Validate()
}

// applyFacts checks the comment lines against the rows, and gives the recording what they say.
func (r *reader) applyFacts(to *Recording) error {
	f := &r.facts
	if f.err != nil {
		f.err.File = r.text.Name()
		return f.err
	}
	if latest := f.latestExplicit; latest.row > r.rows.len {
		return textio.Errorf(r.text.Name(), latest.line,
			"gc: it comes after %d rows, but the recording has %d; rows are missing", latest.row, r.rows.len)
	}
	if line, err := f.pointers.resolve(r.rows.len); err != nil {
		return &textio.Error{File: r.text.Name(), Line: line, Err: err}
	}
	if f.pointers.measured {
		to.pointers = &f.pointers
	}
	slices.Sort(f.explicit)
	to.explicit, to.JVM = f.explicit, f.jvm
	to.layout, to.OwnLayout = cmp.Or(f.layout, usualLayout), cmp.Or(f.ownLayout, f.layout, usualLayout)
	to.others = &variants{recordings: map[variant]*Recording{}}
	if f.cleared > 0 {
		r.warn("recording cleared about %d weak references early; if the program keeps a cache in them, "+
			"it allocated more than it does alone", f.cleared)
	}
	return nil
}
