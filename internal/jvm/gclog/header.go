package gclog

import (
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// logged makes a pattern match only a whole message, and not a program's own words in passing.
const logged = `(?:^|\] ?)`

// headerLines are what a JVM says as it starts. hint spares most lines the pattern.
var headerLines = []struct {
	hint    string
	pattern *regexp.Regexp
	set     func(jvm *JVM, value string)
}{
	{"using g1", regexp.MustCompile(logged + `using (g1)$`), func(*JVM, string) {}},
	{"heap region size", regexp.MustCompile(logged + `heap region size: ` + size),
		func(jvm *JVM, value string) { jvm.RegionSize = sizeOf(value) }},
	{"maximum heap", regexp.MustCompile(logged + `minimum heap .* maximum heap ` + exact + `$`),
		func(jvm *JVM, value string) { jvm.MaxHeap = whole(value) }},
	{"heap max capacity", regexp.MustCompile(logged + `heap max capacity: ` + size),
		func(jvm *JVM, value string) { jvm.MaxHeap = sizeOf(value) }},
	{"heap address", regexp.MustCompile(logged + `heap address: \w+, size: ` + count + ` mb`),
		func(jvm *JVM, value string) { jvm.MaxHeap = whole(value) * units.MiB }},
	{"parallel workers", regexp.MustCompile(logged + `parallel workers: ` + count),
		func(jvm *JVM, value string) { jvm.Workers = int(number(value)) }},
	{"version: ", regexp.MustCompile(logged + `version: (\d[\d.]{0,20})\S* \((?:release|\w*debug)\)$`),
		func(jvm *JVM, value string) { jvm.Version = value }},
	{" jre (", regexp.MustCompile(` vm \(.*\) for .* jre \(.*?(1\.[678]\.[\d_]{1,10})`),
		func(jvm *JVM, value string) { jvm.Version = value }},
}

// Lines that show a setting in the middle of a run.
var (
	regionSizeLine  = regexp.MustCompile(`region size ` + size + `, \d+ (?:young|eden)`)
	pauseTargetLine = regexp.MustCompile(`(?:target pause time: |mmu target violated: \S+ \()` + decimal + ` ?ms`)
)

func (p *parser) readHeader(line, original string) {
	for _, header := range headerLines {
		if m := matchIf(line, header.hint, header.pattern); m != nil {
			header.set(p.starting(), m[1])
			if m[1] == "g1" {
				p.restarted = true
				p.dropUnified()
			}
			return
		}
	}
	const flags = "commandline flags: "
	if at := strings.Index(line, flags); at >= 0 {
		p.starting().Flags = original[at+len(flags):]
	} else if m := matchIf(line, "region size", regionSizeLine); m != nil {
		p.jvm.RegionSize = sizeOf(m[1])
	} else if m := matchIf(line, "target ", pauseTargetLine); m != nil {
		p.jvm.PauseTarget = units.Millis(number(m[1]))
	}
}

// starting returns the JVM that a header line describes.
func (p *parser) starting() *JVM {
	if p.jvmUsed {
		p.jvm, p.jvmUsed = JVM{}, false
	}
	p.sawHeader = true
	return &p.jvm
}

func matchIf(line, hint string, pattern *regexp.Regexp) []string {
	if !strings.Contains(line, hint) {
		return nil
	}
	return pattern.FindStringSubmatch(line)
}

// otherCollectors are known by their header and, since rotation may have taken that, by lines that
// only they write.
var otherCollectors = []struct {
	name    string
	hints   []string
	pattern *regexp.Regexp
}{
	{"the Parallel collector", []string{"parallel", "psyounggen", "(ergonomics)"},
		telltale(`parallel`, `parallel(?:old)?`, `psyounggen:|pause full \(ergonomics\)`, `\[psyounggen|\[full gc \(ergonomics\)`)},
	{"the CMS collector", []string{"sweep", "parnew", "cms"},
		telltale(`concurrent mark sweep`, `concmarksweep`, `parnew:|cms:`, `\[parnew|\[cms-concurrent|\[1 cms-`)},
	{"the Serial collector", []string{"serial", "defnew", "tenured"},
		telltale(`serial`, `serial`, `defnew:|tenured:`, `\[defnew|\[tenured:`)},
	{"ZGC", []string{"z garbage", "collection (", "pause mark ", "pause relocate"},
		telltale(`the z garbage collector`, `z`, `(?:garbage|major|minor) collection \(|(?:[yo]: )?pause (?:mark|relocate) (?:start|end)`, ``)},
	{"Shenandoah", []string{"shenandoah", "pause init ", "pause final", "pause degen"},
		telltale(`shenandoah`, `shenandoah`, `pause (?:init mark|init update|final|degenerated)`, `\[pause (?:init|final) `)},
	{"Epsilon", []string{"epsilon"}, telltale(`epsilon(?: gc)?`, `epsilon`, ``, ``)},
	{"OpenJ9", []string{"<verbosegc", "<gc-start"}, regexp.MustCompile(`^\s*<(?:verbosegc|gc-start) `)},
	{"the Serial, Parallel or CMS collector", []string{"(allocation failure)", "[gc "},
		regexp.MustCompile(`gc\(\d+\) pause young \(allocation failure\) \d|\[gc (?:\([\w .()]+\) +)?\d+k->`)},
}

// telltale matches a collector's "Using" line, its flag, its unified messages and its JDK 8 ones.
func telltale(using, flag, unified, legacy string) *regexp.Regexp {
	pattern := logged + `(?:using|initializing) ` + using + `$|^commandline flags: .*-xx:\+use` + flag + `gc\b`
	if unified != "" {
		pattern += `|gc\(\d+\) (?:` + unified + `)`
	}
	if legacy != "" {
		pattern += `|` + legacy
	}
	return regexp.MustCompile(pattern)
}

// otherCollector names the collector that wrote a line, if it is plainly not G1.
func otherCollector(line string) string {
	for _, collector := range otherCollectors {
		for _, hint := range collector.hints {
			if strings.Contains(line, hint) && collector.pattern.MatchString(line) {
				return collector.name
			}
		}
	}
	return ""
}
