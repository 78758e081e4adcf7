package cli

import (
	"bytes"
	"os"
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario"
)

// maxArgumentFile is the limit of a command line.
const maxArgumentFile = 1 << 20

// argumentFile finds the words that start with @. It matches comments and other quoted text too, so
// that an @ within them is passed over.
var argumentFile = regexp.MustCompile(`(?:^|\s)(?:#.*|@"([^"]+)"|@'([^']+)'|"@([^"]+)"|'@([^']+)'|@([^\s@]\S*))|"[^"]*"|'[^'\n]*'`)

// applyJVMFlags applies one --jvm-flags. Files are read here and not by the scenario, which may have
// come from a stranger.
func (f *scenarioFlags) applyJVMFlags(s *scenario.Scenario, value string) error {
	path, isFile := strings.CutPrefix(strings.TrimSpace(value), "@")
	if _, err := os.Stat(path); !isFile || err != nil && strings.ContainsAny(path, " \t\n\"'") {
		if err := s.ApplyJVMFlags(f.expandArgumentFiles(value)); err != nil {
			return usageErrorf("--jvm-flags: %w", err)
		}
		return nil
	}
	text, err := f.readArgumentFile(path)
	if err != nil {
		return usageErrorf("--jvm-flags: %w", err)
	}
	if err := s.ApplyJVMFlags(text); err != nil {
		return usageErrorf("--jvm-flags @%s: %w", path, err)
	}
	return nil
}

// expandArgumentFiles leaves a file that cannot be read for the scenario to warn of, since a pasted
// line may name one on another machine. As in java, a file cannot name another.
func (f *scenarioFlags) expandArgumentFiles(line string) string {
	return argumentFile.ReplaceAllStringFunc(line, func(word string) string {
		path := strings.Join(argumentFile.FindStringSubmatch(word)[1:], "")
		if path == "" {
			return word
		}
		text, err := f.readArgumentFile(path)
		if err != nil {
			return word
		}
		return "\n" + text + "\n"
	})
}

func (f *scenarioFlags) readArgumentFile(path string) (string, error) {
	if text, read := f.argumentFiles[path]; read { // a pipe can be read only once
		return text, nil
	}
	file, err := textio.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := file.ReadAll(maxArgumentFile)
	if err != nil {
		return "", err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		f.app.warn("@%s is empty, so it sets nothing", path)
	}
	f.argumentFiles[path] = string(text)
	return string(text), nil
}
