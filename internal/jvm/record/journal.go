package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/regionsim/regionsim/units"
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

	tagBits    = 3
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
	// next has the site and the thread of the next birth.
	next sample
	// siteOf gives the recording's site for each of the agent's, which has one for every stack.
	siteOf  []int32
	numbers map[string]int32
}

// readJournal returns a recording with no samples if none came before the last checkpoint.
func readJournal(journal io.Reader, interval units.Bytes) (*Recording, error) {
	j := journalReader{
		Reader: bufio.NewReader(journal), numbers: map[string]int32{},
		recording: Recording{interval: interval, Partial: "the JVM or the recorder stopped abruptly"},
	}
	var err error
	for word := make([]byte, wordSize); err == nil; {
		if _, err = io.ReadFull(j, word); err == nil {
			err = j.add(binary.NativeEndian.Uint64(word))
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	return &j.recording, nil
}

func (j *journalReader) add(word uint64) error {
	r, sound := &j.recording, true
	tag, value := word&(1<<tagBits-1), int64(word>>tagBits)
	switch tag {
	case tagBirth:
		j.next.size = units.Bytes(value)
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
		if sound = value>>threadBits < int64(len(j.siteOf)); sound {
			j.next.site, j.next.thread = j.siteOf[value>>threadBits], uint16(value)
		}
	case tagSite:
		if sound = value <= maxSiteName; sound {
			return j.readSite(value)
		}
	case tagStatus:
		if value != 0 {
			r.Fault = syscall.Errno(value)
		}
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
	j.siteOf = append(j.siteOf, number)
	return nil
}

func (j *journalReader) checkpoint() {
	r := &j.recording
	for _, s := range j.born {
		r.samples = append(r.samples, s)
		r.clock += thousandths(s.size) * r.count(s.size)
	}
	for _, number := range j.died {
		r.samples[number].death = r.clock.bytes()
	}
	r.Checkpoints++
	j.born, j.died = j.born[:0], j.died[:0]
}

func (j *journalReader) end(jvmCount units.Bytes) {
	if len(j.born) > 0 {
		j.recording.Partial = "the JVM would not make the last checkpoint"
		return
	}
	j.recording.JVMCount, j.recording.Partial = jvmCount, ""
}
