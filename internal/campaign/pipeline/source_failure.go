package pipeline

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/shrink"
)

// symptom is what a smaller source program must keep to count as the same failure.
type symptom struct{ stage, what string }

func (f Failure) symptom(ctx context.Context) symptom {
	return symptom{f.found().Stage, f.Result.Cause(ctx, f.found()).What}
}

// IsCompilers reports whether the failure is in a stage of a compiler, so that its program is source.
func (f Failure) IsCompilers() bool { return f.found().IsCompilers() }

// asMIR turns the failure of a tool after a compiler into one on the compiler's MIR.
func (f Failure) asMIR(ctx context.Context) Failure {
	if f.Result.Source == nil || f.Result.Compiled == nil {
		return f
	}
	checker := *f.Checker
	checker.Subject, checker.Base = checker.Subject.AfterCompiler(), checker.Base.AfterCompiler()
	r, fails := f.again(ctx, &checker, f.Result.Compiled)
	if !fails {
		return f
	}
	return Failure{Checker: &checker, Result: r, Kind: f.Kind}
}

// ShrinkSource is Shrink for the failure of a compiler. A wrong result may turn from a hang into a mismatch.
func (f Failure) ShrinkSource(ctx context.Context, jobs int, progress func(*compiler.Source)) Failure {
	whole := *f.Checker
	whole.Engine, whole.Try, whole.Checks = nil, false, check.Equiv
	whole.Subject = check.Subject{check.Compiling(f.Checker.Subject.Traits().Compiler)}
	// One process a step is nearly always enough. Only if that ends in another bug do the steps get all stages.
	quick := whole
	quick.Subject, quick.Base = check.Subject{check.Compiling(whole.Subject.Traits().Compiler, compiler.Stage(f.found().Stage))}, nil
	hurried := ctx
	if f.found().Runaway {
		hurried = command.Hurried(ctx)
	}
	for _, checker := range []*check.Checker{&quick, &whole} {
		best := f.shrinkSource(hurried, checker, jobs, progress)
		confirmed, fails := f.onSource(context.WithoutCancel(ctx), &whole, best.Result.Source, best.Result.Before)
		if fails {
			confirmed.Original, confirmed.OriginalSource = f.Result.Before, f.Result.Source
			return confirmed
		}
	}
	return f
}

func (f Failure) shrinkSource(ctx context.Context, checker *check.Checker, jobs int, progress func(*compiler.Source)) Failure {
	best := f
	var failures sync.Map
	holds := func(ctx context.Context, source *compiler.Source, m *mir.Module) bool {
		smaller, fails := f.onSource(ctx, checker, source, m)
		// A hang is slow to tell, and says less than a mismatch.
		fails = fails && (smaller.Kind != check.Hang || best.Kind == check.Hang)
		if fails {
			failures.Store(source.Text, smaller)
		}
		return fails
	}
	shrink.Source(ctx, f.Result.Source.Whole(), holds, shrink.Options{Jobs: jobs, Setup: f.Result.Setup()}, func(source *compiler.Source) {
		found, _ := failures.Load(source.Text)
		best = found.(Failure)
		if progress != nil {
			progress(source)
		}
	})
	return best
}

// onSource checks another program, and reports whether it has the same symptom.
func (f Failure) onSource(ctx context.Context, checker *check.Checker, source *compiler.Source, m *mir.Module) (Failure, bool) {
	r, err := checker.Of(ctx, check.Case{Before: m, Source: source, Input: f.Result.Input})
	if err != nil || r.Worst() == nil {
		return f, false
	}
	other := Failure{Checker: f.Checker, Result: r, Kind: r.Worst().Kind}
	return other, other.symptom(ctx) == f.symptom(ctx)
}

// sourceFinding describes the failure of a compiler.
func (f Failure) sourceFinding(ctx context.Context) *corpus.Finding {
	r, found := f.Result, f.found()
	finding := &corpus.Finding{
		Kind: f.Kind, Message: found.Message, Cause: r.Cause(ctx, found), Count: 1, Stderr: found.Stderr, Stage: found.Stage,
		Before: r.Before, After: r.After, Expected: transcript(&r.Expected), Failures: []corpus.Signature{r.Signature(found)},
		SourceText: r.Source.Text, Source: r.Source.Main().Path, Input: r.Input,
	}
	if f.OriginalSource != nil {
		finding.OriginalText, finding.Cause.How = f.OriginalSource.Text, constructs.Of(r.Source.Whole()).String()
	}
	runs := r.AfterProfile != nil
	if runs {
		finding.Actual = transcript(&r.Actual)
	}
	path := corpus.SourceFile
	if !r.Source.StandsAlone() {
		path = r.Source.Main().Path
	}
	finding.Command = f.Checker.Subject.Traits().Compiler.CommandLine(compiler.Stage(found.Stage), path, runs)
	finding.Blame = f.mirDifference()
	if f.Kind == check.Mismatch && r.DropsUnusedTrap(ctx) {
		finding.Waivable = interp.UnusedTrap.Names()
		finding.Cause = corpus.Cause{Symptom: corpus.Miscompiled, What: "drops an unused operation that traps"}
	}
	return finding
}

// mirDifference holds the module at fault against the last good one: the builder's, or for the builder, prepcheck's own.
func (f Failure) mirDifference() string {
	const largest, context = 600, 3
	r, from, stage := f.Result, "prepcheck", f.found().Stage
	good := r.Before
	if r.Compiled != nil {
		good, from = r.Compiled, string(compiler.Builder)
	}
	if r.After == nil || stage == string(compiler.VM) || good.Size()+r.After.Size() > largest {
		return ""
	}
	before := byName(good).Text()
	difference, _ := udiff.ToUnified(from, stage, before, udiff.Lines(before, byName(withoutIdleExtras(r, good)).Text()), context)
	return difference
}

// withoutIdleExtras is the module at fault, less the functions that the compiler adds to any program and that did not run.
func withoutIdleExtras(r *check.Result, good *mir.Module) *mir.Module {
	shown := *r.After
	shown.Functions = nil
	for i, function := range r.After.Functions {
		if good.Function(function.Name) != nil || r.AfterProfile == nil || r.AfterProfile.Functions[i].Entered() {
			shown.Functions = append(shown.Functions, function)
		}
	}
	return &shown
}

func byName(m *mir.Module) *mir.Module {
	sorted := m.Clone()
	slices.SortFunc(sorted.Functions, func(a, b *mir.Function) int { return strings.Compare(a.Name, b.Name) })
	return sorted
}
