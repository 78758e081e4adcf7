// Package stream has what the readers of operation traces share: parsing ahead of the simulation,
// and counting the faults that a replay tolerates.
package stream

import (
	"context"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// batchesAhead lets the parser work through most of a pause, at a cost of some 10 MiB.
const batchesAhead = 96

// Parser appends the records of a block of whole lines, the first of which has the given number.
// With an error it returns the records before the bad line.
type Parser[Record any] func(records []Record, block []byte, line int) ([]Record, error)

type batch[Record any] struct {
	records []Record
	err     error
}

// Ahead parses text on a goroutine of its own, and passes the records to apply in order on the
// caller's. Errors come in the order of the lines, so the timing of the two changes nothing.
// It closes text, though perhaps only after it has returned: a read from a pipe cannot be cancelled.
func Ahead[Record any](
	ctx context.Context, text *textio.Reader, parse Parser[Record], apply func([]Record) error,
) error {
	full := make(chan batch[Record], batchesAhead+1)
	free := make(chan []Record, batchesAhead)
	for range batchesAhead {
		free <- nil
	}
	stop := make(chan struct{})
	defer close(stop)
	go produce(text, parse, free, full, stop)

	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case next, more := <-full:
			if !more {
				return nil
			}
			if err := apply(next.records); err != nil {
				return err
			}
			if next.err != nil {
				return next.err
			}
			free <- next.records[:0]
		}
	}
	return ctx.Err()
}

func produce[Record any](
	text *textio.Reader, parse Parser[Record], free <-chan []Record, full chan<- batch[Record], stop <-chan struct{},
) {
	defer close(full)
	defer text.Close()
	for text.ScanBlock() {
		select {
		case <-stop:
			return
		case records := <-free:
			records, err := parse(records, text.Raw(), text.Line())
			full <- batch[Record]{records, err}
			if err != nil {
				return
			}
		}
	}
	if err := text.Err(); err != nil {
		full <- batch[Record]{err: err}
	}
}
