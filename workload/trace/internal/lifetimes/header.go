package lifetimes

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

type column int

const (
	birthColumn column = iota
	deathColumn
	sizeColumn
	countColumn
	threadColumn
	siteColumn
	slotsColumn
	arrayColumn
	paddingColumn

	// needed is the columns that every recording has.
	needed = int(threadColumn)
)

var columnNames = [...]string{"birth", "death", "size", "count", "thread", "site", "slots", "array", "padding"}

// columnsIn is how many of the columns each version of the format has.
var columnsIn = [...]int{1: needed, 2: int(slotsColumn), 3: len(columnNames)}

// maxTitleLines is how many lines, comments and blanks apart, may stand above the header.
const maxTitleLines = 20

// header is what the line of column names says about the rows below it.
type header struct {
	separator rune
	cells     int
	// position is where each column is, or -1.
	position [len(columnNames)]int
	found    int
	// commented is set when the line starts with #, as NumPy writes a header.
	commented bool
	repeated  string
}

// isPlain reports whether the header is one that the recorder writes, in some version of the format.
func (h header) isPlain() bool {
	for c, position := range h.position {
		if c < h.cells && position != c {
			return false
		}
	}
	return h.separator == ',' && !h.commented && slices.Contains(columnsIn[1:], h.cells)
}

func (h header) has(c column) bool { return h.position[c] >= 0 }

// parseHeader reads a line as a header, with whichever separator finds the most columns. A column that
// came with a later version of the format is one of the user's own.
func parseHeader(line []byte, version int) header {
	names := columnNames[:columnsIn[version]]
	var best header
	for _, separator := range ",;\t|" {
		cells, err := splitCells(line, separator)
		if err != nil {
			continue
		}
		h := header{separator: separator, cells: len(cells)}
		for c := range h.position {
			h.position[c] = -1
		}
		for i, cell := range cells {
			switch c := slices.Index(names, strings.ToLower(strings.Trim(cell, "# \t\r\n\u00a0"))); {
			case c < 0:
			case h.position[c] >= 0:
				h.repeated = columnNames[c]
			case c >= needed:
				h.position[c] = i
			default:
				h.position[c] = i
				h.found++
			}
		}
		if h.found > best.found {
			best = h
		}
	}
	_, _, best.commented = metadata(line)
	return best
}

// isHeader tells a header, if a faulty one, from a title.
func (h header) isHeader() bool {
	return h.found == needed || !h.commented && (h.found == 3 || h.found == 2 && h.position[birthColumn] >= 0)
}

func (h header) check() error {
	if c := slices.Index(h.position[:needed], -1); c >= 0 {
		return fmt.Errorf("the header has no column %q; a recording needs birth, death, size and count", columnNames[c])
	}
	if h.repeated != "" {
		return fmt.Errorf("the header has two columns %q; remove or rename one", h.repeated)
	}
	return nil
}

// Detect reports whether a text starts like a recording.
func Detect(head []byte) bool {
	titles := 0
	for line := range bytes.Lines(head) {
		key, _, isComment := metadata(line)
		switch {
		case isBlank(line):
		case key == markerKey, parseHeader(line, 1).isHeader():
			return true
		case isComment:
		case bytes.HasPrefix(line, []byte("description:")): // a scenario's may well list the columns
			return false
		case titles == maxTitleLines:
			return false
		default:
			titles++
		}
	}
	return false
}

// markerKey names the metadata line that gives the format's version.
const markerKey = "regionsim-recording"

// cellTrim is what a spreadsheet leaves around a lone cell.
const cellTrim = " \t\r\n\",;|"

func isBlank(line []byte) bool { return len(bytes.TrimLeft(line, cellTrim)) == 0 }

// metadata reads a comment line, which may have the form "# key: value".
func metadata(line []byte) (key, value string, isComment bool) {
	rest, isComment := bytes.CutPrefix(bytes.Trim(line, cellTrim), []byte("#"))
	if !isComment {
		return "", "", false
	}
	key, value, _ = strings.Cut(string(rest), ":")
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value), true
}
