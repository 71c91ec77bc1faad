package source

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// rewrite is a sort of instruction of which a compiler made more or fewer than prepcheck's front end.
type rewrite struct {
	kind, shape string
	cases       []operation
}

// operation is an instruction, apart from its ids and its exact place.
type operation struct {
	inLoop   bool
	operands string
}

// census holds the instructions of one sort.
type census struct {
	// surplus counts each operation in the compiler's MIR, less its count in prepcheck's. total is their sum.
	surplus map[operation]int
	total   int
}

// rewrites compares prepcheck's MIR with a compiler's by counting. The two were built
// apart and have no ids or blocks in common, so a match of single instructions would be mostly noise.
func rewrites(own, compiled *mir.Module) (all []rewrite) {
	byShape := map[string]*census{}
	count := func(side *change.Side, weight int) {
		for _, in := range side.Instrs {
			if slices.Contains([]mir.Op{mir.OpConst, mir.OpCopy, mir.OpJump}, in.Op) {
				continue
			}
			shape := change.Shape(in.Instr)
			if byShape[shape] == nil {
				byShape[shape] = &census{surplus: map[operation]int{}}
			}
			c := byShape[shape]
			c.surplus[operationOf(side, in)] += weight
			c.total += weight
		}
	}
	for _, pair := range change.Match(own, compiled) {
		count(pair.Before, -1)
		count(pair.After, 1)
	}
	for _, shape := range slices.Sorted(maps.Keys(byShape)) {
		c := byShape[shape]
		maps.DeleteFunc(c.surplus, func(_ operation, surplus int) bool { return surplus*c.total <= 0 })
		cases := slices.Collect(maps.Keys(c.surplus))
		if c.total > 0 {
			all = append(all, rewrite{"adds " + shape, shape, cases})
		} else if c.total < 0 {
			all = append(all, rewrite{"removes " + shape, shape, cases})
		}
	}
	return all
}

// focused returns the tree with its focus on each node that gives such an instruction. There may be none.
func (r rewrite) focused(lowered *tree.Lowered) *tree.Program {
	var focus tree.Focus
	for _, f := range lowered.Module.Functions {
		for _, in := range f.Instrs() {
			if change.Shape(in) == r.shape {
				focus.Rewritten = append(focus.Rewritten, in)
			}
		}
	}
	return lowered.Focused(focus)
}

func operationOf(side *change.Side, in change.Placed) operation {
	what := operation{inLoop: in.Depth > 0}
	if in.Op == mir.OpPhi { // the order of its inputs means nothing
		return what
	}
	for _, v := range in.Reads() {
		what.operands += side.Describe(v) + ", "
	}
	return what
}
