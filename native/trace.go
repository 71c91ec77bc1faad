package native

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/outcome"
)

// traces reports whether the function notes where it is. Speculative code does not,
// as it leaves every trap to General; and a dispatcher's place is that of its call.
func (l *lowerer) traces() bool { return l.original != nil }

// at notes the place of an instruction, if the run can end there.
func (l *lowerer) at(node, index int) {
	if !l.traces() || !l.mayStop(l.f.Func.Blocks[node].Instrs[index]) {
		return
	}
	block := l.original.Blocks[node]
	l.Inline(runtimeFunc("At"), lir.Const(int64(len(l.places))))
	l.places = append(l.places, outcome.Place{Function: l.original, Block: block.Label, Index: index, Instr: block.Instrs[index]})
}

func (l *lowerer) mayStop(in *mir.Instr) bool {
	if in.Op == mir.OpBranch {
		return !l.f.Types(in.Args[0]).Within(mir.Scalars &^ mir.Nulls)
	}
	return !l.f.Harmless(in) && l.f.Effects(in).Has(mir.MayTrap)
}

func (l *lowerer) enterCall() {
	if l.traces() {
		l.runtime("EnterCall")
	}
}

func (l *lowerer) leaveCall() {
	if l.traces() {
		l.runtime("LeaveCall")
	}
}
