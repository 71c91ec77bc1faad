package tree

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// loop returns a loop with a counter of its own.
func (m *maker) loop(body func() *Node) *Node {
	if m.plain {
		return m.plainLoop(body)
	}
	counter := m.declare(Variable{Type: Int, Init: number(0), Counter: true, Shown: m.chance(22)})
	from, to, stride, test := m.trips()
	cond := apply(test, m.read(counter), to)
	next := m.stepped(counter, stride)
	outer := m.counters
	m.counters, m.depth, m.bounds[counter] = append(m.counters, counter), m.depth+1, to
	switch m.Intn(30) {
	case 0, 4:
		next = m.wrap(m.read(counter), Int)
	case 1:
		cond = &Node{Kind: AndAlso, Type: Bool, Kids: []*Node{cond, m.expression(Bool, 1)}}
	case 2:
		cond.Kids[0] = m.wrap(cond.Kids[0], Int)
	case 3:
		cond = m.condition(1)
	}
	m.remember(cond)
	if m.chance(30) {
		m.remember(apply(pick.Operator(m, test, mir.TypeInt), m.read(counter), from.clone()))
	}
	start, step := block(assign(counter, from)), block(assign(counter, next))
	if m.chance(10) {
		m.addFollower(start, step)
	}
	if m.chance(12) {
		body = m.steppingFirst(step.Kids[0], body)
	}
	made := statement(pick.One(m, While, While, While, While, While, DoWhile, DoWhile, Rotated), start, cond, body(), step)
	if m.chance(5) {
		m.limitTrips(made)
	}
	m.counters, m.depth = outer, m.depth-1
	if m.chance(5) {
		m.addSecondEntry(made)
	}
	return made
}

func (m *maker) stepped(counter int, stride int64) *Node {
	if stride < 0 && m.chance(50) {
		return apply(mir.Sub, m.read(counter), number(-stride))
	}
	return apply(mir.Add, m.read(counter), number(stride))
}

// plainLoop counts up from 0.
func (m *maker) plainLoop(body func() *Node) *Node {
	counter, bound := m.declare(Variable{Type: Int, Init: number(0), Counter: true}), number(pick.One[int64](m, 2, 2, 3, 3, 4, 6))
	switch {
	case m.variable(Array) >= 0 && m.chance(25):
		bound = method(Int, "length", m.leaf(Array))
	case m.Variables[0].Type == Int && m.chance(30):
		bound = m.read(0)
	}
	outer := m.counters
	m.counters, m.depth, m.bounds[counter] = append(m.counters, counter), m.depth+1, bound
	start, step := block(assign(counter, number(0))), block(assign(counter, m.stepped(counter, pick.One[int64](m, 1, 1, 1, 1, 1, 1, 2))))
	made := statement(While, start, apply(mir.Lt, m.read(counter), bound), body(), step)
	m.counters, m.depth = outer, m.depth-1
	return made
}

const tripLimit = "limit"

// limitTrips gives a loop a second way out, so that it ends whatever its counter does.
func (m *maker) limitTrips(loop *Node) {
	if !m.allows(gen.Jumps) || loop.Kids[2].has(func(n *Node) bool { return n.Kind == Break && n.Name == tripLimit }) {
		return
	}
	trips := m.declare(Variable{Type: Int, Init: number(0), Counter: true, Shown: true})
	enough := statement(If, apply(mir.Gt, m.read(trips), number(4)), block(&Node{Kind: Break, Name: tripLimit}), block())
	loop.Kids[2].Kids = append(loop.Kids[2].Kids, assign(trips, apply(mir.Add, m.read(trips), number(1))), enough)
}

