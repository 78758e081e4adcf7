package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
)

func (a *app) scenariosCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "scenarios [NAME]",
		Short: "List the built-in scenarios, or print one as a file to start from",
		Example: `  regionsim scenarios
  regionsim scenarios demo > mine.yaml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(scenario.Builtins(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listScenarios(a.stdout)
			}
			text, err := scenario.BuiltinFile(args[0])
			if err == nil {
				_, err = a.stdout.Write(text)
			}
			return err
		},
	}
}

func listScenarios(w io.Writer) error {
	names, width := scenario.Builtins(), 0
	for _, name := range names {
		width = max(width, len(name))
	}
	var list strings.Builder
	for _, name := range names {
		s, err := scenario.Load(name)
		if err != nil {
			return err
		}
		about := s.Description
		if s.Lesson != nil {
			about = "Lesson: " + s.Lesson.Question
		}
		list.WriteString(prose.Wrap(fmt.Sprintf("%-*s  ", width, name), about, textWidth(w)))
	}
	_, err := io.WriteString(w, list.String())
	return err
}
