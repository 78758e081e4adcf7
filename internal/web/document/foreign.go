package document

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/workload/trace"
)

const (
	// openingLines is how far into a file a known key is looked for. Further on, a manual may quote one.
	openingLines = 3
	// maxEditable is the most bytes of text that the editor is given.
	maxEditable = 2 << 20
)

var leadingKey = lazy.Regexp(`^[\s{"]*([\w.]+)"?\s*:`)

// isMeantAsScenario reports whether a file that does not load is a scenario with a mistake, as against
// some other kind of file.
func isMeantAsScenario(path string) bool {
	text := startOf(path)
	if _, foreign := trace.Detect(text); foreign != nil || text == nil || len(text) > maxEditable {
		return false
	}
	if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	seen := 0
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		if key := leadingKey().FindSubmatch(line); key != nil && isKey(string(key[1])) {
			return true
		}
		if seen++; seen == openingLines {
			break
		}
	}
	return false
}

func isKey(key string) bool {
	_, err := scenario.Default().Get(key)
	return err == nil
}

// startOf returns a little more of a file than can be edited, or nil if it cannot be read.
func startOf(path string) []byte {
	file, err := textio.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxEditable+1))
	if err != nil {
		return nil
	}
	return text
}

// refusal says why a file is of no use, given what the reader of logs made of it.
func refusal(path string, asLog error) error {
	if !errors.Is(asLog, logfile.ErrNoLog) {
		return asLog // it is a log, or cannot be read at all
	}
	message := "This is not a scenario, a trace or a GC log that can be read. "
	if _, foreign := trace.Detect(startOf(path)); foreign != nil {
		if strings.Contains(foreign.Error(), "GC log") {
			return asLog
		}
		message += prose.Capital(foreign.Error()) + ". "
	}
	return errors.New(message + "The page opens scenario files, recordings made with regionsim record, " +
		"GarCoSim and Elephant Tracks traces, and the GC logs of HotSpot and OpenJ9")
}
