package fuzz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/command"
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

// identity is what a smaller program must keep to count as the same failure.
func (f Failure) identity(ctx context.Context) string {
	if f.Kind == check.Missed || f.Kind == check.Engine {
		return fmt.Sprint(f.found().Runaway)
	}
	if culprit, ok := f.blame(ctx); ok {
		return culprit.Pass
	}
	return f.Result.Cause(ctx, f.found())
}

// Shrink returns the failure on the smallest program found. If ctx ends, that is the best so far.
func (f Failure) Shrink(ctx context.Context, jobs int, progress func(*mir.Module)) Failure {
	if !f.found().Runaway {
		return f.shrink(ctx, jobs, progress)
	}
	// Each step would run up to a limit, so the steps get lower limits, and only the result the full ones.
	shrunk := f.shrink(command.Hurried(ctx), jobs, progress)
	if r, err := f.narrowed().One(ctx, shrunk.Result.Before); err == nil && r.Find(f.Kind) == nil {
		return f
	}
	return shrunk
}

func (f Failure) shrink(ctx context.Context, jobs int, progress func(*mir.Module)) Failure {
	checker, wanted, mayFail := f.narrowed(), f.identity(ctx), f.localFilter()
	type answer struct {
		result   *check.Result // nil unless it has the kind
		identity string
	}
	var answers sync.Map
	ask := func(ctx context.Context, m *mir.Module) answer {
		key := sha256.Sum256(m.SourceJSON())
		if known, ok := answers.Load(key); ok {
			return known.(answer)
		}
		var a answer
		if mayFail(ctx, m) {
			if r, err := checker.One(ctx, m); err == nil && r.Find(f.Kind) != nil {
				a = answer{r, Failure{Checker: checker, Result: r, Kind: f.Kind}.identity(ctx)}
			}
		}
		answers.Store(key, a)
		return a
	}
	shrunk := f
	shrunk.Original = f.Result.Before
	options := shrink.Options{Jobs: jobs, Setup: checker.Setup()}
	options.Progress = func(best *mir.Module) {
		shrunk.Result = cmp.Or(ask(ctx, best).result, shrunk.Result)
		// Each answer holds two modules and their runs, and those far larger than the best are not asked for again.
		size := best.Size()
		answers.Range(func(key, known any) bool {
			if r := known.(answer).result; r != nil && r.Before.Size() > size+size/4+oneBugSize {
				answers.Delete(key)
			}
			return true
		})
		if progress != nil {
			progress(best)
		}
	}
	same := func(ctx context.Context, m *mir.Module) bool {
		a := ask(ctx, m)
		return a.result != nil && a.identity == wanted
	}
	// A command that fails on anything needs no search.
	if trivial := mir.MustParseText("func main() {\nb0:\n  ret\n}"); f.Result.After == nil && checker.Entry == "" && same(ctx, trivial) {
		options.Progress(trivial)
		return shrunk
	}
	// The cause of a mismatch is told from the first wrong value, which a smaller program
	// may show differently. So it only keeps the large cuts on course.
	if _, builtIn := checker.Optimizer.(aotprep.Optimizer); f.Kind == check.Mismatch && !builtIn {
		same = func(ctx context.Context, m *mir.Module) bool {
			a := ask(ctx, m)
			return a.result != nil && (a.identity == wanted || !f.found().FromWrongValue || shrunk.Result.Before.Size() <= oneBugSize)
		}
	}
	shrink.Shrink(ctx, f.Result.Before, same, options)
	return shrunk
}

// oneBugSize is a size at which a program is unlikely to show a second bug.
const oneBugSize = 60

// localFilter rules out, without asking the optimizer, a program with no call that could be missed.
func (f Failure) localFilter() func(context.Context, *mir.Module) bool {
	if f.Kind != check.Missed || len(check.TakeCensus(f.Result.Before, f.Result.BeforeProfile).Missed) == 0 {
		return func(context.Context, *mir.Module) bool { return true }
	}
	return func(ctx context.Context, m *mir.Module) bool {
		_, profile := interp.Run(ctx, m, interp.Options{Setup: f.Checker.Setup()})
		return len(check.TakeCensus(m, profile).Missed) > 0
	}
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
	if r.After == nil && strings.TrimSpace(found.Stderr) == "" {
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
