package lifetimes

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Pointers stand in comment lines, which name a sample, and the moment of its birth, by its row's number:
//
//	# holder 7: BORN LAST SITE TARGET...
//	# card: BORN CARDS ROW...
//
// A target is a row, or "h" and a holder's number.

const (
	// maxLinks is the limit on holders, on cards, and on their targets together.
	maxLinks = MaxRows
	// maxCardRate keeps a remembered set's count of cards far from overflow.
	maxCardRate = 1 << 16
)

// rowNumber counts a recording's rows from 0, in order of birth.
type rowNumber int32

// holderLine is an object that still referred to its targets when it died.
type holderLine struct {
	line       int
	number     int32
	born, last rowNumber
	site       int32
	holders    []int32
	rows       []rowNumber
}

// cardLine is a card that stands for rate like it, and into which a reference to each of the rows was written.
type cardLine struct {
	line int
	born rowNumber
	rate int32
	rows []rowNumber
}

// pointerLines is those lines of one file.
type pointerLines struct {
	// measured is set if the recorder looked for pointers, whether or not it found any.
	measured bool
	holders  []holderLine
	cards    []cardLine
	// links counts the lines and the numbers on them.
	links int
	// words is the present line's. The lines' lists are cut from the other two, as most are very short.
	words       []string
	holderSpace []int32
	rowSpace    []rowNumber
}

// add takes a comment's key and value, and ignores any that is not about pointers.
func (p *pointerLines) add(key, value string, line int) error {
	number, isHolder := strings.CutPrefix(key, "holder ")
	if key == "pointers" {
		p.measured = true
	}
	if !isHolder && key != "card" {
		return nil
	}
	p.words = slices.AppendSeq(p.words[:0], strings.FieldsSeq(value))
	words := p.words
	if p.links += 1 + len(words); p.links > maxLinks {
		return fmt.Errorf("the recording has more than the limit of %d holders, cards and links", maxLinks)
	}
	p.measured = true
	if isHolder {
		return p.addHolder(number, words, line)
	}
	return p.addCard(words, line)
}

// wordReader reads whole numbers, and keeps the first fault.
type wordReader struct{ err error }

func (w *wordReader) number(what, word string) int32 {
	value, err := strconv.ParseUint(word, 10, 31)
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("%s, %.30q, is not a whole number", what, word)
	}
	return int32(value)
}

func (w *wordReader) row(what, word string) rowNumber { return rowNumber(w.number(what, word)) }

func (p *pointerLines) addHolder(name string, words []string, line int) error {
	if len(words) < 3 {
		return errors.New("a holder needs the rows of its birth and of its last sign of life, and its site")
	}
	var w wordReader
	number := w.number("the holder's number", strings.TrimSpace(name))
	h := holderLine{line: line, number: number}
	h.born, h.last = w.row("the holder's birth", words[0]), w.row("its last row", words[1])
	h.site = w.number("its site", words[2])
	p.holderSpace, p.rowSpace = spaceFor(p.holderSpace, len(words)), spaceFor(p.rowSpace, len(words))
	for _, word := range words[3:] {
		if word[0] == 'h' || word[0] == 'H' {
			p.holderSpace = append(p.holderSpace, w.number("a target", word[1:]))
		} else {
			p.rowSpace = append(p.rowSpace, w.row("a target", word))
		}
	}
	h.holders, h.rows = slices.Clip(p.holderSpace), slices.Clip(p.rowSpace)
	switch {
	case w.err != nil:
		return w.err
	case h.last < h.born:
		return fmt.Errorf("the holder was last alive at row %d, before its birth at row %d", h.last, h.born)
	case h.site >= maxSites:
		return fmt.Errorf("sites are numbered up to the limit of %d", maxSites-1)
	}
	p.holders = append(p.holders, h)
	return nil
}

// spaceFor returns an empty list with room for so many numbers, after the last one if that has left enough.
func spaceFor[T any](last []T, numbers int) []T {
	const block = 4096
	if cap(last)-len(last) >= numbers {
		return last[len(last):]
	}
	return make([]T, 0, max(numbers, block))
}

func (p *pointerLines) addCard(words []string, line int) error {
	if len(words) < 3 {
		return errors.New("a card needs the row of its birth, the number of cards that it stands for, and a row that " +
			"was written")
	}
	var w wordReader
	c := cardLine{line: line, rows: make([]rowNumber, 0, len(words)-2)}
	c.born, c.rate = w.row("the card's birth", words[0]), w.number("the number of cards", words[1])
	for _, word := range words[2:] {
		c.rows = append(c.rows, w.row("a row that was written", word))
	}
	if w.err == nil && (c.rate == 0 || c.rate > maxCardRate) {
		return fmt.Errorf("a card stands for 1 to %d cards, not %d", maxCardRate, c.rate)
	}
	slices.Sort(c.rows)
	p.cards = append(p.cards, c)
	return w.err
}

// resolve checks that the lines speak of rows and holders that exist, and turns holders' numbers into
// indexes. With a fault it returns the line.
func (p *pointerLines) resolve(rows int) (line int, err error) {
	check := func(numbers ...rowNumber) error {
		for _, n := range numbers {
			if int(n) >= rows {
				return fmt.Errorf("there is no row %d, as the recording has %d and they count from 0; rows are "+
					"missing", n, rows)
			}
		}
		return nil
	}
	// A spreadsheet may have sorted the lines.
	slices.SortFunc(p.holders, func(a, b holderLine) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.line, b.line))
	})
	for i, h := range p.holders {
		if i > 0 && h.number == p.holders[i-1].number {
			return h.line, fmt.Errorf("holder %d has two lines", h.number)
		}
		if err := cmp.Or(check(h.last), check(h.rows...)); err != nil {
			return h.line, err
		}
		for i, number := range h.holders {
			place, known := p.placeOf(number)
			if !known {
				return h.line, fmt.Errorf("there is no line for holder %d; the recording is cut off, or lines are "+
					"missing", number)
			}
			h.holders[i] = int32(place)
		}
	}
	for _, c := range p.cards {
		if err := cmp.Or(check(c.born), check(c.rows...)); err != nil {
			return c.line, err
		}
	}
	return 0, nil
}

// placeOf finds a holder among the sorted lines.
func (p *pointerLines) placeOf(number int32) (place int, known bool) {
	if int(number) < len(p.holders) && p.holders[number].number == number { // as the recorder numbers them
		return int(number), true
	}
	return slices.BinarySearchFunc(p.holders, number, func(h holderLine, n int32) int {
		return cmp.Compare(h.number, n)
	})
}

// births returns how many holders and cards are born with each row, or nil if there are none.
func (p *pointerLines) births(rows int) []int32 {
	if len(p.holders)+len(p.cards) == 0 {
		return nil
	}
	counts := make([]int32, rows)
	for _, h := range p.holders {
		counts[h.born]++
	}
	for _, c := range p.cards {
		counts[c.born]++
	}
	return counts
}

// digest writes the lines, whatever their holders' numbers.
func (p *pointerLines) digest(out io.Writer) {
	fmt.Fprintln(out, "pointers")
	for _, h := range p.holders {
		fmt.Fprintln(out, h.born, h.last, h.site, h.holders, h.rows)
	}
	for _, c := range p.cards {
		fmt.Fprintln(out, c.born, c.rate, c.rows)
	}
}
