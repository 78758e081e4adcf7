package experiment

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
)

// File is an output that resumes the sweep in a file, or starts one. Until the last run the file
// ends in a line that marks it as partial, so it is marked even if the process is killed.
type File struct {
	path    string
	earlier *Table // nil if there was no file
	// Release lets another sweep have the file.
	Release func()
	// say is told when the rows of an older release are set aside.
	say func(message string)

	table  *Table
	wanted int

	journal *os.File
	end     int64 // of the rows, where the mark starts
}

// OpenFile claims a file for one sweep, and reads what it holds.
func OpenFile(path string, say func(message string)) (*File, error) {
	release, err := outfile.Claim(path)
	if err != nil {
		return nil, err
	}
	earlier, err := ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		release()
		return nil, cannotResume(err)
	}
	return &File{path: path, earlier: earlier, Release: release, say: say}, nil
}

func cannotResume(err error) error {
	return badInput("cannot resume: %w; to start afresh, remove the file or choose another name", err)
}

// resumable reports whether the file has rows of today's format and model, and no others.
func (f *File) resumable() bool {
	return f.earlier != nil && f.earlier.format == format && slices.Equal(f.earlier.models, []int{model()})
}

func (f *File) open(e *Experiment, t *Table, wanted []int) (err error) {
	f.table, f.wanted = t, len(wanted)
	switch {
	case f.earlier == nil || f.earlier.Len() == 0:
	case f.resumable():
		if err := f.resume(e, wanted); err != nil {
			return cannotResume(err)
		}
	case slices.Max(f.earlier.models) > model():
		return cannotResume(textio.Errorf(f.path, 0, "it has rows of %s, and this regionsim has only model %d; "+
			"upgrade regionsim", f.earlier.madeBy(), model()))
	default:
		if err := f.setAside(); err != nil {
			return err
		}
	}
	if f.end, err = f.rewrite(); err != nil || f.complete() {
		return err
	}
	f.journal, err = os.OpenFile(f.path, os.O_WRONLY, 0)
	return err
}

// setAside copies the file to an unused name beside it. The name ends in the model, and not in .csv,
// so that the pattern by which shards are merged does not match it.
func (f *File) setAside() error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	stem := fmt.Sprintf("%s.model-%d", f.path, f.earlier.models[0])
	aside := stem
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s-%d", stem, n)
	}
	if err := outfile.WriteBytes(aside, outfile.Sweep, content); err != nil {
		return err
	}
	f.say(fmt.Sprintf("%s has %s of %s in format %d, which cannot join the new ones; it is set aside, whole, as %s",
		f.path, prose.Count(f.earlier.Len(), "row"), f.earlier.madeBy(), f.earlier.format, aside))
	f.earlier = nil
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (f *File) resume(e *Experiment, wanted []int) error {
	earlier, t := f.earlier, f.table
	if !earlier.sameExperiment(t) {
		first := min(earlier.finished()[0], e.runs())
		difference := cmp.Or(earlier.difference(e.state(first)), ", whose workload, values, seeds or added code differ")
		return textio.Errorf(f.path, 0, "it holds another experiment%s", difference)
	}
	t.widen(earlier)
	for _, run := range earlier.finished() {
		if _, found := slices.BinarySearch(wanted, run); !found {
			return textio.Errorf(f.path, 0, "it holds run %d, which belongs to another shard", run)
		}
		// A spreadsheet respells values, as TRUE for true. The run's number says what they were.
		r := earlier.record(run)
		r.labels = e.labels(run)
		maps.Copy(r.results, e.state(run))
		t.lines[run] = t.line(run, r)
	}
	return nil
}

func (f *File) complete() bool { return f.table.Len() == f.wanted }

// mark returns the file's last bytes. In a compressed file it is a stream of its own, as each added
// row is, so that it can be overwritten.
func (f *File) mark(finished int) []byte {
	return outfile.Pack(f.path, []byte(partialLine(finished, f.wanted)))
}

// add writes the row over the mark, and the mark after it, in one call.
func (f *File) add(run int) error {
	line := outfile.Pack(f.path, []byte(f.table.lines[run]))
	if _, err := f.journal.WriteAt(slices.Concat(line, f.mark(f.table.Len())), f.end); err != nil {
		// The disk is full, but the old mark's room is still ours.
		mark := f.mark(f.table.Len() - 1)
		_, _ = f.journal.WriteAt(mark, f.end)
		_ = f.journal.Truncate(f.end + int64(len(mark)))
		delete(f.table.lines, run)
		return err
	}
	f.end += int64(len(line))
	return nil
}

// close puts the rows, which were added as they finished, in order.
func (f *File) close() error {
	if f.journal == nil {
		return nil
	}
	if err := f.journal.Close(); err != nil {
		return err
	}
	if f.earlier == nil && f.table.Len() == 0 {
		return os.Remove(f.path)
	}
	_, err := f.rewrite()
	return err
}

// rewrite replaces the file in one step, and returns where its rows end.
func (f *File) rewrite() (end int64, err error) {
	content := f.table.pack(f.path)
	end = int64(len(content))
	if !f.complete() {
		content = append(content, f.mark(f.table.Len())...)
	}
	return end, outfile.WriteBytes(f.path, outfile.Sweep, content)
}

// pack returns the table as the content of a file of the given name.
func (t *Table) pack(path string) []byte {
	var text bytes.Buffer
	_ = t.Write(&text) // a Buffer cannot fail
	return outfile.Pack(path, text.Bytes())
}

// WriteFile saves the table, unless a sweep is writing to that file. Rows of another model that the
// file holds cannot be made again, so they are set aside, and say is told where.
func (t *Table) WriteFile(path string, say func(message string)) error {
	release, err := outfile.Claim(path)
	if err != nil {
		return err
	}
	defer release()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		f := File{path: path, say: say}
		f.earlier, _ = ReadFile(path) // the command has checked that it may replace this file
		if f.earlier != nil && f.earlier.Len() > 0 && !slices.Equal(f.earlier.models, t.models) {
			if err := f.setAside(); err != nil {
				return err
			}
		}
	}
	return outfile.WriteBytes(path, outfile.Sweep, t.pack(path))
}
