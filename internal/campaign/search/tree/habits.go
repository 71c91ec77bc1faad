package tree

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// Rewrites are written for what people write, and chance alone seldom comes by that.

// inverses gives the operator that undoes another, more or less.
var inverses = map[mir.Operator]mir.Operator{
	mir.Add: mir.Sub, mir.Sub: mir.Add, mir.Mul: mir.Div, mir.Div: mir.Mul, mir.Mod: mir.Div,
	mir.Shl: mir.Shr, mir.Shr: mir.Shl, mir.And: mir.Or, mir.Or: mir.And, mir.Neg: mir.BitNot, mir.BitNot: mir.Neg,
}

// isAkinTo reports whether a production has the node's operator, or its inverse.
func (n *Node) isAkinTo(p *production) bool {
	return n.Kind == Apply && p.kind == Apply && (p.operator == n.Operator || p.operator == inverses[n.Operator])
}

var (
	shifts  = []int64{1, 1, 2, 3, 8, 31, 32, 33, 56, 62, 63, 63}
	factors = []int64{2, 2, 3, 4, 6, 8, 10, -1, -2, -4, 1 << 32}
	masks   = []int64{1, 1, 3, 7, 63, 255, -1, -2, -8, math.MinInt64}
	// usualOperands holds the constants that each operator tends to have on its right.
	usualOperands = map[mir.Operator][]int64{
		mir.Shl: shifts, mir.Shr: shifts, mir.Mul: factors, mir.Div: factors, mir.Mod: factors, mir.And: masks, mir.Or: masks, mir.Xor: masks,
	}
)

// idiomatize often gives an operation on numbers its usual constant, or its usual form.
func (m *maker) idiomatize(n *Node) {
	if n.Kind != Apply || len(n.Kids) != 2 || n.Kids[0].Type != n.Kids[1].Type {
		return
	}
	usual, zero := usualOperands[n.Operator], number(0)
	if n.Kids[0].Type == Float {
		usual, zero = nil, literal(mir.Float(0))
	}
	switch {
	case n.Kids[0].Type != zero.Type || n.Kids[1].Kind != Literal:
	case usual != nil && m.chance(45):
		n.Kids[1] = number(pick.One(m, usual...))
		m.palette = append(m.palette, n.Kids[1].Const)
	case n.Operator == mir.Sub && m.chance(40):
		n.Kids[0], n.Kids[1] = zero, n.Kids[0]
	case n.Operator.Op() == mir.OpCompare && m.chance(25):
		n.Kids[1] = zero
	}
}

// guarded returns an operation that can fail, behind a test that rules that out, or nearly.
func (m *maker) guarded() *Node {
	var test, operation *Node
	switch {
	case m.variable(Array) >= 0 && m.chance(60):
		array, at := m.leaf(Array), m.place()
		test = apply(mir.Lt, at.clone(), method(Int, "length", array.clone()))
		if m.chance(40) {
			test = &Node{Kind: AndAlso, Type: Bool, Kids: []*Node{apply(mir.Ge, at.clone(), number(0)), test}}
		}
		operation = method(Int, "get", array, at)
	case m.variable(Map) >= 0 && m.chance(70):
		table, at := m.leaf(Map), m.key()
		test, operation = method(Bool, "has", table.clone(), at.clone()), method(Int, "get", table, at)
	default:
		divisor := m.leaf(Int)
		test = apply(pick.One(m, mir.Ne, mir.Ne, mir.Gt), divisor.clone(), number(0))
		operation = apply(pick.One(m, mir.Div, mir.Mod), m.leaf(Int), divisor)
	}
	m.remember(operation)
	if m.chance(20) {
		m.tweakBelow(test)
	}
	return statement(If, test, block(m.use(operation)), block())
}

// keepIf gives a variable a value only on some trips, as a search for the least, the greatest or the last does.
func (m *maker) keepIf() *Node {
	ref := m.declare(Variable{Type: Int, Init: pick.One(m, number(-1), m.constant(Int)), Shown: true})
	value, cond := m.expression(Int, m.Intn(2)), m.condition(1)
	if m.chance(40) {
		cond = apply(pick.One(m, mir.Lt, mir.Le, mir.Gt, mir.Ge), value.clone(), m.read(ref))
	}
	return assign(ref, &Node{Kind: pick.One(m, Select, Choose), Type: Int, Kids: []*Node{cond, value, m.read(ref)}})
}

