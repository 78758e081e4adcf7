package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/regionsim/regionsim/units"
)

// The tags of a journal's entries, as in agent/lifetimes.c.
const (
	tagBirth = iota
	tagDeath
	tagCheckpoint
	tagEnd

	tagBits = 3
)

// maxSampleSize is above any Java array, and keeps the clock far from overflow.
const maxSampleSize = 32 * units.GiB

// journalReader holds back births and deaths until their checkpoint, because a crash can cut the
// journal anywhere and the fate of later samples is unknown.
type journalReader struct {
	recording Recording
	born      []units.Bytes
	died      []int64
}

// readJournal returns nil for a journal with no sample before its last checkpoint.
func readJournal(journal io.Reader, interval units.Bytes) (*Recording, error) {
	j := journalReader{recording: Recording{interval: interval, Partial: "the JVM or the recorder stopped abruptly"}}
	buffered := bufio.NewReader(journal)
	for entry := make([]byte, 8); ; {
		if _, err := io.ReadFull(buffered, entry); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return nil, err
		}
		word := binary.NativeEndian.Uint64(entry)
		if tag, value := word&(1<<tagBits-1), int64(word>>tagBits); !j.add(tag, value) {
			return nil, fmt.Errorf("the recorder's journal is damaged: entry %d with value %d", tag, value)
		}
	}
	if len(j.recording.samples) == 0 {
		return nil, nil
	}
	return &j.recording, nil
}

func (j *journalReader) add(tag uint64, value int64) (ok bool) {
	r := &j.recording
	switch tag {
	case tagBirth:
		j.born = append(j.born, units.Bytes(value))
		return value > 0 && units.Bytes(value) <= maxSampleSize
	case tagDeath:
		j.died = append(j.died, value)
		return value < int64(len(r.samples)+len(j.born))
	case tagCheckpoint:
		j.checkpoint()
		r.InCheckpoints += time.Duration(value) * time.Microsecond
	case tagEnd:
		r.JVMCount, r.Partial = units.Bytes(value), ""
	default:
		return false
	}
	return true
}

func (j *journalReader) checkpoint() {
	r := &j.recording
	for _, size := range j.born {
		r.samples = append(r.samples, sample{size: size})
		r.clock += thousandths(size) * r.count(size)
	}
	for _, number := range j.died {
		r.samples[number].death = r.clock.bytes()
	}
	r.Checkpoints++
	j.born, j.died = j.born[:0], j.died[:0]
}
