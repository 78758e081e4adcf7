package textio

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"
)

// ErrChanged is a file that no longer holds what an earlier reading found.
var ErrChanged = errors.New("the file has changed since it was first read, " +
	"and one experiment must not mix two programs; " +
	"put it back to go on, or start afresh")

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// Seal makes sure that every reading of a file gets the same bytes. Sizes and times would miss a
// copy that keeps them, so it compares each block before any of it is parsed.
type Seal struct {
	mutex sync.Mutex
	sums  []uint32 // of each block, and of the short or empty one at the end
}

// Open is the function [Open], but reading fails with [ErrChanged] where the file differs from what
// was read through the seal before.
func (s *Seal) Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, 0, err)
	}
	return openFile(path, &sealedFile{File: file, seal: s, block: make([]byte, blockSize)})
}

func (s *Seal) matches(index int, block []byte) bool {
	sum := crc32.Checksum(block, castagnoli())
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if index == len(s.sums) {
		s.sums = append(s.sums, sum)
	}
	return s.sums[index] == sum
}

type sealedFile struct {
	fs.File
	seal   *Seal
	blocks int // read so far
	block  []byte
	rest   []byte // of the block, checked but not handed out
	end    error
}

func (f *sealedFile) Read(p []byte) (int, error) {
	if len(f.rest) == 0 && f.end == nil {
		f.fill()
	}
	if len(f.rest) == 0 {
		return 0, f.end
	}
	n := copy(p, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}

func (f *sealedFile) fill() {
	n, err := io.ReadFull(f.File, f.block)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		f.end = err
	case f.seal.matches(f.blocks, f.block[:n]):
		f.rest, f.end = f.block[:n], err
		f.blocks++
	default:
		f.end = ErrChanged
	}
}
