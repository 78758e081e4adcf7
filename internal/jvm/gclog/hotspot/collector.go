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

// These match a collector's "Using" line, its flag in a header, a message of a unified log, and a
// generation in the table that PrintHeapAtGC and the JVM's exit print.
func using(name string) string { return logged + `(?:using|initializing) ` + name + `$` }
func flag(name string) string {
	return `^(?:commandline flags: |` + printedFlags + `).*-xx:\+use` + name + `gc\b`
}
func says(text string) string   { return `gc\(\d+\) (?:` + text + `)` }
func tabled(name string) string { return name + ` +total \d+k, used` }

var readable = []struct {
	collector *gclog.Collector
	telltale
}{
	{gclog.G1, tells([]string{"g1", "pause", " regions:", "[gc ", "[eden: ", "garbage-first"},
		using(`g1`), flag(`g1`), tabled(`garbage-first heap`),
		`\[gc (?:pause|remark|cleanup|concurrent-)|\[eden: .* survivors: `,
		says(`pause [\w ()]*\((?:g1 |normal|concurrent start|prepare mixed|mixed)|pause (?:mixed|cleanup)|eden regions:`))},
	{gclog.Serial, tells([]string{"serial", "defnew", "tenured"},
		using(`serial`), flag(`serial`), tabled(`tenured generation`), says(`defnew:|tenured:`),
		`\[defnew|\[tenured[:\d]`)},
	{gclog.Parallel, tells([]string{"parallel", "psyounggen", "(ergonomics)", "[gc--", "[gc (system",
		"adaptivesizestart"},
		using(`parallel`), flag(`parallel(?:old)?`), tabled(`psyounggen`),
		says(`psyounggen:|pause full \(ergonomics\)`),
		`\[psyounggen|\[full gc \(ergonomics\)|\[gc--|\[gc \(system\.gc|adaptivesizestart: `)},
	{gclog.ZGC, tells([]string{"z garbage", "or collection (", ") y: ", ") o: "},
		using(`the z garbage collector`), says(`(?:major|minor) collection \(|[yo]: `))},
	{gclog.SerialOrParallel, tells([]string{"(allocation failure)"}, says(`pause young \(allocation failure\)`))},
}

const (
	cms              = "the CMS collector"
	singleGeneration = "single-generation ZGC"
)

// firstGenerationalZGC is the first JDK that has it.
const firstGenerationalZGC = 21

// remarkLine is G1's, or that of CMS, whose young pauses are logged as Serial's are.
var remarkLine = tells([]string{"pause remark"}, says(`pause remark`))

var unreadable = []struct {
	name string
	telltale
}{
	{cms, tells([]string{"sweep", "cms", "initial mark", "concurrent ", "k), "},
		using(`concurrent mark sweep`), flag(`concmarksweep`), tabled(`concurrent mark-sweep generation`),
		says(`cms:|pause initial mark \d|concurrent (?:sweep|abortable preclean)(?: [\d.,]+ms)?$`),
		`\[(?:as)?cms(?::|-concurrent|\d{4}-|\d+[.,]\d+: |\[)|\[1 (?:as)?cms-|\(cms (?:initial mark|final remark)\)`,
		`\(concurrent mode (?:failure|interrupted)\)|\[gc +\d+k\(\d+k\), `)},
	{"ParNew, with which the CMS collector collects its young generation", tells([]string{"parnew", "par new"},
		flag(`parnew`), tabled(`par new generation`), says(`parnew:`), `\[(?:as)?parnew`)},
	{singleGeneration, tells([]string{"garbage collection (", ") pause mark ", ") pause relocate", "generation mode",
		"generational mode"},
		using(`(?:legacy single-generation|deprecated non-generational) mode`),
		says(`garbage collection \(|pause (?:mark|relocate) (?:start|end)`))},
	{"Shenandoah", tells([]string{"shenandoah", "pause init ", "pause final", "pause degen", "[pause full"},
		using(`shenandoah`), flag(`shenandoah`), says(`pause (?:init mark|init update|final|degenerated)`),
		`\[pause (?:init|final|degenerated|full)\b.*[\d.,]+ ms\]`, `\[pause (?:init|final) `)},
	{"Epsilon", tells([]string{"epsilon"}, using(`epsilon(?: gc)?`), flag(`epsilon`))},
}

// identify learns from a line which collector wrote the log, and refuses one that it cannot read.
func (p *Parser) identify(line string) {
	for _, other := range unreadable {
		if other.matches(line) {
			p.refuse(other.name)
			return
		}
	}
	if p.log.Collector == gclog.ZGC && p.jvm.Release > 0 && p.jvm.Release < firstGenerationalZGC {
		p.refuse(singleGeneration)
	}
	if p.log.Collector == gclog.SerialOrParallel && remarkLine.matches(line) {
		p.refuse(cms)
	}
	for _, known := range readable {
		if known.collector != p.log.Collector && known.matches(line) {
			p.learn(known.collector)
		}
	}
}

func (p *Parser) refuse(collector string) {
	remedy := "-XX:+UseG1GC"
	if collector == singleGeneration {
		remedy = "-XX:+ZGenerational on JDK 21 to 23, or on a later JDK"
	}
	p.refusal = p.file.Errorf("this is a log of %s; of HotSpot's logs, only those of G1, Serial, Parallel and "+
		"generational ZGC can be read; run the JVM with %s, or use `regionsim record`, which works with any "+
		"HotSpot collector", collector, remedy)
}

// learn takes a line's word for the collector, and refuses one that contradicts those before it.
func (p *Parser) learn(is *gclog.Collector) {
	switch was := p.log.Collector; {
	case is == was, is == gclog.SerialOrParallel && p.generational():
	case was == nil, was == gclog.SerialOrParallel && is != gclog.G1 && is != gclog.ZGC:
		p.log.Collector = is
	default:
		p.refusal = p.file.Errorf("this line is from %s, and those before it from %s; "+
			"give one collector's log at a time", is.Title, was.Title)
	}
}

// generational reports whether the log is known to be Serial's or Parallel's.
func (p *Parser) generational() bool {
	return p.log.Collector != nil && p.log.Collector != gclog.G1 && p.log.Collector != gclog.ZGC
}

// collector is the last word, which also weighs what no single line shows.
func (p *Parser) collector() *gclog.Collector {
	switch known := p.log.Collector; {
	case known == nil:
		return gclog.Unnamed
	case known != gclog.SerialOrParallel:
		return known
	case p.youngPauseShrank: // Serial and CMS shrink only in a full collection
		return gclog.Parallel
	case p.jvm.Flags != "": // they would name any other collector, even one that the JVM chose
		return gclog.Serial
	}
	return gclog.SerialOrParallel
}
