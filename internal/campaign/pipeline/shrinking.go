package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/shrink"
)

// identity is what a smaller program must keep to count as the same failure.
func (f Failure) identity(ctx context.Context) corpus.Cause {
	if (f.Kind == check.Missed || f.Kind == check.Engine) && !f.found().Runaway {
		return corpus.Cause{}
	}
	culprit, ok := f.blame(ctx)
	if ok {
		return corpus.Cause{Symptom: corpus.BadRewrite, What: culprit.Pass}
	}
	return f.Result.Cause(ctx, f.found())
}

// Shrink returns the failure on the smallest program found. If ctx ends, that is the best so far.
func (f Failure) Shrink(ctx context.Context, jobs int, progress func(*mir.Module)) Failure {
	if f.found().Unrepeatable || f.Result.Given {
		return f
	} else if !f.found().Runaway {
		return f.shrink(ctx, jobs, progress)
	}
	// Each step would run up to a limit, so the steps get lower limits, and only the result the full ones.
	shrunk := f.shrink(command.Hurried(ctx), jobs, progress)
	_, fails := f.again(ctx, f.narrowed(), shrunk.Result.Before)
	if !fails && ctx.Err() == nil {
		return f
	}
	return shrunk
}

func (f Failure) shrink(ctx context.Context, jobs int, progress func(*mir.Module)) Failure {
	checker, wanted, mayFail := f.narrowed(), f.identity(ctx), f.localFilter()
	type answer struct {
		result   *check.Result // nil unless it has the kind
		identity corpus.Cause
	}
	var answers sync.Map
	// The shrinker asks from goroutines of its own, where a panic would end the process.
	var broke atomic.Pointer[InternalError]
	defer func() {
		if broke.Load() != nil {
			panic(broke.Load())
		}
	}()
	ask := func(ctx context.Context, m *mir.Module) answer {
		defer func() {
			var internal *InternalError
			if errors.As(internalError(recover(), Program{Case: check.Case{Before: m}, Name: "a smaller program"}), &internal) {
				broke.Store(internal)
			}
		}()
		key := sha256.Sum256(m.SourceJSON())
		known, ok := answers.Load(key)
		if ok {
			return known.(answer)
		}
		var a answer
		if mayFail(ctx, m) {
			r, fails := f.again(ctx, checker, m)
			if fails && !r.Find(f.Kind).Unrepeatable && r.Find(f.Kind).Stage == f.found().Stage {
				a = answer{r, Failure{Checker: checker, Result: r, Kind: f.Kind}.identity(ctx)}
			}
		}
		answers.Store(key, a)
		return a
	}
	shrunk := f
	shrunk.Original = f.Result.Before
	options := shrink.Options{Jobs: jobs, Setup: f.Result.Setup(), Profile: f.Checker.Profile}
	options.Progress = func(best *mir.Module) {
		shrunk.Result = cmp.Or(ask(ctx, best).result, shrunk.Result)
		// Each answer holds two modules and their runs, and those far larger than the best are not asked for again.
		size := best.Size()
		answers.Range(func(key, known any) bool {
			r := known.(answer).result
			if r != nil && r.Before.Size() > size+size/4+oneBugSize {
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
	trivial := mir.MustParseText("func main() {\nb0:\n  ret\n}")
	if f.Result.After == nil && options.Setup.Entry == "" && same(ctx, trivial) {
		options.Progress(trivial)
		return shrunk
	}
	// The cause of a mismatch is told from the first wrong value, which a smaller program
	// may show differently. So it only keeps the large cuts on course.
	if f.Kind == check.Mismatch && checker.Subject.Traits().Blame == nil {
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
		_, profile := interp.Run(ctx, m, interp.Options{Setup: f.Result.Setup()})
		return len(check.TakeCensus(m, profile).Missed) > 0
	}
}
