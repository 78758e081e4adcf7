package experiment

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/textio"
)

// File returns an output that resumes the sweep in a file, or starts one. Until the last run the
// file ends in a line that marks it as partial, so it is marked even if the process is killed.
func File(path string) Output { return &file{path: path} }

type file struct {
	path    string
	table   *Table
	wanted  int
	created bool // there was no file before

	journal *os.File
	end     int64 // of the rows, where the mark starts
}

func (f *file) open(e *Experiment, t *Table, wanted []int) error {
	f.table, f.wanted = t, len(wanted)
	earlier, err := ReadFile(f.path)
	if f.created = errors.Is(err, fs.ErrNotExist); !f.created {
		if err == nil {
			err = f.resume(e, earlier, wanted)
		}
		if err != nil {
			return badInput("cannot resume: %w; to start afresh, remove the file or choose another name", err)
		}
	}
	if err := f.rewrite(); err != nil || f.complete() {
		return err
	}
	if f.journal, err = os.OpenFile(f.path, os.O_WRONLY, 0); err != nil {
		return err
	}
	f.end, err = f.journal.Seek(-int64(len(f.mark())), io.SeekEnd)
	return err
}

func (f *file) resume(e *Experiment, earlier *Table, wanted []int) error {
	if earlier.Header != nil && !earlier.sameExperiment(f.table) {
		return textio.Errorf(f.path, 0, "it holds another experiment, whose workload, settings, values, seeds or selector code differ")
	}
	for _, run := range earlier.finished() {
		if _, found := slices.BinarySearch(wanted, run); !found {
			return textio.Errorf(f.path, 0, "it holds run %d, which belongs to another shard", run)
		}
		// A spreadsheet respells values, as TRUE for true. The run's number says what they were.
		cells, _ := decodeLine(earlier.lines[run])
		copy(cells, e.labels(run))
		f.table.lines[run] = encodeLine(cells)
	}
	return nil
}

func (f *file) complete() bool { return f.table.Len() == f.wanted }

func (f *file) mark() string { return partialLine(f.table.Len(), f.wanted) }

// add writes the row over the mark, and the mark after it, in one call.
func (f *file) add(run int) error {
	line := f.table.lines[run]
	if _, err := f.journal.WriteAt([]byte(line+f.mark()), f.end); err != nil {
		// The disk is full, but the old mark's room is still ours.
		mark := partialLine(f.table.Len()-1, f.wanted)
		_, _ = f.journal.WriteAt([]byte(mark), f.end)
		_ = f.journal.Truncate(f.end + int64(len(mark)))
		delete(f.table.lines, run)
		return err
	}
	f.end += int64(len(line))
	return nil
}

// close puts the rows, which were added as they finished, in order.
func (f *file) close() error {
	if f.journal == nil {
		return nil
	}
	if err := f.journal.Close(); err != nil {
		return err
	}
	if f.created && f.table.Len() == 0 {
		return os.Remove(f.path)
	}
	return f.rewrite()
}

// rewrite replaces the file in one step.
func (f *file) rewrite() error {
	return outfile.Write(f.path, nil, func(w io.Writer) error {
		err := f.table.Write(w)
		if err == nil && !f.complete() {
			_, err = io.WriteString(w, f.mark())
		}
		return err
	})
}
