package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"reflect"

	"github.com/regionsim/regionsim/sim"
)

// PauseWriter writes each pause of a run as it happens.
type PauseWriter interface {
	// Observe is a [sim.Observer].
	Observe(*sim.Pause) error
	// Close writes what a run without pauses still needs. It leaves the underlying writer open.
	Close() error
}

type jsonlWriter struct {
	encoder *json.Encoder
	options Options
}

// NewJSONL returns a writer of one JSON object a line.
func NewJSONL(w io.Writer, options Options) PauseWriter {
	return jsonlWriter{encoder: json.NewEncoder(w), options: options}
}

func (j jsonlWriter) Observe(p *sim.Pause) error {
	return j.encoder.Encode(newPauseRecord(p, j.options))
}

func (jsonlWriter) Close() error { return nil }

type csvWriter struct {
	out     *csv.Writer
	options Options
}

// NewCSV returns a writer of the scalars of [NewJSONL]. The columns are the same for every run, and
// a cell is empty where its column does not apply.
func NewCSV(w io.Writer, options Options) PauseWriter {
	c := csvWriter{out: csv.NewWriter(w), options: options}
	c.writeRow(pauseRecord{}, func(column Column) string { return column.Name })
	return c
}

func (c csvWriter) Observe(p *sim.Pause) error {
	c.writeRow(newPauseRecord(p, c.options), func(column Column) string { return column.Text })
	return c.Close()
}

func (c csvWriter) Close() error {
	c.out.Flush()
	return c.out.Error()
}

func (c csvWriter) writeRow(record pauseRecord, cell func(Column) string) {
	var row []string
	for _, column := range flatten(nil, "", reflect.ValueOf(record), true) {
		row = append(row, cell(column))
	}
	_ = c.out.Write(row) // the writer keeps the error for Close
}
