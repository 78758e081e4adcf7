package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
)

// Warnings returns what is worth knowing before a run: above all, the flags that have no effect.
func (s Scenario) Warnings() []string {
	return slices.Concat(s.jvm.lines.Warnings(s.view()), s.idleWarnings(), s.unpickedWarnings(), s.recordedWarnings(),
		s.collectorWarnings())
}

// recordedWarnings is for a run that would have taken its recording's collector, and cannot.
func (s Scenario) recordedWarnings() []string {
	recorded := s.jvm.carried.Recording.Collector
	_, implied := s.jvm.derived[collectorKey]
	if !implied || recorded == "" || s.jvm.carried.Log.Collector != "" || slices.Contains(s.collectorNames(), recorded) {
		return nil
	}
	return []string{fmt.Sprintf("the program's own collector, %.40s, is not simulated, so this run is under %s; "+
		"--collector picks another", recorded, s.Collector)}
}

// warner is a config that has something to say about itself.
type warner interface{ Warnings(sim.Config) []string }

// collectorWarnings returns what is asked of the collector that it cannot do, and what it and its
// policies have to say themselves.
func (s Scenario) collectorWarnings() []string {
	definition := s.definitionOf(s.Collector)
	if definition == nil {
		return nil
	}
	var warnings []string
	if initial := s.Heap.InitialSize; initial > 0 && initial < s.Heap.Size && !definition.Resizes {
		warnings = append(warnings, fmt.Sprintf(
			"%s does not resize its heap here, so heap.initial_size (-Xms) has no effect: the heap is %s throughout",
			definition.Title, s.Heap.Size.Rounded()))
	}
	if tables, _ := tgc.ParseTables(s.TGC.Tables); len(tables) > 0 && !definition.Tables && !s.outlived("tgc.tables") {
		warnings = append(warnings, definition.Title+" has no TGC tables, so tgc.tables (-Xtgc) has no effect")
	}
	configs := []any{s.block(definition.Name, definition.NewConfig)}
	for _, policy := range s.chosenPolicies() {
		configs = append(configs, s.policyConfig(policy))
	}
	for _, config := range configs {
		if w, ok := config.(warner); ok {
			warnings = append(warnings, w.Warnings(s.Config)...)
		}
	}
	return warnings
}

// outlived reports whether a key comes from a file whose own collector a later flag replaced. The
// file is then not to blame for keys that have no effect.
func (s Scenario) outlived(key string) bool {
	origin, _ := s.origins.find(key)
	return origin != nil && origin.file != "" && s.collectorReplaced()
}

func (s Scenario) collectorReplaced() bool {
	picked, _ := s.origins.find(collectorKey)
	_, derived := s.jvm.derived[collectorKey]
	return picked != nil && (picked.file == "" || derived)
}

// idleWarnings names the flags that set nothing but keys of collectors that are not in use.
func (s Scenario) idleWarnings() []string {
	var flags []string
	owners := map[string]bool{}
	for _, flag := range s.flagsInOrder() {
		written := s.keysSetBy(flag)
		inUse := slices.ContainsFunc(written, func(key string) bool { return !s.ofIdleCollector(key) })
		if inUse || len(written) == 0 || s.jvm.lines.Harmless(flag) {
			continue
		}
		flags = append(flags, flag)
		for _, key := range written {
			owner, _, _ := strings.Cut(key, ".")
			owners[owner] = true
		}
	}
	if len(flags) == 0 {
		return nil
	}
	others := slices.DeleteFunc(s.collectorNames(), func(name string) bool { return !owners[name] })
	return []string{fmt.Sprintf("the collector is %s, so these settings for %s have no effect: %s",
		s.Collector, prose.List(others), strings.Join(flags, ", "))}
}

// unpickedWarnings is for a file that has settings for one collector and forgets to pick it. A file
// that names its collector may well keep blocks for others.
func (s Scenario) unpickedWarnings() []string {
	if picked, _ := s.origins.find(collectorKey); picked != nil {
		return nil
	}
	written := s.blocksInFile()
	if len(written) == 0 || slices.Contains(written, string(s.Collector)) {
		return nil
	}
	return []string{fmt.Sprintf("the file names no collector, so it runs under %s and its settings for %s "+
		"have no effect; add \"collector: %s\"",
		s.Collector, prose.List(written), written[0])}
}

// flagsInOrder returns the flags that set keys, but for those of a file that was outlived.
func (s Scenario) flagsInOrder() []string {
	var flags []string
	for l := s.origins; l != nil; l = l.below {
		outlived := l.file != "" && s.collectorReplaced()
		if l.flag != "" && !outlived && !slices.Contains(flags, l.flag) {
			flags = append(flags, l.flag)
		}
	}
	slices.Reverse(flags)
	return flags
}

func (s Scenario) keysSetBy(flag string) []string {
	var written []string
	for l := s.origins; l != nil; l = l.below {
		for key := range l.lines {
			if l.flag == flag {
				written = append(written, key)
			}
		}
	}
	return written
}
