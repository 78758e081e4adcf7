package scenario

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/workload/trace"
)

// traceCache opens each trace once, for a scenario and all its copies.
type traceCache struct {
	// stream, if there is one, stands in for the file called streamName.
	streamName string
	stream     io.Reader

	opened sync.Map // of traceID to func() (*trace.Trace, error)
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
	recording, err := builtinFiles.ReadFile("builtin/" + name + ".csv.gz")
	if err != nil {
		return nil, textio.Errorf(id.path, 0, "there is no such built-in recording; try %sh2", builtinPrefix)
	}
	return trace.Read(id.path, bytes.NewReader(recording), id.format)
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