// trips chooses where a counter starts and ends, and how it gets there.
func (m *maker) trips() (from, to *Node, stride int64, test mir.Operator) {
	stride = pick.One[int64](m, 1, 1, 1, 1, 1, 1, 2, 2, 3)
	low, span := pick.One[int64](m, 0, 0, 0, 0, 1, 1, -2), pick.One[int64](m, 1, 2, 2, 3, 3, 4, 4, 5, 6, 9)
	if m.chance(10) {
		low = pick.Extreme(m)
		low -= int64(weightIf(low > 0, int(span)))
	}
	if m.chance(4) { // so that the counter wraps within a few trips
		stride = pick.One[int64](m, 1<<62, 1<<62+1, 3<<61, math.MaxInt64)
		span = pick.One(m, stride, math.MaxInt64-low, math.MaxInt64-low-1)
	}
	from, to = number(low), number(low+span)
	m.palette = append(m.palette, from.Const, to.Const)
	switch {
	case m.variable(Array) >= 0 && m.chance(25):
		to = method(Int, "length", m.leaf(Array))
	case m.variable(Text) >= 0 && m.chance(20):
		to = method(Int, "length", m.leaf(Text))
	case m.chance(45):
		to = m.leaf(Int)
	}
	if to.Kind != Literal && m.chance(20) {
		to = apply(pick.One(m, mir.Sub, mir.Sub, mir.Add), to, number(pick.One[int64](m, 1, 1, 2)))
	}
	if m.chance(15) {
		from = m.leaf(Int)
	}
	if m.chance(20) {
		return to, from, -stride, pick.One(m, mir.Gt, mir.Gt, mir.Ge, mir.Ge, mir.Ne)
	}
	return from, to, stride, pick.One(m, mir.Lt, mir.Lt, mir.Lt, mir.Lt, mir.Lt, mir.Le, mir.Le, mir.Ne)
}

// addFollower gives a loop a second counter, which moves with the first.
func (m *maker) addFollower(start, step *Node) {
	follower := m.declare(Variable{Type: Int, Init: number(0), Counter: true, Shown: m.chance(50)})
	start.Kids = append(start.Kids, assign(follower, m.atom(Int)))
	step.Kids = append(step.Kids, assign(follower, apply(pick.One(m, mir.Add, mir.Add, mir.Sub), m.read(follower), m.atom(Int))))
	m.counters = append(m.counters, follower)
}

// steppingFirst moves the work of a counter's step to the top of the body, which
// then has both its values, and often does with the next one what it does with this one.
func (m *maker) steppingFirst(step *Node, body func() *Node) func() *Node {
	ahead := m.declare(Variable{Type: Int, Init: number(0), Counter: true})
	first := assign(ahead, step.Kids[0])
	step.Kids[0] = m.read(ahead)
	return func() *Node {
		made := body()
		now := m.wrap(m.read(step.Ref), None)
		next := now.clone()
		next.walk(func(n *Node) {
			if n.Kind == Read && n.Ref == step.Ref {
				n.Ref = ahead
			}
		})
		made.Kids = slices.Insert(made.Kids, 0, first)
		if m.chance(60) {
			made.Kids = append(made.Kids, m.use(now))
		}
		made.Kids = append(made.Kids, m.use(next))
		return made
	}
}

// addSecondEntry lets the first trip of a loop start in the middle of its body.
func (m *maker) addSecondEntry(loop *Node) {
	if m.allows(gen.Irreducible) && len(loop.Kids) == secondEntry {
		loop.Kids = append(loop.Kids, m.condition(1))
	}
}

// linear returns a multiple of a counter plus something. In a nest it is most often the place in a table of rows.
func (m *maker) linear() *Node {
	inner, outer := m.counters[len(m.counters)-1], m.counters[0]
	scale := m.atom(Int)
	if m.bounds[inner] != nil && outer != inner && m.chance(70) {
		scale = m.bounds[inner].clone()
	}
	n := apply(mir.Mul, m.read(outer), scale)
	if outer != inner {
		n = apply(mir.Add, n, m.read(inner))
	}
	if m.chance(25) {
		n = apply(mir.Add, n, m.atom(Int))
	}
	return n
}
