package web

import (
	"path/filepath"

	"github.com/regionsim/regionsim/scenario"
)

// about is what the page says of a scenario, whatever its settings and before it has run.
type about struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Lesson      *lesson `json:"lesson,omitempty"`
	// FittedTo names the GC logs of a scenario that is only a model of them. It is null for any other.
	FittedTo []string `json:"fittedTo"`
}

func aboutOf(s scenario.Scenario) about {
	result := about{Name: filepath.Base(s.Name), Description: s.Description, Lesson: lessonOf(s.Lesson)}
	if s.Fitted != nil {
		result.FittedTo = []string{}
		for _, log := range s.Fitted.Logs {
			result.FittedTo = append(result.FittedTo, filepath.Base(log))
		}
	}
	return result
}
