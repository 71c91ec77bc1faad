package fuzz

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Failure is one finding of a check, with what is needed to make the check again.
type Failure struct {
	Checker *check.Checker
	Result  *check.Result
	Kind    check.Kind
	// Original is the program before it was shrunk, or nil if it was not.
	Original *mir.Module
}

func (f Failure) found() *check.Finding { return f.Result.Find(f.Kind) }

// narrowed returns a checker that does only what it takes to find this kind.
func (f Failure) narrowed() *check.Checker {
	checker := *f.Checker
	checker.Discard = f.Result.Expected.Conclusive()
	checker.Checks = map[check.Kind]check.Checks{check.Missed: check.Hot, check.Slow: check.Perf}[f.Kind]
	if checker.Checks == 0 {
		checker.Checks = check.Equiv
	}
	if f.Kind != check.Engine {
		checker.Engine, checker.Runner = nil, nil
	}
	return &checker
}

// blame bisects the built-in optimizer's rewrites.
func (f Failure) blame(ctx context.Context) (aotprep.Culprit, bool) {
	optimizer, builtIn := f.Checker.Optimizer.(aotprep.Optimizer)
	if !builtIn || f.Result.After == nil {
		return aotprep.Culprit{}, false
	}
	checker := f.narrowed()
	checker.Base = nil
	return optimizer.Blame(ctx, f.Result.Before, func(optimized *mir.Module) bool {
		results, err := checker.Check(ctx, check.Case{Before: f.Result.Before, After: optimized})
		return err == nil && results[0].Find(f.Kind) != nil
	})
}

// Finding describes the failure.
func (f Failure) Finding(ctx context.Context) *corpus.Finding {
	ctx = context.WithoutCancel(ctx)
	r, found := f.Result, f.found()
	finding := &corpus.Finding{
		Kind: f.Kind, Message: found.Message, Cause: r.Cause(ctx, found), Count: 1, Stderr: found.Stderr, Sites: found.Sites,
		Before: r.Before, After: r.After, Original: f.Original, Expected: transcript(&r.Expected),
	}
	if r.AfterProfile != nil {
		finding.Actual = transcript(&r.Actual)
	}
	if culprit, ok := f.blame(ctx); ok {
		finding.Cause, finding.Blame = culprit.Pass+": "+culprit.Rule, culprit.Text
	} else if r.After != nil && r.Before.Size()+r.After.Size() <= largestDiffed {
		before := r.Before.Text()
		finding.Blame, _ = udiff.ToUnified("program", "optimized", before, udiff.Lines(before, r.After.Text()), largestDiffed)
	}
	if r.After == nil && strings.TrimSpace(found.Stderr) == "" && !found.Unrepeatable {
		finding.Cause += ", on " + check.Describe(r.Before)
	}
	if f.Kind == check.Mismatch {
		if finding.Waivable = r.Waivable(ctx).Names(); finding.Waivable != nil {
			finding.Cause = "a helper is not its method: " + strings.Join(finding.Waivable, ", ")
		}
	}
	return finding
}

const largestDiffed = 200

func transcript(o *outcome.Outcome) string { return fmt.Sprintf("%s[%s]\n", o.Output, o.Ending()) }

// Spellings returns those in which the failure shows.
func (f Failure) Spellings(ctx context.Context, tried []mir.Spelling) []mir.Spelling {
	checker := f.narrowed()
	if f.Result.Before.Dialect == mir.Unified {
		return []mir.Spelling{mir.UnifiedCalls} // it is tried last, so the others passed
	}
	return slices.DeleteFunc(slices.Clone(tried), func(spelling mir.Spelling) bool {
		r, err := checker.One(ctx, f.Result.Before.Respelt(spelling))
		return err != nil || r.Find(f.Kind) == nil
	})
}
