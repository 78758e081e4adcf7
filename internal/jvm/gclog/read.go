package gclog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// Open reads the given files as by [Read].
func Open(paths ...string) (*Log, error) {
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

// Read reads one log from files in any order, such as those of a rotation. Every error is a
// [*textio.Error].
func Read(files ...*textio.Reader) (*Log, error) {
	p := &parser{}
	for _, file := range p.inOrderWritten(files) {
		if err := p.readFile(file); err != nil {
			return nil, err
		}
	}
	p.finish()
	if len(p.log.Runs) == 0 {
		return nil, textio.Errorf(strings.Join(p.log.Files, ", "), 0, "%s", p.whyEmpty())
	}
	return &p.log, nil
}

func (p *parser) readFile(file *textio.Reader) error {
	p.file = file
	file.Truncate = true // a line past the limit is the program's own
	p.log.Files = append(p.log.Files, file.Name())
	for file.Scan() {
		if err := p.readLine(file.Text()); err != nil {
			return err
		}
	}
	if errors.Is(file.Err(), textio.ErrCutOff) {
		p.warn("%s:%d: the compressed data is cut off; what comes before was read", file.Name(), file.Line()+1)
		return nil
	}
	return file.Err()
}

func (p *parser) whyEmpty() string {
	const advice = "run the JVM with -Xlog:gc*:file=gc.log (JDK 8: -XX:+PrintGCDetails -Xloggc:gc.log)"
	switch {
	case len(p.log.Warnings) > 0:
		return "no whole G1 pause was found: " + strings.Join(p.log.Warnings, "; ")
	case p.sawHeader:
		return "the log ends before the first pause; let the program run longer"
	}
	return "this is not a G1 log: it has no pause in it; " + advice
}

// opening is the first moment that a file speaks of, by each clock that it has.
type opening struct {
	file *textio.Reader
	stamp
	id    int
	hasID bool
}

// inOrderWritten sorts by content, because rotation reuses its file names in a circle.
func (p *parser) inOrderWritten(files []*textio.Reader) []*textio.Reader {
	var openings []opening
	seen := map[uint32]string{}
	wall, uptime := true, true
	for _, file := range files {
		head, _ := file.Peek() // reading reports the error
		o := openingOf(head)
		o.file = file
		if o.hasID || o.hasWall || o.hasUptime {
			wall, uptime = wall && o.hasWall, uptime && o.hasUptime
			sum := crc32.ChecksumIEEE(head)
			if twin, ok := seen[sum]; ok {
				p.warn("%s begins exactly as %s does, so pauses may be counted twice", file.Name(), twin)
			}
			seen[sum] = file.Name()
		}
		openings = append(openings, o)
	}
	slices.SortStableFunc(openings, func(a, b opening) int {
		switch {
		case wall:
			return cmp.Or(cmp.Compare(a.wall, b.wall), a.id-b.id)
		case uptime:
			return cmp.Or(cmp.Compare(a.uptime, b.uptime), a.id-b.id)
		}
		return a.id - b.id
	})
	sorted := make([]*textio.Reader, len(openings))
	for i, o := range openings {
		sorted[i] = o.file
	}
	return sorted
}

func openingOf(head []byte) opening {
	for raw := range bytes.Lines(head) {
		line := lower(string(raw))
		if before, id, _, ok := cutID(line); ok {
			return opening{stamp: unifiedStamp(before), id: id, hasID: true}
		}
		if at := legacyOpener.FindStringIndex(line); at != nil {
			return opening{stamp: legacyStamp(line[:at[0]])}
		}
	}
	return opening{}
}

func (p *parser) warn(format string, args ...any) {
	p.log.Warnings = append(p.log.Warnings, fmt.Sprintf(format, args...))
}
