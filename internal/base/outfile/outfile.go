// Package outfile writes files that are either complete or absent, and that cost the user nothing
// which cannot be made again. An output replaces a file only if that file is empty or of the same
// [Kind], and is not an input. Whatever goes wrong, the earlier file stays as it was.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// File is an output that does not exist under its own name until [File.Commit].
type File struct {
	name   string // as the user gave it
	kind   Kind
	target string // what the temporary file becomes, or "" for a device or a pipe

	// file is opened by the first write, so that a command which is killed before then leaves nothing.
	file   *os.File
	buffer *bufio.Writer
	err    error
}

// Check fails where [Create] would, and leaves nothing behind.
func Check(path string, kind Kind, inputs ...string) error {
	_, err := check(path, kind, inputs)
	return err
}

// Create starts an output. It fails with a [*textio.Error] if path cannot be written or must not be
// replaced, so call it before any long work.
func Create(path string, kind Kind, inputs ...string) (*File, error) {
	target, err := check(path, kind, inputs)
	if err != nil {
		return nil, err
	}
	f := &File{name: path, kind: kind, target: target}
	if target == "" { // /dev/stdout or a pipe must be written to, not replaced
		if f.open(); f.err != nil {
			return nil, unwritable(path, f.err)
		}
	}
	return f, nil
}

// check returns the file that an output at path replaces or makes, or "" for a device or a pipe.
func check(path string, kind Kind, inputs []string) (target string, err error) {
	earlier, err := os.Stat(path)
	switch {
	case path == "":
		return "", unwritable(path, errors.New("the file name is empty"))
	case path == "-":
		return "", unwritable(path, errors.New("this output needs a file, as standard output has the results"))
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", unwritable(path, err)
	case earlier.IsDir():
		return "", unwritable(path, errors.New("it is a directory"))
	case !earlier.Mode().IsRegular():
		return "", nil
	default:
		if err := checkReplaceable(path, earlier, kind, inputs); err != nil {
			return "", err
		}
	}
	target = resolve(path)
	probe, err := createTemporary(target)
	if err != nil {
		return "", unwritable(path, err)
	}
	probe.Close()
	os.Remove(probe.Name())
	return target, nil
}

func checkReplaceable(path string, earlier fs.FileInfo, kind Kind, inputs []string) error {
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(earlier, info) {
			return textio.Errorf(path, 0, "the output would overwrite the input %s; choose another name", input)
		}
	}
	if stream := redirectedStream(path, earlier); stream != "" {
		return textio.Errorf(path, 0, "the output would overwrite %s; choose another name", stream)
	}
	if earlier.Mode().Perm()&0o222 == 0 { // renaming over it would succeed
		return unwritable(path, errors.New("the file is read-only"))
	}
	return kind.check(path)
}

func unwritable(path string, err error) error {
	return textio.Errorf(path, 0, "cannot write there: %w", cause(err))
}

// open makes the file to write to, once.
func (f *File) open() {
	if f.file != nil || f.err != nil {
		return
	}
	if f.target == "" {
		f.file, f.err = os.OpenFile(f.name, os.O_WRONLY, 0)
	} else {
		f.file, f.err = createTemporary(f.target)
	}
	f.buffer = bufio.NewWriterSize(f.file, 64<<10)
}

// Write adds to the output. After a failure, [File.Commit] fails too.
func (f *File) Write(p []byte) (n int, err error) {
	if f.open(); f.err == nil {
		n, f.err = f.buffer.Write(p)
	}
	return n, f.failure(f.err)
}

// Commit puts the output in its place.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.flush(); err != nil || f.target == "" {
		return f.failure(err)
	}
	// The work may have taken hours, in which a JVM may have started its log under this name.
	if _, err := os.Stat(f.target); err == nil {
		if err := f.kind.check(f.name); err != nil {
			return err
		}
	}
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return f.failure(err)
	}
	removeLeftovers(f.target)
	return nil
}

// flush gets all that was written onto the disk, and closes the file.
func (f *File) flush() error {
	if f.open(); f.err != nil {
		return f.err
	}
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if f.target != "" {
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	return f.file.Close()
}

// Discard drops an output that was not committed. Defer it.
func (f *File) Discard() {
	if f == nil {
		return
	}
	if f.file != nil {
		f.file.Close()
		if f.target != "" {
			os.Remove(f.file.Name())
		}
	}
	f.file, f.err = nil, fs.ErrClosed
}

func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %s: %w", f.name, cause(err))
}

// cause strips the temporary file's name, which would mean nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// Write makes a whole output with one call of write.
func Write(path string, kind Kind, write func(io.Writer) error) error {
	f, err := Create(path, kind)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// WriteBytes makes a whole output of content.
func WriteBytes(path string, kind Kind, content []byte) error {
	return Write(path, kind, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
