package web

import "github.com/regionsim/regionsim/scenario"

// lesson is a [scenario.Lesson] as the page has it.
type lesson struct {
	Question string `json:"question"`
	Story    string `json:"story"`
	LookFor  string `json:"lookFor"`
	// Key and Value are its one change.
	Key   string         `json:"key"`
	Value string         `json:"value"`
	Panel scenario.Panel `json:"panel"`
}

func lessonOf(l *scenario.Lesson) *lesson {
	if l == nil {
		return nil
	}
	return &lesson{
		Question: l.Question, Story: l.Story, LookFor: l.LookFor, Key: l.Change.Key, Value: l.Change.Value,
		Panel: l.Panel,
	}
}
