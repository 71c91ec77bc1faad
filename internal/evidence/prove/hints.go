package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// hints finds, for a term of the optimized side, the original's that it may equal. Once that is
// proved the original's takes its place, so that what is built on the two is again the same.
type hints struct {
	idsSurvive bool
	byID       map[int64]*term.Term
	known      map[*term.Term]bool
	byCase     map[*term.Term][]*term.Term // the choices that have a term as a case
}

// maxHints bounds the choices that are tried for each case.
const maxHints = 3

// idsSurvive reports whether most values of after have the id of one in before that is computed alike.
func idsSurvive(before, after *mir.Function) bool {
	ops := map[int64]*mir.Instr{}
	for _, in := range before.Instrs() {
		if in.Dst != mir.NoValue {
			ops[before.ValueID(in.Dst)] = in
		}
	}
	votes := 0
	for _, in := range after.Instrs() {
		if in.Dst == mir.NoValue {
			continue
		}
		old := ops[after.ValueID(in.Dst)]
		switch {
		case old == nil:
		case old.Op == in.Op && old.Operator == in.Operator:
			votes++
		case in.Op != mir.OpConst && in.Op != mir.OpCopy && old.Op != mir.OpMethod:
			votes -= 3
		}
	}
	return votes >= 0
}

func (x *executor) define(v mir.Value, value *term.Term) {
	fr := x.frame
	id, ownID := fr.Func.ValueID(v), fr.depth == 0 && x.idsSurvive && x.trips == 0
	switch {
	case x.leads:
		x.remember(value)
		if ownID {
			x.byID[id] = value
		}
	case ownID && x.byID[id] != nil && x.Equal(x.path, value, x.byID[id]):
		value = x.byID[id]
	default:
		value = x.align(value)
	}
	fr.values[v] = value
}

func (x *executor) remember(t *term.Term) {
	if t.Op == term.Const || x.known[t] {
		return
	}
	x.known[t] = true
	if t.Op != term.Cases {
		return
	}
	for _, arg := range t.Args {
		if arg.Op != term.Const {
			x.byCase[arg] = append(x.byCase[arg], t)
		}
	}
}

func (x *executor) align(t *term.Term) *term.Term {
	if t.Op == term.Const || x.known[t] {
		return t
	}
	cases := []*term.Term{t}
	if t.Op == term.Cases {
		cases = t.Args
	}
	for _, arg := range slices.Backward(cases) {
		choices := x.byCase[arg]
		for _, choice := range choices[:min(len(choices), maxHints)] {
			if x.Equal(x.path, t, choice) {
				return choice
			}
		}
	}
	for _, arg := range cases {
		if x.known[arg] && x.Equal(x.path, t, arg) {
			return arg
		}
	}
	return t
}

func (x *executor) alignHeap() {
	for region, memory := range x.heap {
		switch {
		case memory.Op == term.Memory:
		case x.leads:
			x.remember(memory)
		default:
			x.heap[region] = x.align(memory)
		}
	}
}
