package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// state describes a point of a run.
type state struct {
	// path holds on the runs that get here without a trap.
	path term.Cond
	heap term.Heap
}

// edge is a way into a block, with the inputs of its phis; or out of a function, with its result.
type edge struct {
	state
	values []*term.Term
}

// frame is one call of a function: the one that is being proved, or one that is inlined into it.
type frame struct {
	*shape
	values   []*term.Term
	incoming [][]edge      // by node
	starts   map[int]*edge // for the entries of loops, whose incoming edges are for the next trip
	returns  []edge
	caller   *frame
	depth    int
	holders  map[mir.Value]int
	learnt   map[*loop]*invariants
}

// executor walks one side of a pair once, with terms for values. The original leads,
// and records its events. The optimized side follows, and must have the same ones.
type executor struct {
	*attempt
	*side
	leads bool
	state

	frame *frame
	instr *mir.Instr
	loop  *cut // the innermost that is cut

	// While an instruction runs, guard holds in the case that is being worked out, and ok where it has not trapped.
	guard, ok term.Cond
	writes    writes
}

// run executes a function, and returns its result; or nil, if it never returns.
func (x *executor) run(f *mir.Function, args []*term.Term) *term.Term {
	caller, call := x.frame, x.instr
	fr := &frame{shape: x.shapeOf(f), values: make([]*term.Term, f.NumValues()), incoming: make([][]edge, len(f.Blocks))}
	x.Spend(len(fr.values) / 16)
	if fr.tooDeep {
		x.giveUp("loops nest more than %d deep", maxNesting)
	}
	if caller != nil {
		fr.caller, fr.depth = caller, caller.depth+1
	}
	for i, param := range f.Params {
		fr.values[param] = x.argument(args, i)
	}
	fr.incoming[0] = []edge{{state: x.state}}
	x.frame, x.instr = fr, f.Blocks[0].Instrs[0]
	for _, param := range f.Params {
		x.hold(param)
	}
	x.walk(fr.steps)
	x.frame, x.instr = caller, call
	exit := x.merge(fr.returns)
	x.state = exit.state
	if exit.path == term.False {
		return nil
	}
	return exit.values[0]
}

// argument gives null for one that is missing.
func (x *executor) argument(args []*term.Term, i int) *term.Term {
	if i < len(args) {
		return args[i]
	}
	return x.Null()
}

func (x *executor) walk(steps []step) {
	for _, s := range steps {
		if s.loop == nil {
			x.block(s.node)
		} else {
			x.runLoop(s.loop)
		}
	}
}

// take removes a block's incoming edges, and returns them as one.
func (x *executor) take(node int) edge {
	edges := x.frame.incoming[node]
	x.frame.incoming[node] = nil
	return x.merge(edges)
}

// merge joins edges that exclude each other.
func (x *executor) merge(edges []edge) edge {
	if len(edges) == 0 {
		return edge{state: state{path: term.False, heap: x.heap}}
	}
	if len(edges) == 1 {
		return edges[0]
	}
	a, b := x.merge(edges[:len(edges)/2]), x.merge(edges[len(edges)/2:])
	merged := edge{state{path: x.Or(a.path, b.path)}, make([]*term.Term, len(a.values))}
	isFirst := x.Within(a.path, merged.path)
	merged.heap = x.chooseHeap(isFirst, a.heap, b.heap)
	for i := range a.values {
		merged.values[i] = x.Choose(isFirst, a.values[i], b.values[i])
	}
	return merged
}

func (x *executor) chooseHeap(c term.Cond, then, otherwise term.Heap) term.Heap {
	for region := range then {
		then[region] = x.Choose(c, then[region], otherwise[region])
	}
	return then
}

func (x *executor) block(node int) {
	fr := x.frame
	start := fr.starts[node]
	if start == nil {
		merged := x.take(node)
		start = &merged
	}
	if start.path == term.False {
		return
	}
	x.state = start.state
	x.alignHeap()
	for i, phi := range fr.phis[node] {
		x.instr = phi
		x.define(phi.Dst, start.values[i])
		x.hold(phi.Dst)
	}
	for _, in := range fr.Func.Blocks[node].Instrs {
		x.Spend(1)
		x.instr = in
		switch {
		case x.path == term.False:
			return
		case in.Op.IsTerminator():
			x.leave(node, in)
		case in.Op == mir.OpCopy:
			fr.values[in.Dst] = fr.values[in.Args[0]]
		case in.Op != mir.OpPhi:
			x.step(node, in)
		}
		if in.Dst != mir.NoValue && x.path != term.False {
			x.hold(in.Dst)
		}
	}
}

func (x *executor) step(node int, in *mir.Instr) {
	heap := x.heap
	result := x.completely(func() *term.Term { return x.evaluate(node, in) })
	if x.heap != heap {
		x.alignHeap()
	}
	if in.Dst != mir.NoValue && x.path != term.False {
		x.define(in.Dst, result)
	}
}

// completely works out an instruction, and then narrows the path to where it did not trap.
func (x *executor) completely(work func() *term.Term) *term.Term {
	x.guard, x.ok = term.True, term.True
	result := work()
	path := x.And(x.path, x.Brief(x.ok))
	if path != x.path {
		x.noteTrap(path)
	}
	x.path, x.ok = path, term.True
	return result
}

func (x *executor) leave(node int, in *mir.Instr) {
	fr := x.frame
	switch in.Op {
	case mir.OpJump:
		x.goTo(node, in.Labels[0], x.path)
	case mir.OpBranch:
		var taken term.Cond
		x.completely(func() *term.Term {
			taken = x.Brief(x.truth(fr.values[in.Args[0]]))
			return nil
		})
		x.goTo(node, in.Labels[0], x.And(x.path, taken))
		x.goTo(node, in.Labels[1], x.And(x.path, taken.Not()))
	default:
		result := []*term.Term{x.argument(x.operands(in), 0)}
		if fr.depth > 0 {
			fr.returns = append(fr.returns, edge{x.state, result})
		} else {
			x.happen(&event{label: returning, args: result, heap: x.heap})
		}
	}
}

func (x *executor) goTo(from int, label mir.Label, path term.Cond) {
	if path == term.False {
		return
	}
	fr, to := x.frame, x.frame.Node(label)
	inputs := make([]*term.Term, len(fr.phis[to]))
	for i, phi := range fr.phis[to] {
		x.Spend(1 + len(phi.Args)/64)
		inputs[i] = fr.values[phi.Incoming(fr.Func.Blocks[from].Label)]
	}
	fr.incoming[to] = append(fr.incoming[to], edge{state{path, x.heap}, inputs})
}

func (x *executor) operands(in *mir.Instr) []*term.Term {
	args := make([]*term.Term, len(in.Reads()))
	for i, arg := range in.Reads() {
		args[i] = x.frame.values[arg]
	}
	return args
}
