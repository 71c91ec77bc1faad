package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

func texts[T ~string](names ...T) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = string(name)
	}
	return all
}

// addCompletion adds the command completion, and has it offer the values of flags.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(c *cobra.Command, _ []string) error { return c.Help() } // or cobra would accept any shell's name
	offerValues(root, map[string][]string{
		"case":     append(bench.CaseNames(), "all"),
		"checks":   check.Names,
		"engine":   texts(fuzz.Interp, fuzz.Wasm, fuzz.CC),
		"helpers":  {"classic", "current"},
		"kind":     texts(check.BySeverity...),
		"passes":   aotprep.Passes(),
		"preset":   slices.Sorted(maps.Keys(gen.Presets)),
		"spelling": append(texts(mir.Spellings...), "all"),
		"waive":    append(slices.Clone(interp.DifferenceNames), "all"),
	})
}

func offerValues(c *cobra.Command, values map[string][]string) {
	for flag, choices := range values {
		if c.Flags().Lookup(flag) != nil {
			_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
	for _, sub := range c.Commands() {
		offerValues(sub, values)
	}
}
