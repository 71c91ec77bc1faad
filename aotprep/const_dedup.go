package aotprep

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// constDedup keeps one const instruction for each constant, and moves it to the
// entry block, where it dominates every use. 1, 1.0, true and "1" all differ,
// as do 0.0 and -0.0.
func constDedup(f *function) bool {
	info := f.info()
	first := map[mir.Const]*mir.Instr{}
	replaced := ssa.NewSubstitution(f.Function)
	moved := make([]bool, f.NumValues())
	var toEntry []*mir.Instr
	for _, in := range info.Reached() {
		if in.Op != mir.OpConst {
			continue
		}
		kept := first[in.Const]
		if kept == nil {
			first[in.Const] = in
		} else if f.allow(in, "repeated constant") {
			replaced[in.Dst] = kept.Dst
			if info.Defs[kept.Dst].Node != 0 {
				info.Defs[kept.Dst].Node, moved[kept.Dst] = 0, true
				toEntry = append(toEntry, kept)
			}
		}
	}
	if len(toEntry) > 0 {
		ssa.DeleteIf(f.Function, func(in *mir.Instr) bool { return moved[in.Dst] })
		ssa.KeepAlive(f.Function, moved)
		f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, toEntry...)
	}
	return replaced.Apply(f.Function)
}
