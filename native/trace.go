package native

import (
	"slices"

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

// mayStop rules out the commonest calls that cannot trap, which keeps Quick code small.
func (l *lowerer) mayStop(in *mir.Instr) bool {
	switch {
	case in.Op == mir.OpBranch:
		return !l.f.Types(in.Args[0]).Within(mir.Scalars &^ mir.Nulls)
	case in.Op == mir.OpMethod:
		return l.methodMayStop(in)
	case in.Op == mir.OpCall && l.analysis.Symbols.Callee(in).Extern == mir.ExternNamed(mir.Print):
		return l.textMayTrap(in.Args)
	}
	return !l.f.Harmless(in) && l.f.Effects(in).Has(mir.MayTrap)
}

// textMayTrap reports whether one of the values may be an array, which can contain itself.
func (l *lowerer) textMayTrap(values []mir.Value) bool {
	return slices.ContainsFunc(values, func(v mir.Value) bool { return l.f.Types(v).Has(mir.Arrays) })
}

func (l *lowerer) methodMayStop(in *mir.Instr) bool {
	for t := range l.f.Types(in.Args[0]).Each() {
		plan := planMethod(t, in.Name, len(in.Args)-1)
		if t == mir.TypeBox || plan.direct == nil || plan.shorter != nil {
			return true
		}
		onlyOnKey := t == mir.TypeMap && plan.direct.Access != mir.NoAccess
		if plan.direct.Effects.Has(mir.MayTrap) && (!onlyOnKey || l.textMayTrap(in.Args[1:2])) {
			return true
		}
	}
	return false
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
