// Package textio opens text input as people save it: plain, gzip or zstd, in UTF-8 or, after a
// byte-order mark, UTF-16. It hands the text out by line or by block, and owns the error type that
// says where input went wrong.
package textio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxWindow is the most history that a zstd stream may ask for. It is the zstd command's own limit.
const maxWindow = 128 << 20

// blocksAhead is how far decompressing may lead parsing. Reading only a file's start wastes that much.
const blocksAhead = 4

// Open opens a file. Every error of this package is an [*Error].
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, 0, err)
	}
	return openFile(path, file)
}

// openFile is [NewReader] for a file that is closed with the reader, or at once after an error.
func openFile(name string, file fs.File) (*Reader, error) {
	r, err := NewReader(name, file)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.closers = append(r.closers, file)
	return r, nil
}

// NewReader reads a stream, which messages call by the given name. Close does not close the stream.
func NewReader(name string, stream io.Reader) (*Reader, error) {
	r := &Reader{name: name, source: &meter{stream: stream}, buf: make([]byte, 0, blockSize)}
	if file, ok := stream.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			r.source.size = info.Size()
		}
	}
	_, inMemory := stream.(*bytes.Reader)
	plain, err := decompress(bufio.NewReaderSize(r.source, blockSize), inMemory || r.source.size > 0)
	if err != nil {
		return nil, readError(name, 0, err)
	}
	r.closers = append(r.closers, plain)
	r.binary = bufio.NewReader(plain)
	r.text = transform.NewReader(r.binary, unicode.BOMOverride(transform.Nop))
	return r, nil
}

// decompress works ahead on a goroutine of its own if the stream cannot stall, since closing waits for it.
func decompress(stream *bufio.Reader, ahead bool) (io.ReadCloser, error) {
	plain, err := decompressor(stream)
	switch {
	case err != nil:
		return nil, err
	case plain == nil:
		return io.NopCloser(stream), nil
	case ahead:
		return readahead.NewReadCloserSize(plain, blocksAhead, blockSize)
	}
	return plain, nil
}

// decompressor returns nil for a stream that is not compressed.
func decompressor(stream *bufio.Reader) (io.ReadCloser, error) {
	magic, err := stream.Peek(4)
	switch {
	case err != nil && err != io.EOF:
		return nil, err
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(stream)
	case string(magic) == "\x28\xb5\x2f\xfd", string(magic) == "\x50\x2a\x4d\x18": // pzstd starts with a skippable frame
		decoder, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, nil
}

// readError puts a failure of the file system or of a decompressor in a user's terms.
func readError(name string, line int, err error) error {
	var pathErr *fs.PathError
	switch {
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.Is(err, ErrChanged):
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("%w; copy or write the file again", ErrCutOff)
	default:
		err = fmt.Errorf("the data is damaged (%w); copy or write the file again", err)
	}
	return &Error{File: name, Line: line, Err: err}
}

// meter counts the bytes taken from a stream.
type meter struct {
	stream io.Reader
	size   int64 // zero when unknown
	taken  atomic.Int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.stream.Read(p)
	m.taken.Add(int64(n))
	return n, err
}
