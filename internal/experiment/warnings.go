package experiment

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Warnings returns the distinct warnings of the runs so far, in the order of the runs. One that only
// some runs gave, such as that of a heap that thrashes, says which.
func (e *Experiment) Warnings() []string {
	e.warnings.mutex.Lock()
	defer e.warnings.mutex.Unlock()
	first := e.warnings.firstRun
	texts := slices.Sorted(maps.Keys(first))
	slices.SortStableFunc(texts, func(a, b string) int { return first[a] - first[b] })
	for i, text := range texts {
		switch runs := e.warnings.runs[text]; runs {
		case 0, e.runs():
		case 1:
			texts[i] = fmt.Sprintf("%s: %s", e.nameOf(first[text]), text)
		default:
			texts[i] = fmt.Sprintf("%s and %d more: %s", e.nameOf(first[text]), runs-1, text)
		}
	}
	return abridge(texts)
}

// BaseWarnings returns the warnings of the programs that are varied, but for those that the varied
// values make untrue. [Experiment.Warnings] does not repeat them.
func (e *Experiment) BaseWarnings() []string { return e.baseWarnings }

func (e *Experiment) noteWarnings(configuration int, texts []string) {
	ofBase := e.program(e.values(configuration)).Warnings()
	for _, text := range texts {
		if !slices.Contains(ofBase, text) {
			e.warnings.add(e.firstRun(configuration), []string{text})
		} else if !slices.Contains(e.baseWarnings, text) {
			e.baseWarnings = append(e.baseWarnings, text)
		}
	}
}

type warningSet struct {
	mutex    sync.Mutex
	firstRun map[string]int
	// runs counts only the warnings that are about how a run went, and not about its inputs.
	runs map[string]int
}

func (w *warningSet) add(run int, texts []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.firstRun == nil {
		w.firstRun, w.runs = map[string]int{}, map[string]int{}
	}
	for _, text := range texts {
		if first, seen := w.firstRun[text]; !seen || run < first {
			w.firstRun[text] = run
		}
	}
}

// count notes that one more run gave warnings that have been added.
func (w *warningSet) count(texts []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, text := range texts {
		w.runs[text]++
	}
}
