package trace

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/workload/trace/internal/et"
	"github.com/regionsim/regionsim/workload/trace/internal/garcosim"
	"github.com/regionsim/regionsim/workload/trace/internal/lifetimes"
)

// Format is a kind of trace. The zero value asks for recognition by content.
type Format string

// The formats.
const (
	// Lifetimes is what "regionsim record" writes: sampled births and deaths.
	Lifetimes Format = "lifetimes"
	// GarCoSim is the format of TraceFileSim and TraceFileGen: roots and stores, without deaths.
	GarCoSim Format = "garcosim"
	// ET1, ET2 and ET3 are the three families of Elephant Tracks. QTR-tool writes ET3.
	ET1 Format = "et1"
	ET2 Format = "et2"
	ET3 Format = "et3"
)

var etFormats = [...]Format{1: ET1, 2: ET2, 3: ET3}

// Choices returns the names of all formats.
func (Format) Choices() []string {
	return []string{string(Lifetimes), string(GarCoSim), string(ET1), string(ET2), string(ET3)}
}

// Detect recognises a trace by the first few dozen kilobytes of its text. For a file that gets
// mistaken for one, such as a GC log or a spreadsheet, it returns an error that says what to do with
// it. For any other text it returns "" and nil.
func Detect(head []byte) (Format, error) {
	switch err := unreadable(head); {
	case err != nil:
		return "", err
	case lifetimes.Detect(head):
		return Lifetimes, nil
	case garcosim.Detect(head):
		return GarCoSim, nil
	}
	switch dialect, ok := et.Detect(head); {
	case !ok:
		return "", match(texts, head)
	case dialect.Version == 0:
		return "", errors.New("this is an Elephant Tracks trace, but its start does not tell which; " +
			"set the trace format to et1, et2 or et3")
	default:
		return etFormats[dialect.Version], nil
	}
}

// JVMOf returns the machine, the JDK, the collector and the layout that a recorded program's own command
// line had, from the first few dozen kilobytes of the recording. What the text does not say is zero.
func JVMOf(head []byte) (ergonomics.Environment, Layout) { return lifetimes.JVMOf(head) }

// lookalike is a kind of file that gets mistaken for a trace.
type lookalike struct {
	pattern func() *regexp.Regexp
	advice  string
}

const recordAdvice = `record the program with "regionsim record"`

var archives = []lookalike{
	{
		lazy.Regexp(`^PK\x03\x04`),
		"this is a zip archive, a jar or a spreadsheet, not text; unpack it, or save the sheet as CSV",
	},
	{
		lazy.Regexp(`^(BZh[1-9]1AY|.7zXZ\x00|7z..'\x1c)`),
		"only gzip and zstd are read; unpack this file, or pipe it to standard input",
	},
	{lazy.Regexp(`(?s)^.{200,257}ustar[\x00 ]`), "this is a tar archive; unpack it"},
	{lazy.Regexp(`^%PDF-\d`), "this is a PDF document"},
	{lazy.Regexp(`^JAVA PROFILE \d`), "this is a heap dump, which shows one moment and no lifetimes; " + recordAdvice},
	{lazy.Regexp(`^FLR\x00`), "this is a Flight Recorder file, which has no lifetimes; " + recordAdvice},
	{lazy.Regexp(`^(([^\x00]\x00){4}|(\x00[^\x00]){4})`), "this is UTF-16 without a byte-order mark; save it as UTF-8"},
}

var texts = []lookalike{
	{
		lazy.Regexp(`(?m)^\[[^\n]*\]\[gc[ ,\]]|^\[[^\n]*\] (GC\(\d+\)|Using )|` +
			`^(\d[-\d:.,T+ ]*)?(#\d+: )?\[(Full )?GC[ (]|^CommandLine flags: -`),
		`this is a GC log, not a trace or a scenario; summarise it with "regionsim log", ` +
			`or make a scenario from it with "regionsim fit"`,
	},
	{
		lazy.Regexp(`(?m)^\s*<(verbosegc|gc-start|exclusive-start) `),
		"this is an OpenJ9 GC log, not a trace or a scenario; " + recordAdvice,
	},
	{
		lazy.Regexp(`^\s*C\d+ I\d+ #\d+ `),
		"this is a GarCoSim class table, which a replay does not need; give the .trace file",
	},
	{
		lazy.Regexp(`^\s*([CI] 0x[[:xdigit:]]+ [^\s\d]|\d+(,|  )\s*[A-Za-z][\w$]*[/,])`),
		"this is an Elephant Tracks names file, which a replay does not need; give the trace",
	},
	{
		lazy.Regexp(`^([^:\n]*\n)?\s*\d+[,;\t]\d*[,;\t]\d+[,;\t]\d`),
		"these rows have no header with the right names; a recording starts with the line birth,death,size,count",
	},
}

func match(kinds []lookalike, head []byte) error {
	for _, kind := range kinds {
		if kind.pattern().Match(head) {
			return errors.New(kind.advice)
		}
	}
	return nil
}

// unreadable says why no format can apply to a text.
func unreadable(head []byte) error {
	start := head[:min(len(head), 512)]
	err := match(archives, start)
	if err == nil && bytes.IndexByte(start, 0) >= 0 {
		return errors.New("this is binary data, not text; a trace may be plain, gzip or zstd")
	}
	return err
}
