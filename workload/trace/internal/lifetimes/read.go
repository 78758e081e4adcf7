package lifetimes

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/units"
)

// newestVersion is the newest format that this package reads.
const newestVersion = 3

// maxLines leaves room for several comment lines to every row.
const maxLines = 8 * MaxRows

type reader struct {
	text     *textio.Reader
	version  int
	cells    cellParser
	names    siteNames
	facts    facts
	rows     rowList
	partial  bool
	warnings []string
	// unfinished is set while the last row looks cut short: no line end, and not the recorder's
	// three decimals although the row before had them.
	unfinished, wasPlain bool
}

// Read parses a whole recording.
func Read(text *textio.Reader) (*Recording, error) {
	r := &reader{text: text, version: 1, names: siteNames{}}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	if err := r.readRows(); err != nil {
		return nil, err
	}
	r.rows.sort()
	end, err := r.checkClock()
	if err != nil {
		return nil, err
	}
	checkpoints := checkpointsOf(&r.rows)
	if err := r.checkEnd(end, checkpoints); err != nil {
		return nil, err
	}
	recording := &Recording{name: text.Name(), version: r.version, CheckpointGap: medianGap(checkpoints)}
	if r.version >= 3 {
		if err := r.applyFacts(recording); err != nil {
			return nil, err
		}
	}
	recording.fill(&r.rows, checkpoints, end, r.cells.header)
	if r.cells.header.has(siteColumn) {
		var unnamed int
		if recording.sites, unnamed = r.names.of(recording.origins, recording.pointers); unnamed > 0 {
			r.warn("the lines that name %s are missing, so those go by their numbers", prose.Count(unnamed, "site"))
		}
	}
	recording.Warnings = r.warnings
	return recording, nil
}

// skip deals with a blank line or a comment, and reports whether the line was one.
func (r *reader) skip(line []byte) (bool, error) {
	key, value, isComment := metadata(line)
	switch key {
	case markerKey, "version":
		number, err := strconv.Atoi(value)
		if err != nil || number < 1 {
			return true, r.text.Errorf("%.20q is not a format version; write 1 to %d", value, newestVersion)
		}
		if number > newestVersion {
			return true, r.text.Errorf("the recording has format version %d, newer than the version %d that this "+
				"regionsim reads; upgrade regionsim", number, newestVersion)
		}
		r.version = number
	case "partial":
		if !r.partial {
			r.warn("the recording is partial (%.80q), so it covers only the start of the program", value)
		}
		r.partial = true
	default:
		r.names.add(key, value)
		r.facts.add(key, value, r.text.Line())
	}
	return isComment || isBlank(line), nil
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, r.text.Name()+": "+fmt.Sprintf(format, args...))
}

func (r *reader) readHeader() error {
	for titles := 0; titles <= maxTitleLines && r.text.Scan(); {
		r.noticeLostVersion(r.text.Bytes())
		if h := parseHeader(r.text.Bytes(), r.version); h.isHeader() {
			r.cells = cellParser{header: h, decimalComma: h.separator == ';'}
			if err := h.check(); err != nil {
				return r.text.Errorf("%w", err)
			}
			return nil
		}
		skipped, err := r.skip(r.text.Bytes())
		if err != nil {
			return err
		}
		if !skipped {
			titles++
		}
	}
	return cmp.Or(r.text.Err(), textio.Errorf(r.text.Name(), 0,
		"no header; a recording starts with the line birth,death,size,count"))
}

// noticeLostVersion takes a header with all the columns of version 3 for that version. A program that
// reads tables, such as pandas or R, drops the comment lines, and the version with them.
func (r *reader) noticeLostVersion(line []byte) {
	if h := parseHeader(line, 3); r.version == 1 && h.isHeader() && !slices.Contains(h.position[:], -1) {
		r.version = 3
		r.warn("the line \"# %s: 3\" is missing from the top; if other comment lines were lost too, "+
			"so were the JVM, the pointers and the calls of System.gc()", markerKey)
	}
}

