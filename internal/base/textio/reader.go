package textio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

// MaxLine is the longest line, in bytes, that any input may have.
const MaxLine = 1 << 20

// maxTruncatedLine ends the wait for a newline that may never come.
const maxTruncatedLine = 128 << 20

// blockSize keeps a block in the processor's second-level cache while it is parsed.
const blockSize = 64 << 10

// Reader hands out the text of one input. Only [Reader.Progress] may be called concurrently.
type Reader struct {
	// Truncate keeps the end of a line past [MaxLine], where it would be an error. It suits input
	// that may follow another program's output, or the zeros that log rotation leaves.
	Truncate bool

	name    string
	source  *meter
	binary  *bufio.Reader
	text    io.Reader
	closers []io.Closer

	buf   []byte // buf[next:] is read but not yet handed out
	next  int
	end   error // why text has no more, io.EOF included
	err   error // what stopped Scan or ScanBlock, if not the end of the input
	token []byte
	line  int // of the token's first byte
	ended int // lines whose end has been handed out
}

// Name returns what messages call the input.
func (r *Reader) Name() string { return r.name }

// Binary returns the input decompressed but otherwise as it is, for a caller that looks for an archive.
// It starts at the top only until some text is read.
func (r *Reader) Binary() *bufio.Reader { return r.binary }

// Progress returns the share of a file that has been read, from 0 to 1. It stays 0 for a pipe.
func (r *Reader) Progress() float64 {
	if r.source.size == 0 {
		return 0
	}
	return min(1, float64(r.source.taken.Load())/float64(r.source.size))
}

// Close releases the decompressor, and the file that [Open] opened.
func (r *Reader) Close() error {
	var err error
	for _, closer := range r.closers {
		err = errors.Join(err, closer.Close())
	}
	r.closers = nil
	return err
}

// Peek returns the next 64 KiB or so of text without consuming it, valid until the next call.
// It fails only when there is no text because none could be read.
func (r *Reader) Peek() ([]byte, error) {
	for len(r.buf)-r.next < blockSize && r.end == nil {
		r.fill()
	}
	if r.next == len(r.buf) && !r.atEOF() {
		return nil, readError(r.name, 0, r.end)
	}
	return r.buf[r.next:], nil
}

// Read makes the text an [io.Reader].
func (r *Reader) Read(p []byte) (int, error) {
	if r.next == len(r.buf) {
		r.fill()
	}
	n := copy(p, r.buf[r.next:])
	r.next += n
	r.ended += bytes.Count(p[:n], []byte("\n"))
	switch {
	case r.next < len(r.buf) || r.end == nil:
		return n, nil
	case r.atEOF():
		return n, io.EOF
	}
	return n, readError(r.name, r.ended+1, r.end)
}

// ReadAll returns the rest of the text, and refuses more than limit bytes of it.
func (r *Reader) ReadAll(limit int) ([]byte, error) {
	for len(r.buf)-r.next <= limit && r.end == nil {
		r.fill()
	}
	text := r.buf[r.next:]
	switch {
	case len(text) > limit:
		return nil, Errorf(r.name, 0, "the text is larger than the limit of %d KiB", limit>>10)
	case !r.atEOF():
		return nil, readError(r.name, r.ended+1+bytes.Count(text, []byte("\n")), r.end)
	}
	r.next = len(r.buf)
	return text, nil
}

// Scan moves to the next line. It returns false at the end of the input or after an error.
func (r *Reader) Scan() bool {
	if !r.await() {
		return false
	}
	r.take(bytes.IndexByte(r.buf[r.next:], '\n'))
	r.ended++
	return true
}

// ScanBlock is [Reader.Scan] for a parser that finds the line ends itself: it moves over as many
// whole lines as are at hand.
func (r *Reader) ScanBlock() bool {
	if !r.await() {
		return false
	}
	r.take(bytes.LastIndexByte(r.buf[r.next:], '\n'))
	r.ended += bytes.Count(r.token, []byte("\n"))
	return true
}

