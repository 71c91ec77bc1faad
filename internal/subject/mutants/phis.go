package mutants

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// eachPhi calls rewrite for each phi, with the phis before it in its block.
func eachPhi(rewrite func(info *ssa.Info, node int, phi *mir.Instr, earlier []*mir.Instr)) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		for _, node := range info.Order {
			var earlier []*mir.Instr
			for _, in := range info.Func.Blocks[node].Instrs {
				if in.Op == mir.OpPhi {
					rewrite(info, node, in, earlier)
					if in.Op == mir.OpPhi {
						earlier = append(earlier, in)
					}
				}
			}
		}
	})
}

// SequentialPhis gives each phi what it would get if a block's phis were assigned in order, as on Hakorune's VM.
var SequentialPhis = Mutant{Name: "sequential-phis", Area: "phis", About: "phis are assigned in order, not at once",
	Rewrite: eachPhi(func(_ *ssa.Info, _ int, phi *mir.Instr, earlier []*mir.Instr) {
		for i, arg := range phi.Args {
			at := slices.IndexFunc(earlier, func(other *mir.Instr) bool { return other.Dst == arg })
			if at >= 0 {
				phi.Args[i] = earlier[at].Incoming(phi.Labels[i])
			}
		}
	})}

var phiBugs = []Mutant{
	SequentialPhis,
	{Name: "phi-ignores-blocks", Area: "phis", About: "two phis with the same values are one, whichever blocks those come from",
		Rewrite: eachPhi(func(_ *ssa.Info, _ int, phi *mir.Instr, earlier []*mir.Instr) {
			for _, other := range earlier {
				if slices.Equal(slices.Sorted(slices.Values(other.Args)), slices.Sorted(slices.Values(phi.Args))) {
					ssa.BecomeCopy(phi, other.Dst)
					return
				}
			}
		})},
	{Name: "phi-of-phi-is-trivial", Area: "phis", About: "a loop's phi whose other input is any phi never changes",
		Rewrite: eachPhi(func(info *ssa.Info, node int, phi *mir.Instr, _ []*mir.Instr) {
			for i := 0; len(phi.Args) == 2 && i < 2; i++ {
				if info.Dominates(node, info.Node(phi.Labels[i])) && !info.Dominates(node, info.Node(phi.Labels[1-i])) && info.Source(phi.Args[i]).Op == mir.OpPhi {
					phi.Args[i] = phi.Dst
				}
			}
		})},
	{Name: "phi-one-latch", Area: "phis", About: "all the ways back to a loop are taken to bring what the first does, where that is possible",
		Rewrite: eachPhi(func(info *ssa.Info, node int, phi *mir.Instr, _ []*mir.Instr) {
			first := mir.NoValue
			for i, arg := range phi.Args {
				pred := info.Node(phi.Labels[i])
				switch {
				case !info.Dominates(node, pred):
				case first == mir.NoValue:
					first = arg
				case info.Dominates(int(info.Defs[first].Node), pred):
					phi.Args[i] = first
				}
			}
		})},
}
