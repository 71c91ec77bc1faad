package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

// fileChecker checks modules that are in files.
type fileChecker struct {
	checkFlags
	reportFlags
	report report.Report
}

func (f *fileChecker) register(c *cobra.Command) {
	f.checkFlags.register(c.Flags(), check.DefaultLimits)
	f.registerRunner(c.Flags())
	f.reportFlags.register(c.Flags())
	f.registerOut(c.Flags())
}

func checkCommand() *cobra.Command {
	var f fileChecker
	c := &cobra.Command{
		Use:   "check BEFORE [AFTER]",
		Short: "Check one module, or a folder of them",
		Long: `Check that AFTER means what BEFORE does, and has no hot call left generic. Without
AFTER, the optimizer makes it.

BEFORE may be a folder. Then each .json and .mir file and each stored finding
in it is checked, and NAME.before.json is checked against NAME.after.json.`,
		Example: `  prepcheck check before.json after.json --checks equiv
  prepcheck check prog.json --optimizer './opt {in} -o {out}'`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return f.run(args[0], append(args, "")[1]) },
	}
	f.register(c)
	return c
}

func (f *fileChecker) entries(before, after string) ([]corpus.Entry, error) {
	info, err := os.Stat(before)
	switch isFolder := err == nil && info.IsDir(); {
	case after != "" && (f.flags.Changed("optimizer") || f.passes != nil || f.spelling != ""):
		return nil, errors.New("AFTER is the optimizer's output, so there is nothing for --optimizer, --passes or --spelling to do")
	case isFolder && after != "":
		return nil, fmt.Errorf("%s is a folder, so it takes no AFTER", before)
	case isFolder:
		return corpus.Find(before)
	}
	return []corpus.Entry{{Path: before, AfterPath: after}}, nil
}

func (f *fileChecker) run(before, after string) error {
	defer f.close()
	began, ctx := time.Now(), interruptible()
	checker, spellings, err := f.checker()
	if err != nil {
		return err
	}
	entries, err := f.entries(before, after)
	var bar progress
	for i := 0; err == nil && i < len(entries); i++ {
		if len(entries) > 1 {
			bar.show("checking", i, len(entries))
		}
		err = f.checkEntry(ctx, checker, spellings, entries[i])
	}
	if bar.clear(); errors.Is(err, errInterrupted) {
		err, f.report.Reasons = nil, append(f.report.Reasons, "interrupted")
	}
	f.report.Seconds = time.Since(began).Seconds()
	return f.finish(&f.report, err)
}

func (f *fileChecker) cases(entry corpus.Entry, spellings []mir.Spelling) ([]check.Case, error) {
	if entry.Folder != "" { // a finding of another format must not be misread
		if _, err := corpus.Load(entry.Folder, int64(f.maxFile)); err != nil {
			return nil, err
		}
	}
	// Falling back on the built-in optimizer would pass, though the pair was never compared.
	if entry.Unpaired && !f.flags.Changed("optimizer") && !f.flags.Changed("runner") && f.passes == nil {
		return nil, fmt.Errorf("%s: is half of a pair NAME.before and NAME.after; add the other half, or rename it", entry.Path)
	}
	before, err := f.read(entry.Path)
	if err != nil {
		return nil, err
	}
	// An optimizer that is named is what the user wants checked, not an output that happens to be there.
	if entry.AfterPath != "" && !f.flags.Changed("optimizer") {
		after, err := f.parse(entry.AfterPath)
		return []check.Case{{Before: before, After: after}}, err
	}
	return check.CasesOf(before, spellings), nil
}

func (f *fileChecker) checkEntry(ctx context.Context, checker *check.Checker, spellings []mir.Spelling, entry corpus.Entry) error {
	cases, err := f.cases(entry, spellings)
	if err != nil {
		return err
	}
	results, err := checker.Check(ctx, cases...)
	if err != nil {
		return err
	}
	name, given := inputName(entry.Name()), cases[0].After != nil
	findings, reasons := len(f.report.Findings), len(f.report.Reasons)
	reported := map[check.Kind]bool{}
	blamed := *checker
	if given {
		blamed.Optimizer = nil
	}
	for _, r := range results {
		if r.Excused && r.AfterProfile == nil {
			r.Inconclusive = "neither the optimizer nor its base gave a valid module"
		}
		if r.Inconclusive != "" && len(f.report.Reasons) == reasons {
			f.report.Reasons = append(f.report.Reasons, name+": "+r.Inconclusive)
		}
		for _, found := range r.Findings {
			if failure := (fuzz.Failure{Checker: &blamed, Result: r, Kind: found.Kind}); !reported[found.Kind] {
				finding := failure.Finding(ctx)
				if reported[found.Kind], finding.Origin = true, name; len(cases) > 1 {
					finding.Spellings = failure.Spellings(ctx, spellings)
				}
				f.keep(finding, entry, given)
			}
		}
	}
	if results[0].Excused {
		f.report.Excused++
	} else if results[0].Waived {
		f.report.Waived++
	}
	file := report.FileOf(name, results[0], checker.Checks)
	file.Verdict = report.VerdictOf(len(f.report.Findings)-findings, len(f.report.Reasons)-reasons)
	f.report.Programs, f.report.Files = f.report.Programs+1, append(f.report.Files, file)
	return nil
}

// keep saves a finding, unless its program is that of a stored finding already.
func (f *fileChecker) keep(finding *corpus.Finding, entry corpus.Entry, afterGiven bool) {
	f.report.Findings = append(f.report.Findings, finding)
	if finding.Program = entry.Path; entry.Folder != "" || corpus.IsFinding(filepath.Dir(entry.Path)) || f.out == "" {
		return
	}
	finding.Reproduce = f.reproduce(finding.PathIn(f.out))
	if afterGiven {
		finding.Reproduce += " " + quoted(filepath.Join(f.out, finding.Name(), "optimized.json"))
	}
	if err := finding.Save(f.out); err != nil {
		finding.Reproduce = ""
		warn("cannot save a finding: %v", err)
	}
}
