package pipeline_test

import (
	"context"
	"errors"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func campaign(optimizer check.Optimizer, triage *pipeline.Triage, count uint64) *fuzz.Campaign {
	checker := check.Checker{Subject: pipeline.SubjectOf(optimizer), Checks: check.Equiv, Limits: fuzz.Limits}
	return &fuzz.Campaign{Pipeline: pipeline.Pipeline{Triage: triage}, Checker: checker, Seed: 1, Count: count, Engine: fuzz.Interp, Search: fuzz.NoSearch}
}

// failsAnew reports whether some program goes wrong under both bugs in a way that it does not under the first.
func failsAnew(ctx context.Context, c *fuzz.Campaign, first, both mutants.Mutant) bool {
	for index := range c.Count {
		m := c.Generate(index)
		run := func(m *mir.Module) outcome.Outcome {
			if mir.Validate(m) != nil {
				return outcome.Outcome{}
			}
			ran, _ := interp.Run(ctx, m, interp.Options{Setup: c.Checker.Setup()})
			return ran
		}
		once, _ := first.Optimize(ctx, m)
		twice, _ := both.Optimize(ctx, m)
		right, was, now := run(m), run(once), run(twice)
		if !outcome.Equivalent(&right, &now) && !outcome.Equivalent(&was, &now) && (was.Conclusive() || now.Conclusive()) {
			return true
		}
	}
	return false
}

func TestAnAcceptedBugHidesNoSecondOne(t *testing.T) {
	const programs = 40
	bugs, err := mutants.Named("plus-zero", "add-commutes", "dead-division", "dead-untyped", "get-across-call", "get-across-alias",
		"guard-off-by-one", "guard-forgets-negative", "divide-by-shift", "sequential-phis", "map-get-unguarded")
	if err != nil {
		t.Fatal(err)
	}
	pairs, changing := 0, 0
	for _, first := range bugs {
		dir := t.TempDir()
		accepting := campaign(first, &pipeline.Triage{NoShrink: true, Out: dir}, programs)
		_, acceptErr := accepting.Run(t.Context())
		known, err := pipeline.LoadKnown(t.Context(), dir, accepting.Checker)
		if err != nil || acceptErr != nil {
			t.Fatal(err, acceptErr)
		}
		for _, second := range bugs {
			both := first
			if second.Name != first.Name {
				both, pairs = mutants.Combine(first, second), pairs+1
			}
			c := campaign(both, &pipeline.Triage{NoShrink: true, Known: known}, programs)
			c.MaxFindings = 1
			result, err := c.Run(t.Context())
			want := second.Name != first.Name && failsAnew(t.Context(), c, first, both)
			if want {
				changing++
			}
			if err != nil || (len(result.Findings) > 0) != want {
				t.Errorf("%s, then %s: %d findings, %v", first.Name, second.Name, len(result.Findings), err)
			}
		}
	}
	t.Logf("%d pairs, in %d of which the second bug changes an outcome", pairs, changing)
}

func TestUnshrunkFailuresStayApart(t *testing.T) {
	bugs, _ := mutants.Named("add-commutes", "dead-store", "dead-pop")
	result, err := campaign(mutants.Combine(bugs...), &pipeline.Triage{NoShrink: true}, 40).Run(t.Context())
	if err != nil || len(result.Findings) < 3 {
		t.Fatalf("%d findings, %v", len(result.Findings), err)
	}
	for _, f := range result.Findings {
		if f.Cause.IsVague() && f.Count > 1 {
			t.Errorf("%d programs are folded as %q", f.Count, f.Cause)
		}
	}
}

type panicking struct{}

func (panicking) Run(context.Context, ...outcome.Job) []outcome.Outcome { panic("oh no") }

func TestAPanicKeepsTheProgramAndTheFindings(t *testing.T) {
	module := func(body string) *mir.Module {
		return mir.MustParseText("func main() {\nb0:\n%1 = const 1\n" + body + "\n}")
	}
	source := &pipeline.List{Checker: &check.Checker{Checks: check.Equiv, Engine: panicking{}}}
	for _, after := range []string{"ret", "ret %1"} { // only the right one gets as far as the engine
		source.Programs = append(source.Programs, func() pipeline.Program {
			return pipeline.Program{Case: check.Case{Before: module("ret %1"), After: module(after)}, Name: after}
		})
	}
	loop := pipeline.Pipeline{Triage: &pipeline.Triage{Out: t.TempDir()}}
	_, err := loop.Run(t.Context(), source)
	kept, _ := corpus.Find(loop.Out)
	var internal *pipeline.InternalError
	if !errors.As(err, &internal) || internal.Message != "oh no" || len(loop.Findings()) != 1 || len(kept) != 2 {
		t.Errorf("%v; %d findings, %d kept", err, len(loop.Findings()), len(kept))
	}
}
