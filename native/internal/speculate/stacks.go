package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// replaceTops turns a pop, and a push that fills its place, into a load and a store of the last element.
func (o *optimizer) replaceTops() {
	uses := ssa.UseCounts(o.Func)
	refills := map[*mir.Instr]*mir.Instr{} // the push for each pop
	for _, node := range o.Order {
		var pop *mir.Instr
		for _, in := range o.Func.Blocks[node].Instrs {
			switch {
			case in.Op == OpPop:
				pop = in
			case pop != nil && o.isPlainAccess(in, mir.ArrayPush) && in.Args[0] == pop.Args[0] && (in.Dst == mir.NoValue || uses[in.Dst] == 0):
				refills[pop], pop = in, nil
			case !o.Repeatable(in) && !o.readsField(in):
				pop = nil
			}
		}
	}
	if len(refills) == 0 {
		return
	}
	ssa.Expand(o.Func, o.Order, func(b *mir.Builder, _ int, pop *mir.Instr) bool {
		push := refills[pop]
		if push == nil {
			return false
		}
		data, length := o.parts(b, pop.Args[0])
		last := o.arithmetic(b, mir.Sub, length, o.integer(b, 1))
		b.Effect(OpLoad, "", data, last, length).Dst = pop.Dst
		*push = mir.Instr{Op: OpStore, Args: []mir.Value{data, last, push.Args[1]}}
		return true
	})
	o.reanalyze()
}
