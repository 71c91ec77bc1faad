package fuzz_test

import (
	"context"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/mir"
)

// needle makes each function with a parameter return at once, if that is one certain int.
type needle struct{}

func (needle) Optimize(_ context.Context, m *mir.Module) (*mir.Module, error) {
	m = m.Clone()
	for _, f := range m.Functions {
		if len(f.Params) == 0 || f == m.Main() || len(mir.NewFlow(f).Preds[0]) > 0 {
			continue
		}
		body, test, early := f.Blocks[0], f.NewBlock(), f.NewBlock()
		b := &mir.Builder{Func: f, Block: test}
		b.Branch(b.Apply(mir.Eq, f.Params[0], b.Int(0x5eed_1234_abcd)), early.Label, body.Label)
		b.Block = early
		b.Ret(b.Const(mir.String("early")))
		f.Blocks[0], f.Blocks[len(f.Blocks)-2] = test, body
	}
	return m, nil
}

func TestTheSolverFindsWhatRunsMiss(t *testing.T) {
	if check.DefaultSolver() == nil {
		t.Skip("z3 is not installed")
	}
	for effort, want := range []int{0, 1} {
		c := campaign(needle{}, 600)
		c.Search = fuzz.NoSearch // which can find the int too
		c.Checker.Solver, c.ProofEffort, c.MaxFindings, c.NoShrink = check.DefaultSolver(), effort, 1, true
		got := len(run(t, c).Findings)
		if got != want {
			t.Errorf("%d findings with an effort of %d", got, effort)
		}
	}
}
