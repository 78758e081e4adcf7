package logfile

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/unwrap"
)

// sources follows which containers or processes wrote the GC lines of a wrapped log.
type sources struct {
	names []string // in the order of their first GC lines
	seen  map[string]bool
	// foreign is the place of the first GC line that is still within JSON.
	foreign string
}

var (
	// ownLine is a line that only a JVM writes, and from its start, so that a quotation does not count.
	ownLine = lazy.Regexp(`^\s*(?:(?:\[[^\]]*\])* ?(?:GC\(\d+\) |Using (?:G1|Serial|Parallel|The Z .*)$)|` +
		`[\dTZ:.,+# -]*\[(?:GC|Full GC) |CommandLine flags: |<(?:gc|exclusive)-(?:start|end) )`)
	quotedLine = lazy.Regexp(`GC\(\d+\) (?:Pause|M\w+ Collection) |\[GC pause |gc-start id=`)
)

// follow refuses a log in which two JVMs take turns: their lines would be read as one's.
func (s *sources) follow(file *textio.Reader, line unwrap.Line) error {
	if s.foreign == "" && bytes.HasPrefix(line.Text, []byte(`{"`)) && quotedLine().Match(line.Text) {
		s.foreign = gclog.Place(file)
	}
	if line.Source == "" || line.Source == s.latest() || !ownLine().Match(line.Text) {
		return nil
	}
	if s.seen[line.Source] {
		return file.Errorf("the GC lines of two containers or processes are interleaved, %.80q and %.80q; "+
			"keep one, as with grep -F on its name or number, or ask docker, kubectl or journalctl for one alone",
			line.Source, s.latest())
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.names, s.seen[line.Source] = append(s.names, line.Source), true
	return nil
}

func (s *sources) latest() string {
	if len(s.names) == 0 {
		return ""
	}
	return s.names[len(s.names)-1]
}

func (s *sources) warnings() []string {
	var warnings []string
	if len(s.names) > 1 {
		warnings = append(warnings, fmt.Sprintf("the totals cover %d containers or processes, one after another: "+
			"%.200s; keep one to see it alone",
			len(s.names), strings.Join(s.names, ", ")))
	}
	if s.foreign != "" {
		warnings = append(warnings, s.foreign+": GC lines are wrapped in JSON that is cut off or has unknown "+
			"fields, and may be misread; take them out first, as with jq -r .FIELD")
	}
	return warnings
}

// mixedRunsWarning is for JVMs that take turns where no wrapping tells them apart. Each turn back to
// the one that is behind looks like a restart, but in the middle of a JVM's life.
func mixedRunsWarning(log *gclog.Log) []string {
	midway := 0
	for i, run := range log.Runs {
		if i > 0 && !run.FromStart {
			midway++
		}
	}
	if midway < 2 {
		return nil
	}
	return []string{fmt.Sprintf("the pauses go back in their order %d times where no JVM starts, so the lines of "+
		"several JVMs may be mixed; give one JVM's log at a time", midway)}
}
