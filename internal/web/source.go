package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// source is a scenario that a lab offers. A browser can change it only to the options of its
// controls, so it can name no path and ask for no size of its own.
type source struct {
	scenario scenario.Scenario
	controls []control
	// about has its name, or its whole path where another source has the same name.
	about about
	// warnings hold whatever the settings, as those of a calibration do.
	warnings []string
}

func newSource(s scenario.Scenario) (*source, error) {
	ready, err := s.NewRun()
	if err != nil {
		return nil, err
	}
	if _, err := s.TraceDigest(); err != nil { // a stream cannot be run twice
		return nil, err
	}
	if err := fitsPage(ready.Simulator.Config()); err != nil {
		return nil, err
	}
	result := &source{scenario: s, about: aboutOf(s)}
	change := result.lessonChange()
	controls := standardControls(s, ready.Simulator.Config())
	if change.Key != "" && !slices.ContainsFunc(controls, func(c control) bool { return c.Key == change.Key }) {
		controls = slices.Insert(controls, 0, lessonControl(change.Key))
	}
	for i, c := range controls {
		own, err := s.Get(c.Key)
		if err != nil {
			return nil, err
		}
		c.Own, c.Extra = own, leavesOut(s.Lesson, c.Key)
		if c.Key == change.Key {
			c.Label = cmp.Or(s.Lesson.Change.Label, c.Label)
			controls[i] = c.offering(own, change.Value)
		} else {
			controls[i] = c.offering(own)
		}
	}
	result.controls, result.warnings = controls, append(result.warnings, lessonWarnings(s.Lesson, controls)...)
	return result, nil
}

// lessonChange returns the lesson's one change, if there is one, and tells the page its spelling. A change
// that no longer fits the scenario costs only the button that tries it.
func (s *source) lessonChange() scenario.Change {
	lesson := s.about.Lesson
	if lesson == nil || lesson.Key == "" {
		return scenario.Change{}
	}
	change, err := canonical(s.scenario, s.scenario.Lesson.Change)
	if err != nil {
		change = scenario.Change{}
		s.warnings = append(s.warnings, "the lesson's one change cannot be tried, so mend lesson.change: "+err.Error())
	}
	lesson.Key, lesson.Value = change.Key, change.Value
	return change
}

// canonical returns a change in the spelling that the controls use.
func canonical(s scenario.Scenario, change scenario.Change) (scenario.Change, error) {
	if err := s.Set(change.Key, change.Value); err != nil {
		return change, err
	}
	value, err := s.Get(change.Key)
	return scenario.Change{Key: change.Key, Value: value}, err
}

// with returns the scenario with a browser's settings, and refuses any that no control offers.
func (s *source) with(settings map[string]string) (scenario.Scenario, error) {
	changed := s.scenario
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		i := slices.IndexFunc(s.controls, func(c control) bool { return c.Key == key })
		if i < 0 {
			return changed, fmt.Errorf("%.60q is not a setting of this page", key)
		}
		if value, offered := settings[key], s.controls[i].values; !slices.Contains(offered, value) {
			return changed, fmt.Errorf("%s cannot be %.60q here; the choices are %v", key, value, offered)
		}
		if err := changed.Set(key, settings[key]); err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// controlsFor returns the controls that matter to a configuration, at its values.
func (s *source) controlsFor(configured scenario.Scenario) []control {
	var controls []control
	for _, c := range s.controls {
		value, err := configured.Get(c.Key)
		if err == nil && c.mattersTo(configured) {
			c.Value = value
			controls = append(controls, c)
		}
	}
	return controls
}

// refusal words a run's error for the page, which knows a setting by its control's label.
func (s *source) refusal(err error) runResponse {
	var response runResponse
	response.Problem, response.Line = mistakeIn(s.scenario.Name, err)
	if setting, ok := errors.AsType[*sim.SettingError](err); ok {
		name := setting.Key
		if i := slices.IndexFunc(s.controls, func(c control) bool { return c.Key == setting.Key }); i >= 0 {
			name = s.controls[i].Label
		}
		response.Problem = sentence(name + ": " + setting.Problem)
	}
	return response
}
