package scenario

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// AsWritten is [Scenario.YAML] in the words of the scenario's own file, with its comments. A key that
// has been set since gets its new value in its line, or a line at the end. Where no such edit gives
// the same run, the file's text follows that of YAML as a comment.
func (s Scenario) AsWritten() ([]byte, error) {
	plain, err := s.YAML()
	file := s.origins.first()
	if err != nil || file == nil || file.text == "" {
		return plain, err
	}
	changes := s.changesTo(file)
	text := file.text
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		text = s.rewrite(text, key, changes[key], file.lines[key])
	}
	if edited, err := s.parse(s.Name, "", text); err == nil {
		if again, _ := edited.YAML(); bytes.Equal(again, plain) {
			return []byte(text), nil
		}
	}
	quoted := "# " + strings.ReplaceAll(strings.TrimRight(file.text, "\n"), "\n", "\n# ")
	return append(plain, "\n# Before its settings were changed, the file was:\n#\n"+quoted+"\n"...), nil
}

// first returns the oldest layer, which is that of the file if there is one.
func (l *layer) first() *layer {
	for l != nil && l.below != nil {
		l = l.below
	}
	return l
}

// changesTo returns the values, by key, that a copy of the file must have to give this scenario
// wherever it is saved.
func (s Scenario) changesTo(file *layer) map[string]string {
	changes := map[string]string{}
	for l := s.origins; l != file; l = l.below {
		for key := range l.lines {
			if value, err := s.Get(key); err == nil && l.file == "" {
				changes[key] = value
			}
		}
	}
	if path := s.Workload.Trace; s.file != "" && path != "" && !isBuiltinTrace(path) {
		changes["workload.trace"], _ = filepath.Abs(path) // YAML has done the same without an error
	}
	return changes
}

// rewrite gives a key a value. Line is where the text has that key, or 0.
func (s Scenario) rewrite(text, key, value string, line int) string {
	spelled := yamltree.Inline(yamltree.Text(value))
	lines := slices.Collect(strings.Lines(text))
	if line < 1 || line > len(lines) {
		return strings.TrimSuffix(text, "\n") + "\n" + key + ": " + spelled + "\n"
	}
	name := regexp.QuoteMeta(key[strings.LastIndex(key, ".")+1:])
	entry := regexp.MustCompile(`\b` + name + `"?\s*:\s*([^,}#\r\n]*[^,}#\s])`)
	// In braces, one line may have the name several times.
	old := lines[line-1]
	for _, match := range entry.FindAllStringSubmatchIndex(old, -1) {
		lines[line-1] = old[:match[2]] + spelled + old[match[3]:]
		edited := strings.Join(lines, "")
		if read, err := s.parse(s.Name, "", edited); err == nil {
			if got, _ := read.Get(key); got == value {
				return edited
			}
		}
	}
	return text
}
