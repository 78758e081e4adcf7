package scenario

import (
	"errors"

	"github.com/regionsim/regionsim/scenario/internal/keys"
)

// The keys of a file that are not fields of a [Scenario].
const (
	versionKey  = "version"
	jvmFlagsKey = "jvm_flags"
)

const collectorKey = "collector"

// document is what a file holds, and so the one table of keys.
type document struct {
	Version  int      `yaml:"version"`
	JVMFlags string   `yaml:"jvm_flags"`
	Scenario Scenario `yaml:",inline"`
}

// tree returns the keys of a document, which then has blocks of its own to change.
func (d *document) tree() keys.Tree { return d.Scenario.tree(d) }

// properTree is the tree with every policy's name in its proper spelling.
func (d *document) properTree() keys.Tree {
	tree := d.tree()
	for _, graft := range tree.Grafts {
		if slot := d.Scenario.slot(graft.Key); slot != nil {
			*graft.Pointer.(*string), _ = d.Scenario.policyName(graft.Key, *slot)
		}
	}
	return tree
}

// Set gives a key the value that a file would spell the same way. An item of a list is named by
// its index, from 0, or by its name: "workload.phases.load.allocate". A list or a group of keys is
// written in brackets. After an error the scenario is as it was.
func (s *Scenario) Set(key, value string) error { return s.SetFrom("", key, value) }

// SetFrom is [Scenario.Set] for a value that came from a flag or the like, which any error about
// the key will then name.
func (s *Scenario) SetFrom(source, key, value string) error {
	origin := &layer{flag: source, below: s.origins}
	changed := document{Scenario: *s}
	var err error
	if origin.lines, err = keys.Set(changed.tree(), key, value); err != nil {
		return origin.errorAt(0, err)
	}
	if _, ok := origin.lines[versionKey]; ok {
		return origin.errorAt(0, errors.New("version belongs to a file and is not a setting"))
	}
	if _, ok := origin.lines[jvmFlagsKey]; ok {
		return s.ApplyJVMFlags(value)
	}
	changed.Scenario.Workload.replaceKind(origin.lines)
	changed.Scenario.origins = origin
	if err := changed.Scenario.derive(); err != nil {
		return err
	}
	*s = changed.Scenario
	return nil
}

// replaceKind drops the old workload when the keys written give a whole new one.
func (w *Workload) replaceKind(written keys.Lines) {
	if _, ok := written["workload.trace"]; ok && w.Trace != "" {
		w.Script, w.Synthetic = nil, nil
	} else if _, ok := written["workload.script"]; ok {
		w.Trace, w.Synthetic = "", nil
	} else if _, ok := written["workload.phases"]; ok {
		w.Trace, w.Script = "", nil
	}
}

// Get returns the value of a key in the spelling that [Scenario.YAML] uses: "64m" for "64 MB".
func (s Scenario) Get(key string) (string, error) {
	whole := document{fileVersion, s.jvm.lines.String(), s}
	value, err := keys.Get(whole.properTree(), key)
	if err != nil {
		return "", (&layer{}).errorAt(0, err)
	}
	return value, nil
}
