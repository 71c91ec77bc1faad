package tree

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// statements returns a block, in which ifs and loops nest to that depth at most.
func (m *maker) statements(count, nesting int) *Node {
	made := block()
	for range count {
		if len(made.Kids) > 0 && m.chance(15) {
			again := pick.One(m, made.Kids...).clone()
			m.tweakBelow(again)
			made.Kids = append(made.Kids, again)
			continue
		}
		next := m.statement(nesting)
		next.walk(m.noteWritten)
		made.Kids = append(made.Kids, next)
	}
	return made
}

func (m *maker) few() int { return pick.One(m, 1, 1, 1, 2, 2, 3) }

func (m *maker) statement(nesting int) *Node {
	switch {
	case nesting > 0 && m.mayLoop() && m.chance(30-10*min(m.depth, 2)):
		return m.loop(func() *Node { return m.loopBody(nesting - 1) })
	case nesting > 0 && m.chance(30):
		return m.ifElse(nesting - 1)
	}
	return m.simple()
}

func (m *maker) mayLoop() bool { return m.depth < cmp.Or(m.options.Depth, gen.MaxDepth) }

func (m *maker) loopBody(nesting int) *Node {
	if m.depth == 1 && m.mayLoop() && m.chance(22) {
		return block(m.loop(func() *Node { return m.statements(m.few(), 0) }))
	}
	return m.carrying(m.statements(m.few(), nesting))
}

// carrying often makes a loop's body depend on the trip before.
func (m *maker) carrying(body *Node) *Node {
	switch {
	case m.plain:
	case m.chance(18):
		m.carry(body)
	case m.chance(12):
		m.lookBack(body)
	case m.chance(12):
		m.flagFirstTrip(body)
	}
	return body
}

// flagFirstTrip has a loop's body do something else on its first trip, by a flag that it then turns over.
func (m *maker) flagFirstTrip(body *Node) {
	first := int64(m.Intn(2))
	flag := m.declare(Variable{Type: Int, Init: number(first)})
	choice := &Node{Kind: pick.One(m, Select, Select, Choose), Type: Int, Kids: []*Node{m.read(flag), m.atom(Int), m.expression(Int, m.Intn(2))}}
	use := m.use(pick.One(m, choice, m.operate(m.read(flag))))
	body.Kids = slices.Insert(body.Kids, m.Intn(len(body.Kids)+1), use)
	body.Kids = append(body.Kids, assign(flag, number(1-first)))
}

// lookBack has a loop's body use what one of its expressions gave on the trip before.
func (m *maker) lookBack(body *Node) {
	var computed []*Node
	body.walk(func(n *Node) {
		if n.Type == Int && n.Kind != Literal {
			computed = append(computed, n)
		}
	})
	if len(computed) == 0 {
		return
	}
	now := pick.One(m, computed...)
	current, previous := m.declare(Variable{Type: Int, Init: number(0)}), m.declare(Variable{Type: Int, Init: m.constant(Int)})
	first := assign(current, now.clone())
	*now = *m.read(current)
	use := m.use(m.wrap(m.read(previous), pick.One(m, None, Bool)))
	if m.chance(40) {
		use = statement(If, m.wrap(m.read(current), Bool), block(use), block())
	}
	body.Kids = slices.Concat([]*Node{first}, body.Kids, []*Node{use, assign(previous, m.read(current))})
}

// carry gives a variable another value on all trips but the first.
func (m *maker) carry(body *Node) {
	ref := m.Intn(len(m.Variables))
	v := m.Variables[ref]
	if v.Counter || v.Type.isReference() && !m.allows(gen.Aliasing) {
		return
	}
	if !body.has(func(n *Node) bool { return n.Kind == Read && n.Ref == ref }) {
		body.Kids = slices.Insert(body.Kids, 0, m.use(m.wrap(m.read(ref), None)))
	}
	next := pick.One(m, m.atom(v.Type), m.constant(v.Type), m.leaf(v.Type))
	if v.Type == Int && m.chance(30) {
		next = number(pick.Small(m))
	}
	body.Kids = append(body.Kids, assign(ref, next))
}