// feedBack has a store's value computed from a load of the same object, at its place or at another.
func (m *maker) feedBack(store *Node) {
	last := len(store.Kids) - 1
	var load *Node
	switch {
	case store.Kids[last].Type != Int:
		return
	case store.Kind == SetField:
		load = &Node{Kind: GetField, Type: Int, Name: pick.One(m, store.Name, fields[0].name), Kids: []*Node{store.Kids[0].clone()}}
	case store.Name == "set":
		load = method(Int, "get", pick.One(m, store.Kids[0].clone(), store.Kids[0].clone(), m.leaf(store.Kids[0].Type)), pick.One(m, store.Kids[1].clone(), m.place()))
	default:
		return
	}
	m.remember(load)
	store.Kids[last] = pick.One(m, load, apply(mir.Add, load.clone(), m.atom(Int)), apply(mir.Sub, m.leaf(Int), load.clone()))
}

// neighbours returns the same statement for the next few places, as code that is unrolled by hand has it.
func (m *maker) neighbours(first *Node) (all []*Node) {
	for offset := range pick.One[int64](m, 1, 1, 2, 3) {
		next := first.clone()
		next.walk(func(n *Node) {
			switch {
			case !n.isAccess():
			case n.Kind != Method && n.Name == fields[0].name:
				n.Name = fields[1].name
			case n.Kind != Method || len(n.Kids) < 2 || n.Name == "push" || n.Kids[1].Type != Int:
			case n.Kids[1].Kind == Literal:
				n.Kids[1] = number(n.Kids[1].Const.Bits + offset + 1)
			default:
				n.Kids[1] = apply(mir.Add, n.Kids[1], number(offset+1))
			}
		})
		all = append(all, next)
	}
	return all
}

// holder returns the reference that an access goes to: mostly a variable, or else one that is loaded or chosen.
func (m *maker) holder(t Type) *Node {
	switch {
	case t == Array && m.variable(Shelf) >= 0 && m.chance(55):
		return method(Array, "get", m.leaf(Shelf), m.place())
	case m.variable(Box) >= 0 && m.allows(gen.Aliasing) && (t == Box && m.chance(15) || t == Array && m.chance(30)):
		link := fields[slices.IndexFunc(fields, func(f field) bool { return f.holds == t })]
		return &Node{Kind: GetField, Type: t, Name: link.name, Kids: []*Node{m.leaf(Box)}}
	case m.allows(gen.Aliasing) && m.chance(4):
		return &Node{Kind: pick.One(m, Select, Choose), Type: t, Kids: []*Node{m.leaf(Bool), m.leaf(t), m.leaf(t)}}
	}
	return m.leaf(t)
}

// consequence returns a statement about which a condition says something: it works on what was tested, or tests that again.
func (m *maker) consequence(cond *Node) *Node {
	if cond.Kind != Apply || len(cond.Kids) != 2 || cond.Kids[0].Type.isReference() {
		return m.simple()
	}
	again := m.sibling(cond)
	switch m.Intn(4) {
	case 0:
		return m.use(again)
	case 1:
		for range pick.One(m, 1, 1, 2) {
			again.Kids[0] = m.wrap(again.Kids[0], again.Kids[0].Type)
		}
		return m.use(again)
	}
	return m.use(m.wrap(pick.One(m, cond.Kids[0], cond.Kids[0], cond.Kids[1]).clone(), None))
}

// disguised returns an int in a form that an optimizer may see through, though the extra parts can trap or have effects.
func (m *maker) disguised(n *Node) *Node {
	extra := m.expression(Int, 1)
	return pick.One(m,
		apply(mir.Add, n, apply(mir.Sub, extra, extra.clone())),
		apply(mir.Add, n, apply(mir.Mul, extra, number(0))),
		apply(mir.Sub, apply(mir.Add, n, extra), extra.clone()),
		apply(mir.Mul, n, number(1)),
		&Node{Kind: pick.One(m, Select, Choose), Type: Int, Kids: []*Node{extra, n, n.clone()}},
	)
}
