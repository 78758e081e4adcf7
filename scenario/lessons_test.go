package scenario_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// lessonRun is everything that a lesson's run did.
type lessonRun struct {
	sim.Summary
	pauses []*sim.Pause
}

// lessonEffects measures each lesson's effect. As written the lesson must reach appears, and with
// its one change it must not pass removed.
var lessonEffects = map[string]struct {
	measure          func(lessonRun) float64
	appears, removed float64
}{
	"garbage":      {func(r lessonRun) float64 { return float64(r.Allocations - r.FinalObjects) }, 3, 2},
	"holes":        {freeBytesAtOutOfMemory, 1024, 0},
	"copying":      {func(r lessonRun) float64 { return r.copied() / float64(r.BytesAllocated) }, 4.0 / 7, 4.0 / 16},
	"barrier":      {func(r lessonRun) float64 { return float64(r.pauses[1].Work.Cards) }, 1, 0},
	"regions":      {middleAgedGarbageCollected, 0.8, 0},
	"generations":  {allocatedPerByteCopied, 10, 2},
	"aging":        {middleAgedGarbageCollected, 0.9, 0},
	"promotion":    {promotedEarlyShare, 0.1, 0},
	"nepotism":     {garbageCopiedShare, 0.7, 0.01},
	"plab-waste":   {plabWasteShare, 0.5, 0.12},
	"plab-stuck":   {pausesAtSmallestOldPLAB, 0.9, 0.2},
	"alignment":    {paddingShare, 0.55, 0},
	"humongous":    {freeShareAtOutOfMemory, 0.5, 0},
	"popular":      {pausesWithStrandedRegion, 8, 0},
	"no-room":      {func(r lessonRun) float64 { return float64(r.EvacuationFailures) }, 2, 0},
	"numa":         {remotePlacementShare, 0.1, 0},
	"tight-heap":   {func(r lessonRun) float64 { return r.MarkCons }, 3, 1},
	"growing-heap": {func(r lessonRun) float64 { return r.count(grewTheHeap) }, 2, 0},
	"tgc-table":    {func(r lessonRun) float64 { return r.count(choseByReturn) }, 5, 0},
	"zgc-pauses":   {func(r lessonRun) float64 { return float64(r.AllocationStalls) }, 5, 0},
}

func TestLessonsShowTheirEffectAndTheChangeRemovesIt(t *testing.T) {
	var lessons []string
	for _, name := range scenario.Builtins() {
		s, err := scenario.Load(name)
		require.NoError(t, err)
		if s.Lesson == nil {
			continue
		}
		lessons = append(lessons, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			require.Contains(t, lessonEffects, name)
			l := s.Lesson
			for _, text := range []string{l.Title, l.Question, l.Story, l.LookFor, l.Answer} {
				assert.NotEmpty(t, text)
			}
			assert.True(t, 1 <= l.Correct && l.Correct <= len(l.Guesses), "one guess is right")
			effect := lessonEffects[name]
			asWritten := effect.measure(runLesson(t, s))
			require.NoError(t, s.Set(s.Lesson.Change.Key, s.Lesson.Change.Value))
			changed := runLesson(t, s)
			t.Logf("%.3g as written, %.3g with the change", asWritten, effect.measure(changed))

			assert.GreaterOrEqual(t, asWritten, effect.appears)
			assert.LessOrEqual(t, effect.measure(changed), effect.removed)
			assert.Equal(t, sim.OK, changed.Outcome)
		})
	}
	assert.Len(t, lessons, len(lessonEffects))
}

// Some lessons name a pause or a size, which a change to the model could make wrong.
func TestLessonsKeepTheirPromises(t *testing.T) {
	run := func(name string, settings ...string) (lessonRun, *scenario.Lesson) {
		s, err := scenario.Load(name)
		require.NoError(t, err)
		for pair := range slices.Chunk(settings, 2) {
			require.NoError(t, s.Set(pair[0], pair[1]))
		}
		return runLesson(t, s), s.Lesson
	}
	generations, lesson := run("generations")
	isLateEnough := func(p *sim.Pause) bool { return p.Clock >= lesson.OpensOn.After }
	opening := generations.pauses[slices.IndexFunc(generations.pauses, isLateEnough)]
	assert.Less(t, opening.Work.CopiedBytes, opening.UsedBefore/10)
	assert.Positive(t, opening.RegionsBefore[region.Old])

	for collector, outcome := range map[string]sim.Outcome{"semispace": sim.OutOfMemory, "mark-sweep": sim.OK} {
		tight, _ := run("tight-heap", "collector", collector, "heap.size", "6m")
		assert.Equal(t, outcome, tight.Outcome, collector)
	}
	roomy, _ := run("tight-heap", "heap.size", "32m")
	assert.Less(t, roomy.MarkCons, 0.25)
}

