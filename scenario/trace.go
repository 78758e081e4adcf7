package scenario

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/suite"
	"github.com/regionsim/regionsim/workload/trace"
)

// traceCache opens each trace once, for a scenario and all its copies.
type traceCache struct {
	// stream, if there is one, stands in for the file called streamName.
	streamName string
	stream     io.Reader

	opened sync.Map // of traceID to func() (*trace.Trace, error)
	jvms   sync.Map // of a path to func() recordedJVM
}

// recordedJVM is what a recording says of the JVM that its program's own command line gave.
type recordedJVM struct {
	Environment
	layout ergonomics.Layout
}

// jvm returns what the start of a trace says of its JVM, and leaves any fault to [traceCache.open]. A
// built-in recording is an example for every collector, so it says nothing.
func (c *traceCache) jvm(path string) recordedJVM {
	if c == nil || path == "" || isBuiltinTrace(path) {
		return recordedJVM{}
	}
	once, _ := c.jvms.LoadOrStore(path, sync.OnceValue(func() recordedJVM {
		environment, layout := trace.JVMOf(c.head(path))
		if layout == (trace.Layout{}) {
			return recordedJVM{Environment: environment}
		}
		return recordedJVM{environment, ergonomics.Layout{
			CompressedReferences: layout.Reference == 4, CompressedClassPointers: layout.Header <= 12,
			CompactHeaders: layout.Header <= 8, Alignment: layout.Alignment,
		}}
	}))
	return once.(func() recordedJVM)()
}

// head returns the start of a trace, or nothing if that cannot be had without using it up.
func (c *traceCache) head(path string) []byte {
	if c.stream != nil && path == c.streamName {
		text, ok := c.stream.(*textio.Reader)
		if !ok {
			return nil
		}
		head, _ := text.Peek()
		return head
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/") {
		return nil
	}
	text, err := textio.Open(path)
	if err != nil {
		return nil
	}
	defer text.Close()
	head, _ := text.Peek()
	return bytes.Clone(head)
}

type traceID struct {
	path   string
	format trace.Format
}

func (c *traceCache) open(id traceID) (*trace.Trace, error) {
	if c == nil {
		c = &traceCache{}
	}
	once, _ := c.opened.LoadOrStore(id, sync.OnceValues(func() (*trace.Trace, error) { return c.read(id) }))
	return once.(func() (*trace.Trace, error))()
}

func (c *traceCache) read(id traceID) (*trace.Trace, error) {
	if c.stream != nil && id.path == c.streamName {
		return trace.Read(id.path, c.stream, id.format)
	}
	name, builtin := strings.CutPrefix(id.path, builtinPrefix)
	if !builtin {
		return trace.Open(id.path, id.format)
	}
	if name != "h2" {
		return nil, textio.Errorf(id.path, 0, "there is no such built-in recording; try %sh2", builtinPrefix)
	}
	return trace.Read(id.path, suite.H2(), id.format)
}

// trace opens the scenario's trace. A fault in the trace as a whole, such as its absence, is also
// a fault in the line that names it.
func (s Scenario) trace() (*trace.Trace, error) {
	t, err := s.traces.open(traceID{s.Workload.Trace, s.Workload.Format})
	var fault *textio.Error
	if origin, line := s.origins.find("workload.trace"); origin != nil && errors.As(err, &fault) && fault.Line == 0 {
		return nil, origin.errorAt(line, err)
	}
	return t, err
}

// Trace returns the scenario's trace or recording, which may be a built-in one, ready to be replayed
// on any simulator.
func (s Scenario) Trace() (*trace.Trace, error) {
	if s.Workload.Trace == "" {
		return nil, s.refuse("workload", "it is not a trace or a recording")
	}
	return s.trace()
}

// TraceDigest identifies the content of the trace, whatever its path or compression. It is "" for
// another kind of workload, and an error for a stream that can be read only once.
func (s Scenario) TraceDigest() (string, error) {
	if s.Workload.Trace == "" {
		return "", nil
	}
	t, err := s.trace()
	if err != nil {
		return "", err
	}
	return t.Digest()
}
