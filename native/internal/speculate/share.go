package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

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

func (o *optimizer) isRead(in *mir.Instr) bool {
	return readsArray(in) || o.readsField(in) || o.readsMap(in)
}

// survives reports whether a read gives the same after code with these effects.
func (o *optimizer) survives(read *mir.Instr, e effects) bool {
	if o.readsField(read) {
		return e.fields&fieldBit(read.Name) == 0
	}
	changed := e.resized
	if read.Op == OpLoad {
		changed = e.written
	}
	return changed&o.Fact(read.Args[0]).Sites == 0
}

// mostRemembered keeps shareNearbyReads linear.
const mostRemembered = 32

// shareNearbyReads reuses what was read on the only way to an instruction, if nothing has changed it since.
func (o *optimizer) shareNearbyReads() {
	replaced, atEnd := ssa.NewSubstitution(o.Func), make([][]*mir.Instr, len(o.Func.Blocks))
	for _, node := range o.Order {
		var known []*mir.Instr
		if node != 0 && len(o.Preds[node]) == 1 {
			known = slices.Clone(atEnd[o.Preds[node][0]])
		}
		for _, in := range o.Func.Blocks[node].Instrs {
			if in.Dst == mir.NoValue || !o.isRead(in) {
				e := o.effectsOf(in)
				known = slices.DeleteFunc(known, func(read *mir.Instr) bool { return !o.survives(read, e) })
				continue
			}
			for i, arg := range in.Args {
				in.Args[i] = replaced.Resolve(arg)
			}
			earlier := slices.IndexFunc(known, func(read *mir.Instr) bool { return ssa.ExpressionOf(read) == ssa.ExpressionOf(in) })
			if earlier >= 0 {
				replaced[in.Dst] = known[earlier].Dst
			} else {
				known = append(known[max(len(known)-mostRemembered, 0):], in)
			}
		}
		atEnd[node] = known
	}
	replaced.Apply(o.Func)
	o.reanalyze()
}

func always(*mir.Instr) bool { return true }

// shareAndHoist computes each thing once, as far out of the loops as it stays the same.
func (o *optimizer) shareAndHoist() {
	loopEffects := o.loopEffects()
	steadyIn := func(in *mir.Instr, loop *cfg.Loop) bool { return o.isRead(in) && o.survives(in, loopEffects[loop]) }
	ssa.DeleteRepeats(o.Info, func(in *mir.Instr) (ssa.Expression, bool) {
		e := ssa.ExpressionOf(in)
		if !o.isRead(in) {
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
