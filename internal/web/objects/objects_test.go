package objects

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/stranger"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

var ample = Limits{Heap: 1 << 20, Run: 1 << 30}

type recorded struct {
	acts    map[int][]Act
	pauses  []*sim.Pause
	summary sim.Summary
}

func catalog(t *testing.T) (c scenario.Catalog) {
	require.NoError(t, c.AddCollector(stranger.Definition()))
	return c
}

// record runs a scenario file under a collector. With no limits nothing watches it.
func record(t *testing.T, text, collector string, limits Limits) recorded {
	s, err := catalog(t).Read("test.yaml", strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, s.Set("collector", collector))
	return recordScenario(t, s, limits)
}

func recordScenario(t *testing.T, s scenario.Scenario, limits Limits) recorded {
	run, err := s.NewRun()
	require.NoError(t, err)
	r := recorded{acts: map[int][]Act{}}
	if limits != (Limits{}) {
		defer Record(run.Simulator, limits, func(pause int, acts []Act) { r.acts[pause] = acts }).Flush()
	}
	run.Simulator.Observe(func(p *sim.Pause) error {
		r.pauses = append(r.pauses, p)
		return nil
	}, 0)
	r.summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	return r
}

// spell writes each step as "kind box<holder".
func spell(acts []Act) (steps []string) {
	for _, act := range acts {
		name := func(lead string, i int) string {
			if i == none {
				return ""
			}
			box := act.Boxes[i]
			if box.Count > 1 {
				return fmt.Sprintf("%s%s×%d", lead, box.Name, box.Count)
			}
			return lead + box.Name
		}
		for _, s := range act.Steps {
			steps = append(steps, string(s.Kind)+name(" ", s.Box)+name("<", s.Holder))
		}
	}
	return steps
}

const diamond = `
heap: {size: 16k, region_size: 1k}
workload:
  script:
    - allocate: {name: junk, size: 64, slots: 1, unrooted: true}
    - allocate: {name: top, size: 64, slots: 2}
    - allocate: {name: side, size: 64, slots: 1, unrooted: true}
    - allocate: {name: shared, size: 64, unrooted: true}
    - store: {holder: top, slot: 0, value: side}
    - store: {holder: top, slot: 1, value: shared}
    - store: {holder: side, value: shared}
    - store: {holder: junk, value: top}
    - collect: global
`

func TestStepsOfASmallGraph(t *testing.T) {
	marking := []string{"begin", "mark top", "mark side<top", "mark shared<top", "revisit shared<side", "condemn", "end"}
	for collector, want := range map[string][]string{
		"mark-sweep": marking,
		"semispace":  {"begin", "copy top", "copy side<top", "copy shared<top", "forward shared<side", "condemn", "end"},
		"stranger":   append(slices.Clone(marking), "begin", "copy top", "copy side", "copy shared", "end"),
	} {
		assert.Equal(t, want, spell(record(t, diamond, collector, ample).acts[0]), collector)
	}
}

const queue = `
heap: {size: 4m, region_size: 64k}
g1: {young_size: 2m, survivor_ratio: 2}
workload:
  phases:
    - {populations: [{name: job, count: 10, size: 64, queue: {length: 10}}], collect: global}
    - {populations: [{name: job, count: 1000, size: 64, queue: {length: 10}}], collect: young}
`

func TestALargeHeapFoldsAndStillShowsTheDeadHolder(t *testing.T) {
	acts := record(t, queue, "g1", ample).acts[1]
	require.Len(t, acts, 1)
	act := acts[0]
	assert.True(t, act.Folded)
	assert.Less(t, len(act.Boxes), 16)
	step := act.Steps[slices.IndexFunc(act.Steps, act.Nepotism)]
	holder := act.Boxes[step.Holder]
	assert.Equal(t, []int64{1, 10, 11}, []int64{holder.Count, holder.Nth, act.Boxes[step.Box].Nth})
	assert.Equal(t, "old", act.Areas[holder.At.Area].Before.Kind)
	assert.Contains(t, act.Steps, Step{Barrier, step.Box, step.Holder})
	assert.Contains(t, spell(acts), "copy job×988<job")

	unlinked := record(t, strings.ReplaceAll(queue, "length: 10", "length: 10, unlink: true"), "g1", ample).acts[1][0]
	assert.False(t, slices.ContainsFunc(unlinked.Steps, unlinked.Nepotism))
}