// Buffered returns the text that is at hand after the current line, valid until the next scan. It may
// end within a line.
func (r *Reader) Buffered() []byte { return r.buf[r.next:] }

// Skip moves over the start of [Reader.Buffered], which must be the given number of whole lines.
func (r *Reader) Skip(length, lines int) {
	r.next += length
	r.line += lines
	r.ended += lines
}

// Raw returns the current line or block as it stands, valid until the next scan. It ends in a
// newline unless the input ends without one.
func (r *Reader) Raw() []byte { return r.token }

// Bytes returns the current line without white space at its end, valid until the next scan.
func (r *Reader) Bytes() []byte { return bytes.TrimRight(r.token, " \t\r\n") }

// Text returns a copy of [Reader.Bytes].
func (r *Reader) Text() string { return string(r.Bytes()) }

// Line returns the number of the current line, or of the current block's first, from 1.
func (r *Reader) Line() int { return r.line }

// Err returns the error that stopped scanning, or nil at the end of the input.
func (r *Reader) Err() error { return r.err }

// Errorf returns an [*Error] at the current line.
func (r *Reader) Errorf(format string, args ...any) error {
	return Errorf(r.name, r.line, format, args...)
}

func (r *Reader) atEOF() bool { return errors.Is(r.end, io.EOF) }

const longLineFix = "remove it, or check that this is the right file"

// await reads until a whole line is at hand, and reports whether one is.
func (r *Reader) await() bool {
	for searched, dropped := 0, 0; r.err == nil; r.fill() {
		rest := r.buf[r.next:]
		length := bytes.IndexByte(rest[searched:], '\n')
		switch {
		case length >= 0 && searched+length <= MaxLine:
			return true
		case length >= 0 && r.Truncate:
			return true
		case dropped > maxTruncatedLine:
			r.err = Errorf(r.name, r.ended+1,
				"the line is longer than the limit of %d MiB; %s", maxTruncatedLine>>20, longLineFix)
		case len(rest) > MaxLine && r.Truncate:
			dropped += len(rest) - blockSize
			r.next, rest = len(r.buf)-blockSize, rest[len(rest)-blockSize:]
		case len(rest) > MaxLine:
			r.err = Errorf(r.name, r.ended+1,
				"the line is longer than the limit of %d MiB; %s", MaxLine>>20, longLineFix)
		case r.atEOF():
			return len(rest) > 0
		case r.end != nil:
			r.err = readError(r.name, r.ended+1, r.end)
		}
		searched = max(0, len(rest)-1) // the last byte may yet become a newline
	}
	return false
}

// take hands out the text through the newline at the given offset, or all of it if there is none.
func (r *Reader) take(newline int) {
	r.token = r.buf[r.next:]
	if newline >= 0 {
		r.token = r.token[:newline+1]
	}
	r.next += len(r.token)
	r.line = r.ended + 1
}

// fill drops what has been handed out and reads until the buffer is full.
func (r *Reader) fill() {
	r.buf = r.buf[:copy(r.buf, r.buf[r.next:])]
	r.next = 0
	r.buf = slices.Grow(r.buf, blockSize/2)
	last := max(0, len(r.buf)-1)
	for limit := min(cap(r.buf), len(r.buf)+blockSize); len(r.buf) < limit && r.end == nil; {
		var n int
		n, r.end = r.text.Read(r.buf[len(r.buf):limit])
		r.buf = r.buf[:len(r.buf)+n]
	}
	endLinesAtLoneReturns(r.buf[last:])
}

// endLinesAtLoneReturns makes a newline of each carriage return that has none after it, which is how
// a spreadsheet's "Macintosh" format ends lines. The last byte waits for the one that follows.
func endLinesAtLoneReturns(text []byte) {
	for i := bytes.IndexByte(text, '\r'); i >= 0 && i+1 < len(text); i = bytes.IndexByte(text, '\r') {
		if text[i+1] != '\n' && text[i+1] != '\r' {
			text[i] = '\n'
		}
		text = text[i+1:]
	}
}
