package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// tweak makes the least change to a node that it can.
func (m *maker) tweak(n *Node) {
	switch {
	case n.Kind == Literal:
		n.Const = pick.Other(m, n.Const)
	case n.Kind == Read && n.Type == Int && m.Variables[n.Ref].Counter && m.chance(50):
		*n = *apply(pick.One(m, mir.Add, mir.Add, mir.Sub), n.clone(), number(1))
	case n.Kind == Read:
		*n = *m.atom(n.Type)
	case n.Kind == Assign && m.variable(m.Variables[n.Ref].Type) >= 0 && !m.Variables[n.Ref].Counter:
		n.Ref = m.variable(m.Variables[n.Ref].Type)
	case n.Kind.isLoop() && m.chance(20):
		m.limitTrips(n)
	case n.Kind.isLoop():
		n.Kind = pick.One(m, While, DoWhile, Rotated)
	case n.Kind == Break || n.Kind == Continue:
		n.Kind = pick.One(m, Break, Continue)
	case n.Kind == New && n.Type == Box && m.chance(50):
		n.Name = pick.One(m, baseClass, otherClass)
	case (n.Kind == FunctionName || n.Kind == Call && m.chance(40)) && n.Ref > 1 && m.mayAddFunction():
		n.Ref = m.addTwin(n.Ref)
	case n.Kind == Print && m.chance(30):
		n.Kind = Discard
	case n.Kind == If || (n.Kind == Select || n.Kind == Choose) && m.chance(50):
		n.Kids[1], n.Kids[2] = n.Kids[2], n.Kids[1]
	case (n.Kind == Call || n.Kind == Apply && m.chance(20)) && len(n.Kids) > 1:
		a, b := m.Intn(len(n.Kids)), m.Intn(len(n.Kids))
		if n.Kids[a].Type == n.Kids[b].Type {
			n.Kids[a], n.Kids[b] = n.Kids[b], n.Kids[a]
		}
	default:
		m.reproduce(n)
	}
}

// reproduce turns a node into another production with the same operands.
func (m *maker) reproduce(n *Node) {
	takes := func(t Type, kid *Node) bool { return t == kid.Type || t > numTypes && !kid.Type.isReference() }
	p, ok := pick.Weighted(m, m.usable, func(p *production) int {
		isSame := p.kind == n.Kind && p.operator == n.Operator && p.name == n.Name
		isAlike := (p.kind == Method) == (n.Kind == Method) && (n.Type != None || p.kind == n.Kind)
		return weightIf(!isSame && isAlike && p.gives == n.Type && slices.EqualFunc(p.takes, n.Kids, takes), min(p.weight, 7))
	})
	if ok {
		n.Kind, n.Operator, n.Name, n.Ref = p.kind, p.operator, p.name, 0
	}
}

// tweakBelow tweaks one part of an expression or a statement.
func (m *maker) tweakBelow(root *Node) {
	var parts []*Node
	var collect func(n *Node)
	collect = func(n *Node) {
		if n.Type != None || n.Kind == Assign || n.Kind == Method {
			parts = append(parts, n)
		}
		for _, kid := range n.Kids {
			if n.Kind != Swap {
				collect(kid)
			}
		}
	}
	collect(root)
	if len(parts) > 0 {
		m.tweak(pick.One(m, parts...))
	}
}

func (m *mutation) replaceExpression(s *site) {
	t := s.node().Type
	switch {
	case m.chance(25):
		*s.slot = m.alternative(s.node())
	case m.chance(30):
		*s.slot = m.atom(t)
	default:
		*s.slot = m.expression(t, 1+m.Intn(2))
	}
}

// recast tests something else of a condition's parts, which need not give a bool.
func (m *mutation) recast(s *site) {
	tested := s.node()
	if len(tested.Kids) > 0 && m.chance(70) {
		tested = pick.One(m, tested.Kids...)
	}
	if tested.Type.isReference() {
		return
	}
	if tested.Kind == Literal && m.chance(50) {
		tested = m.constant(m.scalarType())
	}
	for range pick.One(m, 0, 1, 1, 1, 2) {
		tested = m.wrap(tested, None)
	}
	*s.slot = tested
}

func (m *mutation) unwrapExpression(s *site) {
	n := s.node()
	kid, ok := pick.Weighted(m, n.Kids, func(kid *Node) int { return weightIf(kid.Type == n.Type, 1) })
	if ok {
		*s.slot = kid
	}
}

