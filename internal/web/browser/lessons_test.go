package browser

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// momentOf returns the pause that makes a lesson's point, and whether it came.
func momentOf(t *testing.T, name string) (pause int, found bool) {
	request, err := json.Marshal(map[string]string{"source": name})
	require.NoError(t, err)
	text, err := labOf(t, name).Answer(t.Context(), request)
	require.NoError(t, err)
	var answer struct {
		Run struct {
			Opening struct {
				Pause int
				Found bool
			}
		}
	}
	require.NoError(t, json.Unmarshal(text, &answer))
	return answer.Run.Opening.Pause, answer.Run.Opening.Found
}

// startsInView waits until the top of every element that matches is seen, with no scrolling.
func (p tab) startsInView(selector string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`document.querySelector(%[1]q) !== null && [...document.querySelectorAll(%[1]q)]
		.every(element => %[2]s(element, 0.5, Math.min(0.5, 30 / element.offsetHeight)))`, selector, uncovered), "true")
}

// showsMoment waits until one side is on a pause, with all that a lesson speaks of on the first screen.
func (p tab) showsMoment(side string, lesson *scenario.Lesson, pause int) {
	p.t.Helper()
	p.await("scrollTo(0, 0)")
	p.shows(side+heading, fmt.Sprintf("ause %d:", pause))
	p.inView(side + ".caption")
	p.inView(side + ".heap > .map")
	if lesson.Panel == scenario.ObjectsPanel { // its caption is its explanation
		p.startsInView(side + ".map.objects")
		return
	}
	if len(lesson.Controls) == 0 { // a brief lesson has only its caption too
		p.startsInView(side + ".story")
	}
	if lesson.Panel != "" {
		p.startsInView(side + ".named ." + string(lesson.Panel))
	}
}

func testEveryLesson(t *testing.T, open opener) {
	const overhang = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
	names := lessons(t)
	page := open(names...)
	for _, name := range names {
		passed := t.Run(name, func(t *testing.T) {
			page := tab{page.driver, t}
			lesson := builtin(t, name).Lesson
			pause, found := momentOf(t, name)
			assert.True(t, found)

			page.resize(390, 844)
			page.visit("source=" + name)
			page.shows("#title", lesson.Question)
			page.reveal()
			page.showsMoment(sideA, lesson, pause)
			page.resize(1280, 720)
			page.showsMoment(sideA, lesson, pause)

			page.tryChange()
			page.showsMoment(sideA, lesson, pause)
			assert.NotContains(t, page.text(sideB+heading), "of allocation", "side B is at no pause of its own")
			other := int(page.number(sideB+heading, `ause (\d+):`))
			page.showsMoment(sideB, lesson, other)
			page.resize(390, 844)
			page.showsMoment(sideA, lesson, pause)
			assert.Zero(t, evaluate[int](page, overhang))
		})
		require.True(t, passed) // each further failure would take all of the tab's patience
	}
}
