// Package trace replays recorded programs: lifetime recordings, GarCoSim traces and Elephant
// Tracks traces. Each may be plain, gzip or zstd, and is recognised by its content. An error about
// the input names the file and the line.
package trace

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/workload/trace/internal/et"
	"github.com/regionsim/regionsim/workload/trace/internal/lifetimes"
)

// Trace is a recorded program, which many goroutines may replay at once. A lifetime recording is
// parsed when it is opened and kept in memory. The other formats are read as they are replayed.
type Trace struct {
	name    string
	format  Format
	dialect et.Dialect

	recording *lifetimes.Recording
	reopen    bool                          // name is a file that can be read again
	once      atomic.Pointer[textio.Reader] // otherwise the text, until a replay takes it

	digested  sync.Once
	digest    string
	digestErr error
	sealed    atomic.Pointer[textio.Seal] // the file as it was digested
}

// Open opens the trace in a file. An empty format is recognised by content.
func Open(path string, format Format) (*Trace, error) {
	text, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	// Where /dev/stdin is a regular file, opening it again may not start from the top.
	return load(text, format, err == nil && info.Mode().IsRegular() && !strings.HasPrefix(path, "/dev/"))
}

// Read is [Open] for a stream, which messages call by the given name. Unless it holds a lifetime
// recording, the stream must stay open until it has been replayed, and can be replayed only once.
func Read(name string, stream io.Reader, format Format) (*Trace, error) {
	text, ok := stream.(*textio.Reader)
	if !ok {
		var err error
		if text, err = textio.NewReader(name, stream); err != nil {
			return nil, err
		}
	}
	return load(text, format, false)
}

func load(text *textio.Reader, format Format, reopen bool) (*Trace, error) {
	t := &Trace{name: text.Name(), reopen: reopen}
	head, err := text.Peek()
	if err == nil {
		if err = t.recognise(head, format); err != nil {
			err = &textio.Error{File: t.name, Err: err}
		}
	}
	if err == nil && t.format == Lifetimes {
		t.recording, err = lifetimes.Read(text)
	}
	if err == nil && t.recording == nil && !reopen {
		t.once.Store(text)
		return t, nil
	}
	text.Close()
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Trace) recognise(head []byte, format Format) error {
	choices := strings.Join(format.Choices(), ", ")
	t.format = Format(strings.ToLower(string(format)))
	detected, foreign := Detect(head)
	switch {
	case format != "" && !slices.Contains(format.Choices(), string(t.format)):
		return fmt.Errorf("%.40q is not a trace format; choose one of %s", format, choices)
	case len(bytes.TrimSpace(head)) == 0:
		return errors.New("the trace is empty")
	case format != "":
		t.dialect.Version = et.Version(slices.Index(etFormats[:], t.format))
		return unreadable(head)
	case detected == "":
		return cmp.Or(foreign, fmt.Errorf("this is not a trace in a known format; "+
			"if it is one, set the trace format to one of %s", choices))
	}
	t.format = detected
	if slices.Contains(etFormats[:], detected) {
		t.dialect, _ = et.Detect(head)
	}
	return nil
}

// Format returns the format that was asked for or recognised.
func (t *Trace) Format() Format { return t.format }

// Digest returns a SHA-256 of the trace's content, in hexadecimal, which does not depend on how
// the file is compressed. The first call reads the file again unless the trace is a lifetime
// recording, and fails for one that can be read only once. Every later replay is of that content,
// or fails because the file has changed.
func (t *Trace) Digest() (string, error) {
	t.digested.Do(func() { t.digest, t.digestErr = t.hash() })
	return t.digest, t.digestErr
}

func (t *Trace) hash() (string, error) {
	hash := sha256.New()
	var err error
	switch {
	case t.recording != nil:
		err = t.recording.Digest(hash)
	case t.reopen:
		err = t.seal(hash)
	default:
		err = t.errOnce()
	}
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// seal copies the text, and holds later readings to the same bytes.
func (t *Trace) seal(w io.Writer) error {
	seal := &textio.Seal{}
	text, err := seal.Open(t.name)
	if err != nil {
		return err
	}
	defer text.Close()
	if _, err = io.Copy(w, text); err == nil {
		t.sealed.Store(seal)
	}
	return err
}

// text returns the trace's text from its start.
func (t *Trace) text() (*textio.Reader, error) {
	if seal := t.sealed.Load(); seal != nil {
		return seal.Open(t.name)
	}
	if t.reopen {
		return textio.Open(t.name)
	}
	if text := t.once.Swap(nil); text != nil {
		return text, nil
	}
	return nil, t.errOnce()
}

func (t *Trace) errOnce() error {
	return textio.Errorf(t.name, 0,
		"a trace in format %s can be read only once from a pipe; save it to a file", t.format)
}
