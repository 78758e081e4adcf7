package record

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// Command is a user's java command, with the options that its files and the environment add.
type Command struct {
	java string
	// typed is the words after java, which any user of the computer can see.
	typed []string
	launcher.Command
}

// ParseCommand reads a command line that starts with a java launcher.
func ParseCommand(line []string) (Command, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(line[0])), ".exe")
	if name != "java" && name != "javaw" {
		return Command{}, fmt.Errorf("the command starts with %q, but only java itself can be recorded; "+
			"give the java command that it runs, as in: -- java -jar app.jar", line[0])
	}
	java, err := exec.LookPath(line[0])
	if err != nil {
		return Command{}, fmt.Errorf("cannot run %s; install a JDK (17 or later) or give the full path of its java",
			line[0])
	}
	resolved, err := launcher.Resolve(line[1:], launcher.Host{Getenv: os.Getenv, ReadFile: os.ReadFile})
	if err != nil {
		return Command{}, err
	}
	if len(resolved.Program) == 0 {
		return Command{}, errors.New("the java command names no program; give it a main class, a jar or a module")
	}
	return Command{java: java, typed: line[1:], Command: resolved}, nil
}

// oneOf matches the -XX flags of the given names, whatever their values.
func oneOf(names ...string) string { return `-XX:[+-]?(` + strings.Join(names, "|") + `)(=|$)` }

var (
	// reportOption matches the options that make the JVM report on itself, or write a file. A report would
	// describe the recorder's collector and not the user's, and a file would replace that of a real run.
	reportOption = lazy.Regexp(`^(-Xloggc:|-verbose:?gc$|-Xshare:dump$|` +
		`-XX:StartFlightRecording|-XX:FlightRecorderOptions|` +
		oneOf(`PrintGC\w*`, `HeapDump\w+`, `PrintClassHistogram\w+`, `LogFile`, `LogVMOutput`, `LogCompilation`,
			`DisplayVMOutput`, `ErrorFile`, `ReplayDataFile`, `PerfDataSave\w+`, `DumpPerfMapAtExit`,
			`ArchiveClassesAtExit`, `AutoCreateSharedArchive`, `DumpLoadedClassList`,
			`AOTMode`, `AOTConfiguration`, `AOTCacheOutput`) + `)`)

	// heapOption matches the options that the recorder's own collector and heap replace. -Xshare:on is among
	// them because an archive may not suit that heap.
	heapOption = lazy.Regexp(`^(-Xm[xsn]\d|-Xshare:on$|` +
		oneOf(`Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC`, `AggressiveHeap`, `(Max|SoftMax|Initial|Min)HeapSize`,
			`(Max)?NewSize`, `NewRatio`, `OldSize`, `\w*SurvivorRatio`, `\w+TenuringThreshold`, `(Always|Never)Tenure`,
			`PretenureSizeThreshold`, `\w*TLAB\w*`, `MarkSweep\w+`, `MetaspaceSize`, `UseStringDeduplication`,
			`UseCompactObjectHeaders`) + `)`)

	// eagerOption matches the options that take a heap's memory before it is used.
	eagerOption = lazy.Regexp(`^` + oneOf(`AlwaysPreTouch`, `UseLargePages`, `UseHugeTLBFS`, `UseSHM`))

	// probeOption matches the options that may bear on the heap, and load no code.
	probeOption = lazy.Regexp(`^-(XX:|Xm|Xint$|server$|client$)`)
)

// isReport reports whether an option is one that no JVM of the recorder's gets.
func isReport(option string) bool {
	selection, isLog := strings.CutPrefix(option, "-Xlog:")
	if !isLog {
		return reportOption().MatchString(option)
	}
	tags, rest, _ := strings.Cut(selection, ":")
	output, _, _ := strings.Cut(rest, ":")
	toConsole := slices.Contains([]string{"", "stdout", "stderr", "#0", "#1"}, output)
	return tags != "async" && (!toConsole || strings.Contains(strings.ToLower(tags), "gc"))
}

// Reports returns the options that are left out because they log the collector or write a file.
func (c Command) Reports() []string {
	var reports []string
	for _, option := range c.Options {
		if isReport(option.Text) {
			reports = append(reports, option.Text)
		}
	}
	return reports
}

// probeOptions returns the options that decide which heap the command would have had.
func (c Command) probeOptions() []string {
	var options []string
	for _, option := range c.Options {
		if text := option.Text; probeOption().MatchString(text) && !isReport(text) && !eagerOption().MatchString(text) {
			options = append(options, text)
		}
	}
	return options
}

// arguments returns the command that records. What came from a file or a variable may be a secret, so
// all is hidden but the program's arguments that the user typed.
func (c Command) arguments(agent string, heap []string) (hidden, visible []string) {
	hidden = []string{agent}
	for _, option := range c.Options {
		switch text := option.Text; {
		case launcher.TakesValue(text):
			hidden = append(hidden, text, option.Value)
		case !isReport(text) && !heapOption().MatchString(text) && !eagerOption().MatchString(text):
			hidden = append(hidden, text)
		}
	}
	firstTyped := len(c.Arguments)
	for _, word := range slices.Backward(c.typed) {
		if firstTyped == 0 || word != c.Arguments[firstTyped-1] {
			break
		}
		firstTyped--
	}
	return slices.Concat(hidden, heap, c.Program, c.Arguments[:firstTyped]), c.Arguments[firstTyped:]
}
