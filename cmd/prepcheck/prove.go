package main

import (
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"github.com/prepcheck/prepcheck/check"
)

func proveCommand() *cobra.Command {
	f := fileChecker{proofsOnly: true}
	c := &cobra.Command{
		Use:   "prove BEFORE [AFTER]",
		Short: "Prove that each changed function means the same, on all inputs",
		Long: `Prove that AFTER means what BEFORE does, for all inputs and any number of trips round
its loops. Without AFTER, the optimizer makes it. BEFORE may be a folder, as for check.

Each changed function is proved, refuted by an input that was run on both sides, or unknown.
The exit code is 0 if all are proved, 1 if one is refuted, and else 3.`,
		Example: `  prepcheck prove before.json after.json
  prepcheck prove prog.json --optimizer ./my-opt --solver cvc5`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return f.run(args) },
	}
	f.register(c)
	for _, name := range []string{"checks", "engine", "compiler"} {
		_ = c.Flags().MarkHidden(name)
	}
	return c
}

// forProofs leaves a checker only what a proof needs.
func forProofs(c *check.Checker) {
	c.ProofsOnly, c.Checks, c.Engine, c.Subject = true, check.Equiv, nil, c.Subject.Optimizers()
}

// solverCommand is nil for no solver. One that the user names must exist.
func (f *checkFlags) solverCommand() ([]string, error) {
	switch {
	case !f.flags.Changed("solver"):
		return check.DefaultSolver(), nil
	case f.solver == "none":
		return nil, nil
	}
	words, err := shell.Fields(f.solver, nil)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("--solver is a command or none, not %q", f.solver)
	}
	_, err = exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("--solver: %w", err)
	}
	return words, nil
}
