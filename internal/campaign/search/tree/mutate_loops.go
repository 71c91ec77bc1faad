package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

func isExpressionInLoop(s *site) bool { return isExpression(s) && s.depth > 0 }

// varyByTrip has an operand keep its value on a loop's first trip only, on all others only, or on every second.
// Or it gets the value that it had on the trip before.
func (m *mutation) varyByTrip(s *site) {
	at := s.holder
	for at != nil && (at.slot == nil || !at.node().Kind.isLoop()) {
		at = at.holder
	}
	n := s.node()
	if at == nil || !m.mayAlias(n) {
		return
	}
	start, step := at.node().Kids[0], at.node().Kids[3]
	first, later := n, m.alternative(n)
	if m.chance(50) {
		first, later = later, first
	}
	ref := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type)})
	*s.slot = m.read(ref)
	start.add(assign(ref, first))
	next := assign(ref, later)
	if m.chance(25) {
		spare := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type)})
		start.add(assign(spare, later))
		next = &Node{Kind: Swap, Ref: ref, Kids: []*Node{m.read(spare)}}
	}
	step.Kids = slices.Insert(step.Kids, 0, next)
}

// iterate puts a statement in a loop, where one of an expression's operands is the counter, or its result on the trip before.
func (m *mutation) iterate(s *site) {
	n, at := s.node(), s.holder
	if !m.mayLoop() || at.slot == nil || at.isLoopControl() {
		return
	}
	m.plain = m.chance(50)
	inner := at.node()
	*at.slot = m.loop(func() *Node {
		operand := &n.Kids[m.Intn(len(n.Kids))]
		if len((*operand).Kids) > 0 && m.chance(50) {
			operand = &(*operand).Kids[0]
		}
		switch t := (*operand).Type; {
		case t == n.Type && m.mayAlias(n) && m.chance(50):
			carried, next := m.declare(Variable{Type: t, Init: m.constant(t), Shown: true}), m.declare(Variable{Type: t, Init: null(t)})
			*operand, *s.slot = m.read(carried), m.read(next)
			return block(assign(next, n), inner, assign(carried, m.read(next)))
		case t == Int:
			*operand = m.read(m.counters[len(m.counters)-1])
		}
		return block(inner)
	})
}

func isGapInLoop(s *site) bool { return isGap(s) && len(s.counters) > 0 }

// addRestart gives a loop a second way round, which is taken once, and on which its counter gets another value.
func (m *mutation) addRestart(s *site) {
	if !m.allows(gen.Jumps) {
		return
	}
	counter, flag := s.counters[len(s.counters)-1], m.declare(Variable{Type: Int, Init: number(1), Counter: true})
	moved := assign(counter, pick.One(m, number(-1), m.atom(Int), m.stepped(counter, pick.One[int64](m, -2, -1, 1, 2))))
	s.insert(statement(If, m.read(flag), block(assign(flag, number(0)), moved, statement(Restart)), block()))
}

// recount gives a loop's counter another range, direction or stride. What the body compares with the old ends, it compares with the new.
func (m *mutation) recount(s *site) {
	loop := s.node()
	start, cond, step := loop.Kids[0].Kids, loop.Kids[1], loop.Kids[3].Kids
	if len(start) == 0 || start[0].Kind != Assign || cond.Kind != Apply || len(cond.Kids) != 2 {
		return
	}
	counter := start[0].Ref
	at := slices.IndexFunc(step, func(n *Node) bool { return n.Kind == Assign && n.Ref == counter })
	if at < 0 || m.Variables[counter].Type != Int {
		return
	}
	from, to, stride, test := m.trips()
	if m.chance(30) { // the same range, the other way
		from, to = cond.Kids[1].clone(), start[0].Kids[0].clone()
		stride, test = -1, pick.One(m, mir.Gt, mir.Ge)
	}
	moveEnds(loop, from, to)
	cond.Operator, step[at].Kids[0] = test, m.stepped(counter, stride)
}

// moveEnds sets a loop's start and bound, and with them what the body compares with those.
func moveEnds(loop, from, to *Node) {
	start, bound := &loop.Kids[0].Kids[0].Kids[0], &loop.Kids[1].Kids[1]
	isSame := func(a, b *Node) bool {
		return len(a.Kids) == 0 && a.Kind == b.Kind && a.Ref == b.Ref && a.Const == b.Const
	}
	var comparisons []*Node
	loop.Kids[2].walk(func(n *Node) {
		if n.Operator.Op() == mir.OpCompare {
			comparisons = append(comparisons, n)
		}
	})
	for _, n := range comparisons {
		for i, kid := range n.Kids {
			if isSame(kid, *start) {
				n.Kids[i] = from.clone()
			} else if isSame(kid, *bound) {
				n.Kids[i] = to.clone()
			}
		}
	}
	*start, *bound = from, to
}

// refillLoop draws a loop's body anew, or adds to it.
func (m *mutation) refillLoop(s *site) {
	body := s.node().Kids[2]
	if body.has(func(n *Node) bool { return n.Kind.isLoop() }) {
		return
	}
	m.counters, m.depth, m.plain = append(m.counters, m.countersOf(s.node())...), m.depth+1, m.chance(70)
	more := m.statements(1, m.Intn(2))
	if m.chance(60) {
		more = block(m.firstStore())
		more.add(m.accesses(m.Intn(2)).Kids...)
	}
	if m.chance(50) && !body.has(isNear) {
		body.Kids = nil
	}
	body.add(more.Kids...)
}

// unroll does by hand two trips of a loop in one.
func (m *mutation) unroll(s *site) {
	body, step := s.node().Kids[2], s.node().Kids[3]
	if len(step.Kids) != 1 || step.Kids[0].Kind != Assign {
		return
	}
	counter, next, again := step.Kids[0].Ref, step.Kids[0].Kids[0], body.clone()
	advance := func(root *Node) {
		var reads []*Node
		root.walk(func(n *Node) {
			if n.Kind == Read && n.Ref == counter {
				reads = append(reads, n)
			}
		})
		for _, read := range reads {
			*read = *next.clone()
		}
	}
	if next.Kind != Apply || len(next.Kids) != 2 || next.Kids[1].Const.Type != mir.TypeInt || again.has(func(n *Node) bool { return n.Kind == Swap }) {
		return
	}
	advance(again)
	body.add(again.Kids...)
	next.Kids[1] = number(2 * next.Kids[1].Const.Bits)
}
