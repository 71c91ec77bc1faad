package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// withoutDropped returns the original as the waiver of unused traps has it:
// without the computations that nothing needs and that the optimized side no longer has.
func withoutDropped(before *mir.Module, after *side) *mir.Module {
	before = before.Clone()
	for _, f := range before.Functions {
		other := after.functions[f.Name]
		if other != nil {
			deleteDropped(f, other)
		}
	}
	return before
}

func deleteDropped(f, optimized *mir.Function) {
	survivors := map[int64]mir.Op{}
	if idsSurvive(f, optimized) {
		for _, in := range optimized.Instrs() {
			if in.Dst != mir.NoValue {
				survivors[optimized.ValueID(in.Dst)] = in.Op
			}
		}
	}
	stays := func(in *mir.Instr) bool {
		if !onlyComputes(in) {
			return true
		}
		op, survives := survivors[f.ValueID(in.Dst)]
		return survives && op == in.Op
	}
	needed := newShape(f).neededBy(stays)
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *mir.Instr) bool { return !stays(in) && !needed[in.Dst] })
	}
}

// onlyComputes reports whether an instruction does nothing but give a result or trap.
func onlyComputes(in *mir.Instr) bool {
	return in.Dst != mir.NoValue && in.Op != mir.OpNewBox && !in.Op.IsCall() && !in.Op.Effects().Has(mir.Changes)
}
