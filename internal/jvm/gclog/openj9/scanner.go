package openj9

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"time"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/units"
)

// scanner picks the start tags of the log out of lines of text. One decoder over the whole file
// would stop for good at the first "<" or "&" of the program's own, or where a cut file is joined to
// the next. So the decoder is given one tag at a time, and end tags are not needed: the log's order
// says what belongs to what.
type scanner struct {
	source  bytes.Reader
	decoder *xml.Decoder
	// open is a tag that the line before did not close, as a formatter may leave it.
	open []byte
}

// maxTag is far more than any tag that matters. Only a class path is longer.
const maxTag = 4096

// element is a start tag, or the name of one that could not be decoded.
type element struct {
	name    string
	attrs   []xml.Attr
	damaged bool
}

// opener matches the start of a tag that has attributes.
var opener = lazy.Regexp(`^<([a-z-]+)(?:\s+[\w-]+=|\s*$)`)

// scan calls take for each element in the line whose name is wanted.
func (s *scanner) scan(line []byte, wanted func(name []byte) bool, take func(element)) {
	if s.open != nil {
		line, s.open = append(append(s.open, ' '), line...), nil
	}
	for start := bytes.IndexByte(line, '<'); start >= 0; start = bytes.IndexByte(line, '<') {
		// No tag holds a "<", so damage never reaches past the next one.
		text, last := line[start:], true
		if next := bytes.IndexByte(text[1:], '<'); next >= 0 {
			text, last = text[:1+next], false
		}
		line = line[start+len(text):]
		m := opener().FindSubmatch(text)
		switch {
		case m == nil || !wanted(m[1]):
		case last && len(text) < maxTag && !bytes.Contains(text, []byte(">")):
			s.open = bytes.Clone(text)
		default:
			take(s.decode(string(m[1]), text))
		}
	}
}

func (s *scanner) decode(name string, text []byte) element {
	s.source.Reset(text)
	if s.decoder == nil {
		s.decoder = xml.NewDecoder(&s.source) // it reads a ByteReader without a buffer
	}
	token, err := s.decoder.RawToken()
	start, ok := token.(xml.StartElement)
	if err != nil || !ok {
		s.decoder = nil // it would repeat its error
		return element{name: name, damaged: true}
	}
	if read := text[:len(text)-s.source.Len()]; bytes.HasSuffix(read, []byte("/>")) {
		_, _ = s.decoder.RawToken() // the end that an empty element implies
	}
	return element{name: name, attrs: start.Attr}
}

func (e element) text(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// Numbers are bounded so that no sum or product can overflow.
const (
	sizeBits, countBits = 44, 31
	longest             = 1e10 // milliseconds
)

// size reads a decimal number, or the hexadecimal one of a header.
func (e element) size(name string) (units.Bytes, bool) {
	n, err := strconv.ParseUint(e.text(name), 0, sizeBits)
	if err != nil {
		return 0, false
	}
	return units.Bytes(n), true
}

func (e element) count(name string) (int, bool) {
	n, err := strconv.ParseUint(e.text(name), 10, countBits)
	if err != nil {
		return 0, false
	}
	return int(n), true
}

func (e element) millis(name string) (units.Millis, bool) {
	if ms, err := strconv.ParseFloat(e.text(name), 64); err == nil && 0 <= ms && ms < longest {
		return units.Millis(ms), true
	}
	return 0, false
}

// timestamp is local time, with no zone.
func (e element) timestamp() (units.Millis, bool) {
	t, err := time.Parse("2006-01-02T15:04:05", e.text("timestamp"))
	if err != nil {
		return 0, false
	}
	return units.Millis(t.UnixMilli()), true
}
