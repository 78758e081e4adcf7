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

	// needed is the columns that every recording has.
	needed = int(threadColumn)
)

var columnNames = [...]string{"birth", "death", "size", "count", "thread", "site"}

// maxTitleLines is how many lines, comments and blanks apart, may stand above the header.
const maxTitleLines = 20

// layout is what a header says about the rows below it.
type layout struct {
	separator rune
	cells     int
	// position is where each column is, or -1.
	position [len(columnNames)]int
	found    int
	// commented is set when the line starts with #, as NumPy writes a header.
	commented bool
	repeated  string
}

// plainLayouts are what the recorder writes, in each version of the format.
var plainLayouts = []layout{
	{separator: ',', cells: 4, position: [...]int{0, 1, 2, 3, -1, -1}, found: needed},
	{separator: ',', cells: 6, position: [...]int{0, 1, 2, 3, 4, 5}, found: needed},
}

func (l layout) has(c column) bool { return l.position[c] >= 0 }

// parseHeader reads a line as a header, with whichever separator finds the most columns. In
// version 1, a column called thread or site is one of the user's own.
func parseHeader(line []byte, version int) layout {
	names := columnNames[:]
	if version < 2 {
		names = names[:needed]
	}
	var best layout
	for _, separator := range ",;\t|" {
		cells, err := splitCells(line, separator)
		if err != nil {
			continue
		}
		l := layout{separator: separator, cells: len(cells), position: [...]int{-1, -1, -1, -1, -1, -1}}
		for i, cell := range cells {
			switch c := slices.Index(names, strings.ToLower(strings.Trim(cell, "# \t\r\n\u00a0"))); {
			case c < 0:
			case l.position[c] >= 0:
				l.repeated = columnNames[c]
			case c >= needed:
				l.position[c] = i
			default:
				l.position[c] = i
				l.found++
			}
		}
		if l.found > best.found {
			best = l
		}
	}
	_, _, best.commented = metadata(line)
	return best
}

// isHeader tells a header, if a faulty one, from a title.
func (l layout) isHeader() bool {
	return l.found == needed || !l.commented && (l.found == 3 || l.found == 2 && l.position[birthColumn] >= 0)
}

func (l layout) check() error {
	if c := slices.Index(l.position[:needed], -1); c >= 0 {
		return fmt.Errorf("the header has no column %q; a recording needs birth, death, size and count", columnNames[c])
	}
	if l.repeated != "" {
		return fmt.Errorf("the header has two columns %q; remove or rename one", l.repeated)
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
		case titles == maxTitleLines, bytes.HasPrefix(line, []byte("description:")): // a scenario's may well list the columns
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
const cellTrim = " \t\r\n\",;"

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