// simple returns a statement that holds no others.
func (m *maker) simple() *Node {
	if m.chance(50) {
		store := m.store()
		if store != nil {
			return store
		}
	}
	if m.chance(25) {
		called := m.call(None)
		if called != nil {
			return m.use(called)
		}
	}
	if m.chance(6) {
		made := m.allocation()
		if made != nil {
			return made
		}
	}
	if m.depth > 0 && m.chance(10) {
		return m.keepIf()
	}
	switch m.Intn(21) {
	case 20:
		return m.guarded()
	case 0, 1, 2, 3:
		return m.use(m.chain())
	case 4, 5, 6:
		return m.use(m.expression(m.scalarType(), 1+m.Intn(2)))
	case 7:
		if !m.isQuiet() {
			return statement(Print, m.leaf(m.scalarType()))
		}
	case 8, 9, 10, 11:
		return m.accumulate(m.expression(m.scalarType(), m.Intn(2)))
	case 13:
		return m.adjustment()
	case 12:
		if m.depth > 0 {
			return m.accumulate(m.leaf(Int))
		}
	}
	return m.assignment()
}

// allocation gives a variable a new object, or is nil if none holds one.
func (m *maker) allocation() *Node {
	ref := m.variable(pick.One(m, Array, Box, Box, Map))
	if ref < 0 || !m.allows(gen.Aliasing) {
		return nil
	}
	return assign(ref, m.fresh(m.Variables[ref].Type, m.content))
}

// adjustment computes a value and then corrects it under a condition, as clamping, rounding and wrapping do.
func (m *maker) adjustment() *Node {
	first := m.wrap(m.leaf(Int), Int)
	if len(first.Kids) == 0 { // a counter that is no int has no such operation
		return m.use(first)
	}
	ref := m.declare(Variable{Type: Int, Init: number(0)})
	part := func() *Node {
		n := pick.One(m, first.Kids...)
		if n.Type != Int {
			return m.atom(Int)
		}
		return n.clone()
	}
	tested := pick.One(m, m.read(ref), m.read(ref), part())
	cond := apply(pick.One(m, mir.Lt, mir.Lt, mir.Gt, mir.Ge, mir.Eq), tested, pick.One(m, number(0), number(0), part()))
	corrected := pick.One(m, apply(pick.One(m, mir.Add, mir.Sub), m.read(ref), part()), m.wrap(m.read(ref), Int), part())
	choice := &Node{Kind: pick.One(m, Select, Choose), Type: Int, Kids: []*Node{cond, corrected, m.read(ref)}}
	return block(assign(ref, first), m.use(choice))
}

func (m *maker) store() *Node {
	p, ok := pick.Weighted(m, m.usable, func(p *production) int { return weightIf(p.gives == None, p.weight) })
	if !ok {
		return nil
	}
	if m.chance(30) {
		conflict := m.conflict()
		if conflict != nil {
			return conflict
		}
	}
	made := m.produce(p, 2)
	if m.chance(30 + 10*m.depth) {
		m.feedBack(made)
	}
	return made
}

// conflict returns a load or a store at a place that the function uses, perhaps under another name; or nil.
func (m *maker) conflict() *Node {
	access := m.recall((*Node).isAccess)
	if access == nil {
		return nil
	}
	holder := access.Kids[0].Type
	if holder != Box && m.allows(gen.Strings) && m.chance(8) { // the text of a collection reads all of it
		text := apply(mir.Add, literal(mir.String("")), access.Kids[0])
		return assign(m.declare(Variable{Type: Text, Init: literal(mir.String("")), Shown: true}), text)
	}
	p, ok := pick.Weighted(m, m.usable, func(p *production) int {
		return weightIf(p.takes[0] == holder && p.name != "", p.weight)
	})
	if !ok {
		return nil
	}
	n := m.produce(p, 1)
	if m.chance(75) {
		n.Kids[0] = access.Kids[0]
	}
	if len(p.takes) > 1 && p.takes[1] > numTypes && len(access.Kids) > 1 && m.chance(70) {
		n.Kids[1] = access.Kids[1]
	}
	if n.Type == None {
		return n
	}
	if m.chance(50) && !m.isQuiet() {
		return statement(Print, n) // which takes a missing element too
	}
	return m.use(n)
}

