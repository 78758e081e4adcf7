package lifetimes

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/units"
)

// Limits, far above what a recorder writes.
const (
	// MaxRows is 128 GiB of allocation at the recorder's default interval.
	MaxRows     = 1 << 25
	maxCount    = 1e9
	maxRowBytes = units.TiB
	maxClock    = units.Bytes(1) << 53 // a float64, and so a spreadsheet, is exact up to here
)

// row is a sampled object, standing for count like it.
type row struct {
	birth, death, size units.Bytes
	count              float64
	origin
	shape
	line, kind int32
}

// bytes is how far the row moves the recording's clock.
func (r *row) bytes() float64 { return float64(float64(r.size) * r.count) }

func (r *row) check() error {
	switch {
	case r.size == 0:
		return errors.New("the size is 0; an object has at least one byte")
	case r.count == 0:
		return errors.New("the count is 0; a row stands for at least one object")
	case r.count > maxCount:
		return fmt.Errorf("the count %g is past the limit of %g for one row", r.count, float64(maxCount))
	case r.size > maxRowBytes || r.bytes() > float64(maxRowBytes):
		return fmt.Errorf("size times count is past the limit of %s for one row", maxRowBytes.Rounded())
	case 4*units.Bytes(r.slots)+units.Bytes(r.padding) > r.size:
		return fmt.Errorf("%d slots and %d bytes of padding do not fit in the size, %d", r.slots, r.padding, r.size)
	case r.death < r.birth:
		return fmt.Errorf("the death, %d, is before the birth, %d; leave it empty for an object that never died",
			r.death, r.birth)
	}
	return nil
}

// parsePlain reads the start of a text as the recorder writes a row, many times faster than
// [cellParser]. It returns the row's length, or 0 if it is not one.
func (r *row) parsePlain(text []byte, cells int) (length int) {
	const most = 15 // digits, so that a float64 is exact
	birth, a := digitsAt(text, 0)
	death, b := digitsAt(text, a+1)
	size, c := digitsAt(text, b+1)
	whole, d := digitsAt(text, c+1)
	thousandths, end := digitsAt(text, d+1)
	if end != d+4 || text[a] != ',' || text[b] != ',' || text[c] != ',' || text[d] != '.' ||
		a == 0 || c == b+1 || d == c+1 || max(a, b-a-1, c-b-1, d-c+2) > most {
		return 0
	}
	if b == a+1 {
		death = heap.Never
	}
	r.birth, r.death, r.size, r.count = birth, death, size, float64(1000*whole+thousandths)/1000
	if cells > int(siteColumn) {
		end = r.parsePlainOrigin(text, end)
	}
	if cells > int(slotsColumn) && end > 0 {
		end = r.parsePlainShape(text, end)
	}
	return end
}

func (r *row) parsePlainOrigin(text []byte, at int) (length int) {
	const most = 8 // digits, so that neither number overflows
	thread, a := digitsAt(text, at+1)
	site, end := digitsAt(text, a+1)
	if end == a+1 || a == at+1 || text[at] != ',' || text[a] != ',' ||
		max(a-at, end-a) > most || thread >= heap.MaxThreads || site >= maxSites {
		return 0
	}
	r.origin = origin{site: int32(site), thread: uint16(thread)}
	return end
}

func (r *row) parsePlainShape(text []byte, at int) (length int) {
	const most = 9 // digits, so that no number overflows
	slots, a := digitsAt(text, at+1)
	array, b := digitsAt(text, a+1)
	padding, end := digitsAt(text, b+1)
	if end == b+1 || b != a+2 || a == at+1 || text[at] != ',' || text[a] != ',' || text[b] != ',' ||
		max(a-at, end-b) > most || array > 1 || padding >= mostOverhead {
		return 0
	}
	r.shape = shape{slots: int32(slots), padding: uint8(padding), array: array == 1}
	return end
}

// digitsAt reads the digits from an offset, and returns where they end.
func digitsAt(text []byte, at int) (number units.Bytes, end int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		number = 10*number + units.Bytes(text[at]-'0')
	}
	return number, at
}

func splitCells(line []byte, separator rune) ([]string, error) {
	if !bytes.ContainsRune(line, '"') {
		return strings.Split(string(line), string(separator)), nil
	}
	reader := csv.NewReader(bytes.NewReader(line))
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, separator != '\t'
	return reader.Read()
}

// cellParser reads a row as a spreadsheet may have saved it.
type cellParser struct {
	header header
	// decimalComma is learnt from the counts, the one column that has fractions.
	decimalComma bool
}

