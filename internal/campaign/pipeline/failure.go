package pipeline

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/shrink"
)

// Failure is one finding of a check, with what is needed to make the check again.
type Failure struct {
	Checker *check.Checker
	Result  *check.Result
	Kind    check.Kind
	// Original is the program before it was shrunk, or nil if it was not.
	Original       *mir.Module
	OriginalSource *compiler.Source
}

func (f Failure) found() *check.Finding { return f.Result.Find(f.Kind) }

// narrowed returns a checker that does only what it takes to find this kind.
func (f Failure) narrowed() *check.Checker {
	checker := *f.Checker
	checker.Try = false
	checker.Discard = f.Result.Expected.Conclusive()
	checker.Checks = map[check.Kind]check.Checks{check.Missed: check.Hot, check.Slow: check.Perf}[f.Kind]
	if checker.Checks == 0 {
		checker.Checks = check.Equiv
	}
	if f.Kind != check.Engine {
		checker.Engine, checker.Subject = nil, checker.Subject.Optimizers()
	}
	return &checker
}

// blame bisects the optimizer's rewrites, if it can tell them.
func (f Failure) blame(ctx context.Context) (check.Culprit, bool) {
	blame := f.Checker.Subject.Traits().Blame
	if blame == nil || f.Result.Given || f.Result.After == nil {
		return check.Culprit{}, false
	}
	checker := f.narrowed()
	checker.Base = nil
	return blame(ctx, f.Result.Before, func(optimized *mir.Module) bool {
		r, err := checker.Of(ctx, check.Case{Before: f.Result.Before, After: optimized, Input: f.Result.Input})
		return err == nil && r.Find(f.Kind) != nil
	})
}

// Finding describes the failure.
func (f Failure) Finding(ctx context.Context) *corpus.Finding {
	ctx = context.WithoutCancel(ctx)
	if f.IsCompilers() {
		return f.sourceFinding(ctx)
	}
	r, found := f.Result, f.found()
	finding := &corpus.Finding{
		Kind: f.Kind, Message: found.Message, Cause: r.Cause(ctx, found), Count: 1, Stderr: found.Stderr, Sites: found.Sites,
		Before: r.Before, After: r.After, Original: f.Original, Expected: transcript(&r.Expected),
		Stage: found.Stage, Given: r.Given, Input: r.Input, Trace: traces(r), Failures: []corpus.Signature{r.Signature(found)},
	}
	if r.AfterProfile != nil {
		finding.Actual = transcript(&r.Actual)
	}
	culprit, ok := f.blame(ctx)
	if ok {
		finding.Cause, finding.Blame = corpus.Cause{Symptom: corpus.BadRewrite, What: culprit.Pass, How: culprit.Rule}, culprit.Text
	} else if r.After != nil && r.Before.Size()+r.After.Size() <= largestDiffed {
		before := r.Before.Text()
		finding.Blame, _ = udiff.ToUnified("program", "optimized", before, udiff.Lines(before, r.After.Text()), largestDiffed)
	}
	if f.Kind == check.Crash && strings.TrimSpace(found.Stderr) == "" && !found.Unrepeatable {
		finding.Cause.How = check.Describe(r.Before).String()
	}
	if r.Compared && !found.Runaway && (f.Kind == check.Mismatch || f.Kind == check.Hang) {
		fault := change.Locate(ctx, r.Before, r.After, interp.Options{Setup: r.Setup()})
		finding.WrongValue, finding.Rewrite = fault.Value, fault.Rewrite
	}
	if f.Kind == check.Mismatch {
		finding.Waivable = r.Waivable(ctx).Names()
		if finding.Waivable != nil {
			finding.Cause = corpus.Cause{Symptom: corpus.HelperDiffers, What: strings.Join(finding.Waivable, ", ")}
		}
	}
	return finding
}

const largestDiffed = 200

func transcript(o *outcome.Outcome) string {
	text := string(o.Output)
	if len(o.Errors) > 0 {
		text += "[standard error]\n" + string(o.Errors)
	}
	if len(o.Events) > 0 {
		text += "[events]\n" + string(o.Events)
	}
	return text + "[" + o.Ending() + "]\n"
}

// traces says where the runs trapped, if they end differently.
func traces(r *check.Result) string {
	if outcome.EndAlike(&r.Expected, &r.Actual) || r.AfterProfile == nil {
		return ""
	}
	var parts []string
	if r.Expected.End == outcome.Trapped {
		parts = append(parts, "the original traps "+r.Expected.Where())
	}
	if r.Actual.End == outcome.Trapped && len(r.Actual.Trace) > 0 {
		parts = append(parts, "the optimized program traps "+r.Actual.Where())
	}
	return strings.Join(parts, "\n")
}

// again checks another module on the failure's input.
func (f Failure) again(ctx context.Context, checker *check.Checker, m *mir.Module) (*check.Result, bool) {
	r, err := checker.Of(ctx, check.Case{Before: m, Input: f.Result.Input})
	return r, err == nil && r.Find(f.Kind) != nil
}

// parts yields the failures of programs that each keep only some of the output.
func (f Failure) parts(ctx context.Context) iter.Seq[Failure] {
	const mostParts = 32
	return func(yield func(Failure) bool) {
		if outcome.CountDifferences(&f.Result.Expected, &f.Result.Actual) < 2 {
			return
		}
		checker := f.narrowed()
		for _, part := range shrink.Slices(ctx, f.Result.Before, f.Result.Setup(), mostParts) {
			r, fails := f.again(ctx, checker, part)
			if fails && !yield(Failure{Checker: f.Checker, Result: r, Kind: f.Kind}) {
				return
			}
		}
	}
}

// Spellings returns those in which the failure shows.
func (f Failure) Spellings(ctx context.Context, tried []mir.Spelling) []mir.Spelling {
	checker := f.narrowed()
	if f.Result.Before.Dialect == mir.Unified {
		return []mir.Spelling{mir.UnifiedCalls} // it is tried last, so the others passed
	}
	return slices.DeleteFunc(slices.Clone(tried), func(spelling mir.Spelling) bool {
		_, fails := f.again(ctx, checker, f.Result.Before.Respelt(spelling))
		return !fails
	})
}
