package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/scenario"
)

func withPrefix(words []string, prefix string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
}

// completeSource offers the built-in names that fit what has been typed, and failing that, files.
func completeSource(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return withPrefix(scenario.Builtins(), typed), cobra.ShellCompDirectiveDefault
}

// completeSetting offers the keys for KEY=VALUE, and then the values of a key that has few.
func (a *app) completeSetting(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	key, _, hasKey := strings.Cut(typed, "=")
	if !hasKey {
		for _, key := range a.catalog.Keys() {
			words = append(words, key+"=")
		}
		return withPrefix(words, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	for _, value := range a.catalog.Choices(key) {
		words = append(words, key+"="+value)
	}
	return withPrefix(words, typed), cobra.ShellCompDirectiveNoFileComp
}
