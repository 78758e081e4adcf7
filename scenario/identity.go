package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario/internal/keys"
	"github.com/regionsim/regionsim/scenario/internal/released"
)

// Identity tells what was asked for, in words that no later release changes, so that stored results
// can be matched with the command that made them. New keys and new defaults leave it as it is.
//
// Settings is the keys that were given. Flags is the GC flags that are not already among them: those
// that are not modelled, and those that only a later release gave a meaning, such as -Xms.
func (s Scenario) Identity() (settings string, flags []string, err error) {
	flags = s.uncountedFlags()
	if err := s.undoRevisions(); err != nil {
		return "", nil, err
	}
	if err := s.undoAssumptions(); err != nil {
		return "", nil, err
	}
	if err := s.assumeAsReleased(); err != nil {
		return "", nil, err
	}
	root, err := s.encode()
	if err != nil {
		return "", nil, err
	}
	return released.Format(root, s.identifies), flags, nil
}

// undoRevisions gives JVM flags the effect that they had in the first release.
func (s *Scenario) undoRevisions() error {
	var kept []layer
	values, settled := map[string]string{}, map[string]bool{}
	for next := s.origins; next != nil; next = next.below {
		l := *next
		if l.dropped != "" {
			l.lines = keys.Lines{l.dropped: 0}
		}
		for key := range l.lines {
			switch {
			case settled[key]:
			case l.revision.Added:
				values[key] = l.replaced
			case l.revision.Was != "":
				values[key], settled[key] = l.revision.Was, true
			default:
				settled[key] = true
			}
		}
		if !l.revision.Added {
			kept = append(kept, l)
		}
	}
	for key, value := range values {
		if err := s.Set(key, value); err != nil {
			return err
		}
	}
	s.origins = nil
	for _, l := range slices.Backward(kept) {
		l.below, s.origins = s.origins, &l
	}
	return nil
}

// undoAssumptions takes back the JVM's defaults that are still in force, since nobody asked for them.
func (s *Scenario) undoAssumptions() error {
	for _, line := range s.jvmLines {
		for _, a := range line.assumed {
			if present, _ := s.Get(a.key); s.origins.has(a.key) || present != a.value {
				continue
			}
			if _, err := keys.Set(s.tree(s), a.key, a.replaced); err != nil {
				return err
			}
		}
	}
	return nil
}

// assumeAsReleased gives a JVM the defaults that the first release gave it.
func (s *Scenario) assumeAsReleased() error {
	for _, line := range s.jvmLines {
		for _, setting := range line.Settings {
			for key, value := range released.Assumed(setting.Key, setting.Value) {
				if s.origins.has(key) {
					continue
				}
				if err := s.Set(key, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// identifies reports whether a key's value was asked for. A key that the first release lacked
// counts only if it was named, since any command of that release must keep its identity.
func (s Scenario) identifies(key string, isReleased bool) bool {
	origin, _ := s.origins.find(key)
	switch {
	case origin == nil:
		return isReleased
	case isReleased:
		return true
	}
	return !s.isJVMFlag(origin.flag)
}

func (s Scenario) isJVMFlag(flag string) bool {
	for _, line := range s.jvmLines {
		for _, setting := range line.Settings {
			if setting.Flag == flag {
				return flag != ""
			}
		}
	}
	return false
}

// uncountedFlags returns the GC flags, as written, that decide no key of the first release.
func (s Scenario) uncountedFlags() []string {
	var flags, counted []string
	if picked, _ := s.origins.find(collectorKey); picked != nil && picked.implied {
		flags = append(flags, s.Definition().JVM.Flag)
	}
	for _, line := range s.jvmLines {
		for _, label := range line.Unmodelled {
			flag, _, _ := strings.Cut(label, " ")
			flags = append(flags, flag)
		}
		for _, setting := range line.Settings {
			origin, _ := s.origins.find(setting.Key)
			if strings.HasPrefix(setting.Key, "cost.") { // the first release passed over AlwaysPreTouch
				continue
			}
			flags = append(flags, strings.Fields(setting.Flag)...)
			if released.HasKey(setting.Key) && !setting.Revision.Added && cmp.Or(origin, &layer{}).flag == setting.Flag {
				counted = append(counted, strings.Fields(setting.Flag)...)
			}
		}
	}
	slices.Sort(flags)
	return slices.DeleteFunc(slices.Compact(flags), func(flag string) bool { return slices.Contains(counted, flag) })
}
