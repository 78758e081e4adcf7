// Package outfile writes files that are either complete or absent. Whatever goes wrong, an earlier
// file at the same path stays as it was, and no input is ever replaced.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// File is an output that does not exist under its own name until [File.Commit].
type File struct {
	name   string // as the user gave it
	target string // what the temporary file becomes, or "" if file is a device or a pipe
	file   *os.File
	buffer *bufio.Writer
	closed bool
}

// CheckDistinct refuses an output that is one of the inputs or standard input, under any name.
func CheckDistinct(path string, inputs ...string) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	if info, err := os.Stdin.Stat(); err == nil && os.SameFile(output, info) {
		return textio.Errorf(path, 0, "the output would overwrite standard input; choose another name")
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(output, info) {
			return textio.Errorf(path, 0, "the output would overwrite the input %s; choose another name", input)
		}
	}
	return nil
}

// Check fails where [Create] would, and leaves nothing behind. It is for work so long that the
// command may well be killed before it has anything to write.
func Check(path string, inputs ...string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil // closing it would end its reader
	}
	f, err := Create(path, inputs...)
	f.Discard()
	return err
}

// Create starts an output. It fails with a [*textio.Error] if path is one of the inputs or cannot
// be written, so call it before any long work.
func Create(path string, inputs ...string) (*File, error) {
	if err := CheckDistinct(path, inputs...); err != nil {
		return nil, err
	}
	f := &File{name: path}
	if err := f.open(); err != nil {
		return nil, textio.Errorf(path, 0, "cannot write there: %w", cause(err))
	}
	f.buffer = bufio.NewWriterSize(f.file, 64<<10)
	return f, nil
}

func (f *File) open() (err error) {
	earlier, missing := os.Stat(f.name)
	switch {
	case f.name == "":
		return errors.New("the file name is empty")
	case f.name == "-":
		return errors.New("this output needs a file, as standard output has the results")
	case missing != nil && !errors.Is(missing, fs.ErrNotExist):
		return missing
	case missing != nil:
		f.target = f.name
	case !earlier.Mode().IsRegular():
		// /dev/stdout or a pipe must be written to, not replaced.
		f.file, err = os.OpenFile(f.name, os.O_WRONLY, 0)
		return err
	default:
		if f.target, err = filepath.EvalSymlinks(f.name); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(f.target), ".regionsim-"+rand.Text()[:8]+".tmp")
	if f.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil && missing == nil {
		_ = f.file.Chmod(earlier.Mode().Perm()) // not every file system has modes
	}
	return err
}

// SamePlace reports whether committing both outputs would leave only the second.
func (f *File) SamePlace(other *File) bool {
	mine, _ := filepath.Abs(f.target)
	theirs, _ := filepath.Abs(other.target)
	return f.target != "" && mine == theirs
}

// Write adds to the output. After a failure, [File.Commit] fails too.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, f.failure(err)
}

// Commit puts the output in its place.
func (f *File) Commit() error {
	defer f.Discard()
	err := f.buffer.Flush()
	if err == nil && f.target != "" {
		err = f.file.Sync()
	}
	if err == nil {
		err = f.file.Close()
	}
	if err == nil && f.target != "" {
		err = os.Rename(f.file.Name(), f.target)
	}
	return f.failure(err)
}

// Discard drops an output that was not committed. Defer it.
func (f *File) Discard() {
	if f == nil || f.closed {
		return
	}
	f.closed = true
	f.file.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
	}
}

func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %s: %w", f.name, cause(err))
}

// cause strips the temporary file's name, which would mean nothing to the user.
func cause(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

// Write makes a whole output with one call of write.
func Write(path string, inputs []string, write func(io.Writer) error) error {
	f, err := Create(path, inputs...)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
