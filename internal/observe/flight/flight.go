// Package flight keeps the latest pauses of a run in bounded memory, to be written out when the run
// goes wrong. Its buffers are those of JDK Flight Recorder: events gather in a thread buffer, which
// empties into a ring of global buffers, and the oldest of those is discarded whole.
package flight

import (
	"bytes"
	"fmt"
	"io"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/jfr"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// maxMemory is the most that a recorder may hold.
const maxMemory = units.GiB

// Recorder holds the latest pauses as lines of JSON. It takes memory only as it fills.
type Recorder struct {
	sizes   jfr.Sizes
	thread  []byte
	global  [][]byte // the oldest first
	line    bytes.Buffer
	encoder report.PauseWriter
}

// New returns a recorder sized by the options of -XX:FlightRecorderOptions, such as "memorysize=1m".
func New(options string, records report.Options) (*Recorder, error) {
	parsed, err := jfr.Parse(options)
	if err != nil {
		return nil, err
	}
	sizes, err := jfr.Size(parsed, jfr.Config{})
	if err != nil {
		return nil, err
	}
	if sizes.MemorySize > maxMemory {
		return nil, fmt.Errorf("the buffers come to %v, which is past the limit of %v", sizes.MemorySize, maxMemory)
	}
	r := &Recorder{sizes: sizes}
	r.encoder = report.NewJSONL(&r.line, records)
	return r, nil
}

// Observe is a [sim.Observer]. A pause too large for a global buffer loses its lists and keeps its figures,
// which fit the smallest buffer, a page.
func (r *Recorder) Observe(p *sim.Pause) error {
	err := r.encode(p)
	if err == nil && !fits(nil, r.line.Bytes(), r.sizes.GlobalBufferSize) {
		err = r.encode(report.Abridged(*p))
	}
	if err != nil {
		return err
	}
	event := r.line.Bytes()
	if !fits(r.thread, event, r.sizes.ThreadBufferSize) {
		r.promote(r.thread)
		r.thread = r.thread[:0]
	}
	if fits(r.thread, event, r.sizes.ThreadBufferSize) {
		r.thread = append(r.thread, event...)
	} else {
		r.promote(event)
	}
	return nil
}

func (r *Recorder) encode(p *sim.Pause) error {
	r.line.Reset()
	return r.encoder.Observe(p)
}

func fits(buffer, events []byte, size units.Bytes) bool {
	return units.Bytes(len(buffer)+len(events)) <= size
}

// promote adds whole events to the newest global buffer, or starts another.
func (r *Recorder) promote(events []byte) {
	if n := len(r.global); n == 0 || !fits(r.global[n-1], events, r.sizes.GlobalBufferSize) {
		var next []byte
		if int64(n) < r.sizes.BufferCount {
			next = make([]byte, 0, r.sizes.GlobalBufferSize)
		} else {
			next, r.global = r.global[0][:0], r.global[1:]
		}
		r.global = append(r.global, next)
	}
	newest := &r.global[len(r.global)-1]
	*newest = append(*newest, events...)
}

// Dump writes the pauses that are left, oldest first and with no gap, and returns their number.
func (r *Recorder) Dump(w io.Writer) (pauses int, err error) {
	for _, buffer := range append(r.global[:len(r.global):len(r.global)], r.thread) {
		if _, err := w.Write(buffer); err != nil {
			return pauses, err
		}
		pauses += bytes.Count(buffer, []byte{'\n'})
	}
	return pauses, nil
}
