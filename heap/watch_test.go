package heap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
)

type stepLog struct {
	operations []heap.Operation
	steps      []heap.Step
	ended      int
}

func (l *stepLog) Begin(op heap.Operation, _ []region.ID) bool {
	l.operations = append(l.operations, op)
	return true
}

func (l *stepLog) Step(s heap.Step) { l.steps = append(l.steps, s) }
func (l *stepLog) End()             { l.ended++ }

func TestAWatcherIsToldOfEachObjectMarkedCopiedAndRemembered(t *testing.T) {
	f := newFixture(t, heap.Layout{Barrier: heap.RememberAll})
	var log stepLog
	f.Watch(&log)
	_, _ = f.Allocate(0, 2048, 0) // garbage
	parent := f.rooted(2048, 1)
	child, _ := f.Allocate(0, 64, 0)
	f.Name(child, "child")
	require.NoError(t, f.Store(parent, 0, child))

	parentAt, childAt := heap.Address{Region: 0, Offset: 2048}, heap.Address{Region: 1}
	list, ok := f.Objects(4)
	require.True(t, ok)
	assert.Equal(t, []heap.Object{
		{Size: 2048, Count: 1},
		{Address: parentAt, Size: 2048, Count: 1, Root: true, References: []heap.Reference{{Target: 2, Remembered: true}}},
		{Address: childAt, Size: 64, Count: 1, Name: "child", Nth: 1},
	}, list)
	_, ok = f.Objects(3)
	assert.False(t, ok)

	f.MarkAndSweep()
	f.CompactAll([][]region.ID{{0, 1}}, false)
	assert.Equal(t, []heap.Operation{heap.Marking, heap.Sweeping, heap.Compacting}, log.operations)
	assert.Equal(t, 3, log.ended)
	assert.Equal(t, []heap.Step{
		{Kind: heap.Remembered, At: parentAt},
		{Kind: heap.Marked, At: parentAt, Count: 1},
		{Kind: heap.Followed, At: parentAt, To: childAt},
		{Kind: heap.Marked, At: childAt, Count: 1},
		{Kind: heap.Copied, At: parentAt, To: heap.Address{}, Count: 1},
		{Kind: heap.Copied, At: childAt, To: parentAt, Count: 1},
	}, log.steps)
}
