package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/internal/jvm/record/holders"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace"
)

// The tags of a journal's entries, as in agent/journal.c.
const (
	tagBirth = iota
	tagDeath
	tagCheckpoint
	tagEnd
	tagOrigin
	tagSite
	tagSkipped
	tagStatus
	tagFields
	tagLength
	tagExplicit
	tagCleared
	tagGraph

	tagBits    = 8
	fieldBits  = 24
	threadBits = 16
	wordSize   = 8
)

const (
	// maxSampleSize is above any Java array, and keeps the clock far from overflow.
	maxSampleSize = 32 * units.GiB
	// maxSiteName is the agent's buffer for one.
	maxSiteName = 1024
)

// journalReader holds back births and deaths until their checkpoint, because a crash can cut the
// journal anywhere and the fate of later samples is unknown.
type journalReader struct {
	*bufio.Reader
	recording Recording
	born      []sample
	died      []int64
	explicit  []int
	cleared   []int64
	// next has the site and the thread of the next birth, class its class, and length its length if it is an array.
	next   sample
	class  class
	length int64
	// stacks are the agent's sites, of which several may have one name, and so one number.
	stacks  []stack
	numbers map[string]int32
	graph   *holders.Builder
	piece   bytes.Buffer
}

// stack is a site as the agent knows it.
type stack struct {
	site  int32
	class class
}

// errFull ends the reading of a journal that has more than a recording may hold.
var errFull = fmt.Errorf("it reached the limit of %d samples at this --interval", trace.MaxRows)

// readJournal returns a recording with no samples if none came before the last checkpoint.
func readJournal(journal io.Reader, options Options, jvm ownJVM) (*Recording, error) {
	interval := options.interval()
	j := journalReader{
		Reader: bufio.NewReader(journal), numbers: map[string]int32{}, graph: holders.NewBuilder(interval),
		recording: Recording{interval: interval, jvm: jvm, Partial: "the JVM or the recorder stopped abruptly"},
	}
	var err error
	for word := make([]byte, wordSize); err == nil; {
		if _, err = io.ReadFull(j, word); err == nil {
			err = j.add(binary.NativeEndian.Uint64(word))
		}
	}
	if errors.Is(err, errFull) {
		j.recording.Partial = err.Error()
	} else if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	r, factor := &j.recording, units.Bytes(1)
	if r.taken = len(r.samples); options.Interval == 0 {
		factor = thinning(r.taken)
	}
	j.finishGraph(r.thin(factor))
	return r, nil
}

func (j *journalReader) add(word uint64) error {
	r, sound := &j.recording, true
	tag, value := word&(1<<tagBits-1), int64(word>>tagBits)
	switch tag {
	case tagBirth:
		if len(r.samples)+len(j.born) == trace.MaxRows {
			return errFull
		}
		j.next.size = units.Bytes(value)
		j.next.shape = j.class.shape(j.next.size, j.length, r.jvm)
		j.born = append(j.born, j.next)
		sound = value > 0 && j.next.size <= maxSampleSize
	case tagDeath:
		j.died = append(j.died, value)
		sound = value < int64(len(r.samples)+len(j.born))
	case tagCheckpoint:
		j.checkpoint()
		r.InCheckpoints += time.Duration(value) * time.Microsecond
	case tagSkipped:
		r.Skipped++
		r.InCheckpoints += time.Duration(value) * time.Microsecond
	case tagEnd:
		j.end(units.Bytes(value))
	case tagOrigin:
		if sound = value>>threadBits < int64(len(j.stacks)); sound {
			from := j.stacks[value>>threadBits]
			j.next.site, j.next.thread, j.class = from.site, uint16(value), from.class
		}
	case tagFields:
		if sound = len(j.stacks) > 0; sound {
			j.stacks[len(j.stacks)-1].class = class{slots: value >> fieldBits, bytes: value & (1<<fieldBits - 1)}
		}
	case tagLength:
		j.length = value
	case tagExplicit:
		if len(r.explicit)+len(j.explicit) < trace.MaxRows {
			j.explicit = append(j.explicit, len(r.samples)+len(j.born))
		}
	case tagCleared:
		j.cleared = append(j.cleared, value)
		sound = value < int64(len(r.samples)+len(j.born))
	case tagSite:
		if sound = value <= maxSiteName; sound {
			return j.readSite(value)
		}
	case tagGraph:
		return j.readGraph(value)
	case tagStatus:
		if value != 0 {
			r.Fault = syscall.Errno(value)
		}
	default:
		sound = false
	}
	if !sound {
		return fmt.Errorf("the recorder's journal is damaged: entry %d with value %d", tag, value)
	}
	return nil
}

func (j *journalReader) readSite(length int64) error {
	text := make([]byte, (length+wordSize-1)/wordSize*wordSize)
	if _, err := io.ReadFull(j, text); err != nil {
		return err
	}
	name := siteName(string(text[:length]))
	number, known := j.numbers[name]
	if !known {
		number = int32(len(j.recording.sites))
		j.numbers[name], j.recording.sites = number, append(j.recording.sites, name)
	}
	j.stacks = append(j.stacks, stack{number, arrayClass(string(text))})
	return nil
}

func (j *journalReader) checkpoint() {
	r := &j.recording
	this := int32(len(r.checkpoints)) + 1
	for _, s := range j.born {
		s.born = this
		r.samples = append(r.samples, s)
	}
	for _, number := range j.died {
		r.samples[number].died = this
	}
	for _, number := range j.cleared {
		r.cleared += count(r.samples[number].size, r.interval)
	}
	r.explicit = append(r.explicit, j.explicit...)
	r.checkpoints = append(r.checkpoints, len(r.samples))
	j.born, j.died, j.cleared, j.explicit = j.born[:0], j.died[:0], j.cleared[:0], j.explicit[:0]
}

func (j *journalReader) end(jvmCount units.Bytes) {
	if len(j.born) > 0 {
		j.recording.Partial = "the JVM would not make the last checkpoint"
		return
	}
	j.recording.JVMCount, j.recording.Partial = jvmCount, ""
}
