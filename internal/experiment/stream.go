package experiment

import "io"

// Stream returns an output that writes each row as soon as those before it are written.
func Stream(w io.Writer) Output { return &stream{w: w} }

type stream struct {
	w       io.Writer
	table   *Table
	wanted  int
	pending []int // the runs not yet written, in order
}

func (s *stream) open(_ *Experiment, t *Table, wanted []int) error {
	s.table, s.wanted, s.pending = t, len(wanted), wanted
	_, err := io.WriteString(s.w, encodeLine(t.header))
	return err
}

func (s *stream) add(int) error {
	for ; len(s.pending) > 0 && s.table.has(s.pending[0]); s.pending = s.pending[1:] {
		if _, err := io.WriteString(s.w, s.table.lines[s.pending[0]]); err != nil {
			return err
		}
	}
	return nil
}

// close writes the rows that were waiting for a run that never finished.
func (s *stream) close() error {
	if len(s.pending) == 0 {
		return nil
	}
	for _, run := range s.pending {
		if _, err := io.WriteString(s.w, s.table.lines[run]); err != nil {
			return err
		}
	}
	_, err := io.WriteString(s.w, partialLine(s.table.Len(), s.wanted))
	return err
}