func runLesson(t *testing.T, s scenario.Scenario) lessonRun {
	run, err := s.NewRun()
	require.NoError(t, err)
	var result lessonRun
	run.Simulator.Observe(func(p *sim.Pause) error {
		result.pauses = append(result.pauses, p)
		return nil
	}, sim.Snapshots|sim.Census)
	result.Summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	require.NotEmpty(t, result.pauses)
	return result
}

func (r lessonRun) sum(part func(*sim.Pause) units.Bytes) (total float64) {
	for _, p := range r.pauses {
		total += float64(part(p))
	}
	return total
}

func (r lessonRun) count(holds func(*sim.Pause) bool) (pauses float64) {
	for _, p := range r.pauses {
		if holds(p) {
			pauses++
		}
	}
	return pauses
}

func (r lessonRun) copied() float64 {
	return r.sum(func(p *sim.Pause) units.Bytes { return p.Work.CopiedBytes })
}

func allocatedPerByteCopied(r lessonRun) float64 { return float64(r.BytesAllocated) / r.copied() }

// middleAgedGarbageCollected is the share of the garbage freed beyond the nursery that the
// selector found before its regions reached the maximum age.
func middleAgedGarbageCollected(r lessonRun) float64 {
	selected := r.sum(func(p *sim.Pause) (garbage units.Bytes) {
		for _, c := range p.CollectionSet {
			if c.Reason == collectionset.ReasonRateOfReturn || c.Reason == collectionset.ReasonCoreSample {
				garbage += p.Before[c.Region].ObjectBytes - p.Before[c.Region].Live
			}
		}
		return garbage
	})
	swept := r.sum(func(p *sim.Pause) units.Bytes { return p.Balanced.SweptBytes })
	return selected / (selected + swept + float64(r.pauses[len(r.pauses)-1].FloatingGarbage))
}

func promotedEarlyShare(r lessonRun) float64 {
	return r.sum(func(p *sim.Pause) units.Bytes {
		if p.Tenuring == nil {
			return 0
		}
		return p.Tenuring.Overflow
	}) / float64(r.BytesAllocated)
}

// garbageCopiedShare is how much more the pauses copied than their collection sets held alive.
func garbageCopiedShare(r lessonRun) float64 {
	return r.sum(func(p *sim.Pause) units.Bytes {
		garbage := p.Work.CopiedBytes
		for _, c := range p.CollectionSet {
			garbage -= p.Before[c.Region].Live
		}
		return max(0, garbage)
	}) / r.copied()
}

func plabWasteShare(r lessonRun) float64 {
	var total plab.Stats
	for _, p := range r.pauses {
		total.Add(p.PLABs())
	}
	return total.WasteShare()
}

// pausesAtSmallestOldPLAB is a share of the pauses that promoted.
func pausesAtSmallestOldPLAB(r lessonRun) float64 {
	const smallest = 258 * units.Word
	promoted := func(p *sim.Pause) bool { return p.OldPLAB != nil && p.OldPLAB.Copied() > 0 }
	return r.count(func(p *sim.Pause) bool { return promoted(p) && p.OldPLAB.Size == smallest }) / r.count(promoted)
}

// paddingShare is a share of what was placed in survivor regions.
func paddingShare(r lessonRun) float64 {
	return r.sum(func(p *sim.Pause) units.Bytes { return p.PLABs().Padding }) / float64(r.SurvivorBytes)
}

func freeBytesAtOutOfMemory(r lessonRun) float64 {
	if r.Outcome != sim.OutOfMemory {
		return 0
	}
	return float64(r.pauses[0].CommittedAfter - r.FinalBytes)
}

func freeShareAtOutOfMemory(r lessonRun) float64 {
	if r.Outcome != sim.OutOfMemory {
		return 0
	}
	last := r.pauses[len(r.pauses)-1]
	return float64(last.RegionsAfter[region.Free]) / float64(len(last.After))
}

// pausesWithStrandedRegion counts the pauses that left an overflowed region of over 90% garbage.
func pausesWithStrandedRegion(r lessonRun) float64 {
	return r.count(func(p *sim.Pause) bool {
		return slices.ContainsFunc(p.After, func(s sim.RegionState) bool {
			return s.Tracking == heap.Overflowed && s.Live < s.ObjectBytes/10
		})
	})
}

func grewTheHeap(p *sim.Pause) bool { return p.CommittedAfter > p.CommittedBefore }

func choseByReturn(p *sim.Pause) bool {
	return slices.ContainsFunc(p.CollectionSet, func(c collectionset.Choice) bool { return c.Reason == collectionset.ReasonRateOfReturn })
}

func remotePlacementShare(r lessonRun) float64 {
	return 1 - r.pauses[len(r.pauses)-1].NUMA.Placement.Row(0).Percent()/100
}
