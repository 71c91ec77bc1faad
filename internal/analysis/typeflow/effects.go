package typeflow

import "github.com/prepcheck/prepcheck/mir"

// truthful are the types that a branch accepts, and whose text never changes.
const truthful = mir.Scalars &^ mir.Nulls

// Effects holds all that in may do, given the types of its operands.
func (f *Function) Effects(in *mir.Instr) mir.Effects {
	var receivers mir.TypeSet
	if in.Op == mir.OpMethod {
		receivers = f.Types(in.Args[0])
	}
	return f.analysis.Symbols.Effects(in, receivers)
}

// Repeatable reports whether running in again on the same operands gives the
// same result and has no further effect. It may trap.
func (f *Function) Repeatable(in *mir.Instr) bool {
	switch in.Op {
	case mir.OpBinop:
		// Joining a string with a collection reads the collection.
		both := f.Types(in.Args[0]) | f.Types(in.Args[1])
		return in.Operator != mir.Add || !both.Has(mir.Strings) || !both.Has(mir.Collections|mir.Weaks)
	case mir.OpCompare:
		return !(f.Types(in.Args[0]) | f.Types(in.Args[1])).Has(mir.Weaks)
	case mir.OpConst, mir.OpCopy, mir.OpUnop, mir.OpSelect, mir.OpTypeCheck, mir.OpTypeCast:
		return true
	default:
		return false
	}
}

// Harmless reports whether in cannot trap, and does nothing but give its result.
func (f *Function) Harmless(in *mir.Instr) bool {
	var first, second mir.TypeSet
	args := in.Args
	if len(args) > 0 {
		first, second = f.Types(args[0]), f.Types(args[len(args)-1])
	}
	switch in.Op {
	case mir.OpConst, mir.OpCopy, mir.OpPhi, mir.OpTypeCheck, mir.OpFieldGet:
		return true
	case mir.OpNewBox:
		return f.Effects(in) == mir.Allocates
	case mir.OpSelect:
		return first.Within(truthful | mir.Nulls)
	case mir.OpBinop:
		return f.harmlessBinop(in, first, second)
	case mir.OpCompare:
		return in.Operator.IsEquality() || takesBoth(in.Operator, first, second)
	case mir.OpUnop:
		return first.Within(in.Operator.Takes())
	case mir.OpTypeCast:
		target := mir.Target(in.Name)
		return first.Within(target) && target != mir.Boxes
	case mir.OpCall:
		helper := f.analysis.Helper(in)
		return helper != nil && harmlessHelper(helper, second)
	default:
		return false
	}
}

// takesBoth reports whether the operands have one and the same type, on which the operator works.
func takesBoth(operator mir.Operator, a, b mir.TypeSet) bool {
	_, single := a.Only()
	return single && a == b && a.Within(operator.Takes())
}

func harmlessHelper(helper *mir.Helper, key mir.TypeSet) bool {
	switch helper.Access {
	case mir.ArrayLen, mir.MapLen:
		return true
	case mir.ArrayGet, mir.MapGet, mir.MapHas:
		return key == mir.Ints || !helper.IntKey && key.Within(^mir.Arrays)
	default:
		return false
	}
}

func (f *Function) harmlessBinop(in *mir.Instr, a, b mir.TypeSet) bool {
	switch in.Operator {
	case mir.Add:
		joins := a == mir.Strings && b.Within(truthful) || b == mir.Strings && a.Within(truthful)
		return joins || a.Within(mir.Numbers) && b.Within(mir.Numbers)
	case mir.Div, mir.Mod:
		divisor, known := f.Int(in.Args[1])
		return a == mir.Ints && known && divisor != 0 && divisor != -1
	default:
		return takesBoth(in.Operator, a, b)
	}
}