// routeThroughVariable computes an operand earlier, and may change it on some paths, or after its use.
func (m *mutation) routeThroughVariable(s *site) {
	n := s.node()
	if n.Type.isReference() && !m.allows(gen.Aliasing) {
		return
	}
	ref := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type), Shown: m.chance(30)})
	*s.slot = m.read(ref)
	at := s.holder
	for at.holder != nil && (at.isLoopControl() || m.chance(35)) {
		at = at.holder
	}
	other := assign(ref, m.expression(n.Type, m.Intn(2)))
	switch m.Intn(3) {
	case 0:
		at.insert(statement(If, m.condition(1), block(other), block()))
		at.insert(assign(ref, n))
	case 1:
		at.insert(assign(ref, n))
		m.anyGap().insert(other)
	default:
		m.anyGap().insert(assign(ref, n))
	}
}

func isComputed(s *site) bool { return isExpression(s) && len(s.node().Kids) > 0 }

// computeEarly moves an expression away from its use: before other statements, a test or a loop.
func (m *mutation) computeEarly(s *site) {
	n, at := s.node(), s.holder
	for at.holder != nil && (at.isLoopControl() || m.chance(70)) {
		at = at.holder
	}
	ref := m.declare(Variable{Type: n.Type, Init: null(n.Type)})
	*s.slot = m.read(ref)
	at.block.Kids = slices.Insert(at.block.Kids, max(0, at.index-pick.One(m, 0, 0, 1, 2)), assign(ref, n))
}

// routeThroughMemory has an operand loaded from a new object, which is changed somewhere, most often just after.
func (m *mutation) routeThroughMemory(s *site) {
	t := pick.One(m, Array, Array, Map, Box)
	if !m.allows(typeFeatures[t]) {
		return
	}
	first := number(pick.Small(m))
	if s.node().Const.Type == mir.TypeInt {
		first = s.node()
	}
	ref := m.declare(Variable{Type: t, Init: &Node{Kind: New, Type: t, Kids: []*Node{first}}})
	load := method(Int, "get", m.read(ref), number(0))
	if t == Box {
		load = &Node{Kind: GetField, Type: Int, Name: fields[0].name, Kids: []*Node{m.read(ref)}}
	}
	value := pick.One(m, m.atom(Int), apply(mir.Add, load.clone(), number(1)))
	store := method(None, "set", m.read(ref), number(0), value)
	switch {
	case t == Box:
		store = &Node{Kind: SetField, Name: fields[0].name, Kids: []*Node{m.read(ref), value}}
	case t == Map:
		m.Variables[ref].Init.Kids = []*Node{number(0), first}
	case m.chance(40):
		load, store = method(Int, "length", m.read(ref)), method(None, "push", m.read(ref), m.leaf(Int))
	}
	*s.slot = load
	switch holder := s.holder; {
	case holder.slot == nil || holder.isLoopControl() || m.chance(35):
		m.anyGap().insert(store)
	case holder.node().Kind.isLoop():
		body := holder.node().Kids[2]
		body.Kids = append(body.Kids, store)
	default:
		holder.block.Kids = slices.Insert(holder.block.Kids, holder.index+1, store)
	}
}

// routeThroughShelf has an array loaded from another, which holds it.
func (m *mutation) routeThroughShelf(s *site) {
	if !m.allows(typeFeatures[Shelf]) {
		return
	}
	shelf := m.declare(Variable{Type: Shelf, Init: &Node{Kind: New, Type: Shelf}})
	m.Body.Kids = slices.Insert(slices.Clip(m.Body.Kids), 0, method(None, "push", m.read(shelf), s.node().clone()))
	*s.node() = *method(Array, "get", m.read(shelf), number(0))
}

// repeatExpression computes the same again somewhere else, or shares the one result with another use.
func (m *mutation) repeatExpression(s *site) {
	n := s.node()
	if len(n.Kids) > 0 && !s.holder.isLoopControl() && m.chance(40) {
		ref := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type)})
		*s.slot = m.read(ref)
		s.holder.insert(assign(ref, n))
		n = m.read(ref)
	}
	m.enter(m.anyGap()).insert(m.use(n.clone()))
}

func isOperation(s *site) bool { return isExpression(s) && s.node().Kind == Apply }

// applyAgain makes one or two operations again, on their own result.
func (m *mutation) applyAgain(s *site) {
	n := s.node()
	again := n.clone()
	inner := again
	if inner.Kids[0].Kind == Apply && m.chance(60) {
		inner = inner.Kids[0]
	}
	if inner.Kids[0].Type != n.Type {
		return
	}
	if m.chance(50) {
		m.tweakBelow(again)
	}
	if len(inner.Kids) > 0 {
		inner.Kids[0], *s.slot = n, again
	}
}
