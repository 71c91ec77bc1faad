package smt_test

import (
	"math"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

const resources = 1_000_000

func start(t *testing.T, command ...string) *smt.Solver {
	solver, err := smt.New(command)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(solver.Close)
	return solver
}

func TestAModelHasTheOneValue(t *testing.T) {
	solver, b := start(t, "z3"), term.NewBuilder(math.MaxInt64)
	v := b.Variable(term.Values, term.AnySite, term.AnyInt)
	script := smt.NewScript(b, smt.Linear)
	script.Assert(b.And(b.Is(v, mir.Ints), b.Same(b.Mul(b.As(v, mir.Ints), b.Int(3)), b.Int(-21))))
	answer, err := solver.Check(t.Context(), script, resources)
	if answer != smt.Satisfiable {
		t.Fatal(answer, err)
	}
	model, err := solver.Model(t.Context(), script)
	if err != nil || model.Values[v] != mir.Int(-7) {
		t.Errorf("the model is %v, %v", model, err)
	}
}

func TestALowPrecisionKnowsLess(t *testing.T) {
	solver, b := start(t, "z3"), term.NewBuilder(math.MaxInt64)
	x := b.Variable(mir.Ints, 0, term.AnyInt)
	squareIsTwo := b.Same(b.Mul(x, x), b.Int(2))
	for precision, want := range map[smt.Precision]smt.Answer{smt.Linear: smt.Satisfiable, smt.AllInts: smt.Unsatisfiable} {
		script := smt.NewScript(b, precision)
		script.Assert(squareIsTwo)
		answer, err := solver.Check(t.Context(), script, resources)
		if answer != want || script.Loose != (precision == smt.Linear) {
			t.Errorf("precision %d: answer %d, loose %t, %v", precision, answer, script.Loose, err)
		}
	}
}

// Only a plain "unsat" proves anything.
func TestReplies(t *testing.T) {
	for _, test := range []struct {
		reply string
		want  smt.Answer
		fault string
	}{
		{"unsat", smt.Unsatisfiable, ""},
		{"unknown", smt.Unknown, ""},
		{`(error "max. resource limit exceeded") unsat`, smt.Unknown, ""},
		{`(error "unknown sort )") unsat`, smt.Unknown, "unknown sort )"},
		{"unsatisfied", smt.Unknown, "it replied"},
		{"(unsat", smt.Unknown, "ended without an answer"},
		{") unsat", smt.Unknown, "no SMT-LIB"},
	} {
		script := smt.NewScript(term.NewBuilder(0), smt.Linear)
		answer, err := start(t, "echo", test.reply).Check(t.Context(), script, resources)
		if answer != test.want || (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%s: answer %d, %v", test.reply, answer, err)
		}
	}
}
