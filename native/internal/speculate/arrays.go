package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// isPlainAccess reports whether in calls a helper for that access on an array
// whose elements all have one type, with an int for an index.
func (o *optimizer) isPlainAccess(in *mir.Instr, access mir.Access) bool {
	helper := o.analysis.Helper(in)
	if helper == nil || helper.Access != access || o.Types(in.Args[0]) != mir.Arrays {
		return false
	}
	elements := o.analysis.Elements(o.Fact(in.Args[0]).Sites).Types
	_, alike := elements.Only()
	stored := o.Types(in.Args[len(in.Args)-1])
	return alike && (access == mir.ArrayPush || o.Types(in.Args[1]) == mir.Ints) &&
		(access == mir.ArrayGet || stored == elements && (stored == mir.Ints || !helper.IntValue))
}

// storesInPlace reports whether in is a set that is assumed not to append: one
// on an array that the program fills with push.
func (o *optimizer) storesInPlace(in *mir.Instr) bool {
	return o.isPlainAccess(in, mir.ArraySet) && o.Fact(in.Args[0]).Sites&^o.analysis.Pushed == 0
}

// exposeArrays splits accesses to arrays into the parts that can leave a loop.
func (o *optimizer) exposeArrays() {
	uses := ssa.UseCounts(o.Func)
	ssa.Expand(o.Func, o.Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
		helper := o.analysis.Helper(in)
		switch {
		case in.Op == ssa.OpNotNull && uses[in.Args[0]] == 1 && o.popsPlainly(o.Source(in.Args[0]), in.Dst):
			pop := o.Source(in.Args[0])
			*pop = mir.Instr{Op: OpPop, Dst: in.Dst, Args: pop.Args[:1]}
		case helper == nil:
			return false
		case helper.Access == mir.ArrayLen && o.Types(in.Args[0]) == mir.Arrays && in.Dst != mir.NoValue:
			b.Effect(ssa.OpLength, "", in.Args[0]).Dst = in.Dst
		case in.Op == ssa.OpSureHelper && o.isPlainAccess(in, mir.ArrayGet):
			data, length := o.parts(b, in.Args[0])
			b.Effect(OpLoad, "", data, in.Args[1], length).Dst = in.Dst
		case o.storesInPlace(in):
			data, length := o.parts(b, in.Args[0])
			b.Effect(OpStore, "", data, in.Args[1], in.Args[2], length)
			if in.Dst != mir.NoValue {
				result := b.Effect(mir.OpConst, "")
				result.Dst, result.Const = in.Dst, mir.Int(mir.Bool(!helper.Classic).Bits)
			}
		default:
			return false
		}
		return true
	})
	o.reanalyze()
}

// popsPlainly reports whether in pops from an array whose elements all have the one type of sure, which stands for its result.
func (o *optimizer) popsPlainly(in *mir.Instr, sure mir.Value) bool {
	if in.Op != mir.OpMethod || in.Name != "pop" || o.Types(in.Args[0]) != mir.Arrays {
		return false
	}
	_, alike := o.Types(sure).Only()
	return alike && o.analysis.Elements(o.Fact(in.Args[0]).Sites).Types == o.Types(sure)
}

func (o *optimizer) parts(b *mir.Builder, array mir.Value) (data, length mir.Value) {
	// The address is no reference, but it keeps the array's sites, to say what it can alias.
	address := typeflow.Fact{Types: mir.Ints, Sites: o.Fact(array).Sites}
	return o.define(b, OpData, address, array).Dst, o.define(b, ssa.OpLength, anInt, array).Dst
}

func touchesElement(in *mir.Instr) bool {
	return in.Op == OpLoad || in.Op == OpStore || in.Op == OpLoadIf
}

// isChecked reports whether in is a load or a store whose last operand is a length.
func isChecked(in *mir.Instr) bool {
	return in.Op == OpLoad && len(in.Args) == 3 || in.Op == OpStore && len(in.Args) == 4
}

func touchesArray(in *mir.Instr) bool { return readsArray(in) || touchesElement(in) }
