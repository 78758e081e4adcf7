package web

import (
	"github.com/regionsim/regionsim/internal/web/objects"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// closeUpBudget is the deflated bytes that the pictures of objects may add to a page.
const closeUpBudget = 750_000

// Listing a heap costs about as much as a pause does, so a run that did not ask for its objects has them only
// while they are few.
var (
	unaskedLimits = objects.Limits{Heap: 1000, Run: 30_000}
	askedLimits   = objects.Limits{Heap: 100_000, Run: 1_000_000}
)

// closeUp is a pause's picture of objects and pointers.
type closeUp struct {
	// Steps counts those between the pictures "before" and "after".
	Steps int `json:"steps"`
	// Telling is the step that says most about the pause.
	Telling int `json:"telling"`
	// Acts is a deflated list of [objects.Act].
	Acts []byte `json:"acts"`
}

// closeUps gathers them apart from the frames, since a pause's last acts may come long after its end.
type closeUps struct {
	recorder *objects.Recorder
	deflate  func(any) ([]byte, error)
	byPause  map[int]*closeUp
	size     int
	err      error
}

func recordCloseUps(simulator *sim.Simulator, lesson *scenario.Lesson, deflate func(any) ([]byte, error)) *closeUps {
	limits := unaskedLimits
	if lesson != nil && lesson.Panel == scenario.ObjectsPanel {
		limits = askedLimits
	}
	c := &closeUps{deflate: deflate, byPause: map[int]*closeUp{}}
	c.recorder = objects.Record(simulator, limits, c.add)
	return c
}

func (c *closeUps) add(pause int, acts []objects.Act) {
	if c.size > closeUpBudget || c.err != nil {
		return
	}
	next := &closeUp{Steps: -1, Telling: objects.Telling(acts)}
	for _, act := range acts {
		next.Steps += len(act.Steps)
	}
	next.Acts, c.err = c.deflate(acts)
	c.byPause[pause], c.size = next, c.size+len(next.Acts)
}

// attach gives each frame its picture, once the run has ended.
func (c *closeUps) attach(frames []frame) error {
	c.recorder.Flush()
	for i := range frames {
		frames[i].Objects = c.byPause[frames[i].ID]
	}
	return c.err
}
