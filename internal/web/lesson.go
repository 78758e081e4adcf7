package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
)

// lesson is a [scenario.Lesson] as the page has it.
type lesson struct {
	Course   string   `json:"course"`
	Question string   `json:"question"`
	Story    string   `json:"story"`
	LookFor  string   `json:"lookFor"`
	Guesses  []string `json:"guesses"`
	Correct  int      `json:"correct"`
	Answer   string   `json:"answer"`
	Then     string   `json:"then"`
	// Key and Value are its one change.
	Key      string              `json:"key"`
	Value    string              `json:"value"`
	Controls []string            `json:"controls"`
	Compares []string            `json:"compares"`
	Panel    scenario.Panel      `json:"panel"`
	Reveals  scenario.PausePhase `json:"reveals"`
}

func lessonOf(l *scenario.Lesson) *lesson {
	if l == nil {
		return nil
	}
	return &lesson{
		Course: l.Course, Question: l.Question, Story: l.Story, LookFor: l.LookFor,
		Guesses: orEmpty(l.Guesses), Correct: l.Correct, Answer: l.Answer, Then: l.Then,
		Key: l.Change.Key, Value: l.Change.Value, Controls: orEmpty(l.Controls), Compares: orEmpty(l.Compares),
		Panel: l.Panel, Reveals: l.OpensOn.Reveals,
	}
}

func leavesOut(l *scenario.Lesson, key string) bool {
	return l != nil && len(l.Controls) > 0 && !slices.Contains(l.Controls, key)
}

// figuresFor returns the figures that every page shows, and any others by which a lesson compares runs.
func figuresFor(l *scenario.Lesson) []shownFigure {
	figures := slices.Clone(shownFigures)
	if l == nil {
		return figures
	}
	for _, name := range l.Compares {
		if !slices.ContainsFunc(figures, func(f shownFigure) bool { return f.name == name }) {
			label, _, _ := strings.Cut(report.Describe(name).Title, " (")
			figures = append(figures, shownFigure{name, strings.ToLower(label)})
		}
	}
	return figures
}

// lessonWarnings names what a lesson asks of the page in vain. None of it keeps the scenario from running.
func lessonWarnings(l *scenario.Lesson, controls []control) (warnings []string) {
	if l == nil {
		return nil
	}
	if l.Correct < 0 || l.Correct > len(l.Guesses) {
		warnings = append(warnings,
			fmt.Sprintf("lesson.correct is %d, but it counts the %d guesses from 1", l.Correct, len(l.Guesses)))
	}
	check := func(key, what string, wanted, known []string) {
		for _, name := range wanted {
			if !slices.Contains(known, name) {
				warnings = append(warnings, fmt.Sprintf("%s: %.80q is no %s; %s", key, name, what, suggest.Fix(name, known)))
			}
		}
	}
	var keys, figures []string
	for _, c := range controls {
		keys = append(keys, c.Key)
	}
	for _, f := range report.Figures() {
		figures = append(figures, f.Name)
	}
	check("lesson.controls", "setting of the page", l.Controls, keys)
	check("lesson.compares", "figure", l.Compares, figures)
	return warnings
}
