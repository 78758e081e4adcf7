package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/sim"
)

// Has reports whether the summary gives a figure. One that the run cannot know is in no output,
// whatever its field holds.
func (s Summary) Has(figure string) bool { return !slices.Contains(s.absent, figure) }

// absent names the figures of a run whose 0 would mean "not known".
func (m *Meter) absent(s Summary) []string {
	absent := slices.Clone(m.options.Absent)
	if m.options.NoPointers {
		absent = append(absent, "cards_scanned", "barrier_stores", "overflowed_sets")
	}
	if m.options.Links {
		absent = append(absent, "barrier_stores")
	} else {
		absent = append(absent, "dead_survivor_bytes")
	}
	if !m.options.Collector.Concurrent && s.MinorCycles+s.MajorCycles == 0 {
		absent = append(absent, "minor_cycles", "major_cycles")
	}
	if s.MeanFootprint == 0 { // no time has passed
		absent = append(absent, "mean_footprint_bytes")
	}
	if !m.sawStranded || m.options.Sampled { // most collectors do not measure it
		absent = append(absent, "fragmentation_percent")
	}
	for _, figure := range figures {
		if s.endedInWarmup() && figure.Span == AfterWarmup && figure.Name != "measured_ms" {
			absent = append(absent, figure.Name)
		}
	}
	return absent
}

func (s Summary) endedInWarmup() bool { return s.Warmup > 0 && s.BytesAllocated < s.Warmup }

// MarshalJSON keeps the order of the fields, and leaves out the absent figures.
func (s Summary) MarshalJSON() ([]byte, error) {
	type fields Summary // has no methods
	s.Pauses = maps.Clone(s.Pauses)
	maps.DeleteFunc(s.Pauses, func(kind sim.PauseKind, _ int) bool { return !s.Has(kindPrefix + string(kind)) })
	whole, err := json.Marshal(fields(s))
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(whole))
	var members [][]byte
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		token, _ := decoder.Token() // the text has just been encoded
		var value json.RawMessage
		err = decoder.Decode(&value)
		if key, _ := token.(string); s.Has(key) {
			members = append(members, fmt.Appendf(nil, "%q:%s", key, value))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), err
}
