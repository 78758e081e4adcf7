package project_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
)

var update = flag.Bool("update", false, "rewrite the manual's tables of settings, flags and figures")

// generated checks, or rewrites, the part of a page between <!-- name --> and <!-- end -->.
func generated(t *testing.T, page, name, want string) {
	t.Helper()
	path, opening, closing := root+"/docs/"+page, "<!-- "+name+" -->\n", "<!-- end -->"
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(text), opening)
	old, after, found := strings.Cut(rest, closing)
	require.True(t, found, "%s has no part called %s", page, name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(before+opening+want+closing+after), 0o644))
		return
	}
	require.Equal(t, want, old, "run go test ./internal/dev/project -run Tables -update")
}

// table is a Markdown table, as it is being written.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := &table{}
	t.row(headings...)
	t.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
	return t
}

func (t *table) row(cells ...string) {
	t.WriteString(strings.ReplaceAll(fmt.Sprintf("| %s |\n", strings.Join(cells, " | ")), "|  |", "| |"))
}

func code(text string) string { return "`" + text + "`" }

func TestTablesOfFigures(t *testing.T) {
	covers := map[report.Coverage]string{
		report.Given: "Setting", report.WholeRun: "Whole run", report.AfterWarmup: "After warm-up",
	}
	figures := newTable("Key", "Covers", "Meaning")
	for _, coverage := range []report.Coverage{report.Given, report.WholeRun, report.AfterWarmup} {
		for _, figure := range report.Figures() {
			if figure.Span == coverage && !strings.HasPrefix(figure.Name, "pauses_") {
				figures.row(code(figure.Name), covers[coverage], figure.Help)
			}
		}
	}
	generated(t, "output.md", "figures", figures.String())
}

func TestTablesOfSettings(t *testing.T) {
	s := scenario.Default()
	tables := map[string]*table{}
	add := func(group, key, help string) {
		if tables[group] == nil {
			tables[group] = newTable("Key", "Default", "Meaning")
		}
		value, err := s.Get(key)
		require.NoError(t, err)
		require.NotEmpty(t, help, key)
		tables[group].row(code(key), value, help)
	}
	for _, setting := range s.Settings() {
		group, _, _ := strings.Cut(setting.Key, ".")
		if group == "overhead_limit" {
			group = "cost"
		} else if s.CollectorOf(setting.Key) == "" && group != "cost" {
			group = "machine"
		}
		add(group, setting.Key, strings.TrimSpace(setting.Help+" "+allowed(s, setting)))
	}
	generated(t, "scenarios.md", "heap and machine", tables["machine"].String())
	generated(t, "scenarios.md", "cost model", tables["cost"].String())

	overview, blocks := newTable("Collector", "Name", "Kinds of pause", "JVM flag", "Resizes its heap"), ""
	for _, d := range s.Collectors() {
		var kinds []string
		for _, kind := range d.Kinds {
			kinds = append(kinds, code(string(kind.Name)))
		}
		picker := "None"
		if d.JVM.Flag != "" {
			picker = code(d.JVM.Flag)
		}
		overview.row(d.Title, code(d.Name), strings.Join(kinds, ", "), picker,
			map[bool]string{true: "Yes", false: "No"}[d.Resizes])
		if keys := tables[d.Name]; keys != nil {
			blocks += "\n### " + d.Title + "\n\n" + keys.String()
		}
	}
	generated(t, "scenarios.md", "collectors", overview.String()+blocks)
}

func TestTablesOfCosts(t *testing.T) {
	keys := strings.Fields("pause_ms region_ms card_ns touch_rate copy_rate object_ns mark_object_ns reference_ns")
	headings := []string{"Costs"}
	for _, key := range keys {
		headings = append(headings, code(key))
	}
	costs := newTable(headings...)
	add := func(title, key, value string) {
		s, cells := scenario.Default(), []string{title}
		require.NoError(t, s.Set(key, value))
		for _, key := range keys {
			cost, err := s.Get("cost." + key)
			require.NoError(t, err)
			cells = append(cells, cost)
		}
		costs.row(cells...)
	}
	add("Shared", "collector", "balanced")
	for _, d := range scenario.Default().Collectors() {
		if d.Costs != nil {
			add(d.Title, "collector", d.Name)
		}
	}
	add(code("-Xgcpolicy:balanced"), "jvm_flags", "-Xgcpolicy:balanced")
	generated(t, "model.md", "costs", costs.String())
}

// tutorial is the page that adds a value to a key.
func tutorial(key string) string {
	if key == "collector" {
		return "collector-tutorial.md"
	}
	return "policies.md"
}

// allowed is a sentence on the values of a key, where its name does not tell them.
func allowed(s scenario.Scenario, setting collector.Setting) string {
	var names []string
	for _, name := range s.Choices(setting.Key) {
		names = append(names, code(name))
	}
	switch r := setting.Range; {
	case len(names) > 0 && !slices.Contains(names, code("true")):
		return "It is " + prose.Alternatives(append(names, "[your own]("+tutorial(setting.Key)+")")) + "."
	case r == collector.Range{} || r == collector.Percent() || r.Max >= 1e6 && r.Min < 1:
		return ""
	case r.Max >= 1e6:
		return fmt.Sprintf("At least %v.", r.Min)
	default:
		return fmt.Sprintf("From %v to %v.", r.Min, r.Max)
	}
}

func TestTablesOfFlags(t *testing.T) {
	s := scenario.Default()
	for _, hotSpot := range []bool{true, false} {
		var names []string
		keys, notes := map[string][]string{}, map[string]string{}
		for _, setting := range s.Settings() {
			s.Collector = s.CollectorOf(setting.Key)
			for _, flag := range setting.Flags {
				if s.Definition().JVM.HotSpot() != hotSpot {
					continue
				}
				if keys[flag.Name] == nil {
					names, notes[flag.Name] = append(names, flag.Name), noteOn(flag)
				}
				keys[flag.Name] = append(keys[flag.Name], code(setting.Key))
			}
		}
		flags := newTable("Flag", "Key", "Notes")
		for _, name := range names {
			flags.row(code(name), strings.Join(keys[name], ", "), notes[name])
		}
		generated(t, "jvm-flags.md", map[bool]string{true: "hotspot", false: "openj9"}[hotSpot], flags.String())
	}
}

func noteOn(flag collector.Flag) string {
	var notes, jdks []string
	if flag.Value != "" {
		notes = append(notes, "Sets it to "+code(flag.Value)+".")
	}
	if flag.Fraction {
		notes = append(notes, "It need not be whole.")
	}
	for _, word := range slices.Sorted(maps.Keys(flag.Words)) {
		notes = append(notes, code(word)+" is "+cmp.Or(flag.Words[word], "not modelled")+".")
	}
	for _, jdk := range flag.JDKs {
		jdks = append(jdks, strconv.Itoa(jdk))
	}
	if jdks != nil {
		notes = append(notes, "JDK "+prose.List(jdks)+" only.")
	}
	return strings.Join(notes, " ")
}
