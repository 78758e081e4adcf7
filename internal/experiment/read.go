package experiment

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
)

var fingerprintPattern = lazy.Regexp(`^x[0-9a-f]{16}$`)

// ReadFile reads a sweep file, whole or partial. An empty file gives a table with no header.
func ReadFile(path string) (*Table, error) {
	in, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return read(in)
}

func read(in *textio.Reader) (*Table, error) {
	t := &Table{name: in.Name(), lines: map[int]string{}}
	for in.Scan() {
		var err error
		switch line := strings.TrimRight(in.Text(), ", "); {
		case strings.Trim(line, `," `) == "":
		case t.header == nil:
			err = t.readHeader(line)
		case isPartialMark(line):
			t.partial = true
		default:
			err = t.readRow(line)
			if errors.Is(err, errShortRow) && !bytes.HasSuffix(in.Raw(), []byte("\n")) {
				t.partial, err = true, nil // the sweep was killed as it wrote this row
			}
		}
		if errors.Is(err, errColumnOrder) {
			return nil, textio.Errorf(t.name, 1, "%w", err)
		}
		if err != nil {
			return nil, in.Errorf("%w", err)
		}
	}
	if in.Err() == nil && t.header != nil && t.Len() == 0 {
		if err := checkHeader(t.header); err != nil {
			return nil, textio.Errorf(t.name, 1, "%w", err)
		}
	}
	return t, in.Err()
}

// isPartialMark tells the mark from a row whose first value happens to start like it.
func isPartialMark(line string) bool {
	line = strings.Trim(line, `," `)
	return strings.HasPrefix(line, partialMark) && !strings.Contains(line, ",")
}

// readHeader checks only what every version shares. The rest waits until a row has told its version.
func (t *Table) readHeader(line string) error {
	t.header, _ = decodeLine(strings.ToLower(line))
	for i := slices.Index(t.header, outcomeColumn) + 1; i < len(t.header); i++ {
		t.header[i] = strings.ReplaceAll(t.header[i], " ", "_") // a figure is matched by its name
	}
	switch {
	case slices.Contains(t.header, versionColumn):
		return nil
	case strings.Contains(line, outcomeColumn) && strings.ContainsAny(line, ";\t"):
		return errors.New("the columns are not separated by commas; " +
			"a spreadsheet may have changed the numbers too, so use the file as sweep wrote it")
	}
	return errNotSweep
}

const headerLayout = "the varied keys, seed, outcome, the figures, " +
	"model, min_heap_bytes, clairvoyant, source, settings, run, runs, version, experiment"

var (
	errNotSweep    = errors.New("this is not a sweep file, whose first line is the header: " + headerLayout)
	errColumnOrder = errors.New("the columns are not in the order of a sweep file: " + headerLayout)
	errShortRow    = errors.New("the row is cut short")
)

func checkHeader(header []string) error {
	seed, tail := slices.Index(header, seedColumn), len(header)-len(trailer)
	if seed < 0 || seed+2 > tail || header[seed+1] != outcomeColumn || !slices.Equal(header[tail:], trailer) {
		return errColumnOrder
	}
	// Whatever comes before the model is read as a figure.
	results := header[seed+2 : tail]
	for _, name := range statementColumns {
		if at := slices.Index(results, name); at >= 0 && !slices.Contains(results[:at+1], modelColumn) {
			return errColumnOrder
		}
	}
	figures := slices.Sorted(slices.Values(results))
	if len(slices.Compact(figures)) < len(figures) {
		return fmt.Errorf("%w; a figure is named twice", errColumnOrder)
	}
	return nil
}

func (t *Table) readRow(line string) error {
	cells, err := decodeLine(line)
	switch {
	case err != nil || len(cells) < len(t.header):
		return fmt.Errorf("%w, or a quote is out of place; delete the line, and sweep will run it again", errShortRow)
	case len(cells) > len(t.header):
		return fmt.Errorf("the row has %d cells but the header has %d; delete the line, and sweep will run it again",
			len(cells), len(t.header))
	}
	version, err := parseVersion(cells[slices.Index(t.header, versionColumn)])
	if err != nil {
		return err
	}
	if t.Len() == 0 {
		t.format = version
		if err := checkHeader(t.header); err != nil {
			return err
		}
	}
	if err := t.checkResults(cells); err != nil {
		return err
	}
	return t.addRow(cells)
}

func parseVersion(cell string) (int, error) {
	version, err := strconv.Atoi(cell)
	switch {
	case err != nil || version < 1:
		return 0, fmt.Errorf("version %.40q is not a format version", cell)
	case version > format:
		return 0, fmt.Errorf("the file has format version %d, newer than the version %d that this regionsim reads; "+
			"upgrade regionsim", version, format)
	}
	return version, nil
}

func (t *Table) checkResults(cells []string) error {
	outcome := len(t.keys()) + 1
	if _, err := strconv.ParseUint(cells[outcome-1], 10, 64); err != nil {
		return fmt.Errorf("seed %.40q is not a whole number", cells[outcome-1])
	}
	cells[outcome] = strings.ToLower(cells[outcome])
	if got := sim.Outcome(cells[outcome]); got != sim.OK && got != sim.OutOfMemory {
		return fmt.Errorf("outcome %.40q is neither %s nor %s", got, sim.OK, sim.OutOfMemory)
	}
	for i, name := range t.figures() {
		cell := cells[outcome+1+i]
		value, err := strconv.ParseFloat(cell, 64)
		if cell != "" && (err != nil || math.IsNaN(value) || math.IsInf(value, 0)) {
			return fmt.Errorf("%.40s is %.40q, which is not a number; use the file as sweep wrote it", name, cell)
		}
	}
	if t.modelOf(cells) < firstModel {
		return errors.New("the row does not say which model made it; use the file as sweep wrote it")
	}
	return nil
}

func (t *Table) addRow(cells []string) error {
	tail := cells[len(cells)-len(trailer):]
	run, _ := strconv.Atoi(tail[0])
	runs, _ := strconv.Atoi(tail[1])
	fingerprint := tail[3]
	if !fingerprintPattern().MatchString(fingerprint) {
		return fmt.Errorf("%w: %.40q is not an experiment's fingerprint", errShortRow, fingerprint)
	}
	if t.Len() == 0 {
		t.fingerprint, t.runs = fingerprint, runs
	}
	switch {
	case run < 1 || run > runs || runs > MaxRuns:
		return fmt.Errorf("run %.20q of %.20q is impossible: runs count from 1, and a sweep has at most %d",
			tail[0], tail[1], MaxRuns)
	case fingerprint != t.fingerprint || runs != t.runs:
		return errors.New("the row belongs to another experiment than the rows above it")
	case t.has(run):
		return fmt.Errorf("run %d is repeated; delete one of its rows", run)
	}
	if at := slices.Index(t.header, flagsColumn); at >= 0 {
		t.flagsChecksum = cmp.Or(t.flagsChecksum, cells[at])
	}
	t.noteModel(t.modelOf(cells))
	t.lines[run] = encodeLine(cells)
	return nil
}
