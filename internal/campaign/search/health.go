package search

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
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
	const perWaste, perGeneration, forIdleness = 4, 3, 8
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

// waste counts what has no bearing on the output: results and objects that nothing reads, and branches that decide nothing.
func waste(m *mir.Module) (count int) {
	for _, f := range m.Functions {
		isRead := readValues(f)
		for _, in := range f.Instrs() {
			if in.Dst != mir.NoValue && !isRead[in.Dst] && in.Op != mir.OpConst && in.Op != mir.OpCall || in.Op == mir.OpBranch && decidesNothing(f, in) {
				count++
			}
		}
	}
	return count
}

// readValues marks those that lead to an instruction without a result, or to a call. A store does not read a new object.
func readValues(f *mir.Function) []bool {
	isRead, isNew := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	for _, in := range f.Instrs() {
		isNew[in.Dst] = in.Op == mir.OpNewBox
	}
	for grew := true; grew; {
		grew = false
		for _, b := range slices.Backward(f.Blocks) {
			for _, in := range slices.Backward(b.Instrs) {
				for _, v := range needed(in, isRead, isNew) {
					grew, isRead[v] = grew || !isRead[v], true
				}
			}
		}
	}
	return isRead
}

func needed(in *mir.Instr, isRead, isNew []bool) []mir.Value {
	switch {
	case (in.Op == mir.OpFieldSet || in.Op == mir.OpMethod && in.Dst == mir.NoValue) && isNew[in.Args[0]]:
		return in.Args[1:]
	case in.Dst == mir.NoValue || in.Op == mir.OpCall || isRead[in.Dst]:
		return in.Reads()
	}
	return nil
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
