// Package logfile reads the files of one GC log, whichever JVM wrote them.
package logfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/hotspot"
	"github.com/regionsim/regionsim/internal/jvm/gclog/openj9"
	"github.com/regionsim/regionsim/internal/jvm/gclog/unwrap"
)

// ErrNoLog is wrapped by the error for files in which nothing looks like a GC log.
var ErrNoLog = errors.New("this is not a GC log")

// Open reads the given files as by [Read].
func Open(paths ...string) (*gclog.Log, error) {
	var files []*textio.Reader
	for _, path := range paths {
		file, err := textio.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		files = append(files, file)
	}
	return Read(files...)
}

// Read reads one log from files in any order, such as those of a rotation, or from zip or tar archives
// of them. Every error is a [*textio.Error].
func Read(given ...*textio.Reader) (*gclog.Log, error) {
	var files []*textio.Reader
	for _, file := range given {
		members, err := unpack(file)
		if err != nil {
			return nil, err
		}
		defer closeAll(members)
		if files = append(files, members...); members == nil {
			files = append(files, file)
		}
	}
	var r reader
	var file *textio.Reader
	for _, file = range r.inOrderWritten(files) {
		if err := r.readFile(file); err != nil {
			return nil, err
		}
	}
	if err := r.readLines(file, r.unwrapper.Rest()); err != nil {
		return nil, err
	}
	return r.finish()
}

// reader shows each line to both parsers, since any amount of a program's own output may come
// before the first line that tells which JVM it ran on.
type reader struct {
	unwrapper unwrap.Unwrapper
	sources   sources
	hotspot   hotspot.Parser
	openj9    openj9.Parser
	refusal   error // HotSpot's
	files     []string
	warnings  []string
	// alike tells of files that begin alike, in case their pauses have nothing by which to match them.
	alike []string
}

func (r *reader) readFile(file *textio.Reader) error {
	file.Truncate = true // a line past the limit is the program's own
	r.files = append(r.files, file.Name())
	for file.Scan() {
		if err := r.readLines(file, r.unwrapper.Lines(file.Raw())); err != nil {
			return err
		}
	}
	if errors.Is(file.Err(), textio.ErrCutOff) {
		r.warn("%s:%d: the compressed data is cut off; what comes before was read", file.Name(), file.Line()+1)
		return nil
	}
	return file.Err()
}

func (r *reader) readLines(file *textio.Reader, lines []unwrap.Line) error {
	for _, line := range lines {
		if err := r.sources.follow(file, line); err != nil {
			return err
		}
		taken, err := r.openj9.ReadLine(file, line.Text)
		if err != nil {
			return err
		}
		if !taken && r.refusal == nil {
			r.refusal = r.hotspot.ReadLine(file, string(line.Text))
		}
	}
	return nil
}

// choose returns the log of the JVM that wrote the files, or nil if neither did. Beside pauses of
// OpenJ9's, what looks like HotSpot's may be a program's output, so it gets a warning and no refusal.
func (r *reader) choose() (*gclog.Log, error) {
	verbose, unified := r.openj9.Finish(), r.hotspot.Finish()
	switch {
	case hasPauses(verbose):
		if r.refusal != nil || hasPauses(unified) {
			r.warn("left out lines that look like a HotSpot log, and read OpenJ9's; give one JVM's log at a time")
		}
		return verbose, nil
	case hasPauses(unified):
		return unified, r.refusal
	}
	return cmp.Or(verbose, unified), r.refusal
}

func (r *reader) finish() (*gclog.Log, error) {
	log, err := r.choose()
	if err != nil {
		return nil, err
	}
	r.warnings = append(r.warnings, r.sources.warnings()...)
	if log != nil {
		r.warnings = slices.Concat(r.warnings, r.joinCopies(log), mixedRunsWarning(log), log.Warnings, log.Sentences())
	}
	switch {
	case hasPauses(log):
		log.Files, log.Warnings = r.files, r.warnings
		return log, nil
	case len(r.warnings) > 0:
		return nil, r.errorf("no whole pause was found: %s", strings.Join(r.warnings, "; "))
	case log != nil:
		return nil, r.errorf("the log ends before the first pause; let the program run longer")
	}
	return nil, r.errorf("%w: it has no pause in it; run the JVM with -Xlog:gc*:file=gc.log "+
		"(JDK 8: -XX:+PrintGCDetails -Xloggc:gc.log; OpenJ9: -Xverbosegclog:gc.xml)", ErrNoLog)
}

func hasPauses(log *gclog.Log) bool { return log != nil && len(log.Runs) > 0 }

// inOrderWritten sorts by content, because rotation reuses its file names in a circle.
func (r *reader) inOrderWritten(files []*textio.Reader) []*textio.Reader {
	openings := map[*textio.Reader]gclog.Opening{}
	wall, uptime := true, true
	var heads [][]byte
	for i, file := range files {
		head, _ := file.Peek() // reading reports the error
		text := unwrap.Text(head)
		heads = append(heads, text)
		twin := slices.IndexFunc(heads[:i], func(other []byte) bool { return beginAlike(text, other) })
		if twin >= 0 {
			r.alike = append(r.alike, fmt.Sprintf("%s begins exactly as %s does, "+
				"so they overlap and pauses may be counted twice", file.Name(), files[twin].Name()))
		}
		opening, found := openj9.Opening(text)
		if !found {
			opening, found = hotspot.Opening(text)
		}
		if found {
			openings[file] = opening
			wall, uptime = wall && opening.HasWall, uptime && opening.HasUptime
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(first, second *textio.Reader) int {
		a, b := openings[first], openings[second]
		switch {
		case wall:
			return cmp.Or(cmp.Compare(a.Wall, b.Wall), a.ID-b.ID)
		case uptime:
			return cmp.Or(cmp.Compare(a.Uptime, b.Uptime), a.ID-b.ID)
		}
		return a.ID - b.ID
	})
}

// beginAlike reports whether one text is the start of the other, and has a pause of JDK 7 or 8.
func beginAlike(a, b []byte) bool {
	n := max(0, min(len(a), len(b))-1) // less the newline that a cut line has been given
	return bytes.Equal(a[:n], b[:n]) && bytes.Contains(a[:n], []byte(" secs]"))
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *reader) errorf(format string, args ...any) error {
	return textio.Errorf(strings.Join(r.files, ", "), 0, format, args...)
}
