package search

import (
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// isFair reports whether what a right optimizer makes of a program can be judged: it ends in time, and does nothing unsupported.
func (p *proposer) isFair(m *mir.Module, r *run) bool {
	return !p.hidesEndlessLoop(m) && !p.trapsOutOfLongLoop(m, r) && !p.trapsBeforeOddStore(m, r)
}

// trapsBeforeOddStore reports whether a trap may be all that keeps a field from being set on what is no box.
// That fails too, so a rewrite may swap the two, but it is unsupported.
func (p *proposer) trapsBeforeOddStore(m *mir.Module, r *run) bool {
	if r.End != outcome.Trapped || !m.HasOp(mir.OpFieldSet) {
		return false
	}
	isOdd := make([][]bool, len(m.Functions))
	for position, f := range m.Functions {
		isOdd[position] = make([]bool, f.NumValues())
	}
	note := func(position int, v mir.Value, c mir.Const) { isOdd[position][v] = c.Type != mir.TypeBox }
	interp.Run(p.ctx, m, interp.Options{Setup: setup, Observe: note})
	for position, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpFieldSet && isOdd[position][in.Args[0]] {
				return true
			}
		}
	}
	return false
}

// trapsOutOfLongLoop reports whether a trap ends one of several loops that may be far from its bound.
// A right rewrite can put the trap off until another of them is done, for so long that it looks like a hang.
func (p *proposer) trapsOutOfLongLoop(m *mir.Module, r *run) bool {
	isAmongLoops := func(at outcome.Place) bool {
		flow := mir.NewFlow(at.Function)
		loops := flow.Loops()
		return len(loops.Loops) > 1 && loops.Depth(flow.Node(at.Block)) > 0
	}
	if r.End != outcome.Trapped || !slices.ContainsFunc(r.Trace, isAmongLoops) {
		return false
	}
	isFar := false
	compared := func(a, b mir.Const) {
		isFar = isFar || a.Type == mir.TypeInt && b.Type == mir.TypeInt && uint64(max(a.Bits, b.Bits)-min(a.Bits, b.Bits)) > mostSteps
	}
	interp.Run(p.ctx, m, interp.Options{Setup: setup, Hooks: interp.Hooks{Compared: compared}})
	return isFar
}

// hidesEndlessLoop reports whether a nest of loops is skipped that would not end if it were entered. A right
// rewrite can make its inner loop run with nothing in it, for so long that it looks like a hang.
func (p *proposer) hidesEndlessLoop(m *mir.Module) bool {
	tests := outerTests(m)
	if len(tests) == 0 {
		return false
	}
	forcedAny := false
	steer := func(branch *mir.Instr, taken bool) bool {
		test := tests[branch]
		if test == nil {
			return taken
		}
		wasForced := test.forced
		test.forced = taken != test.stays && !test.entered
		test.entered = !wasForced && (test.forced || taken == test.stays)
		forcedAny = forcedAny || test.forced
		return test.entered == test.stays
	}
	steered, _ := interp.Run(p.ctx, m, interp.Options{Setup: setup, Hooks: interp.Hooks{Steer: steer}})
	return forcedAny && steered.End != outcome.Returned
}

// outerTest is a branch that may leave a loop with another inside it. It stays in the loop if its truth is stays.
type outerTest struct{ stays, entered, forced bool }

// outerTests returns those that come before the inner loop.
func outerTests(m *mir.Module) map[*mir.Instr]*outerTest {
	tests := map[*mir.Instr]*outerTest{}
	for _, f := range m.Functions {
		flow := mir.NewFlow(f)
		loops := flow.Loops()
		for _, inner := range loops.Loops {
			for node := flow.Idom[inner.Header]; inner.Parent != nil && node >= 0 && loops.Contains(inner.Parent, node); node = flow.Idom[node] {
				next := flow.Succs[node]
				if len(next) == 2 && loops.Contains(inner.Parent, next[0]) != loops.Contains(inner.Parent, next[1]) {
					tests[f.Blocks[node].Terminator()] = &outerTest{stays: loops.Contains(inner.Parent, next[0])}
				}
			}
		}
	}
	return tests
}
