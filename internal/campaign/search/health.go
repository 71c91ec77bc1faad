package search

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Left to itself, a pool decays: mutants of mutants fill up with code that has no bearing
// on the output, where a wrong rewrite cannot show. These measures hold that back.

// ordinary takes the programs in which every load and store finds its place.
var ordinary = profile.Profile{Refuses: profile.Edges}

// costPerKind makes a program with one kind of rewrite a better parent than one with several.
const costPerKind = 3

// costOf is low for a program that makes a good parent: it is small, a mistake in its rewrites
// would show, few mutations lie between it and the grammar, and it has a tree and so more mutators.
func costOf(c *Candidate, rewrites []change.Rewrite, r *check.Result) int {
	const perWaste, perGeneration, forIdleness = 4, 2, 8
	cost := c.Module.Size() + perWaste*waste(c.Module) + perGeneration*c.generation
	isIdle := func(rewrite change.Rewrite) bool {
		near := rewrite.Near()
		return near != nil && r.BeforeProfile.Functions[rewrite.Pair.Before.Position].At(near.Node, near.Index).Runs <= int64(near.Depth)
	}
	if slices.ContainsFunc(rewrites, isIdle) {
		cost += forIdleness
	}
	if r.Expected.End != outcome.Returned || !ordinary.Takes(context.Background(), c.Module, setup) {
		cost += forIdleness
	}
	if c.tree == nil {
		return 3 * cost / 2
	}
	return cost
}

// waste counts the results that nothing reads, and the branches that decide nothing.
func waste(m *mir.Module) (count int) {
	for _, f := range m.Functions {
		uses := ssa.UseCounts(f)
		for _, in := range f.Instrs() {
			isUnread := in.Dst != mir.NoValue && uses[in.Dst] == 0
			if isUnread || in.Op == mir.OpBranch && decidesNothing(f, in) {
				count++
			}
		}
	}
	return count
}

func decidesNothing(f *mir.Function, branch *mir.Instr) bool {
	blockOf := func(label mir.Label) *mir.Block {
		return f.Blocks[slices.IndexFunc(f.Blocks, func(b *mir.Block) bool { return b.Label == label })]
	}
	pastJump := func(label mir.Label) mir.Label {
		first := blockOf(label).Instrs[0]
		if first.Op == mir.OpJump {
			return first.Labels[0]
		}
		return label
	}
	join := pastJump(branch.Labels[0])
	meet := join == pastJump(branch.Labels[1]) && blockOf(join).Instrs[0].Op != mir.OpPhi
	return meet || branch.Labels[0] == branch.Labels[1]
}
