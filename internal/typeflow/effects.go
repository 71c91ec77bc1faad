package typeflow

import "github.com/prepcheck/prepcheck/mir"

const (
	numbers = mir.Ints | mir.Floats
	// truthful are the types that a branch accepts, and whose text never changes.
	truthful = mir.Bools | numbers | mir.Strings
)

// Repeatable reports whether running in again on the same operands gives the
// same result and has no further effect. It may trap.
func (f *Function) Repeatable(in *mir.Instr) bool {
	switch in.Op {
	case mir.OpBinop:
		// Joining a string with a collection reads the collection.
		both := f.Types(in.Args[0]) | f.Types(in.Args[1])
		return in.Operator != mir.Add || !both.Has(mir.Strings) || !both.Has(mir.Collections)
	case mir.OpConst, mir.OpCopy, mir.OpCompare, mir.OpUnop, mir.OpSelect, mir.OpTypeCheck, mir.OpTypeCast:
		return true
	default:
		return false
	}
}

// Harmless reports whether in cannot trap, and does nothing but give its result.
func (f *Function) Harmless(in *mir.Instr) bool {
	var first, second mir.TypeSet
	if args := in.Args; len(args) > 0 {
		first, second = f.Types(args[0]), f.Types(args[len(args)-1])
	}
	switch in.Op {
	case mir.OpConst, mir.OpCopy, mir.OpPhi, mir.OpTypeCheck, mir.OpNewBox:
		return true
	case mir.OpSelect:
		return first.Within(truthful | mir.Nulls)
	case mir.OpBinop:
		return f.harmlessBinop(in, first, second)
	case mir.OpCompare:
		return in.Operator <= mir.Ne || first == second && (first == mir.Ints || first == mir.Floats || first == mir.Strings)
	case mir.OpUnop:
		return first == mir.Ints || in.Operator == mir.Neg && first.Within(numbers) || in.Operator == mir.Not && first.Within(truthful)
	case mir.OpFieldGet:
		return first == mir.Boxes
	case mir.OpTypeCast:
		return first == mir.TargetType(in.Name).Set() && first != mir.Boxes
	}
	helper := f.analysis.Helper(in)
	if helper == nil || in.Op != mir.OpCall {
		return false
	}
	switch helper.Access {
	case mir.ArrayLen, mir.MapLen:
		return true
	case mir.ArrayGet, mir.MapGet, mir.MapHas:
		return second == mir.Ints || !helper.IntKey && second.Within(^mir.Arrays)
	default:
		return false
	}
}

func (f *Function) harmlessBinop(in *mir.Instr, a, b mir.TypeSet) bool {
	switch in.Operator {
	case mir.Add:
		joins := a == mir.Strings && b.Within(truthful) || b == mir.Strings && a.Within(truthful)
		return joins || a.Within(numbers) && b.Within(numbers)
	case mir.Div, mir.Mod:
		divisor, known := f.Int(in.Args[1])
		return a == mir.Ints && known && divisor != 0 && divisor != -1
	default:
		return a == b && (a == mir.Ints || a == mir.Floats && in.Operator <= mir.Mul)
	}
}
