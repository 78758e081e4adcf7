package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
)

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.scenariosCommand(),

		// experiments
		a.sweepCommand(),
		a.compareCommand(),
		a.minheapCommand(),
		a.mergeCommand(),
		a.profileCommand(),

		// real programs and logs
		a.logCommand(),
		a.fitCommand(),
		a.recordCommand(),
		a.tuneCommand(),

		// teaching and tools
		a.jfrSizeCommand(),
		a.serveCommand(),
	}
}

// helpWidth is the columns that a paragraph of help takes.
const helpWidth = 80

func (a *app) rootCommand() *cobra.Command {
	var titles []string
	for _, definition := range a.catalog.Collectors() {
		titles = append(titles, definition.Title)
	}
	root := &cobra.Command{
		Use:   "regionsim",
		Short: "Simulate a region-based garbage collector",
		Long: `regionsim shows what a region-based collector would do with a program, and why.
` + prose.Wrap("", "It simulates "+prose.List(titles)+".", helpWidth) + `
Exit codes: 0 done; 2 bad usage or bad input; 3 the simulated heap ran out of
memory; 1 anything else.`,
		Example: `  regionsim run                                    # the demo
  regionsim run h2 --collector g1 --explain        # a real program, each decision explained
  regionsim scenarios demo > mine.yaml             # a scenario to start from
  regionsim sweep h2 --vary heap.size=128m,256m    # one CSV row for each run`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("regionsim {{.Version}}\n")
	root.AddCommand(a.commands()...)
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics keeps cobra's own commands from answering a slip with help and exit code 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error {
				return usageErrorf("completion takes a shell: bash, zsh, fish or powershell")
			}
		}
	}
}

// version is set in a release by -ldflags "-X github.com/regionsim/regionsim/cli.version=v1.0.0".
var version string

const modulePath = "github.com/regionsim/regionsim"

// buildVersion returns this module's version, also when it is a dependency of someone's own main.
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if version != "" {
		return version
	} else if ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
