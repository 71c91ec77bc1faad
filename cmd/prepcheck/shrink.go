package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
	"github.com/prepcheck/prepcheck/shrink"
)

type shrinker struct {
	checkFlags
	test, output, kind string
	asText             bool
	bar                progress
}

func shrinkCommand() *cobra.Command {
	var s shrinker
	c := &cobra.Command{
		Use:   "shrink FILE",
		Short: "Reduce a failing module to a few lines",
		Long: `Find the smallest module that still fails in the same way, and write it as JSON.
With --compiler, FILE and the result are source.
With -o, the file holds the best so far at all times; Ctrl-C keeps it too.
It exits with 0 when done, 2 if FILE does not fail, and 3 if interrupted.`,
		Example: `  prepcheck shrink big.json --optimizer ./opt -o small.mir
  prepcheck shrink big.hako --compiler hakorune -o small.hako
  prepcheck shrink big.json --test ./still-crashes.sh -o small.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return s.run(args[0]) },
	}
	flags := c.Flags()
	flags.StringVarP(&s.output, "output", "o", "", "write to this `file`; as text MIR if it ends in .mir")
	flags.BoolVar(&s.asText, "text", false, "write text MIR")
	flags.StringVar(&s.test, "test", "", "a `command` that is given the path of a candidate, as JSON, and exits with 0 if that is still of interest")
	flags.StringVar(&s.kind, "kind", "", "the kind of finding to keep, if FILE has several (default the most severe)")
	s.register(flags, check.DefaultLimits)
	s.registerRunner(flags)
	s.registerInput(flags)
	c.MarkFlagsMutuallyExclusive("test", "optimizer")
	c.MarkFlagsMutuallyExclusive("test", "runner")
	c.MarkFlagsMutuallyExclusive("test", "compiler")
	return c
}

func (s *shrinker) run(path string) error {
	defer s.close()
	err := s.config.apply(s.flags, gateSettings...)
	reader, readerErr := s.reader()
	if err != nil || readerErr != nil {
		return cmp.Or(err, readerErr)
	}
	reader.Source = s.compiles() && !s.flags.Changed("test")
	program := reader.Program(corpus.Entry{Path: path})
	err = cmp.Or(program.Err, refuseOverwrite(path, s.output))
	if err != nil {
		return err
	}
	if program.Source != nil {
		return s.shrinkSource(interruptible(), program)
	}
	m := program.Before
	defer collectRarely()()
	ctx, reduce := interruptible(), s.byChecks
	if s.flags.Changed("test") {
		reduce = s.byTest
	}
	shrunk, summary, err := reduce(ctx, program.Case)
	s.bar.clear()
	if err != nil {
		return fmt.Errorf("%s: %w", pipeline.InputName(path), err)
	}
	err = emitModule(s.output, shrunk, s.asText)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Shrunk from %d to %d instructions.\n%s", m.Size(), shrunk.Size(), report.Printable(summary))
	return context.Cause(ctx)
}

func (s *shrinker) improved(best *mir.Module) {
	s.bar.show("shrinking; instructions left", best.Size(), 0)
	if s.keepsBest() {
		_ = emitModule(s.output, best, s.asText) // the last write reports what is wrong
	}
}

// keepsBest reports whether the output is a file that can hold the best so far.
func (s *shrinker) keepsBest() bool {
	info, err := os.Stat(s.output)
	return s.output != "" && s.output != "-" && (err != nil || info.Mode().IsRegular())
}

func (s *shrinker) byTest(ctx context.Context, one check.Case) (*mir.Module, string, error) {
	m := one.Before
	test, err := s.command("test")
	if err != nil {
		return nil, "", err
	}
	first, err := test.Test(ctx, m.SourceJSON())
	if err != nil {
		return nil, "", fmt.Errorf("the test: %w", err)
	} else if first.Status != 0 {
		return nil, "", fmt.Errorf("nothing to shrink: the test ends with %s on it, where 0 means of interest\n%s", first.Ending, first.Stderr)
	}
	interesting := func(ctx context.Context, candidate *mir.Module) bool {
		result, err := test.Test(ctx, candidate.SourceJSON())
		return err == nil && result.Status == 0
	}
	return shrink.Shrink(ctx, m, interesting, shrink.Options{Jobs: s.jobs, Setup: outcome.Setup{Entry: s.entry, Limits: s.limits}.With(one.Input), Progress: s.improved}), "", nil
}

func (s *shrinker) byChecks(ctx context.Context, one check.Case) (*mir.Module, string, error) {
	checker, spellings, err := s.checker()
	if err != nil {
		return nil, "", err
	}
	problem := errors.New("nothing to shrink: it passes the checks " + checker.Checks.String())
	if s.kind != "" {
		problem = errors.New("nothing to shrink: it has no finding of the kind " + s.kind)
	}
	for _, spelt := range one.Spelt(spellings) {
		checked, err := checker.Of(ctx, spelt)
		if err != nil {
			return nil, "", err
		}
		for _, r := range checked.All() {
			found := r.Worst()
			if s.kind != "" {
				found = r.Find(corpus.Kind(s.kind))
			}
			if found != nil {
				finding := pipeline.Failure{Checker: checker, Result: r, Kind: found.Kind}.Shrink(ctx, s.jobs, s.improved).Finding(ctx)
				return finding.Before, report.FindingText(finding), nil
			}
		}
		if checked.Inconclusive != "" {
			problem = errors.New("nothing to shrink: it has no finding, and " + checked.Inconclusive)
		}
	}
	return nil, "", problem
}
