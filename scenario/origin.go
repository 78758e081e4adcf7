package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
	"github.com/regionsim/regionsim/sim"
)

// layer is the keys that one file or one flag set. Layers form a list from the newest down, and
// are never changed, so copies of a scenario can share them.
type layer struct {
	file  string
	flag  string
	lines keys.Lines
	below *layer
	// text is all of a scenario file, in the layer of its keys.
	text string
	// builtin marks the file of a built-in scenario.
	builtin bool
	// ofJVM marks a flag of a JVM's command line, and open one that leaves its key to ergonomics.
	ofJVM, open bool
}

// find returns the layer that last set a key, and the line where it did.
func (l *layer) find(key string) (*layer, int) {
	for ; l != nil; l = l.below {
		if line, ok := l.lines[key]; ok {
			return l, line
		}
	}
	return nil, 0
}

// Origin returns the file and the flag that last set a properly spelled key. A JVM flag within a
// file has both, and a key that is at its default has neither.
func (s Scenario) Origin(key string) (file, flag string) {
	if origin, _ := s.origins.find(key); origin != nil {
		return origin.file, origin.flag
	}
	return "", ""
}

func (l *layer) has(key string) bool {
	found, _ := l.find(key)
	return found != nil
}

// blame returns the place to look for a fault in a key. For a group or an item, that is whatever
// last changed a key within it; for a key that nothing set, the group that lacks it.
func (l *layer) blame(key string) (*layer, int) {
	for newer := l; newer != nil; newer = newer.below {
		if line, ok := newer.lines[key]; ok {
			return newer, line
		}
		for written, line := range newer.lines {
			if len(newer.lines) == 1 && strings.HasPrefix(written, key+".") {
				return newer, line
			}
		}
	}
	if dot := strings.LastIndex(key, "."); dot > 0 && strings.HasPrefix(key, "workload.") {
		return l.blame(key[:dot])
	}
	return nil, 0
}

var dottedKey = regexp.MustCompile(`\b[a-z]\w*(?:\.[a-z]\w*)+`)

// blameAmong is blame for a refusal that may name other keys than its own. Where the user did not
// write that key, the fault is with one of the others.
func (l *layer) blameAmong(refusal *sim.SettingError) (*layer, int) {
	own, line := l.blame(refusal.Key)
	if own != nil && !own.builtin {
		return own, line
	}
	others := dottedKey.FindAllString(refusal.Problem, -1)
	for newer := l; newer != nil && newer != own; newer = newer.below {
		for _, key := range others {
			if at, ok := newer.lines[key]; ok {
				return newer, at
			}
		}
	}
	return own, line
}

// errorAt reports a fault at one line of the layer's file, or in its flag.
func (l *layer) errorAt(line int, err error) error {
	var fault *yamltree.Error
	if errors.As(err, &fault) && l.flag == "" && l.file != "" {
		line = fault.Line
	}
	if l.flag != "" {
		err = fmt.Errorf("%.200s: %w", l.flag, err)
	}
	return &textio.Error{File: l.file, Line: line, Err: err}
}

// locate adds to a setting's error the place where the setting was made. Prefix is the key of the
// group that the error's own key is relative to.
func (s Scenario) locate(prefix string, err error) error {
	var setting *sim.SettingError
	if !errors.As(err, &setting) {
		return err
	}
	setting = &sim.SettingError{Key: strings.Trim(prefix+"."+setting.Key, "."), Problem: setting.Problem}
	if origin, line := s.origins.blameAmong(setting); origin != nil {
		return origin.errorAt(line, setting)
	}
	return &textio.Error{File: s.file, Err: setting}
}

// refuse returns the error for an impossible setting.
func (s Scenario) refuse(key, format string, args ...any) error {
	return s.locate("", &sim.SettingError{Key: key, Problem: fmt.Sprintf(format, args...)})
}
