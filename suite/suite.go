// Package suite is the folder of recordings of real programs. Only that of H2 is built into a binary, as
// the scenario h2. The others are files: load one by its path.
package suite

import (
	_ "embed"
	"io"
	"strings"
)

//go:embed h2.csv.gz
var h2 string

// H2 returns the file h2.csv.gz.
func H2() io.Reader { return strings.NewReader(h2) }
