package garcosim

import (
	"bytes"
	"regexp"
)

// operation matches the start of an operation's line. One in upper case needs its thread, to tell
// it from a hexadecimal record of Elephant Tracks.
var operation = regexp.MustCompile(`^([-+awcrsx][ \t]+[A-Za-z#]-?\d+(\s|$)|[AWCRSX][ \t]+[Tt]\d)`)

// linesTried lets a trace whose first line is torn be refused for that reason.
const linesTried = 3

// Detect reports whether a text starts like a GarCoSim trace.
func Detect(head []byte) bool {
	tried := 0
	for line := range bytes.Lines(head) {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0:
		case bytes.HasPrefix(line, []byte("%YAML")), bytes.HasPrefix(line, []byte("%TAG")),
			bytes.HasSuffix(line, []byte(":")) && line[0] != '%':
			return false
		case line[0] == '%' && tried == 0, operation.Match(line):
			return true
		default:
			if tried++; tried == linesTried {
				return false
			}
		}
	}
	return false
}
