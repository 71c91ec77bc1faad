package prove_test

import (
	"context"
	"os"
	"testing"

	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

var limits = outcome.Limits{Steps: 100_000, Memory: 1 << 24, Output: 1 << 20}

func differs(before, after *mir.Module, input outcome.Input) bool {
	options := interp.Options{Setup: outcome.Setup{Limits: limits, MakeUp: true}.With(input), KeepArguments: input.Entry != ""}
	expected, _ := interp.Run(context.Background(), before, options)
	actual, _ := interp.Run(context.Background(), after, options)
	return expected.Conclusive() && actual.Conclusive() && !outcome.Equivalent(&expected, &actual) || outcome.Diverged(&expected, &actual)
}

var z3, z3Missing = smt.New([]string{"z3"})

func TestMain(m *testing.M) {
	code := m.Run()
	if z3Missing == nil {
		z3.Close()
	}
	os.Exit(code)
}

// solver returns nil if there is none.
func solver(differs func(outcome.Input) bool) *prove.Help {
	if z3Missing != nil {
		return nil
	}
	return &prove.Help{Solver: z3, Differs: differs, Questions: prove.DefaultQuestions, Resources: prove.DefaultResources}
}

// verdict says how the first function that does not prove by itself ends.
func verdict(t testing.TB, p *prove.Prover, help *prove.Help) (string, prove.Result) {
	worst := "proved"
	for _, name := range p.Changed(t.Context()) {
		result := p.Prove(t.Context(), name)
		if result.Proved {
			continue
		}
		worst, result = solved(t, p, name, result, help)
		if worst != "solved" {
			return worst, result
		}
	}
	return worst, prove.Result{}
}

// solved says what the solver, if there is one, makes of a function that is open.
func solved(t testing.TB, p *prove.Prover, name string, open prove.Result, help *prove.Help) (string, prove.Result) {
	if help == nil {
		return "unknown", open
	}
	result, err := p.Solve(t.Context(), name, *help)
	switch {
	case err != nil:
		t.Fatal(err)
	case result.Input != nil:
		return "refuted", result
	case result.Proved:
		return "solved", result
	}
	return "unknown", result
}

func provesAll(t testing.TB, p *prove.Prover, help *prove.Help) bool {
	got, _ := verdict(t, p, help)
	return got == "proved" || got == "solved"
}
