package scenario

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/scenario/internal/commandline"
	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// fileVersion is the newest format of scenario file that this package reads, and the one it writes.
const fileVersion = 1

// parse reads the text of a scenario file. A trace's path is taken relative to dir.
func (c Catalog) parse(name, dir, text string) (Scenario, error) {
	file := &layer{file: name, text: text}
	root, err := parseMapping(text)
	if err != nil {
		return Scenario{}, file.errorAt(0, err)
	}
	migrate(root, "")
	read := document{Scenario: c.defaults()}
	if file.lines, err = keys.Decode(read.tree(), root); err != nil {
		return Scenario{}, file.errorAt(0, err)
	}
	s := read.Scenario
	s.Name, s.origins = name, file
	s.completeFittedCosts()
	if path := s.Workload.Trace; path != "" && !filepath.IsAbs(path) && !isBuiltinTrace(path) {
		s.Workload.Trace = filepath.Join(dir, path)
	}
	err = s.applyJVMFlags(read.JVMFlags, nil, file)
	if s.Cost.Calibrated && s.Cost.CalibratedFor == "" {
		s.Cost.CalibratedFor = string(s.Collector)
	}
	return s, err
}

// parseMapping returns a file's keys, once its version shows that they are ours to judge.
func parseMapping(text string) (*yamltree.Node, error) {
	root, err := yamltree.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case root.Kind == yamltree.Null:
		return nil, yamltree.Errorf(0, "there is nothing in it; `regionsim scenarios demo` prints a scenario to start from")
	case root.Kind != yamltree.Mapping:
		return nil, yamltree.Errorf(root.Line,
			"this is neither a scenario, whose lines are like `collector: g1`, nor a trace in a known format")
	}
	for i, entry := range root.Entries {
		switch strings.ToLower(entry.Key) {
		case versionKey:
			err = checkVersion(entry)
		case jvmFlagsKey:
			root.Entries[i].Value = joinList(entry.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

func checkVersion(entry yamltree.Entry) error {
	switch version, _ := strconv.ParseFloat(entry.Value.Text, 64); {
	case version == fileVersion:
		return nil
	case version > fileVersion:
		return yamltree.Errorf(entry.Line, "this scenario is of version %.20s, which is newer than this regionsim: "+
			"it reads version %d; upgrade regionsim", entry.Value.Text, fileVersion)
	}
	return yamltree.Errorf(entry.Line, "%.20q is not a version of the format; write version: %d",
		entry.Value.Text, fileVersion)
}

// joinList makes one command line of flags that are listed one to an item.
func joinList(n *yamltree.Node) *yamltree.Node {
	isNested := func(item *yamltree.Node) bool { return item.Kind != yamltree.Scalar }
	if n.Kind != yamltree.List || slices.ContainsFunc(n.Items, isNested) {
		return n
	}
	var words []string
	for _, item := range n.Items {
		words = append(words, item.Text)
	}
	return yamltree.Text(commandline.Join(words))
}

// YAML returns a scenario file that gives the same run wherever it is saved. It has the keys that
// were set or differ from their defaults, with JVM flags as the keys they stand for.
func (s Scenario) YAML() ([]byte, error) {
	if path := s.Workload.Trace; path != "" && !isBuiltinTrace(path) {
		var err error
		if s.Workload.Trace, err = filepath.Abs(path); err != nil {
			return nil, fmt.Errorf("finding %s: %w", path, err)
		}
	}
	if err := s.derive(); err != nil {
		return nil, err
	}
	s.forgetCarriedMachine()
	keep := func(key string) bool {
		_, derived := s.jvm.derived[key]
		set := key != jvmFlagsKey && !strings.HasPrefix(key, "workload.") && s.origins.has(key)
		return key == collectorKey || set || derived
	}
	whole, defaults := document{Version: fileVersion, Scenario: s}, document{Scenario: s.defaults()}
	if !s.Cost.Calibrated {
		defaults.Scenario.Cost = s.defaultCosts
	}
	root := keys.Encode(whole.properTree(), defaults.tree(), keep)
	// The workload, which may be long, comes after the collectors' blocks.
	if i := slices.IndexFunc(root.Entries, func(e yamltree.Entry) bool { return e.Key == "workload" }); i >= 0 {
		root.Entries = slices.Concat(root.Entries[:i], root.Entries[i+1:], root.Entries[i:i+1])
	}
	return []byte(yamltree.Format(root)), nil
}
