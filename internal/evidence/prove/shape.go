package prove

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// shape is a function's control flow, in the order that the prover walks it.
type shape struct {
	*mir.Flow
	defs   []mir.Def
	phis   [][]*mir.Instr // by node
	steps  []step
	needed []bool
	// tooDeep is set if loops nest past maxNesting, and then steps is incomplete.
	tooDeep  bool
	hasLoops bool
}

// step is a block or a loop. Edges lead only to later steps, or to the entries of a loop around them.
type step struct {
	node int
	loop *loop
}

// loop is a set of blocks that all lead to each other. An irreducible one has several entries.
// No block in it dominates an entry, so what lives from one trip to the next passes through their phis.
type loop struct {
	nodes   []int
	entries []int
	exits   []int // the blocks outside that it leads to
	body    []step
	phis    []*mir.Instr // of all entries
}

const maxNesting = 100

func newShape(f *mir.Function) *shape {
	s := &shape{Flow: mir.NewFlow(f), phis: make([][]*mir.Instr, len(f.Blocks))}
	s.defs = s.Defs()
	for _, node := range s.Order {
		for _, in := range f.Blocks[node].Instrs {
			if in.Op == mir.OpPhi {
				s.phis[node] = append(s.phis[node], in)
			}
		}
	}
	n := len(f.Blocks)
	finder := loopFinder{shape: s, owner: make([]*loop, n), isEntry: make([]bool, n), number: make([]int, n)}
	s.steps = finder.order(nil, []int{0}, 0)
	return s
}

type loopFinder struct {
	*shape
	owner   []*loop // the innermost loop found so far
	isEntry []bool
	number  []int
}

// order lists the steps inside a loop, or of the whole function, by Tarjan's algorithm.
func (lf *loopFinder) order(within *loop, starts []int, depth int) []step {
	const finished = 1 << 30
	var stack []int
	var components [][]int
	var visit func(node int) int
	visit = func(node int) int {
		stack = append(stack, node)
		height := len(stack)
		lowest := height
		lf.number[node] = height
		for _, next := range slices.Backward(lf.Succs[node]) {
			switch {
			case lf.owner[next] != within || lf.isEntry[next]:
			case lf.number[next] == 0:
				lowest = min(lowest, visit(next))
			default:
				lowest = min(lowest, lf.number[next])
			}
		}
		if lowest == height {
			components = append(components, slices.Clone(stack[height-1:]))
			for _, member := range stack[height-1:] {
				lf.number[member] = finished
			}
			stack = stack[:height-1]
		}
		return lowest
	}
	for _, start := range slices.Backward(starts) {
		visit(start)
	}
	steps := make([]step, 0, len(components))
	for _, nodes := range slices.Backward(components) {
		first := nodes[0]
		if len(nodes) == 1 && (lf.isEntry[first] || !slices.Contains(lf.Succs[first], first)) {
			steps = append(steps, step{node: first})
		} else {
			steps = append(steps, step{loop: lf.loopOf(nodes, depth+1)})
		}
	}
	return steps
}

func (lf *loopFinder) loopOf(nodes []int, depth int) *loop {
	l := &loop{nodes: nodes}
	lf.hasLoops = true
	if depth > maxNesting {
		lf.tooDeep = true
		return l
	}
	for _, node := range nodes {
		lf.owner[node], lf.number[node] = l, 0
	}
	isOutside := func(node int) bool { return lf.owner[node] != l }
	for _, node := range nodes {
		if node == 0 || slices.ContainsFunc(lf.Preds[node], isOutside) {
			l.entries = append(l.entries, node)
		}
		for _, next := range lf.Succs[node] {
			if isOutside(next) {
				l.exits = append(l.exits, next)
			}
		}
	}
	slices.SortFunc(l.entries, func(a, b int) int { return cmp.Compare(lf.blockID(a), lf.blockID(b)) })
	for _, entry := range l.entries {
		lf.isEntry[entry] = true
		l.phis = append(l.phis, lf.phis[entry]...)
	}
	l.body = lf.order(l, l.entries, depth)
	return l
}

func (s *shape) blockID(node int) int64 { return s.Func.BlockID(s.Func.Blocks[node].Label) }
