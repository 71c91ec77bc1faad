package hako

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// An operation is checked just where Hakorune's compiler knows the exact types of its operands.

// maxRounds is how often that compiler goes through a function to spread types.
const maxRounds = 16

// noteType records the declared type of a parameter or a field, if it is an exact one.
func (l *lowering) noteType(value mir.Value, typ string) {
	_, isExact := mir.IntTypeNamed(typ)
	if isExact {
		l.exact[value] = typ
	}
}

// forgetBoxes follows a condition. Outside loops, Hakorune gives every variable a phi there, and no box is known through a phi.
func (l *lowering) forgetBoxes() {
	if l.loopDepth == 0 {
		l.knownBoxes = map[mir.Value]*Box{}
	}
}

// checkExactOperations spreads the types through a function, and makes the operations on them checked ones.
func checkExactOperations(f *mir.Function, types map[mir.Value]string) {
	known := 0
	for round := 0; round < maxRounds && len(types) > known; round++ {
		known = len(types)
		for _, in := range f.Instrs() {
			typ := operandType(in, types)
			if typ != "" && in.Op != mir.OpCompare {
				types[in.Dst] = typ
			}
		}
	}
	for _, in := range f.Instrs() {
		op, canBeChecked := in.Operator.CheckedOp()
		typ := operandType(in, types)
		if canBeChecked && typ != "" {
			in.Op, in.Name = op, typ
		}
	}
}

// operandType returns the exact type that an instruction works in, or "".
func operandType(in *mir.Instr, types map[mir.Value]string) string {
	_, canBeChecked := in.Operator.CheckedOp()
	if !canBeChecked && in.Op != mir.OpCopy && in.Op != mir.OpPhi {
		return ""
	}
	typ := types[in.Args[0]]
	if in.Operator == mir.Shr { // the count may be any int
		exact, _ := mir.IntTypeNamed(typ)
		if exact.Signed {
			return ""
		}
		return typ
	}
	if slices.ContainsFunc(in.Args, func(v mir.Value) bool { return types[v] != typ }) {
		return ""
	}
	return typ
}
