package changes

import (
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// reduced is a function with what it takes to leave out all that cannot matter.
type reduced struct {
	*scope
	*mir.Flow

	// A value is the same as its alias, or a constant; the first value to be a constant stands for the others.
	alias      []mir.Value
	constants  map[mir.Value]mir.Const
	byConstant map[mir.Const]mir.Value

	// decided holds the arm, from 1, of each block whose branch always goes one way.
	decided []int
	// code holds each block's instructions up to a call that never returns.
	code [][]*mir.Instr
	// live lists the blocks that can be reached, and entries counts the edges that can lead into each.
	live    []int
	entries []int

	types []mir.TypeSet
	used  []bool
}

// mostRounds bounds the search for constants. Stopping early only leaves more to be tested.
const mostRounds = 24

func reduce(f *mir.Function, s *scope) *reduced {
	r := &reduced{
		scope: s, Flow: mir.NewFlow(f), alias: make([]mir.Value, f.NumValues()),
		constants: map[mir.Value]mir.Const{}, byConstant: map[mir.Const]mir.Value{},
		decided: make([]int, len(f.Blocks)), code: make([][]*mir.Instr, len(f.Blocks)), entries: make([]int, len(f.Blocks)),
	}
	for node, block := range f.Blocks {
		r.code[node] = block.Instrs
		end := slices.IndexFunc(block.Instrs, s.neverReturns)
		if end >= 0 {
			r.code[node] = block.Instrs[:end+1]
		}
	}
	r.findLive()
	for round := 0; round < mostRounds && r.simplify(); round++ {
		r.findLive()
	}
	r.findTypes()
	r.findUsed()
	return r
}

func (r *reduced) resolve(v mir.Value) mir.Value {
	root := v
	for r.alias[root] != mir.NoValue {
		root = r.alias[root]
	}
	for v != root {
		next := r.alias[v]
		r.alias[v], v = root, next
	}
	return root
}

func (r *reduced) last(node int) *mir.Instr { return r.code[node][len(r.code[node])-1] }

// targets lists the labels that a block can go to.
func (r *reduced) targets(node int) []mir.Label {
	labels := r.last(node).Labels
	if r.decided[node] != 0 {
		return labels[r.decided[node]-1:][:1]
	}
	return labels
}

func (r *reduced) findLive() {
	clear(r.entries)
	r.entries[0] = 1
	for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
		for _, label := range r.targets(pending[0]) {
			to := r.Node(label)
			r.entries[to]++
			if r.entries[to] == 1 {
				pending = append(pending, to)
			}
		}
	}
	r.live = slices.DeleteFunc(slices.Clone(r.Order), func(node int) bool { return r.entries[node] == 0 })
}

// operands lists the values that an instruction reads: for a phi, those of the edges that can be taken.
func (r *reduced) operands(node int, in *mir.Instr) []mir.Value {
	var values []mir.Value
	for i, arg := range in.Args {
		if in.Op == mir.OpPhi {
			from := r.Node(in.Labels[i])
			if from < 0 || r.entries[from] == 0 || !slices.Contains(r.targets(from), r.Func.Blocks[node].Label) {
				continue
			}
		}
		values = append(values, r.resolve(arg))
	}
	return values
}

// isKnown reports whether v is another value, or a constant.
func (r *reduced) isKnown(v mir.Value) bool {
	_, constant := r.constants[v]
	return constant || r.alias[v] != mir.NoValue
}

// simplify makes one pass, and reports whether it has learnt something.
func (r *reduced) simplify() bool {
	learnt := false
	for _, node := range r.live {
		for _, in := range r.code[node] {
			switch {
			case in.Op == mir.OpBranch && r.decided[node] == 0:
				truth, known := r.evaluate(node, in)
				if known {
					r.decided[node], learnt = 2-int(truth.Bits), true
				}
			case in.Dst != mir.NoValue && !r.isKnown(in.Dst):
				r.define(node, in)
				learnt = learnt || r.isKnown(in.Dst)
			}
		}
	}
	return learnt
}

func (r *reduced) define(node int, in *mir.Instr) {
	if in.Op == mir.OpCopy || in.Op == mir.OpPhi {
		inputs := slices.Compact(slices.DeleteFunc(r.operands(node, in), func(v mir.Value) bool { return v == in.Dst }))
		if len(inputs) == 1 {
			r.alias[in.Dst] = inputs[0]
		}
		return
	}
	c, known := r.evaluate(node, in)
	switch {
	case !known:
	case r.byConstant[c] != mir.NoValue:
		r.alias[in.Dst] = r.byConstant[c]
	default:
		r.constants[in.Dst], r.byConstant[c] = c, in.Dst
	}
}

func (r *reduced) evaluate(node int, in *mir.Instr) (mir.Const, bool) {
	if in.Op == mir.OpConst {
		return in.Const, true
	}
	var operands []mir.Const
	for _, v := range r.operands(node, in) {
		c, known := r.constants[v]
		if !known {
			return c, false
		}
		operands = append(operands, c)
	}
	return interp.Evaluate(in, operands)
}

// findUsed marks the values that a step needs.
func (r *reduced) findUsed() {
	r.used = make([]bool, r.Func.NumValues())
	var pending []mir.Value
	for _, node := range r.live {
		for _, in := range r.code[node] {
			if r.mustRun(in) || in.Op == mir.OpRet || in.Op == mir.OpBranch {
				pending = append(pending, r.operands(node, in)...)
			}
		}
	}
	defs := r.Defs()
	for ; len(pending) > 0; pending = pending[1:] {
		v := pending[0]
		if !r.used[v] && !r.isKnown(v) && defs[v].Instr != nil {
			pending = append(pending, r.operands(int(defs[v].Node), defs[v].Instr)...)
		}
		r.used[v] = true
	}
}