func (r *reader) readRows() error {
	plain := r.cells.header.isPlain()
	for r.text.Scan() {
		next, ok := row{}, false
		if plain {
			line := r.text.Bytes()
			length := next.parsePlain(line, r.cells.header.cells)
			ok = length > 0 && length == len(line)
		}
		if r.text.Line() > maxLines {
			return r.text.Errorf("the recording has more than the limit of %d lines", maxLines)
		}
		next.line = int32(r.text.Line())
		if ok {
			r.cells.decimalComma = false
		} else if isRow, err := r.readCells(&next); err != nil {
			return err
		} else if !isRow {
			continue
		}
		if err := next.check(); err != nil {
			return &textio.Error{File: r.text.Name(), Line: int(next.line), Err: err}
		}
		if r.rows.len == MaxRows {
			return r.text.Errorf("the recording has more than the limit of %d rows; record with a larger sampling "+
				"interval", MaxRows)
		}
		r.unfinished, r.wasPlain = r.wasPlain && !ok && !bytes.HasSuffix(r.text.Raw(), []byte("\n")), ok
		r.rows.add(&next)
		if ok {
			r.readPlainRows()
		}
	}
	if r.text.Err() == nil && r.rows.len == 0 {
		return textio.Errorf(r.text.Name(), 0,
			"the recording has no rows; the program may have ended before the first sample")
	}
	return r.text.Err()
}

// readPlainRows takes as many of the recorder's own lines as are at hand, straight from the buffer.
// It leaves any other line, and any fault, to readRows.
func (r *reader) readPlainRows() {
	text := r.text.Buffered()
	rest, next, cells := text, row{line: int32(r.text.Line())}, r.cells.header.cells
	for r.rows.len < MaxRows {
		length := next.parsePlain(rest, cells)
		if length == 0 || length == len(rest) || rest[length] != '\n' || next.check() != nil {
			break
		}
		next.line++
		r.rows.add(&next)
		rest = rest[length+1:]
	}
	r.text.Skip(len(text)-len(rest), int(next.line)-r.text.Line())
}

// readCells reads a line that is not a plain row, and reports whether it is a row at all.
func (r *reader) readCells(next *row) (bool, error) {
	line, number := r.text.Bytes(), int(next.line)
	if skipped, err := r.skip(line); skipped {
		return false, err
	}
	if r.opensQuote(line) { // a cell of some other column has a line break in it
		line = slices.Clone(line)
		for open := true; open; open = bytes.Count(r.text.Bytes(), []byte(`"`))%2 == 0 {
			if len(line) > textio.MaxLine || !r.text.Scan() {
				return false, cmp.Or(r.text.Err(),
					textio.Errorf(r.text.Name(), number, "a quote is never closed; the row is torn or cut off"))
			}
			line = append(append(line, ' '), r.text.Bytes()...)
		}
	}
	parsed, err := r.cells.parse(line)
	switch {
	case err == nil:
		*next, next.line = parsed, int32(number)
		return true, nil
	case parseHeader(line, r.version).position == r.cells.header.position: // printed again at the top of a page
		return false, nil
	}
	return false, &textio.Error{File: r.text.Name(), Line: number, Err: err}
}

// opensQuote reports whether the line ends inside a quoted cell.
func (r *reader) opensQuote(line []byte) bool {
	opening := []byte{byte(r.cells.header.separator), '"'}
	return bytes.Count(line, []byte(`"`))%2 == 1 && (line[0] == '"' || bytes.Contains(line, opening))
}

// checkClock uses the births, which the other columns imply, to catch rows that were lost, repeated
// or rounded. It returns the clock after the last row.
func (r *reader) checkClock() (units.Bytes, error) {
	clock, slack := 0.0, 0.0
	for next := range r.rows.all() {
		if math.Abs(float64(next.birth)-clock) > slack {
			return 0, textio.Errorf(r.text.Name(), int(next.line),
				"the birth is %d, but size times count of the rows before it comes to %.0f; "+
					"rows are missing or repeated, or numbers were rounded", next.birth, clock)
		}
		// Both births are rounded to a byte, and the count to three decimals.
		clock, slack = float64(next.birth)+next.bytes(), 2+float64(next.size)/1000
	}
	return units.Bytes(clock + slack), nil
}

// checkEnd notices a recording that has lost its last rows: it tells of deaths after its own end.
func (r *reader) checkEnd(end units.Bytes, checkpoints []units.Bytes) error {
	if len(checkpoints) == 0 || checkpoints[len(checkpoints)-1] <= end || r.partial {
		return nil
	}
	last := checkpoints[len(checkpoints)-1]
	if r.unfinished {
		return r.text.Errorf("the recording is cut off: it ends within this row, at clock %s, but has deaths up to %s",
			end.Rounded(), last.Rounded())
	}
	r.warn("the recording seems cut off after line %d: its rows end at clock %s, but it has deaths up to %s",
		r.text.Line(), end.Rounded(), last.Rounded())
	return nil
}
