package tree

import (
	"math"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// mutator changes a function at a site that it fits.
type mutator struct {
	weight int
	fits   func(*site) bool
	change func(*mutation, *site)
}

// mutation is a maker that may also take from another program.
type mutation struct {
	*maker
	donor *Program
}

func isGap(s *site) bool { return s.block != nil && !s.isLoopControl() }

func isNode(s *site) bool { return s.slot != nil && s.node().Kind != Block }

func isInt(s *site) bool { return isExpression(s) && s.node().Type == Int }

func isCondition(s *site) bool { return s.isTested }

func isLiteral(s *site) bool { return s.slot != nil && s.node().Kind == Literal }

func isLoop(s *site) bool { return s.slot != nil && s.node().Kind.isLoop() }

var mutators = []mutator{
	{16, isNode, func(m *mutation, s *site) { m.tweak(s.node()) }},
	{9, isExpression, (*mutation).replaceExpression},
	{9, isExpression, func(m *mutation, s *site) { *s.slot = m.wrap(s.node(), s.node().Type) }},
	{5, isCondition, (*mutation).recast},
	{3, isExpression, (*mutation).unwrapExpression},
	{6, isExpression, (*mutation).routeThroughVariable},
	{6, isInt, (*mutation).routeThroughMemory},
	{2, isInt, func(m *mutation, s *site) { *s.slot = m.disguised(s.node()) }},
	{5, isExpression, (*mutation).repeatExpression},
	{4, isExpression, (*mutation).outline},
	{10, isExpression, (*mutation).redrawConstants},
	{22, isLiteral, (*mutation).moveToEdges},
	{6, isGap, (*mutation).redrawInputs},
	{12, isGap, func(m *mutation, s *site) { s.insert(m.statement(m.Intn(2))) }},
	{12, isGap, (*mutation).addConflict},
	{3, isGap, (*mutation).addExit},
	{3, isGap, (*mutation).splice},
	{6, isStatement, func(_ *mutation, s *site) { s.remove() }},
	{4, isStatement, (*mutation).duplicate},
	{4, isStatement, (*mutation).move},
	{8, isStatement, (*mutation).wrapStatements},
	{2, isStatement, (*mutation).unwrapStatement},
	{9, isLoop, (*mutation).countToTheEdge},
	{3, isLoop, func(m *mutation, s *site) { m.carry(s.node().Kids[2]) }},
	{3, isLoop, func(m *mutation, s *site) { m.lookBack(s.node().Kids[2]) }},
	{4, isGap, (*mutation).retype},
	{1, isLoop, func(m *mutation, s *site) { m.addSecondEntry(s.node()) }},
	{3, isGap, (*mutation).changeVariable},
	{1, isGap, (*mutation).changeStyle},
}

// Move is one of the mutators.
type Move int

// AnyMove draws one.
func AnyMove(source pick.Source) Move {
	chosen, _ := pick.Weighted(source, indexes(len(mutators)), func(at int) int { return mutators[at].weight })
	return Move(chosen)
}

func indexes(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// Focus steers a mutation.
type Focus struct {
	// Kind is the kind of rewrite near whose marks most changes are made.
	Kind string
	// Trims cuts away much of the rest first.
	Trims bool
	// Moves are made in this order.
	Moves []Move
}

// Mutate returns a copy of the program with a few changes. It may take statements from the donor.
func (p *Program) Mutate(source pick.Source, options gen.Options, focus Focus, donor *Program) *Program {
	mutant := p.clone()
	for _, f := range mutant.Functions {
		f.walk(func(n *Node) { n.near, n.rewrites = slices.Contains(n.rewrites, focus.Kind), nil })
	}
	if focus.Trims {
		mutant.trim(source, options)
	}
	for _, move := range focus.Moves {
		m := &mutation{newMaker(source, options, mutant, mutant.anyFunction(source)), donor}
		at := m.anySite(mutators[move].fits)
		if at != nil {
			mutators[move].change(m, m.enter(at))
		}
	}
	return mutant
}

func isNear(n *Node) bool { return n.near }

// trim cuts away about half of what is not near the rewrite, as a small program is cheaper to send and to vary.
func (p *Program) trim(source pick.Source, options gen.Options) {
	for position := min(1, len(p.Functions)-1); position < len(p.Functions); position++ {
		m := newMaker(source, options, p, position)
		for _, s := range slices.Backward(m.sites()) {
			switch {
			case s.slot == nil || s.node().has(isNear):
			case isStatement(s) && m.chance(50):
				s.remove()
			case isExpression(s) && len(s.node().Kids) > 0 && s.weight == 1 && m.chance(20):
				m.enter(s)
				*s.slot = m.leaf(s.node().Type)
			}
		}
	}
}

// anyFunction returns the position of one that does more than supply inputs.
func (p *Program) anyFunction(source pick.Source) int {
	var positions []int
	for position, s := range p.signatures() {
		if position > 0 && s.name != "" {
			positions = append(positions, position)
		}
	}
	position, _ := pick.Weighted(source, positions, func(position int) int {
		f := p.Functions[position]
		return 1 + weightIf(f.Body.has(isNear) || f.Result.has(isNear), 1)
	})
	return position
}

func (s *site) remove() *Node {
	n := s.node()
	s.block.Kids = slices.Delete(s.block.Kids, s.index, s.index+1)
	return n
}

// tweak makes the least change to a node that it can.
func (m *maker) tweak(n *Node) {
	switch {
	case n.Kind == Literal:
		n.Const = pick.Other(m, n.Const)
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
	case m.allows(gen.Mixed) && !t.isReference() && m.chance(8):
		*s.slot = m.atom(pick.One(m, Int, Bool, m.scalarType()))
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
	switch m.Intn(4) {
	case 0:
		at.insert(statement(If, m.condition(1), block(other), block()))
		at.insert(assign(ref, n))
	case 1:
		at.insert(assign(ref, n))
		m.anyGap().insert(other)
	case 2:
		m.anyGap().insert(assign(ref, n))
	default:
		at.insert(assign(ref, n))
	}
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
		load = &Node{Kind: GetField, Type: Int, Name: fields[0], Kids: []*Node{m.read(ref)}}
	}
	value := pick.One(m, m.atom(Int), apply(mir.Add, load.clone(), number(1)))
	store := method(None, "set", m.read(ref), number(0), value)
	switch {
	case t == Box:
		store = &Node{Kind: SetField, Name: fields[0], Kids: []*Node{m.read(ref), value}}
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

// outline moves an operation, or just a value, behind a call of a new function.
func (m *mutation) outline(s *site) {
	const mostFunctions = 5
	n := s.node()
	if m.position == 0 || len(m.program.Functions) >= mostFunctions {
		return
	}
	callee := &Function{Body: block()}
	call := &Node{Kind: Call, Type: n.Type, Ref: len(m.program.Functions)}
	pass := func(argument *Node) *Node {
		callee.Variables, call.Kids = append(callee.Variables, Variable{Type: argument.Type}), append(call.Kids, argument)
		return &Node{Kind: Read, Type: argument.Type, Ref: len(call.Kids) - 1}
	}
	if len(n.Kids) == 0 || m.chance(30) {
		callee.Result = pass(n)
	} else {
		callee.Result = n
		for i, kid := range n.Kids {
			n.Kids[i] = pass(kid)
		}
	}
	if m.chance(30) {
		callee.Body = block(statement(Print, number(0)))
	}
	m.program.Functions, *s.slot = append(m.program.Functions, callee), call
}

// redrawConstants changes several constants at once: those of one statement, or all with one value.
func (m *mutation) redrawConstants(s *site) {
	root := m.Body
	if s.holder.slot != nil && m.chance(70) {
		root = s.holder.node()
	}
	for root != m.Body && s.holder.holder != nil && m.chance(50) {
		s = s.holder
		root = s.holder.node()
	}
	shift, style := pick.Extreme(m)-pick.Small(m), pick.One(m, 0, 0, 1, 2, 2)
	redrawn := map[mir.Const]mir.Const{}
	root.walk(func(n *Node) {
		if n.Kind != Literal {
			return
		}
		c, known := redrawn[n.Const]
		switch {
		case known && m.chance(50):
		case m.chance(30):
			c = n.Const
		case style == 0 && n.Type == Int:
			c = mir.Int(pick.Extreme(m))
		case style == 1 && n.Type == Int:
			c = mir.Int(n.Const.Bits + shift)
		default:
			c = pick.Other(m, n.Const)
		}
		redrawn[n.Const], n.Const = c, c
	})
}

// moveToEdges gives a few constants, most of them near the rewrite, the values that rules tend to forget.
func (m *mutation) moveToEdges(s *site) {
	for range pick.One(m, 1, 1, 2, 2, 3) {
		n := s.node()
		if n.Const.Type == mir.TypeInt && m.chance(65) {
			n.Const = mir.Int(pick.Edge(m))
		} else {
			n.Const = pick.Other(m, n.Const)
		}
		s = m.anySite(isLiteral)
	}
}

// redrawInputs is for an optimizer that reasons from a function's callers, as other inputs cannot be tried locally then.
func (m *mutation) redrawInputs(*site) {
	other := m.program.WithOtherInputs(m, m.options, nil)
	if other != nil {
		m.program.Functions[0] = other.Functions[0]
	}
}

// countToTheEdge moves a loop's range to the end of int64 that its counter goes towards.
func (m *mutation) countToTheEdge(s *site) {
	loop := s.node()
	start, cond := loop.Kids[0].Kids, loop.Kids[1]
	if len(start) == 0 || start[0].Kind != Assign || start[0].Kids[0].Type != Int || cond.Kind != Apply || len(cond.Kids) != 2 {
		return
	}
	edge, inward := int64(math.MaxInt64), int64(-1)
	if cond.Operator == mir.Gt || cond.Operator == mir.Ge {
		edge, inward = math.MinInt64, 1
	}
	if m.chance(30) {
		cond.Operator = pick.One(m, mir.Lt, mir.Le, mir.Ne)
		if inward > 0 {
			cond.Operator = pick.One(m, mir.Gt, mir.Ge, mir.Ne)
		}
	}
	bound := edge + inward*pick.One[int64](m, 0, 0, 0, 1, 2)
	moveOperand(loop, &start[0].Kids[0], bound+inward*pick.Small(m))
	moveOperand(loop, &cond.Kids[1], bound)
	if m.chance(65) {
		m.limitTrips(loop)
	}
}

// moveOperand makes a loop's start or bound a number, and with it what the body compares with that.
func moveOperand(loop *Node, slot **Node, to int64) {
	old := *slot
	*slot = number(to)
	loop.Kids[2].walk(func(n *Node) {
		for i, kid := range n.Kids {
			isSame := len(kid.Kids) == 0 && kid.Kind == old.Kind && kid.Ref == old.Ref && kid.Const == old.Const
			if isSame && n.Operator.Op() == mir.OpCompare {
				n.Kids[i] = number(to)
			}
		}
	})
}

func (m *mutation) addConflict(s *site) {
	n := m.conflict()
	if n == nil {
		n = m.assignment()
	}
	if m.chance(20) {
		n = statement(If, m.condition(1), block(n), block())
	}
	s.insert(n)
}

func (m *mutation) addExit(s *site) {
	if m.allows(gen.Jumps) {
		s.insert(statement(If, m.condition(1), block(m.jump()), block()))
	}
}

// splice takes a statement from the donor, and gives it variables of this function.
func (m *mutation) splice(s *site) {
	from := &maker{Source: m.Source, Function: m.donor.Functions[m.donor.anyFunction(m)]}
	taken := from.anySite(func(s *site) bool {
		return isStatement(s) && !s.node().has(func(n *Node) bool { return n.Kind == Call })
	})
	if taken == nil {
		return
	}
	refs := map[int]int{}
	n := taken.node().clone()
	n.walk(func(n *Node) {
		n.near, n.rewrites = false, nil
		if !n.namesVariable() {
			return
		}
		v := from.Variables[n.Ref]
		ref, known := refs[n.Ref]
		if !known {
			ref = m.variable(v.Type)
		}
		if !known && (ref < 0 || v.Counter) {
			ref = m.declare(Variable{Type: v.Type, Init: m.constant(v.Type), Shown: !v.Counter, Counter: v.Counter})
		}
		refs[n.Ref], n.Ref = ref, ref
	})
	s.insert(n)
}

func (m *mutation) duplicate(s *site) {
	again := s.node().clone()
	if m.chance(70) {
		again = m.sequel(again)
	}
	if m.chance(50) {
		s = m.anyGap()
	}
	s.insert(again)
}

func (m *mutation) move(s *site) {
	n := s.remove()
	m.anyGap().insert(n)
}

// wrapStatements puts one statement or more into an if or a loop.
func (m *mutation) wrapStatements(s *site) {
	end := s.index + 1 + m.Intn(len(s.block.Kids)-s.index)
	inner := block(slices.Clone(s.block.Kids[s.index:end])...)
	outer := statement(If, m.condition(1), inner, block())
	switch {
	case m.mayLoop() && m.chance(50):
		outer = m.loop(func() *Node { return inner })
	case m.chance(30):
		outer.Kids[2] = inner.clone()
		m.tweakBelow(outer.Kids[2])
	}
	s.block.Kids = slices.Replace(s.block.Kids, s.index, end, outer)
}

func (m *mutation) unwrapStatement(s *site) {
	switch n := s.node(); {
	case n.Kind == If:
		*s.slot = n.Kids[1+m.Intn(2)]
	case n.Kind.isLoop():
		*s.slot = block(n.Kids[0], n.Kids[2])
	}
}

// changeVariable adds a variable, or changes how one starts or whether it is printed.
func (m *mutation) changeVariable(s *site) {
	v := &m.Variables[m.Intn(len(m.Variables))]
	t := pick.One(m, v.Type, v.Type, Type(1+m.Intn(int(Box))))
	switch {
	case m.chance(30):
		v.Shown = !v.Shown
	case v.Init != nil && m.chance(40):
		v.Init = m.constant(v.Type)
	case m.allows(typeFeatures[t]):
		ref := m.declare(Variable{Type: t, Init: m.constant(t), Shown: true})
		m.listUsable()
		if m.position > 0 && m.chance(60) {
			m.makeParameter(ref)
		}
		other := m.anySite(func(s *site) bool { return isExpression(s) && s.node().Type == t })
		if other != nil {
			*other.slot = m.read(ref)
		} else {
			s.insert(m.use(m.wrap(m.read(ref), None)))
		}
	}
}

// makeParameter has the callers pass the first value of the function's last variable.
func (m *mutation) makeParameter(ref int) {
	first := m.Variables[ref].Init
	m.Variables[ref].Init = nil
	for _, f := range m.program.Functions {
		f.walk(func(n *Node) {
			if n.Kind == Call && n.Ref == m.position {
				n.Kids = append(n.Kids, first.clone())
			}
		})
	}
}

// retype makes floats or strings of all the ints in a program that only computes, as many a rule holds for ints alone.
func (m *mutation) retype(*site) {
	t := pick.One(m, Float, Float, Text)
	needsInts := func(n *Node) bool {
		isForInts := n.Kind == Apply && !n.Operator.Takes().Has(mirTypes[t].Set()) && n.Kids[0].Type == Int
		return isForInts || n.Kind == Method || t == Text && n.Kind.isLoop()
	}
	if !m.allows(typeFeatures[t]) || slices.ContainsFunc(m.program.Functions, func(f *Function) bool { return f.Body.has(needsInts) }) {
		return
	}
	for _, f := range m.program.Functions {
		for ref, v := range f.Variables {
			if v.Type == Int {
				f.Variables[ref].Type = t
			}
		}
		f.walk(func(n *Node) {
			switch {
			case n.Const.Type == mir.TypeInt && t == Float:
				n.Const = mir.Float(float64(n.Const.Bits))
			case n.Const.Type == mir.TypeInt:
				n.Const = mir.String(strconv.FormatInt(n.Const.Bits, 10))
			}
			if n.Type == Int {
				n.Type = t
			}
		})
	}
}

func (m *mutation) changeStyle(*site) {
	flag := pick.One(m, &m.program.LocalConstants, &m.program.EmptyArms)
	*flag = !*flag
}
