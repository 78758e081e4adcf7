package hotspot

import (
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// A telltale knows a collector by its header or, since rotation may have taken that, by a line that
// only it writes. The hints spare most lines the pattern.
type telltale struct {
	hints   []string
	pattern func() *regexp.Regexp
}

func (t telltale) matches(line string) bool {
	for _, hint := range t.hints {
		if strings.Contains(line, hint) {
			return t.pattern().MatchString(line)
		}
	}
	return false
}

func tells(hints []string, patterns ...string) telltale {
	return telltale{hints, lazy.Regexp(strings.Join(patterns, "|"))}
}

// These match a collector's "Using" line, its flag in a JDK 8 header, and a message of a unified log.
func using(name string) string { return logged + `(?:using|initializing) ` + name + `$` }
func flag(name string) string  { return `^commandline flags: .*-xx:\+use` + name + `gc\b` }
func says(text string) string  { return `gc\(\d+\) (?:` + text + `)` }

var readable = []struct {
	collector *gclog.Collector
	telltale
}{
	{gclog.G1, tells([]string{"g1"}, using(`g1`), says(`pause [\w ()]*\(g1 `), `\[gc pause \(g1 `)},
	{gclog.Serial, tells([]string{"serial", "defnew", "tenured"}, using(`serial`), says(`defnew:|tenured:`))},
	{gclog.Parallel, tells([]string{"parallel", "psyounggen", "(ergonomics)"},
		using(`parallel`), says(`psyounggen:|pause full \(ergonomics\)`))},
	{gclog.SerialOrParallel, tells([]string{"(allocation failure)"}, says(`pause young \(allocation failure\)`))},
}

var unreadable = []struct {
	name string
	telltale
}{
	{"the Parallel collector on JDK 7 or 8", tells([]string{"parallel", "psyounggen", "(ergonomics)"},
		flag(`parallel(?:old)?`), `\[psyounggen|\[full gc \(ergonomics\)`)},
	{"the CMS collector", tells([]string{"sweep", "parnew", "cms", "initial mark"},
		using(`concurrent mark sweep`), flag(`concmarksweep`), says(`parnew:|cms:|pause initial mark \d|concurrent sweep`),
		`\[parnew|\[cms-concurrent|\[1 cms-`)},
	{"the Serial collector on JDK 7 or 8", tells([]string{"serial", "defnew", "tenured"}, flag(`serial`), `\[defnew|\[tenured:`)},
	{"ZGC", tells([]string{"z garbage", "collection (", "pause mark ", "pause relocate"},
		using(`the z garbage collector`), flag(`z`),
		says(`(?:garbage|major|minor) collection \(|(?:[yo]: )?pause (?:mark|relocate) (?:start|end)`))},
	{"Shenandoah", tells([]string{"shenandoah", "pause init ", "pause final", "pause degen"},
		using(`shenandoah`), flag(`shenandoah`), says(`pause (?:init mark|init update|final|degenerated)`), `\[pause (?:init|final) `)},
	{"Epsilon", tells([]string{"epsilon"}, using(`epsilon(?: gc)?`), flag(`epsilon`))},
	{"the Serial, Parallel or CMS collector on JDK 7 or 8", tells([]string{"[gc "}, `\[gc (?:\([\w .()]+\) +)?\d+k->`)},
}

// identify learns from a line which collector wrote the log, and refuses one that it cannot read.
func (p *Parser) identify(line string) error {
	for _, other := range unreadable {
		if other.matches(line) {
			return p.file.Errorf("this is a log of %s; of HotSpot's logs, only G1's and, from JDK 9 on, Serial's and Parallel's "+
				"can be read; run the JVM with -XX:+UseG1GC, or use `regionsim record`, which works with any HotSpot collector", other.name)
		}
	}
	for _, known := range readable {
		was, is := p.log.Collector, known.collector
		if is == was || is == gclog.SerialOrParallel && p.generational() || !known.matches(line) {
			continue
		}
		if was != nil && (was != gclog.SerialOrParallel || is == gclog.G1) {
			return p.file.Errorf("this line is from %s, and those before it from %s; give one collector's log at a time", is.Title, was.Title)
		}
		p.log.Collector = is
	}
	return nil
}

// generational reports whether the log is known to be Serial's or Parallel's.
func (p *Parser) generational() bool { return p.log.Collector != nil && p.log.Collector != gclog.G1 }
