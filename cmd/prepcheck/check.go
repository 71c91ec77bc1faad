package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/report"
)

// fileChecker checks modules that are in files.
type fileChecker struct {
	checkFlags
	reportFlags
	knownFlags
	proofsOnly bool
}

func (f *fileChecker) register(c *cobra.Command) {
	f.checkFlags.register(c.Flags(), check.DefaultLimits)
	if !f.proofsOnly {
		f.registerRunner(c.Flags())
	}
	f.registerInput(c.Flags())
	f.knownFlags.register(c.Flags())
	f.reportFlags.register(c.Flags())
	f.registerOut(c.Flags())
}

func checkCommand() *cobra.Command {
	var f fileChecker
	c := &cobra.Command{
		Use:   "check BEFORE [AFTER]",
		Short: "Check one module, or a folder of them",
		Long: `Check that AFTER means what BEFORE does, and has no hot call left generic. Without
AFTER, the optimizer makes it. Changed code that the program does not run is tried.

BEFORE may be a folder. Then each .json, .mir and .hako file and each stored finding
in it is checked, and NAME.before.json is checked against NAME.after.json.`,
		Example: `  prepcheck check before.json after.json --checks equiv
  prepcheck check prog.json --optimizer './opt {in} -o {out}'`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return f.run(args) },
	}
	f.register(c)
	return c
}

// pairs compares a pair, unless the command line names the tool that the user wants checked instead.
func (f *fileChecker) pairs() pipeline.Pairs {
	switch {
	case f.typed("optimizer"):
		return pipeline.Optimize
	case f.flags.Changed("optimizer"):
		return pipeline.Compare | pipeline.Optimize
	}
	return pipeline.Compare
}

func (f *fileChecker) entries(before, after string) ([]corpus.Entry, error) {
	switch {
	case after != "" && f.typed("compiler", "optimizer", "passes", "spelling", "base"):
		return nil, errors.New("AFTER is the optimizer's output, so there is nothing for --compiler, --optimizer, --passes, --spelling or --base to do")
	case after == "" && f.proofsOnly && f.flags.Changed("compiler"):
		return nil, errors.New("prove takes no --compiler; give it the compiler's MIR with and without NYASH_MIR_DISABLE_OPT=1, as BEFORE and AFTER")
	case after != "" && isFolder(before):
		return nil, fmt.Errorf("%s is a folder, so it takes no AFTER", before)
	case isFolder(before):
		return corpus.Find(before)
	}
	lone := after == "" && corpus.IsAfter(before) && !f.typed("runner", "passes")
	return []corpus.Entry{{Path: before, AfterPath: after, Unpaired: lone}}, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *fileChecker) run(args []string) error {
	if slices.Contains(args, "") { // as from a variable of the shell that is not set
		return errors.New("the name of a file is empty")
	}
	before, after := args[0], append(args, "")[1]
	defer f.close()
	began, ctx := time.Now(), interruptible()
	err := f.config.apply(f.flags, gateSettings...)
	if err != nil {
		return err
	}
	checker, spellings, err := f.checker()
	if err != nil {
		return err
	}
	if f.proofsOnly {
		forProofs(checker)
	}
	entries, err := f.entries(before, after)
	reader, readerErr := f.reader()
	if err != nil || readerErr != nil {
		return cmp.Or(err, readerErr)
	}
	reader.Pairs, reader.Source = f.pairs(), f.compiles()
	if after != "" {
		reader.Pairs, checker.Base = pipeline.Compare, nil
	}
	r := &report.Report{Subject: reader.Subject(checker.Subject, entries), Checks: checker.Checks.String()}
	if reader.ComparesOnly(entries) {
		checker.Subject = checker.Subject.Runners()
	}
	known, err := pipeline.LoadKnown(ctx, f.knownFolder(), *checker)
	if err != nil {
		return err
	}
	source := &pipeline.List{Checker: checker, Programs: reader.Programs(entries...)}
	triage := &pipeline.Triage{Spellings: spellings, Jobs: f.jobs, NoShrink: !f.proofsOnly, NoFold: true, Known: known, Out: f.out, Reproduce: f.reproduce}
	var bar progress
	loop := pipeline.Pipeline{Triage: triage}
	if len(entries) > 1 {
		loop.Progress = func(t *pipeline.Tally) { bar.show("checking", t.Programs, len(source.Programs)) }
	}
	tally, err := loop.Run(ctx, source)
	bar.clear()
	if len(tally.Unreadable) == len(source.Programs) {
		return errors.Join(tally.Unreadable...)
	}
	r.Tally, r.Findings, r.Files, r.Known = tally.Tally, triage.Findings(), source.Files, known.Listed()
	if f.proofsOnly {
		r.ListProofs()
	}
	r.Coverage = checker.Subject.Coverage()
	r.BadInput, r.Seconds = tally.BadInput(), time.Since(began).Seconds()
	return f.finish(r, cmp.Or(err, f.acceptFindings(r), triage.Flush()))
}
