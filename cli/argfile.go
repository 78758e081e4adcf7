package cli

import (
	"bytes"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario"
)

// maxArgumentFile is the limit of a command line.
const maxArgumentFile = 1 << 20

// applyJVMFlags applies one --jvm-flags. Files are read here and not by the scenario, which may have
// come from a stranger.
func (f *scenarioFlags) applyJVMFlags(s *scenario.Scenario, value string) error {
	if err := s.ApplyJVMFlagsWithFiles(value, f.readArgumentFile); err != nil {
		return usageErrorf("--jvm-flags: %w", err)
	}
	return nil
}

func (f *scenarioFlags) readArgumentFile(path string) ([]byte, error) {
	if text, read := f.argumentFiles[path]; read { // a pipe can be read only once
		return []byte(text), nil
	}
	file, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := file.ReadAll(maxArgumentFile)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		f.app.warn("@%s is empty, so it sets nothing", path)
	}
	f.argumentFiles[path] = string(text)
	return text, nil
}
