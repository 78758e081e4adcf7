package tune

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
)

const textWidth = 100

// WriteJSON writes the advice as one indented object.
func (a *Advice) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		JVMFlags  string         `json:"jvm_flags"`
		Set       []string       `json:"set,omitempty"`
		Met       bool           `json:"goals_met"`
		Figures   []Change       `json:"figures"`
		Reasons   []Reason       `json:"reasons,omitempty"`
		Notes     []string       `json:"notes,omitempty"`
		Warnings  []string       `json:"warnings,omitempty"`
		Runs      int            `json:"runs"`
		Before    report.Summary `json:"before"`
		Predicted report.Summary `json:"predicted"`
	}{
		strings.Join(a.Line.Flags, " "), a.Line.Sets, a.Met, a.Figures, a.Reasons,
		a.Notes, a.Warnings, a.Runs, a.Before, a.Predicted,
	})
}

// Text returns the line, the figures, what each flag buys, and the notes.
func (a *Advice) Text() string {
	var b strings.Builder
	if !a.Met {
		b.WriteString("No settings were found that meet the goals with room for the model's error. The nearest:\n\n")
	}
	a.writeLine(&b)
	a.writeFigures(&b)
	for _, reason := range a.Reasons {
		b.WriteString(reason.Flag + "\n" + prose.Wrap("    ", reason.Buys, textWidth))
	}
	if len(a.Reasons) > 0 {
		b.WriteString("\n")
	}
	method := fmt.Sprintf("\"At worst\" allows for %s more live data, costs that are %s higher, "+
		"and the scatter of real pauses if a log shows it. The search took %s.",
		prose.Percent(liveError), prose.Percent(a.tuner.costError()), prose.Count(a.Runs, "run"))
	for _, note := range append(slices.Clone(a.Notes), method) {
		b.WriteString(prose.Wrap("", note, textWidth))
	}
	return b.String()
}

func (a *Advice) writeLine(b *strings.Builder) {
	if len(a.Line.Flags) > 0 {
		b.WriteString(shellWords(a.Line.Flags) + "\n\n")
	}
	if len(a.Line.Sets) == 0 {
		return
	}
	var words []string
	for _, assignment := range a.Line.Sets {
		words = append(words, "--set", assignment)
	}
	b.WriteString("No JVM flag says this, so it is for regionsim alone:\n" + shellWords(words) + "\n\n")
}

func (a *Advice) writeFigures(b *strings.Builder) {
	var rows strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tbefore\tafter\tat worst\tgoal")
	for _, c := range a.Figures {
		spell, before := report.Describe(c.Figure).Spell, "out of memory"
		if c.Before != nil {
			before = spell(*c.Before)
		}
		var goals []string
		if c.Figure == a.tuner.Minimize {
			goals = append(goals, "least")
		}
		for _, goal := range c.Goals {
			limit := strings.TrimPrefix(goal, c.Figure)
			if slices.Contains(c.Missed, goal) {
				limit += " (missed)"
			}
			goals = append(goals, limit)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			c.Figure, before, spell(c.After), spell(c.Worst), strings.Join(goals, ", "))
	}
	_ = table.Flush() // a builder takes everything
	for row := range strings.Lines(rows.String()) {
		b.WriteString(strings.TrimRight(row, " \n") + "\n")
	}
	b.WriteString("\n")
}
