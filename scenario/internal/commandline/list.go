package commandline

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// readArgumentFile reads a list of arguments as java does.
func (p *process) readArgumentFile(text string) error { return p.runList(launcher.SplitFile(text)) }

// readList reads a list of arguments as a shell does. Where a shell could not, as with the bar in
// -Dhosts=a|b, the list is the value of a variable such as JAVA_TOOL_OPTIONS, in which only quotes count.
func (p *process) readList(text string) error {
	words, err := p.shellWords(text, 1)
	if errors.Is(err, errNotWords) {
		words, err = launcher.SplitOptions(text)
	}
	if err != nil {
		return err
	}
	return p.runList(words)
}

// runList takes a list for java's arguments, or for those of a command that passes flags on.
func (p *process) runList(words []string) error {
	if len(words) == 1 {
		words = splitFlags(words[0])
	}
	if slices.ContainsFunc(words, passesOn().MatchString) {
		return p.run(words, nil, 0)
	}
	p.launch(words, nil, 0)
	return nil
}

// passesOn matches the options by which docker and spark-submit give a JVM its flags.
var passesOn = lazy.Regexp(`^(-e|--env|--conf|--driver-java-options)(=|$)`)

// splitFlags separates flags that share one pair of quotes, which no JVM would take as one.
func splitFlags(word string) []string {
	flags := strings.Fields(word)
	isValue := func(flag string) bool { return !strings.HasPrefix(flag, "-") }
	if strings.HasPrefix(word, "-X") && !slices.ContainsFunc(flags, isValue) {
		return flags
	}
	return []string{word}
}

var needsNoQuotes = lazy.Regexp(`^[\w@%+=:,./-]+$|^\$\{?\w+\}?$`)

// Join returns the text that [Read] takes for the given arguments.
func Join(arguments []string) string {
	var words []string
	for _, argument := range arguments {
		for _, word := range splitFlags(argument) {
			if !needsNoQuotes().MatchString(word) {
				word = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

var (
	// processID is the line with which jcmd starts, perhaps after the command that was typed.
	processID = lazy.Regexp(`^(?:.*\bjcmd\b.*\n)?\s*\d+:\s+(-XX:(?s:.*))`)
	// chosenByJVM is a flag that every JVM lists and that people do not write.
	chosenByJVM = lazy.Regexp(`-XX:InitialHeapSize=\d+ .*-XX:MaxHeapSize=\d+ ` +
		`.*-XX:(MinHeapDeltaBytes=|\+PrintCommandLineFlags)`)
)

// finalFlags reads what jcmd's VM.flags prints. It quotes nothing, so a value with spaces comes as
// several words. The files that it names have been read already.
func finalFlags(text string) (options []string, ok bool) {
	text = strings.TrimSpace(text)
	if match := processID().FindStringSubmatch(text); match != nil {
		text = match[1]
	} else if !strings.HasPrefix(text, "-XX:") || !chosenByJVM().MatchString(text) || strings.Contains(text, " -Xm") {
		return nil, false
	}
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return !strings.HasPrefix(word, "-XX:")
	}), true
}

// Gate is the releases for which a line of Elasticsearch's jvm.options holds, such as "8-13:".
type Gate struct {
	// Line is the gate and its flag, as written.
	Line string
	// Taken says whether the flag was applied.
	Taken     bool
	low, high int
}

// Admits reports whether the line holds for a JDK.
func (g Gate) Admits(jdk int) bool { return jdk >= g.low && (g.high == 0 || jdk <= g.high) }

// gatedFlag matches comments too, so that a gate within one is passed over.
var gatedFlag = lazy.Regexp(`(?m)#.*|(^|[ \t])(\d{1,3})(-?)(\d{0,3}):(-[XD]\S*|--\S+)`)

// throughGates takes the gates from the flags that hold for the JDK, and removes the other flags.
func (r *reader) throughGates(text string) string {
	if !strings.Contains(text, ":-") {
		return text
	}
	var closed []string
	text = gatedFlag().ReplaceAllStringFunc(text, func(written string) string {
		m := gatedFlag().FindStringSubmatch(written)
		space, low, dash, high, flag := m[1], m[2], m[3], m[4], m[5]
		if flag == "" {
			return written
		}
		gate := Gate{Line: Abbreviate(strings.TrimSpace(written))}
		if gate.low, _ = strconv.Atoi(low); dash == "" || high != "" {
			gate.high, _ = strconv.Atoi(cmp.Or(high, low))
		}
		gate.Taken = gate.Admits(r.JDK)
		if r.IsGCFlag(flag) {
			r.Gates = append(r.Gates, gate)
			if !gate.Taken {
				closed = append(closed, gate.Line)
			}
		}
		if gate.Taken {
			return space + flag
		}
		return space
	})
	r.note("left out GC flags that are for another JDK than "+strconv.Itoa(r.JDK)+", which --jdk changes", closed)
	return text
}
