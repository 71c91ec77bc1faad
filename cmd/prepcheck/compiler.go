package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/report"
)

func (f *checkFlags) compiles() bool { return f.flags.Changed("compiler") }

// optimizes reports whether an optimizer is named, to follow a compiler.
func (f *checkFlags) optimizes() bool {
	return f.flags.Changed("optimizer") || f.flags.Changed("passes") || f.fromEnv
}

// executable returns the compiler that a flag names.
func (f *checkFlags) executable(flag string) (*compiler.Compiler, error) {
	c, err := compiler.New(f.config.dirOf(flag), f.flags.Lookup(flag).Value.String())
	if err != nil {
		return nil, err
	}
	return c, f.limit(c.Command)
}

// useCompiler makes the compiler the subject, with the optimizer after it if one is named. Then --base is an earlier compiler.
func (f *checkFlags) useCompiler(c *check.Checker) error {
	if f.flags.Changed("runner") || f.flags.Changed("entry") || f.flags.Changed("spelling") {
		return errors.New("--runner, --entry and --spelling are for MIR, and do not go with --compiler")
	}
	after := c.Subject
	if !f.optimizes() {
		after, c.Checks = nil, check.Equiv
	}
	current, err := f.executable("compiler")
	if err != nil {
		return err
	}
	c.Subject = append(check.Subject{check.Compiling(current)}, after...)
	if f.flags.Changed("base") {
		earlier, err := f.executable("base")
		c.Base = append(check.Subject{check.Compiling(earlier)}, after...)
		return err
	}
	return nil
}

// shrinkSource is the command shrink for a program that a compiler gets wrong.
func (s *shrinker) shrinkSource(ctx context.Context, program pipeline.Program) error {
	checker, _, err := s.checker()
	if err != nil {
		return err
	}
	checker.Subject = checker.Subject[:1]
	r, err := checker.Of(ctx, program.Case)
	if err != nil {
		return err
	}
	found := r.Worst()
	if found == nil || !found.IsCompilers() {
		return fmt.Errorf("%s: nothing to shrink: %s", program.Name, cmp.Or(r.Inconclusive, declinedText(r), "the compiler gets it right"))
	}
	lines := func(text string) int { return strings.Count(text, "\n") }
	improved := func(best *compiler.Source) {
		s.bar.show("shrinking; lines left", lines(best.Text), 0)
		if s.keepsBest() {
			_ = writeSource(s.output, best.Text) // the last write reports what is wrong
		}
	}
	finding := pipeline.Failure{Checker: checker, Result: r, Kind: found.Kind}.ShrinkSource(ctx, s.jobs, improved).Finding(ctx)
	s.bar.clear()
	err = writeSource(s.output, finding.SourceText)
	if err != nil {
		return err
	}
	finding.Source = cmp.Or(s.output, corpus.SourceFile)
	fmt.Fprintf(os.Stderr, "Shrunk from %d to %d lines.\n%s", lines(program.Source.Text), lines(finding.SourceText), report.Printable(report.FindingText(finding)))
	return context.Cause(ctx)
}

func declinedText(r *check.Result) string {
	if r.Skipped == "" {
		return ""
	}
	return "the compiler declines it, for " + r.Skipped
}

func writeSource(path, text string) error {
	if path == "" || path == "-" {
		return say(text)
	}
	return corpus.WriteFile(path, []byte(text), 0o666)
}
