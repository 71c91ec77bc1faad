package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// settleByTypes drops the tests whose answer the types give, and the work on results that nothing uses.
func (o *optimizer) settleByTypes() {
	uses := ssa.UseCounts(o.Func)
	ssa.DeleteIf(o.Func, o.assumesKnownType)
	for _, in := range o.Reached() {
		unused := in.Dst == mir.NoValue || uses[in.Dst] == 0
		switch {
		case in.Op == mir.OpCompare && in.Operator.IsEquality() && o.neverEqual(in.Args[0], in.Args[1]):
			ssa.BecomeConst(in, mir.Bool(in.Operator == mir.Ne))
		case in.Op == ssa.OpNotNull && !o.Types(in.Args[0]).Has(mir.Nulls):
			ssa.BecomeCopy(in, in.Args[0])
		case unused && o.callsMapWithKey(in) && (in.Name == "delete" || in.Name == "remove"):
			*in = mir.Instr{Op: OpDelete, Args: []mir.Value{in.Args[0], withoutRepeat(in)[0]}}
		}
	}
	ssa.PropagateCopies(o.Func)
	o.reanalyze()
}

func (o *optimizer) assumesKnownType(in *mir.Instr) bool {
	if in.Op != ssa.OpAssume || in.Const.Bits == 0 {
		return false
	}
	test := o.Source(in.Args[0])
	return test.Op == mir.OpTypeCheck && o.Types(test.Args[0]) == mir.Target(test.Name)&^mir.Boxes
}

// neverEqual reports whether one value is null, and the other cannot be.
func (o *optimizer) neverEqual(a, b mir.Value) bool {
	const nullable = mir.Nulls | mir.Weaks
	left, right := o.Types(a), o.Types(b)
	return left == mir.Nulls && !right.Has(nullable) || right == mir.Nulls && !left.Has(nullable)
}

// callsMapWithKey reports whether in calls a method of a map on one int or string.
func (o *optimizer) callsMapWithKey(in *mir.Instr) bool {
	if in.Op != mir.OpMethod || o.Types(in.Args[0]) != mir.Maps {
		return false
	}
	args := withoutRepeat(in)
	return len(args) == 1 && o.Types(args[0]).Within(mir.Ints|mir.Strings)
}

// onlyLooksUp reports whether in is a get that cannot trap. For an absent key it would build a message.
func (o *optimizer) onlyLooksUp(in *mir.Instr) bool { return in.Name == "get" && o.callsMapWithKey(in) }