// mixed has runs, dead cohorts, large objects and structures, in a heap tight enough for copies to fail.
const mixed = `
heap: {size: %dk, region_size: 4k}
workers: 2
workload:
  phases:
    - repeat: 3
      allocate: %[1]dk
      collect: global
      populations:
        - {name: request, share: 60, size: {uniform: {min: 200, max: 900}}, lifetime: 4k}
        - {name: row, share: 8, size: 304, lifetime: phase}
        - {name: buffer, share: 7, size: 5k, lifetime: 20k}
        - {name: job, share: 15, size: 512, queue: {length: 4}}
        - {name: page, share: 10, size: 400, cache: {entries: 6}}
`

func TestActsAgreeWithTheRunUnderEveryCollector(t *testing.T) {
	for _, definition := range catalog(t).Collectors() {
		for _, kibibytes := range []int{64, 512} {
			t.Run(fmt.Sprint(definition.Name, kibibytes), func(t *testing.T) {
				text := fmt.Sprintf(mixed, kibibytes)
				r := record(t, text, definition.Name, ample)
				assert.Equal(t, record(t, text, definition.Name, Limits{}).summary, r.summary, "watching changes nothing")
				require.NotEmpty(t, r.acts)
				for _, p := range r.pauses {
					var copied int64
					for _, act := range r.acts[p.ID] {
						if moved := checkAct(t, act); !act.Concurrent {
							copied += moved
						}
					}
					assert.Equal(t, p.Work.CopiedObjects, copied, "pause %d", p.ID)
				}
			})
		}
	}
}

// checkAct returns the objects that an act moved.
func checkAct(t *testing.T, act Act) (moved int64) {
	copies := make([]int, len(act.Boxes))
	for _, s := range act.Steps {
		switch s.Kind {
		case Copy:
			copies[s.Box]++
		case Forward:
			assert.Equal(t, 1, copies[s.Box], "a forwarding address comes after its copy")
		}
		if s.Holder != none && s.Holder != s.Box {
			leads := func(p Pointer) bool { return p.Target == s.Box }
			assert.True(t, slices.ContainsFunc(act.Boxes[s.Holder].Pointers, leads), "%+v follows a pointer", s)
		}
	}
	for i, box := range act.Boxes {
		assert.False(t, box.Reclaimed && !box.Dead, "%+v is alive", box)
		assert.Positive(t, box.Bytes)
		if box.To != nil {
			assert.Equal(t, 1, copies[i])
			assert.False(t, box.Reclaimed)
			moved += box.Count
		}
	}
	return moved
}

func TestOnlyWorkThatNoPausePaysForIsConcurrent(t *testing.T) {
	for collector, want := range map[string][]string{
		"mark-sweep": {"mark false", "sweep false"},
		"semispace":  {"evacuate false"},
		"zgc":        {"mark true", "relocate true"},
	} {
		r := record(t, fmt.Sprintf(mixed, 512), collector, ample)
		var seen []string
		for _, act := range slices.Concat(slices.Collect(maps.Values(r.acts))...) {
			seen = append(seen, fmt.Sprint(act.Operation, " ", act.Concurrent))
		}
		slices.Sort(seen)
		assert.Equal(t, want, slices.Compact(seen), collector)
	}
}

func TestDeadCohortsFillTheGaps(t *testing.T) {
	const text = `{heap: {size: 64k, region_size: 4k}, workload: {script: [
		{allocate: {size: 64}}, {cohort: {count: 10, size: 32, lifetime: 0}}, {allocate: {size: 64}},
		{collect: young}, {collect: young}]}}`
	r := record(t, text, "semispace", ample)
	first, second := r.acts[0][0].Boxes, r.acts[1][0].Boxes
	assert.Equal(t, Box{Bytes: 320, At: Place{first[0].At.Area, 64}, Dead: true, Reclaimed: true}, first[2])
	assert.Equal(t, []int64{1, 2}, []int64{second[0].Nth, second[1].Nth}, "unnamed objects keep their numbers")
	assert.Equal(t, units.Bytes(64), second[1].At.Offset)
}

func TestLimitsLeavePausesOut(t *testing.T) {
	assert.Len(t, record(t, queue, "g1", ample).acts, 2)
	for _, limits := range []Limits{{Heap: 100, Run: ample.Run}, {Heap: ample.Heap, Run: 500}} {
		acts := record(t, queue, "g1", limits).acts
		assert.Len(t, acts, 1)
		assert.Contains(t, acts, 0)
	}
}
