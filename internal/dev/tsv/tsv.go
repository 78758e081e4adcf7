// Package tsv reads the tables of measurements that tests compare with.
package tsv

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

// Row is one line of a table, by column name.
type Row map[string]string

// Read returns the rows of a tab-separated file with a header. It fails the test if there are none.
func Read(t testing.TB, path string) []Row {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimRight(string(data), "\n"), "\n")
	if len(lines) < 2 {
		t.Fatalf("%s has no rows", path)
	}
	header := strings.Split(lines[0], "\t")
	rows := make([]Row, len(lines)-1)
	for i, line := range lines[1:] {
		rows[i] = Row{}
		for column, cell := range strings.Split(line, "\t") {
			rows[i][header[column]] = cell
		}
	}
	return rows
}

// Int returns a column that holds a whole number.
func (r Row) Int(t testing.TB, column string) int64 {
	t.Helper()
	n, err := strconv.ParseInt(r[column], 10, 64)
	if err != nil {
		t.Fatalf("column %s: %v", column, err)
	}
	return n
}

// Float returns a column that holds a number.
func (r Row) Float(t testing.TB, column string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		t.Fatalf("column %s: %v", column, err)
	}
	return x
}