func (p *cellParser) parse(line []byte) (r row, err error) {
	cells, err := splitCells(line, p.header.separator)
	if err != nil {
		return r, err
	}
	var text [len(columnNames)]string
	for c, position := range p.header.position {
		switch {
		case position < 0:
			text[c] = "0"
		case position < len(cells):
			text[c] = strings.TrimSpace(cells[position])
		case column(c) != deathColumn:
			return r, fmt.Errorf("the row ends before its %s; it is torn or cut off", columnNames[c])
		}
	}
	if len(cells) > p.header.cells && !isBlank([]byte(strings.Join(cells[p.header.cells:], ""))) {
		return r, fmt.Errorf("the row has %d cells and the header %d; "+
			"it is torn, or a number has a comma and no quotes", len(cells), p.header.cells)
	}
	if mark := strings.LastIndexAny(text[countColumn], ".,"); mark >= 0 {
		p.decimalComma = text[countColumn][mark] == ','
	}
	r.death = heap.Never
	if r.count, err = p.number(countColumn, text[countColumn]); err != nil {
		return r, err
	}
	for c, value := range [...]*units.Bytes{&r.birth, &r.death, &r.size} {
		if column(c) == deathColumn && (text[c] == "" || text[c] == "NA") {
			continue
		}
		if *value, err = p.whole(column(c), text[c]); err != nil {
			return r, err
		}
	}
	if r.origin, err = p.origin(text[threadColumn], text[siteColumn]); err != nil {
		return r, err
	}
	r.shape, err = p.shape(text[slotsColumn:])
	return r, err
}

// shape reads the slots, array and padding cells.
func (p *cellParser) shape(text []string) (shape, error) {
	values := [...]units.Bytes{math.MaxInt32, 1, mostOverhead - 1} // at first, the most that each may be
	for i, most := range values {
		c := slotsColumn + column(i)
		value, err := p.whole(c, text[i])
		if err != nil {
			return shape{}, err
		}
		if value > most {
			return shape{}, fmt.Errorf("the %s cell is %d, but may be at most %d", columnNames[c], value, most)
		}
		values[i] = value
	}
	return shape{slots: int32(values[0]), array: values[1] == 1, padding: uint8(values[2])}, nil
}

func (p *cellParser) origin(threadText, siteText string) (origin, error) {
	thread, err := p.whole(threadColumn, threadText)
	if err != nil {
		return origin{}, err
	}
	site, err := p.whole(siteColumn, siteText)
	if err == nil && (thread >= heap.MaxThreads || site >= maxSites) {
		err = fmt.Errorf("threads are numbered up to the limit of %d, and sites up to %d",
			heap.MaxThreads-1, maxSites-1)
	}
	return origin{site: int32(site), thread: uint16(thread)}, err
}

var (
	withDecimalPoint = lazy.Regexp(`^\+?(\d+|\d{1,3}([,' \x{a0}\x{202f}]\d{3})+)(\.\d*)?([eE][-+]?\d{1,3})?$`)
	withDecimalComma = lazy.Regexp(`^\+?(\d+|\d{1,3}([.' \x{a0}\x{202f}]\d{3})+)(,\d*)?([eE][-+]?\d{1,3})?$`)
	fromDecimalPoint = strings.NewReplacer(",", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
	fromDecimalComma = strings.NewReplacer(",", ".", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
)

// number reads a number that may have its digits in groups of three.
func (p *cellParser) number(c column, text string) (float64, error) {
	if value, err := strconv.ParseUint(text, 10, 53); err == nil {
		return float64(value), nil
	}
	pattern, normal := withDecimalPoint, fromDecimalPoint
	if p.decimalComma {
		pattern, normal = withDecimalComma, fromDecimalComma
	}
	switch {
	case text == "":
		return 0, fmt.Errorf("the %s is empty; the row is torn or cut off", columnNames[c])
	case pattern().MatchString(strings.TrimPrefix(text, "-")) && text[0] == '-':
		return 0, fmt.Errorf("the %s, %.30s, is negative", columnNames[c], text)
	case !pattern().MatchString(text):
		return 0, fmt.Errorf("the %s, %.30q, is not a number", columnNames[c], text)
	}
	value, err := strconv.ParseFloat(normal.Replace(text), 64)
	if err != nil || c != countColumn && value >= float64(maxClock) {
		return 0, fmt.Errorf("the %s, %.30s, is too large", columnNames[c], text)
	}
	return value, nil
}

func (p *cellParser) whole(c column, text string) (units.Bytes, error) {
	value, err := p.number(c, text)
	switch {
	case err != nil:
		return 0, err
	case strings.ContainsAny(text, "eE"):
		return 0, fmt.Errorf("the %s, %.30s, is in scientific notation, which drops digits; "+
			"format the column as whole numbers", columnNames[c], text)
	case value != float64(int64(value)):
		return 0, fmt.Errorf("the %s, %.30s, is not a whole number; write it without separators", columnNames[c], text)
	}
	return units.Bytes(value), nil
}
