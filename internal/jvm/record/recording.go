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
	// Checkpoints were made, and Skipped are those that the JVM would not make.
	Checkpoints, Skipped int
	InCheckpoints        time.Duration

	interval units.Bytes
	samples  []sample
	sites    []string
	clock    thousandths
}

type sample struct {
	size   units.Bytes
	death  units.Bytes // 0 if it was live at the end
	site   int32
	thread uint16
}

// thousandths keeps counts and the clock exact, so that each birth is the sum of the rows above it.
type thousandths int64

func (t thousandths) bytes() units.Bytes { return units.Bytes((t + 500) / 1000) }

// count returns how many objects a sample stands for: the reciprocal of its chance to be sampled.
func (r *Recording) count(size units.Bytes) thousandths {
	return thousandths(math.Round(-1000 / math.Expm1(-float64(size)/float64(r.interval))))
}

// Samples returns the number of rows.
func (r *Recording) Samples() int { return len(r.samples) }

// Allocated returns the bytes that the samples stand for.
func (r *Recording) Allocated() units.Bytes { return r.clock.bytes() }

// HasVirtualThreads reports whether a virtual thread is among the samples.
func (r *Recording) HasVirtualThreads() bool {
	return slices.ContainsFunc(r.sites, func(name string) bool { return strings.Contains(name, "java.lang.VirtualThread") })
}

// Tolerance is how far, as a fraction, a sound recording may be from the JVM's own count.
const Tolerance = 0.02

// Deviation returns the fraction by which the samples overstate the JVM's count, which must be known.
func (r *Recording) Deviation() float64 { return float64(r.Allocated())/float64(r.JVMCount) - 1 }

// Noise returns the standard deviation that chance alone gives to Deviation.
func (r *Recording) Noise() float64 { return 1 / math.Sqrt(float64(len(r.samples))) }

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
	fmt.Fprintln(out, "# regionsim-recording: 2")
	fmt.Fprintln(out, "birth,death,size,count,thread,site")
	var clock thousandths
	for _, s := range r.samples {
		death, count := "", r.count(s.size)
		if s.death != 0 {
			death = strconv.FormatInt(int64(s.death), 10)
		}
		fmt.Fprintf(out, "%d,%s,%d,%d.%03d,%d,%d\n", clock.bytes(), death, s.size, count/1000, count%1000, s.thread, s.site)
		clock += thousandths(s.size) * count
	}
	for number, name := range r.sites {
		fmt.Fprintf(out, "# site %d: %s\n", number, name)
	}
	if r.Partial != "" {
		fmt.Fprintln(out, "# partial:", r.Partial)
	}
	return out.Flush()
}
