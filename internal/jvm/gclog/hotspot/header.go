package hotspot

import (
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// logged makes a pattern match only a whole message, and not a program's own words in passing.
const logged = `(?:^|\] ?)`

// printedFlags is in the line of -XX:+PrintCommandLineFlags, and in no line that a script would echo.
const printedFlags = `(?:-xx:\S+ )*-xx:initialheapsize=\d+ .*-xx:\+printcommandlineflags`

var printedFlagsLine = lazy.Regexp(`^` + printedFlags)

var usingLine = lazy.Regexp(logged + `using (g1|serial|parallel|the z garbage collector)$`)

// headerLines are what a JVM says as it starts. hint spares most lines the pattern.
var headerLines = []struct {
	hint    string
	pattern func() *regexp.Regexp
	set     func(jvm *gclog.JVM, value string)
}{
	{"using ", usingLine, func(*gclog.JVM, string) {}},
	{"heap region size", lazy.Regexp(logged + `heap region size: ` + size),
		func(jvm *gclog.JVM, value string) { jvm.RegionSize = sizeOf(value) }},
	{"maximum heap", lazy.Regexp(logged + `minimum heap .* maximum heap ` + exact + `$`),
		func(jvm *gclog.JVM, value string) { jvm.MaxHeap = whole(value) }},
	{"max capacity", lazy.Regexp(logged + `(?:heap )?max capacity: ` + size),
		func(jvm *gclog.JVM, value string) { jvm.MaxHeap = sizeOf(value) }},
	{"initial capacity", lazy.Regexp(logged + `(?:heap )?initial capacity: ` + size),
		func(jvm *gclog.JVM, value string) { jvm.InitialHeap = sizeOf(value) }},
	{"soft max capacity", lazy.Regexp(logged + `soft max capacity: ` + size),
		func(jvm *gclog.JVM, value string) { jvm.SoftMaxHeap = sizeOf(value) }},
	{"gc workers max", lazy.Regexp(logged + `gc workers max: (\d{1,7} \((?:dynamic|static)\))`), setConcurrentWorkers},
	{"min capacity", lazy.Regexp(logged + `(?:heap )?min capacity: ` + size),
		func(jvm *gclog.JVM, value string) { jvm.MinHeap = sizeOf(value) }},
	{"cpus: ", lazy.Regexp(logged + `cpus: \d+ total, ` + count + ` available`),
		func(jvm *gclog.JVM, value string) { jvm.Machine.Processors = int(number(value)) }},
	{"memory: ", lazy.Regexp(`(?:\] ?memory: |^memory: \d+k page, physical )` + size + `(?:$|\()`),
		func(jvm *gclog.JVM, value string) { jvm.Machine.Memory = sizeOf(value) }},
	{"heap address", lazy.Regexp(logged + `heap address: \w+, size: ` + count + ` mb`),
		func(jvm *gclog.JVM, value string) { jvm.MaxHeap = whole(value) * units.MiB }},
	{"parallel workers", lazy.Regexp(logged + `parallel workers: ` + count),
		func(jvm *gclog.JVM, value string) { jvm.Workers = int(number(value)) }},
	{"pre-touch", lazy.Regexp(logged + `pre-touch: (enabled)`), func(jvm *gclog.JVM, _ string) { jvm.PreTouch = true }},
	{"version: ", lazy.Regexp(logged + `version: (\d[\d.]{0,20})\S* \((?:release|\w*debug)\)$`), setVersion},
	{"regionsim", lazy.Regexp(logged + `version: (\d\d?) \(simulated by regionsim\)$`),
		func(jvm *gclog.JVM, value string) { setVersion(jvm, value); jvm.Simulated = true }},
	{" jre (", lazy.Regexp(` vm \(.*\) for .* jre \(.*?(1\.[678]\.[\d_]{1,10})`), setVersion},
}

func setConcurrentWorkers(jvm *gclog.JVM, value string) {
	workers, mode, _ := strings.Cut(value, " ")
	jvm.ConcurrentWorkers, jvm.FixedWorkers = int(number(workers)), mode == "(static)"
}

func setVersion(jvm *gclog.JVM, version string) {
	release, _, _ := strings.Cut(strings.TrimPrefix(version, "1."), ".")
	jvm.Version, jvm.Release = version, int(number(release))
}

// legacyRelease tells JDK 7 from JDK 8 by where a full collection finds the classes, or returns 0.
func legacyRelease(line string) int {
	switch {
	case strings.Contains(line, "[metaspace: "):
		return 8
	case strings.Contains(line, "[pspermgen: "), strings.Contains(line, "[perm : "):
		return 7
	}
	return 0
}

var statedFlag = lazy.Regexp(`-XX:(\w+)=` + exact + `\b`)

// setFlags reads the "CommandLine flags" of JDK 7 and 8, which include the sizes that the JVM chose.
func setFlags(jvm *gclog.JVM, flags string) {
	jvm.Flags, jvm.PreTouch = flags, strings.Contains(flags, "-XX:+AlwaysPreTouch")
	for _, m := range statedFlag().FindAllStringSubmatch(flags, -1) {
		switch m[1] {
		case "InitialHeapSize":
			jvm.InitialHeap = whole(m[2])
		case "MaxHeapSize":
			jvm.MaxHeap = whole(m[2])
		case "ParallelGCThreads":
			jvm.Workers = int(number(m[2]))
		}
	}
}

// Lines that show a setting in the middle of a run.
var (
	regionSizeLine  = lazy.Regexp(`region size ` + size + `, \d+ (?:young|eden)`)
	pauseTargetLine = lazy.Regexp(`(?:target pause time: |mmu target violated: \S+ \()` + decimal + ` ?ms`)
)

func (p *Parser) readHeader(line, original string) {
	for _, header := range headerLines {
		if m := matchIf(line, header.hint, header.pattern); m != nil {
			header.set(p.starting(), m[1])
			if header.pattern() == usingLine() {
				if strings.Contains(m[1], "z garbage") {
					p.jvm.Ready, _ = unifiedStamp(line).Time()
				}
				p.restarted = true
				p.dropUnified()
			}
			return
		}
	}
	const flags = "commandline flags: "
	if at := strings.Index(line, flags); at >= 0 {
		setFlags(p.starting(), original[at+len(flags):])
	} else if matchIf(line, "+printcommandlineflags", printedFlagsLine) != nil {
		setFlags(p.starting(), original)
	} else if m := matchIf(line, "region size", regionSizeLine); m != nil {
		p.jvm.RegionSize = sizeOf(m[1])
	} else if m := matchIf(line, "target ", pauseTargetLine); m != nil {
		p.jvm.PauseTarget = units.Millis(number(m[1]))
	}
}

// starting returns the JVM that a header line describes.
func (p *Parser) starting() *gclog.JVM {
	if p.jvmUsed {
		p.jvm, p.jvmUsed = gclog.JVM{}, false
	}
	p.sawHeader = true
	return &p.jvm
}

func matchIf(line, hint string, pattern func() *regexp.Regexp) []string {
	if !strings.Contains(line, hint) {
		return nil
	}
	return pattern().FindStringSubmatch(line)
}
