package experiment

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// fingerprintSalt is the columns of the first release, which it hashed after the varied keys. The
// fingerprint is still made exactly as then, so that its files match those of every later release.
const fingerprintSalt = `seed outcome allocations bytes_allocated final_objects final_bytes concurrent_cycles
	evacuation_failures survivor_bytes promoted_bytes old_moved_bytes total_pause_ms mark_cons pauses_partial
	pauses_mark-increment pauses_global pauses_young pauses_mixed pauses_remark pauses_cleanup pauses_full heap_bytes
	region_bytes warmup_bytes measured_ms measured_pause_ms gc_percent pause_p50_ms pause_p90_ms pause_p99_ms
	pause_max_ms mmu_10ms mmu_100ms mmu_1000ms bmu_10ms bmu_100ms bmu_1000ms peak_footprint_bytes plab_waste_bytes
	plab_waste_percent alignment_padding_bytes floating_garbage_mean_bytes floating_garbage_peak_bytes
	numa_placement_percent numa_locality_percent run runs version experiment`

// identity is all that names an experiment, but for the minimum heaps, which come between its halves.
type identity struct {
	request string // the settings, values and seeds
	inputs  []byte // the digests of the traces, and the program if it has added code
	// flagsChecksum covers the JVM flags that the first release's fingerprint did not.
	flagsChecksum string
}

// fingerprint names the experiment by all that was asked for. It starts with a letter, so that a
// spreadsheet never takes it for a number.
func (id *identity) fingerprint(minHeaps map[string]units.Bytes) string {
	var sizes []int64
	for _, workload := range slices.Sorted(maps.Keys(minHeaps)) {
		sizes = append(sizes, int64(minHeaps[workload]))
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %d\n", id.request, sizes)
	hash.Write(id.inputs)
	return fmt.Sprintf("x%x", hash.Sum(nil)[:8])
}

// identify reads the traces, so it is done once.
func (e *Experiment) identify() (*identity, error) {
	if e.identity != nil {
		return e.identity, nil
	}
	base := e.design.Base
	base.Description, base.Lesson, base.Workload.Trace = "", nil, "" // a trace counts by its content
	base.Seed = 0
	if known := e.design.KnownCost; known != nil {
		base.Cost = *known
	}
	settings, flags, err := base.Identity()
	if err != nil {
		return nil, err
	}
	var axes []string
	for _, axis := range e.design.Axes {
		axes = append(axes, fmt.Sprintf("{%q %q}", axis.Key, axis.Values))
	}
	salt := append(e.keys(), strings.Fields(fingerprintSalt)...)
	id := &identity{
		request:       fmt.Sprintf("%q %q %s %q %d", salt, settings, axes, e.design.Heap, e.seeds),
		flagsChecksum: strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(strings.Join(flags, " ")))), 10),
	}
	if id.inputs, err = e.traceDigests(); err != nil {
		return nil, err
	}
	if e.addedCode { // whoever edits a selector or a collector must not be handed the old code's rows
		program, err := readProgram()
		if err != nil {
			return nil, fmt.Errorf("cannot fingerprint this program's own code: %w", err)
		}
		id.inputs = append(id.inputs, program...)
	}
	e.identity = id
	return id, nil
}

// traceDigests has a line for each trace, in the order of their first runs.
func (e *Experiment) traceDigests() ([]byte, error) {
	var digests []byte
	seen := map[string]bool{}
	for values := range e.combinations(func(axis Axis) bool { return slices.Contains(e.traceKeys, axis.Key) }) {
		s, _, err := e.configure(values)
		if err != nil {
			return nil, err
		}
		if seen[s.Workload.Trace] {
			continue
		}
		digest, err := s.TraceDigest()
		if err != nil {
			return nil, err
		}
		seen[s.Workload.Trace], digests = true, fmt.Appendln(digests, digest)
	}
	return digests, nil
}

func readProgram() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
