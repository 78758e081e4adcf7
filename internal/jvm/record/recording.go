package record

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// Recording is the sampled lifetimes of one run.
type Recording struct {
	// Partial says why the recording stops short of the program's own end, if it does.
	Partial string
	// JVMCount is the bytes that the JVM says were allocated, or 0 if it did not say.
	JVMCount units.Bytes
	// Fault is why the recorder stopped while the program went on, if it did.
	Fault error
	// Skipped is the checkpoints that the JVM would not make.
	Skipped       int
	InCheckpoints time.Duration

	// Pointers is nil unless they were recorded to the end. PointersLost says why, if they were wanted.
	pointers     *pointers
	PointersLost string

	jvm      ownJVM
	exitCode int
	interval units.Bytes
	samples  []sample
	// taken is the samples that there were before any thinning.
	taken int
	// checkpoints and explicit have, for each checkpoint and each System.gc(), the samples that were born before it.
	checkpoints, explicit []int
	// cleared is the weak and soft references that checkpoints cleared while the program held them.
	cleared thousandths
	sites   []string
}

type sample struct {
	size units.Bytes
	// born and died are the first checkpoints after its birth and its death, from 1. died is 0 if there was none.
	born, died int32
	site       int32
	thread     uint16
	shape
}

// thousandths keeps counts and the clock exact, so that each birth is the sum of the rows above it.
type thousandths int64

func (t thousandths) bytes() units.Bytes { return units.Bytes((t + 500) / 1000) }

// count returns how many objects a sample stands for: the reciprocal of its chance to be sampled.
func count(size, interval units.Bytes) thousandths {
	return thousandths(math.Round(-1000 / math.Expm1(-float64(size)/float64(interval))))
}

// births returns the clock at each sample's birth, and then that after the last.
func (r *Recording) births() []thousandths {
	births := make([]thousandths, len(r.samples)+1)
	for row, s := range r.samples {
		births[row+1] = births[row] + thousandths(s.size)*count(s.size, r.interval)
	}
	return births
}

// Checkpoints returns the number that were made.
func (r *Recording) Checkpoints() int { return len(r.checkpoints) }

// Samples returns the number of rows.
func (r *Recording) Samples() int { return len(r.samples) }

// Allocated returns the bytes that the samples stand for.
func (r *Recording) Allocated() units.Bytes { return r.births()[len(r.samples)].bytes() }

// manyCleared is far more weak references than the JDK's own tables lose in a run.
const manyCleared = 2000

// ClearedReferences returns about how many weak and soft references checkpoints cleared while the
// program still held them, or 0 if they are too few to have changed what it did.
func (r *Recording) ClearedReferences() int {
	if cleared := int(r.cleared / 1000); cleared >= manyCleared {
		return cleared
	}
	return 0
}

// HasVirtualThreads reports whether a virtual thread is among the samples.
func (r *Recording) HasVirtualThreads() bool {
	return slices.ContainsFunc(r.sites, func(name string) bool {
		return strings.Contains(name, "java.lang.VirtualThread")
	})
}

// Tolerance is how far, as a fraction, a sound recording may be from the JVM's own count.
const Tolerance = 0.02

// Deviation returns the fraction by which the samples overstate the JVM's count, which must be known.
func (r *Recording) Deviation() float64 { return float64(r.Allocated())/float64(r.JVMCount) - 1 }

// Noise returns the standard deviation that chance alone gives to Deviation.
func (r *Recording) Noise() float64 { return 1 / math.Sqrt(float64(r.taken)) }

// Write writes the recording as CSV, compressed if name ends in .gz or .zst.
func (r *Recording) Write(w io.Writer, name string) error {
	var compressed io.WriteCloser
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz":
		compressed = gzip.NewWriter(w)
	case ".zst":
		compressed, _ = zstd.NewWriter(w) // only an option can fail
	default:
		return r.writeCSV(w)
	}
	if err := r.writeCSV(compressed); err != nil {
		return err
	}
	return compressed.Close()
}

func (r *Recording) writeCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	r.writeMetadata(out)
	fmt.Fprintln(out, "birth,death,size,count,thread,site,slots,array,padding")
	births, explicit := r.births(), r.explicit
	for row, s := range r.samples {
		explicit = writeExplicit(out, explicit, row)
		death, count := "", count(s.size, r.interval)
		if s.died != 0 {
			death = strconv.FormatInt(int64(births[r.checkpoints[s.died-1]].bytes()), 10)
		}
		fmt.Fprintf(out, "%d,%s,%d,%d.%03d,%d,%d,%d,%d,%d\n",
			births[row].bytes(), death, s.size, count/1000, count%1000, s.thread, s.site, s.slots, s.array, s.padding)
	}
	writeExplicit(out, explicit, len(r.samples))
	if r.pointers != nil {
		r.pointers.write(out)
	}
	for number, name := range r.sites {
		fmt.Fprintf(out, "# site %d: %s\n", number, name)
	}
	return out.Flush()
}

// writeExplicit writes the calls of System.gc() that come before a row, and returns the later ones.
func writeExplicit(out io.Writer, explicit []int, row int) []int {
	for ; len(explicit) > 0 && explicit[0] == row; explicit = explicit[1:] {
		fmt.Fprintln(out, "# gc:", row)
	}
	return explicit
}

// writeMetadata writes the lines above the header. None has a comma, which a spreadsheet would split.
func (r *Recording) writeMetadata(out io.Writer) {
	fmt.Fprintln(out, "# regionsim-recording: 3")
	fmt.Fprintln(out, "# exit-code:", r.exitCode)
	if r.Partial != "" {
		fmt.Fprintln(out, "# partial:", r.Partial)
	}
	fmt.Fprintln(out, "# jdk:", r.jvm.JDK)
	fmt.Fprintln(out, "# collector:", r.jvm.Collector)
	if r.jvm.Machine.Memory > 0 {
		fmt.Fprintln(out, "# memory:", r.jvm.Machine.Memory)
	}
	fmt.Fprintln(out, "# processors:", r.jvm.Machine.Processors)
	fmt.Fprintln(out, "# layout:", r.jvm.layoutText(r.jvm.recordedLayout()))
	fmt.Fprintln(out, "# own-layout:", r.jvm.layoutText(r.jvm.layout))
	if r.pointers != nil {
		fmt.Fprintln(out, "# pointers: sampled")
	}
	if cleared := r.ClearedReferences(); cleared > 0 {
		fmt.Fprintln(out, "# cleared-references:", cleared)
	}
}

func (j ownJVM) layoutText(l ergonomics.Layout) string {
	return fmt.Sprintf("header=%d array-header=%d reference=%d alignment=%d",
		l.Header(), l.ArrayHeader(ergonomics.NearestJDK(j.JDK)), l.Reference(), l.Alignment)
}
