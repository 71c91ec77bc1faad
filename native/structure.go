package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// structurer turns a control-flow graph into nested blocks and loops, after
// Ramsey's "Beyond Relooper": a block is placed inside its immediate dominator.
//
// That needs a reducible graph. So the edges that close an irreducible loop, and
// the loops around it, go back to the top of the function instead, where a
// variable says which header was meant. All other loops stay real loops.
type structurer struct {
	*lowerer
	// shape is the reducible graph. Node 0 is the top, and node n+1 the block n.
	shape     *cfg.Graph
	loops     *cfg.Forest
	rerouted  map[*cfg.Loop]bool
	wanted    *lir.Expr // the block that a jump to the top is for
	merges    [][]int   // the nodes that each dominates directly, and that several edges lead to
	isMerge   []bool
	isHeader  []bool
	loopLabel []int64
	endLabel  []int64 // of the Block that each merge follows
}

func (l *lowerer) lowerBlocks() {
	s := &structurer{lowerer: l, loops: l.f.Loops(), rerouted: map[*cfg.Loop]bool{}}
	succs := make([][]int, len(l.f.Succs)+1)
	succs[0] = []int{1}
	for _, loop := range slices.Backward(s.loops.Loops) {
		if loop.Irreducible || s.rerouted[loop] {
			s.rerouted[loop], s.rerouted[loop.Parent] = true, true
			if loop.Header != 0 {
				succs[0] = append(succs[0], loop.Header+1)
			}
		}
	}
	for _, node := range l.f.Order {
		for _, succ := range l.f.Succs[node] {
			succs[node+1] = append(succs[node+1], s.target(node, succ))
		}
	}
	s.shape = cfg.New(succs)
	s.classify()
	if len(s.rerouted) > 0 {
		s.wanted = l.NewVar(false)
		l.Set(s.wanted, lir.Const(0))
	}
	s.place(0)
}

// target returns the node of shape that an edge between two blocks leads to.
func (s *structurer) target(from, to int) int {
	loop := s.loops.Innermost[to]
	if loop != nil && loop.Header == to && s.rerouted[loop] && s.loops.Contains(loop, from) {
		return 0
	}
	return to + 1
}

func (s *structurer) classify() {
	n := len(s.shape.Succs)
	s.merges, s.isMerge, s.isHeader = make([][]int, n), make([]bool, n), make([]bool, n)
	s.loopLabel, s.endLabel = make([]int64, n), make([]int64, n)
	for _, node := range s.shape.Order {
		forward := 0
		for _, pred := range s.shape.Preds[node] {
			if s.shape.Rank[pred] < s.shape.Rank[node] {
				forward++
			} else {
				s.isHeader[node] = true
			}
		}
		// Placing a loop's exit after it, not inside, keeps a row of loops from nesting.
		s.isMerge[node] = forward > 1 || node > 0 && s.leavesLoop(node)
		if s.isMerge[node] {
			s.merges[s.shape.Idom[node]] = append(s.merges[s.shape.Idom[node]], node)
		}
	}
}

func (s *structurer) leavesLoop(node int) bool {
	from := s.shape.Idom[node]
	return from > 0 && s.isHeader[from] && !s.loops.Contains(s.loops.Innermost[from-1], node-1)
}

// place builds a node and all that it dominates.
func (s *structurer) place(node int) {
	for node >= 0 {
		node = s.placeBefore(node, s.merges[node], s.isHeader[node])
	}
}

// placeBefore builds a node and the given merges, but for what comes last: it
// returns the node to go on with, or -1. Long rows of blocks thus need no recursion.
func (s *structurer) placeBefore(node int, merges []int, opensLoop bool) int {
	finish := func(merges []int, opensLoop bool) func() {
		return func() { s.place(s.placeBefore(node, merges, opensLoop)) }
	}
	last := len(merges) - 1
	switch {
	case last >= 0 && (!opensLoop || s.leavesLoop(merges[last])):
		s.endLabel[merges[last]] = s.NewLabel()
		s.Block(s.endLabel[merges[last]], finish(merges[:last], opensLoop))
		return merges[last]
	case opensLoop:
		s.loopLabel[node] = s.NewLabel()
		s.Loop(s.loopLabel[node], func() {
			s.spend(1)
			finish(merges, false)()
		})
		return -1
	case node == 0:
		return s.goToWanted()
	}
	return s.leave(node-1, s.lowerInstrs(piece{node - 1, 0, len(s.f.Func.Blocks[node-1].Instrs)}))
}

func (s *structurer) goToWanted() int {
	for _, node := range s.shape.Succs[0][1:] {
		s.If(lir.Binary(lir.OpEq, s.wanted, lir.Const(int64(node-1))), func() { s.place(s.goTo(0, node)) }, nil)
	}
	return s.goTo(0, 1)
}

func (s *structurer) leave(block int, end *mir.Instr) int {
	if end.Op == mir.OpRet {
		s.ret(end)
		return -1
	}
	succs := s.f.Succs[block]
	next := succs[0]
	if end.Op == mir.OpBranch {
		// The side that is only a jump goes in the If, so that the other need not nest.
		cond := s.truth(end.Args[0], false)
		if len(succs) == 2 {
			inside := succs[1]
			if s.onlyJumps(block, next) {
				inside, next = next, inside
			} else {
				cond = lir.Not(cond)
			}
			s.Choose(cond, func() { s.place(s.edge(block, inside)) })
		}
	}
	return s.edge(block, next)
}

func (s *structurer) onlyJumps(from, to int) bool {
	node := s.target(from, to)
	return s.isMerge[node] || s.shape.Rank[node] <= s.shape.Rank[from+1]
}

func (s *structurer) edge(from, to int) int {
	s.passPhis(from, to)
	node := s.target(from, to)
	if node == 0 {
		s.Set(s.wanted, lir.Const(int64(to)))
	}
	return s.goTo(from+1, node)
}

// goTo jumps to a node, or returns it if it is to be built right here.
func (s *structurer) goTo(from, node int) int {
	switch {
	case s.shape.Rank[node] <= s.shape.Rank[from]:
		s.Jump(s.loopLabel[node])
	case s.isMerge[node]:
		s.Jump(s.endLabel[node])
	default:
		return node
	}
	return -1
}