// use returns a statement that does something with a value, or now and then nothing.
func (m *maker) use(value *Node) *Node {
	ref := m.variable(value.Type)
	switch {
	case m.chance(5):
		return statement(Discard, value)
	case value.Type == Bool && m.chance(40):
		return statement(If, value, block(m.assignment()), block())
	case ref < 0 || m.chance(40) && !m.isQuiet() || value.Type.isReference() && !m.allows(gen.Aliasing):
		return statement(Print, value)
	case m.depth > 0 && m.chance(60):
		return m.accumulate(value)
	}
	return assign(ref, value)
}

// accumulate folds a value into a variable, often so that the order of the values matters.
func (m *maker) accumulate(value *Node) *Node {
	ref := m.variable(value.Type)
	if ref < 0 || value.Type.isReference() || value.Type == Bool {
		return statement(Print, value)
	}
	sum := apply(mir.Add, m.read(ref), value)
	switch {
	case value.Type == Int && m.chance(30):
		sum.Kids[0] = apply(mir.Mul, sum.Kids[0], number(3))
	case m.chance(30):
		m.tweak(sum)
	}
	return assign(ref, sum)
}

func (m *maker) assignment() *Node {
	ref, ok := pick.Position(m, len(m.Variables), func(ref int) int {
		v := m.Variables[ref]
		if v.Type.isReference() {
			return weightIf(m.allows(gen.Aliasing), 2)
		}
		return weightIf(!v.Counter, 3) + weightIf(!v.Counter && v.Init != nil, 3)
	})
	if !ok {
		return statement(Print, m.leaf(Int))
	}
	t := m.Variables[ref].Type
	other := m.variable(t)
	switch {
	case other != ref && m.chance(15):
		return &Node{Kind: Swap, Ref: ref, Kids: []*Node{m.read(other)}}
	case m.allows(gen.Mixed) && m.chance(3):
		return assign(ref, m.atom(pick.One(m, m.Variables...).Type))
	case m.chance(30):
		return assign(ref, m.atom(t))
	}
	return assign(ref, m.expression(t, 1+m.Intn(2)))
}

func (m *maker) ifElse(nesting int) *Node {
	cond := m.condition(2)
	if m.allows(gen.Jumps) && m.chance(12+weightIf(m.depth > 0, 25)) {
		return statement(If, cond, block(m.jump()), block())
	}
	then, otherwise := m.statements(pick.One(m, 1, 1, 1, 2), nesting), block()
	if m.chance(25) {
		then = block(m.consequence(cond))
	}
	switch m.Intn(10) {
	case 0, 1, 2:
		otherwise = then.clone()
		m.tweakBelow(otherwise)
	case 3, 4:
		otherwise = m.statements(1, nesting)
	case 5:
		otherwise = m.cases(cond, then, m.few())
	}
	made := statement(If, cond, then, otherwise)
	if then.Kids[0].Kind != Assign || !m.chance(50) {
		return made
	}
	// What an if has chosen is often tested or worked on next.
	chosen := m.read(then.Kids[0].Ref)
	if m.chance(70) {
		chosen = m.wrap(chosen, None)
	}
	if chosen.Type.isReference() || m.chance(50) {
		return block(made, m.use(chosen))
	}
	if chosen.Type != Bool && m.chance(60) {
		chosen = m.wrap(chosen, Bool)
	}
	return block(made, statement(If, chosen, block(m.simple()), block()))
}

// cases returns that many more tests like cond, as a switch has.
func (m *maker) cases(cond, like *Node, count int) *Node {
	arm := like.clone()
	m.tweakBelow(arm)
	if count == 0 || cond.Kind != Apply || len(cond.Kids) != 2 {
		return arm
	}
	next := m.sibling(cond)
	if cond.Kids[1].Const.Type == mir.TypeInt && m.chance(60) {
		next = apply(cond.Operator, cond.Kids[0].clone(), number(cond.Kids[1].Const.Bits+1))
	}
	return block(statement(If, next, arm, m.cases(next, like, count-1)))
}

func (m *maker) jump() *Node {
	if m.depth > 0 && m.chance(80) {
		return statement(pick.One(m, Break, Break, Continue))
	}
	return statement(Return, m.atom(m.Result.Type))
}
