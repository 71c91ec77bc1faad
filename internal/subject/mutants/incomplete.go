package mutants

import (
	"context"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// AllInputsTyped is Hakorune's first algorithm: a phi has a type only once all of its inputs have.
func AllInputsTyped(info *ssa.Info) TypeTable { return propagate(info, unlimited, allInputs) }

// ThroughCopies is Hakorune's fix: the same, looking through copies at a phi's inputs, for up to 12 rounds.
func ThroughCopies(info *ssa.Info) TypeTable {
	return propagate(info, 12, func(types TypeTable, in *mir.Instr) mir.Type {
		roots := &mir.Instr{Op: in.Op}
		for _, arg := range in.Args {
			roots.Args = append(roots.Args, info.Root(arg))
		}
		return allInputs(types, roots)
	})
}

// Optimistic types every value that comes only from one kind of newbox, through copies, phis and selects.
func Optimistic(info *ssa.Info) TypeTable { return optimistic(info, unlimited, always) }

// optimistic spreads types for that many rounds, and only through the instructions that follows accepts.
func optimistic(info *ssa.Info, rounds int, follows func(*mir.Instr) bool) TypeTable {
	inputs := func(in *mir.Instr) []mir.Value {
		if in.Op == mir.OpSelect && follows(in) {
			return in.Args[1:]
		} else if (in.Op == mir.OpPhi || in.Op == mir.OpCopy) && follows(in) {
			return in.Args
		}
		return nil
	}
	types := propagate(info, rounds, func(types TypeTable, in *mir.Instr) mir.Type {
		for _, v := range inputs(in) {
			if types[v] != mir.TypeNull {
				return types[v]
			}
		}
		return mir.TypeNull
	})
	for before := -1; before != len(types); {
		before = len(types)
		for _, in := range info.Reached() {
			values := inputs(in)
			if in.Op != mir.OpNewBox && (values == nil || types.agreed(values...) != types[in.Dst]) {
				delete(types, in.Dst)
			}
		}
	}
	return types
}

// partly is the real, exact pass, kept to the calls that accepts lets through.
func partly(analyze func(*ssa.Info) TypeTable, accepts func(*mir.Instr) bool) func(*mir.Module) {
	return func(m *mir.Module) {
		tables := map[*mir.Function]TypeTable{}
		pass := aotprep.Optimizer{Passes: []string{aotprep.CollectionsHot}, Allow: func(r aotprep.Rewrite) bool {
			if tables[r.Function] == nil {
				tables[r.Function] = analyze(ssa.Analyze(r.Function))
			}
			return tables[r.Function][r.Instr.Args[0]] != mir.TypeNull && accepts(r.Instr)
		}}
		optimized, _ := pass.Optimize(context.Background(), m) // it fails only on a wrong name of a pass
		*m = *optimized
	}
}

var incompletePasses = []Mutant{
	{Name: "hakorune-all-inputs", Area: Incomplete, About: "a phi is typed only if all its inputs are", Rewrite: partly(AllInputsTyped, always)},
	{Name: "hakorune-through-copies", Area: Incomplete, About: "the same, looking through copies, for 12 rounds", Rewrite: partly(ThroughCopies, always)},
	{Name: "capped-rounds", Area: Incomplete, About: "the fixpoint stops after 3 rounds",
		Rewrite: partly(func(info *ssa.Info) TypeTable { return optimistic(info, 3, always) }, always)},
	{Name: "capped-copy-chain", Area: Incomplete, About: "copies are followed only 8 deep", Rewrite: partly(func(info *ssa.Info) TypeTable {
		depths := map[mir.Value]int{}
		for _, in := range info.Reached() {
			if in.Op == mir.OpCopy {
				depths[in.Dst] = depths[in.Args[0]] + 1
			}
		}
		return optimistic(info, unlimited, func(in *mir.Instr) bool { return depths[in.Dst] <= 8 })
	}, always)},
	{Name: "forgets-select", Area: Incomplete, About: "types do not pass through a select", Rewrite: partly(func(info *ssa.Info) TypeTable {
		return optimistic(info, unlimited, func(in *mir.Instr) bool { return in.Op != mir.OpSelect })
	}, always)},
	{Name: "forgets-has", Area: Incomplete, About: "has is never rewritten", Rewrite: partly(Optimistic, func(in *mir.Instr) bool { return in.Name != "has" })},
	{Name: "forgets-unified", Area: Incomplete, About: "calls in the unified dialect are never rewritten",
		Rewrite: partly(Optimistic, func(in *mir.Instr) bool { return !in.ByCallee })},
}
