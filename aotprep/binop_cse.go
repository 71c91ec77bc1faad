package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// binopCSE reuses the result of an earlier, dominating operation on the same
// operands. If that one did not trap, neither would this. Operands change
// places only when both are ints: + does not commute on strings.
func binopCSE(f *function) bool {
	types := f.types()
	return ssa.DeleteRepeats(types.Info, func(in *mir.Instr) (ssa.Expression, bool) {
		if in.Op == mir.OpConst || in.Op == mir.OpCopy || !types.Repeatable(in) {
			return ssa.Expression{}, false
		}
		e := ssa.ExpressionOf(in)
		a, b := e.Args[0], e.Args[1]
		if commutes(in.Operator) && a > b && types.Types(a)|types.Types(b) == mir.Ints {
			e.Args[0], e.Args[1] = b, a
		}
		return e, true
	}, f.allowing("repeated operation"))
}

func commutes(op mir.Operator) bool {
	switch op {
	case mir.Add, mir.Mul, mir.And, mir.Or, mir.Xor, mir.Eq, mir.Ne:
		return true
	default:
		return false
	}
}
