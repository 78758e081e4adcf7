package scenario

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
	"github.com/regionsim/regionsim/workload/trace"
)

// Load is [Catalog.Load] with the built-in collectors and policies.
func Load(source string) (Scenario, error) { return Catalog{}.Load(source) }

// Read is [Catalog.Read] with the built-in collectors and policies.
func Read(name string, stream io.Reader) (Scenario, error) { return Catalog{}.Read(name, stream) }

// Load returns the scenario that source stands for: a built-in name, a scenario file, or a trace,
// which runs with the default settings. Files are told apart by their content. An empty source is
// the demo.
func (c Catalog) Load(source string) (Scenario, error) {
	if source == "" {
		source = "demo"
	}
	info, err := os.Stat(source)
	_, builtin := suggest.Choice(source, Builtins())
	if slices.Contains(Builtins(), source) || builtin && err != nil {
		return c.Builtin(source)
	}
	if errors.Is(err, fs.ErrNotExist) && filepath.Base(source) == source && filepath.Ext(source) == "" {
		return Scenario{}, textio.Errorf(source, 0, "no such file or built-in scenario; %s", suggest.Fix(source, Builtins()))
	}
	r, err := textio.Open(source)
	if err != nil {
		return Scenario{}, err
	}
	if info == nil || !info.Mode().IsRegular() {
		return c.read(r, "") // a pipe can be read only once, and its trace keeps it open
	}
	defer r.Close()
	s, err := c.read(r, filepath.Dir(source))
	if s.Workload.Trace != source {
		s.file = source
	}
	s.traces = &traceCache{} // a file on disk is opened anew by its path
	return s, err
}

// Read is [Catalog.Load] for a stream, which messages call by the given name. A trace is not read
// until it is needed, and a path in a scenario is taken from the current folder.
func (c Catalog) Read(name string, stream io.Reader) (Scenario, error) {
	r, err := textio.NewReader(name, stream)
	if err != nil {
		return Scenario{}, err
	}
	return c.read(r, "")
}

// ReadTrace returns the default settings with a stream as the trace, whatever it looks like. Set
// [Workload.Format] to say what it is. If the stream is nil, the name is the path of a file.
func (c Catalog) ReadTrace(name string, stream io.Reader) Scenario {
	s := c.defaults()
	s.Name, s.Workload.Trace = name, name
	s.traces.streamName, s.traces.stream = name, stream
	_ = s.derive() // this takes a recording's JVM, and a run reports any fault in that
	return s
}

func (c Catalog) read(r *textio.Reader, dir string) (Scenario, error) {
	head, err := r.Peek()
	if err != nil {
		return Scenario{}, err
	}
	format, foreign := trace.Detect(head)
	if format != "" {
		return c.ReadTrace(r.Name(), r), nil
	}
	defer r.Close()
	if foreign != nil {
		return Scenario{}, &textio.Error{File: r.Name(), Err: foreign}
	}
	text, err := io.ReadAll(io.LimitReader(r, yamltree.MaxBytes+1))
	if err != nil {
		return Scenario{}, err
	}
	return c.parse(r.Name(), dir, string(text))
}
