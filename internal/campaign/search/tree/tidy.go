package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// tidy finishes a lowered function in the program's style.
func (l *lowering) tidy() {
	prune(l.Func)
	if l.program.SharedResults {
		l.shareResults()
	}
	if l.program.DirectJumps {
		jumpDirectly(l.Func)
	}
}

// jumpDirectly leads edges past the blocks that only jump, unless two would then join the same blocks.
func jumpDirectly(f *mir.Function) {
	blocks := map[mir.Label]*mir.Block{}
	for _, b := range f.Blocks {
		blocks[b.Label] = b
	}
	for _, from := range slices.Backward(f.Blocks) {
		targets := from.Terminator().Labels
		for side, over := range targets {
			first := blocks[over].Instrs[0]
			if first.Op != mir.OpJump || slices.Contains(targets, first.Labels[0]) {
				continue
			}
			targets[side] = first.Labels[0]
			for _, phi := range blocks[targets[side]].Instrs {
				if phi.Op == mir.OpPhi && phi.Incoming(from.Label) == mir.NoValue {
					phi.AddIncoming(phi.Incoming(over), from.Label)
				}
			}
		}
	}
	ssa.DeleteUnreachable(f)
}

func (l *lowering) shareResults() {
	identify := func(in *mir.Instr) (ssa.Expression, bool) {
		return ssa.ExpressionOf(in), slices.Contains(l.operations, in)
	}
	if ssa.DeleteRepeats(ssa.Analyze(l.Func), identify, func(*mir.Instr) bool { return true }) {
		prune(l.Func)
	}
}

// prune deletes the phis that choose nothing, and the phis and constants that nothing reads.
func prune(f *mir.Function) {
	for again := true; again; {
		same := ssa.NewSubstitution(f)
		for _, in := range f.Instrs() {
			if in.Op != mir.OpPhi {
				continue
			}
			only := onlyInput(in)
			if only != mir.NoValue && same.Resolve(only) != in.Dst {
				same[in.Dst] = only
			}
		}
		again = same.Apply(f)
	}
	ssa.DeleteUnused(f, func(in *mir.Instr) bool { return in.Op == mir.OpPhi || in.Op == mir.OpConst })
}

func onlyInput(phi *mir.Instr) (only mir.Value) {
	for _, v := range phi.Args {
		if v == phi.Dst || v == only {
			continue
		}
		if only != mir.NoValue {
			return mir.NoValue
		}
		only = v
	}
	return only
}
