package hotspot

import (
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// zLine is all that a line within a collection may speak of.
type zLine struct {
	*gclog.Collection
	cycle      *zCycle
	jvm        *gclog.JVM
	decorators string
}

// zCell is a size in one of ZGC's tables, or a dash where the moment has none.
const zCell = ` +(?:-|` + zOccupancy + `)`

// zRow matches a row of the four moments of a collection, and any high and low after them.
var zRow = lazy.Regexp(`^\w+:` + strings.Repeat(zCell, 4) + `(?:` + zCell + zCell + `)?`)

// The cells of a [zRow].
const (
	atMarkStart = iota + 1
	atMarkEnd
	atRelocateStart
	atRelocateEnd
	atHighest
)

// zAgeRow has an age, its live bytes, its garbage, and its small, medium and large pages.
var zAgeRow = lazy.Regexp(`^(?:eden|survivor (\d\d?))` + zCell + zCell +
	strings.Repeat(` +(?:`+count+` / \d+|-)`, 3))

// zDetails are the lines inside a collection, by their first words. One that is needed gets a warning
// if it cannot be read.
var zDetails = []struct {
	prefix  string
	pattern func() *regexp.Regexp
	set     func(l zLine, m []string)
	needed  bool
}{
	{"concurrent ", lazy.Regexp(`^concurrent ([a-z -]+) ` + decimal + `ms`), zLine.setPhase, false},
	{"using ", zWorkersLine, func(l zLine, m []string) { l.cycle.setWorkers(m) }, false},
	{"using tenuring", lazy.Regexp(`: (\d\d?) \(`), func(l zLine, m []string) {
		l.Threshold = region.Age(number(m[1]))
	}, true},
	{"eden ", zAgeRow, zLine.setAge, true},
	{"survivor ", zAgeRow, zLine.setAge, true},
	{"min capacity:", lazy.Regexp(zOccupancy), func(l zLine, m []string) { l.jvm.MinHeap = pages(m[1]) }, false},
	{"max capacity:", lazy.Regexp(zOccupancy), func(l zLine, m []string) { l.jvm.MaxHeap = pages(m[1]) }, false},
	{"soft max", lazy.Regexp(zOccupancy), func(l zLine, m []string) { l.jvm.SoftMaxHeap = pages(m[1]) }, false},
	{"capacity:", zRow, func(l zLine, m []string) { l.Committed = pages(m[atHighest]) }, true},
	{"used:", zRow, zLine.setUsed, true},
	{"live:", zRow, func(l zLine, m []string) { l.Live = truncated(m[atMarkEnd]) }, true},
	{"promoted:", zRow, func(l zLine, m []string) {
		l.PromotedInPlace, l.Promoted = truncated(m[atRelocateStart]), truncated(m[atRelocateEnd])
	}, true},
	{"compacted:", zRow, func(l zLine, m []string) { l.Compacted, l.Sized = truncated(m[atRelocateEnd]), true }, true},
	{"exact bytes", zExactLine, func(l zLine, m []string) {
		l.Live, l.Compacted, l.Promoted = whole(m[1]), whole(m[2]), whole(m[3])
		l.PromotedInPlace = min(whole(m[4]), l.Promoted)
	}, false},
	{"young generation", zGenerationLine, zLine.setGeneration, false},
	{"old generation", zGenerationLine, zLine.setGeneration, false},
}

// zExactLine is only in a simulated log.
var zExactLine = lazy.Regexp(`: ` + exact + ` live, ` + exact + ` compacted, ` + exact + ` promoted \(` + exact)

// zGenerationLine is a collection's first line, or its last.
var zGenerationLine = lazy.Regexp(`^\w+ generation(?: \(([a-z ]+)\))?(?:$| (\d|aborted))`)

func (l zLine) setGeneration(m []string) {
	if l.PromotesAll = m[1] == "promote all"; m[2] != "" {
		l.cycle.closeCollection()
	}
}

// setPhase passes over the parts of phases, which gc+phases=debug adds.
func (l zLine) setPhase(m []string) {
	length := units.Millis(number(m[2]))
	ending := func() report.Span {
		end, _ := unifiedStamp(l.decorators).Time()
		return report.Span{Start: end - length, Length: length}
	}
	switch m[1] {
	case "mark":
		l.Mark = ending()
	case "mark continue":
		l.Mark.Length += length
	case "relocate":
		l.Relocate = ending()
	case "mark free", "process non-strong", "reset relocation set", "select relocation set", "remap roots":
		l.Rest += length
	}
}

// setUsed tells the heap's row from the generation's by its high and low.
func (l zLine) setUsed(m []string) {
	if m[atHighest] != "" {
		l.Fullest, l.HeapBefore = pages(m[atHighest]), pages(m[atMarkStart])
	} else {
		l.Used = gclog.Change{Before: pages(m[atMarkStart]), After: pages(m[atRelocateEnd])}
	}
}

func (l zLine) setAge(m []string) {
	age := int(number(m[1]))
	if age > gclog.MaxAge {
		return
	}
	if l.Ages == nil {
		l.Ages = new(survivor.AgeTable)
	}
	l.Ages[age] = truncated(m[2])
	if age == 0 {
		// Live and garbage were each cut to a whole MiB, and together they are whole pages.
		l.setEden((pages(m[2]) + pages(m[3])).AlignUp(gclog.ZPage), whole(m[4]), whole(m[5]), whole(m[6]))
	}
}

// setEden takes off the unused ends of the pages that the mark start closed: half of one of each class. A
// lone medium page is more often there for a single object, which fills at most an eighth of it.
func (l zLine) setEden(total, small, medium, large units.Bytes) {
	const largestMedium = 32 * units.MiB
	var unused units.Bytes
	if small > 0 {
		unused = gclog.ZPage / 2
	}
	if medium > 0 { // The log does not tell the size of these from that of the large ones.
		page := min(max(0, total-small*gclog.ZPage)/(medium+large), largestMedium)
		if unused += page / 2; medium == 1 {
			unused += page * 3 / 8
		}
	}
	l.Eden = max(l.Ages[0], total-unused)
}

// pages reads a number of MiB that has lost nothing.
func pages(cell string) units.Bytes { return whole(cell) * units.MiB }

// truncated reads a size that was cut to a whole MiB, and gives back the half that it lost on average.
// A 0 is mostly nothing at all.
func truncated(cell string) units.Bytes {
	if size := pages(cell); size > 0 {
		return size + units.MiB/2
	}
	return 0
}
