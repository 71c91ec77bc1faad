package changes

import (
	"cmp"

	"github.com/prepcheck/prepcheck/mir"
)

// findTypes works out, from the function alone, the types that each value can have.
func (r *reduced) findTypes() {
	r.types = make([]mir.TypeSet, r.Func.NumValues())
	for _, param := range r.Func.Params {
		r.types[param] = mir.AnyType
	}
	for v, c := range r.constants {
		r.types[v] = c.Type.Set()
	}
	for range mostRounds {
		if !r.widenTypes() {
			return
		}
	}
	for v := range r.types {
		r.types[v] = mir.AnyType
	}
}

func (r *reduced) widenTypes() bool {
	widened := false
	for _, node := range r.live {
		for _, in := range r.code[node] {
			if in.Dst == mir.NoValue || r.isKnown(in.Dst) {
				continue
			}
			more := r.gives(node, in) &^ r.types[in.Dst]
			r.types[in.Dst] |= more
			widened = widened || more != 0
		}
	}
	return widened
}

func (r *reduced) typeOf(v mir.Value) mir.TypeSet { return r.types[r.resolve(v)] }

func (r *reduced) gives(node int, in *mir.Instr) mir.TypeSet {
	switch in.Op {
	case mir.OpPhi, mir.OpCopy:
		var union mir.TypeSet
		for _, v := range r.operands(node, in) {
			union |= r.types[v]
		}
		return union
	case mir.OpBinop:
		a, b := r.typeOf(in.Args[0]), r.typeOf(in.Args[1])
		if in.Operator != mir.Add {
			return a & b & in.Operator.Takes()
		}
		return a&b&mir.Ints | (a|b)&(mir.Floats|mir.Strings)
	case mir.OpUnop:
		if in.Operator == mir.Not {
			return mir.Bools
		}
		return r.typeOf(in.Args[0]) & in.Operator.Takes()
	case mir.OpNewBox:
		t, _ := r.symbols.Makes(in.Name)
		return t.Set()
	case mir.OpMethod:
		row := r.builtinMethod(in)
		if row != nil && row.Moves == mir.NoMoves || r.typeOf(in.Args[0]) == 0 {
			return cmp.Or(row, &mir.Builtin{}).Gives
		}
	default:
	}
	return in.Op.Gives()
}

// builtinMethod returns the method of an array, a map or a string that a call surely reaches, or nil.
func (r *reduced) builtinMethod(in *mir.Instr) *mir.Builtin {
	receiver, only := r.typeOf(in.Args[0]).Only()
	rows := mir.Methods(receiver, in.Name)
	if !only || receiver == mir.TypeBox || len(rows) != 1 || len(rows[0].Params) != len(in.Args)-1 || in.Name == "getField" {
		return nil
	}
	return rows[0]
}

// effects holds what an instruction may do, given the types of its operands.
func (r *reduced) effects(in *mir.Instr) mir.Effects {
	switch in.Op {
	case mir.OpBinop, mir.OpCompare:
		return r.operatorEffects(in)
	case mir.OpUnop:
		return trapsUnless(r.typeOf(in.Args[0]).Within(in.Operator.Takes()))
	case mir.OpSelect:
		return trapsUnless(r.typeOf(in.Args[0]).Within(mir.Scalars))
	case mir.OpVariantMake:
		return mir.Allocates | trapsUnless(!in.RefusesNull())
	case mir.OpMethod:
		row := r.builtinMethod(in)
		if row == nil {
			return mir.AnyEffects
		}
		return row.Effects
	default:
		return r.symbols.Effects(in, mir.AnyType)
	}
}

func trapsUnless(safe bool) mir.Effects {
	if safe {
		return mir.Pure
	}
	return mir.MayTrap
}

const objects = mir.References | mir.Weaks

func (r *reduced) operatorEffects(in *mir.Instr) mir.Effects {
	a, b := r.typeOf(in.Args[0]), r.typeOf(in.Args[1])
	_, oneType := (a | b).Only()
	switch {
	case in.Operator.IsEquality() && r.hasWeak:
		return mir.ReadsHeap
	case in.Operator.IsEquality():
		return mir.Pure
	case in.Operator.IsDivision():
		divisor, known := r.constants[r.resolve(in.Args[1])]
		return trapsUnless(known && a|b == mir.Ints && divisor.Bits != 0 && divisor.Bits != -1)
	case in.Operator != mir.Add:
		return trapsUnless(oneType && a.Within(in.Operator.Takes()))
	case a.Has(objects) && b.Has(mir.Strings) || a.Has(mir.Strings) && b.Has(objects):
		return in.Op.Effects() // it may take the text of an object
	}
	joinsTexts := (a == mir.Strings || b == mir.Strings) && !(a | b).Has(mir.Nulls|objects)
	return trapsUnless(joinsTexts || (a | b).Within(mir.Numbers))
}

// mustRun reports whether an instruction matters even if nothing reads its result.
func (r *reduced) mustRun(in *mir.Instr) bool {
	switch {
	case in.Op.IsTerminator():
		return false
	case r.hasWeak && in.Op == mir.OpNop:
		return in.Name == mir.ReleaseStrong
	case r.hasWeak && in.Dst != mir.NoValue && r.typeOf(in.Dst).Has(mir.References):
		return true
	case in.Dst != mir.NoValue && r.isKnown(in.Dst):
		return false
	}
	return r.effects(in).Has(mir.MayTrap | mir.Changes)
}
