package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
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

func (o *optimizer) isPure(in *mir.Instr) bool {
	joins := in.Op == mir.OpBinop && o.Types(in.Dst).Has(mir.Strings)
	return computesOnStrings(in) || o.Repeatable(in) && o.Harmless(in) && !joins
}

func (o *optimizer) readsField(in *mir.Instr) bool {
	return (in.Op == ssa.OpSureField || in.Op == mir.OpFieldGet) && o.Types(in.Args[0]) == mir.Boxes
}

// readsMap reports whether in calls a helper that looks into a map, with a key that needs no spelling.
func (o *optimizer) readsMap(in *mir.Instr) bool {
	helper := o.analysis.Helper(in)
	if helper == nil || helper.Access != mir.MapHas && helper.Access != mir.MapGet || o.Types(in.Args[0]) != mir.Maps {
		return false
	}
	key := o.Types(in.Args[1])
	return key == mir.Ints || key == mir.Strings && !helper.IntKey
}

func (o *optimizer) runsOnEveryTrip(node int, loop *cfg.Loop) bool {
	return !slices.ContainsFunc(o.Latches(loop), func(latch int) bool { return !o.Dominates(node, latch) })
}

// readsArray reports whether in gives an array's length, its address or an element, on every trip.
func readsArray(in *mir.Instr) bool {
	return in.Op == ssa.OpLength || in.Op == OpData || in.Op == OpLoad
}

func touchesElement(in *mir.Instr) bool {
	return in.Op == OpLoad || in.Op == OpStore || in.Op == OpLoadIf
}

// isChecked reports whether in is a load or a store whose last operand is a length.
func isChecked(in *mir.Instr) bool {
	return in.Op == OpLoad && len(in.Args) == 3 || in.Op == OpStore && len(in.Args) == 4
}

func touchesArray(in *mir.Instr) bool { return readsArray(in) || touchesElement(in) }

func always(*mir.Instr) bool { return true }

// shareAndHoist computes each thing once, as far out of the loops as it stays the same.
func (o *optimizer) shareAndHoist() {
	loopEffects := o.loopEffects()
	steadyIn := func(in *mir.Instr, loop *cfg.Loop) bool {
		if o.readsField(in) {
			return loopEffects[loop].fields&fieldBit(in.Name) == 0
		}
		changed := loopEffects[loop].resized
		if in.Op == OpLoad {
			changed = loopEffects[loop].written
		}
		return (readsArray(in) || o.readsMap(in)) && changed&o.Fact(in.Args[0]).Sites == 0
	}
	ssa.DeleteRepeats(o.Info, func(in *mir.Instr) (ssa.Expression, bool) {
		e := ssa.ExpressionOf(in)
		if !readsArray(in) && !o.readsField(in) && !o.readsMap(in) {
			return e, o.Repeatable(in) || computesOnStrings(in) || in.Op == OpTrips
		}
		// Two readings agree if both are inside a loop, or a function, that does not change what they read.
		loop := o.Loops().Innermost[o.Defs[in.Dst].Node]
		if !steadyIn(in, loop) {
			return e, false
		}
		for range deepestShared {
			if loop != nil && steadyIn(in, loop.Parent) {
				loop = loop.Parent
			}
		}
		if loop != nil {
			e.Bits = int64(loop.Header) + 1
		}
		return e, true
	}, always)
	ssa.Hoist(o.Info, func(in *mir.Instr, home int, loop *cfg.Loop) bool {
		if in.Op == ssa.OpSureHelper && !o.runsOnEveryTrip(home, loop) { // or a test for its key may come first
			return false
		}
		return o.isPure(in) || in.Op != OpLoad && steadyIn(in, loop) // a load waits for hoistChecks
	}, always)
	ssa.DeleteRepeats(o.Info, func(in *mir.Instr) (ssa.Expression, bool) { return ssa.ExpressionOf(in), o.Repeatable(in) }, always)
	o.reanalyze()
}

// deepestShared keeps the search for an enclosing loop short in nests of any depth.
const deepestShared = 16
