package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// maker draws the parts of one function. It draws on what the function has
// already, because a rewrite needs the same variable, constant or expression twice.
type maker struct {
	pick.Source
	options  gen.Options
	program  *Program
	position int
	*Function

	usable   []*production
	made     []*Node // the expressions and stores so far
	palette  []mir.Const
	written  map[int]bool  // the variables that are assigned so far
	counters []int         // those of the loops round this place
	bounds   map[int]*Node // what each counter is compared with
	depth    int           // the number of those loops
	// plain keeps loops to the form that a textbook has, and that most rewrites of loops ask for.
	plain bool
}

func newMaker(source pick.Source, options gen.Options, program *Program, position int) *maker {
	m := &maker{Source: source, options: options, program: program, position: position, Function: program.Functions[position], written: map[int]bool{}, bounds: map[int]*Node{}}
	m.walk(func(n *Node) {
		if n.Kind == Literal {
			m.palette = append(m.palette, n.Const)
		}
		if n.Kind.isLoop() && len(n.Kids[1].Kids) == 2 && n.Kids[1].Kids[0].Kind == Read {
			m.bounds[n.Kids[1].Kids[0].Ref] = n.Kids[1].Kids[1]
		}
		m.noteWritten(n)
	})
	m.Body.walk(m.remember)
	m.Result.walk(m.remember)
	m.listUsable()
	return m
}

// listUsable keeps the productions that the options allow, on the types that the function has.
func (m *maker) listUsable() {
	has := [numTypes]bool{None: true, Int: true, Bool: true}
	for _, v := range m.Variables {
		has[v.Type] = true
	}
	lacks := func(t Type) bool { return t < numTypes && !has[t] }
	m.usable = make([]*production, 0, len(productions)/2)
	for i := range productions {
		p := &productions[i]
		if m.allows(p.needs) && !lacks(p.gives) && !slices.ContainsFunc(p.takes, lacks) {
			m.usable = append(m.usable, p)
		}
	}
}

func (m *maker) allows(features gen.Features) bool { return m.options.Allows(features) }

// isQuiet reports whether nothing should be printed here.
func (m *maker) isQuiet() bool { return m.plain && m.depth > 0 }

func (m *maker) chance(percent int) bool { return pick.Chance(m, percent) }

func (m *maker) remember(n *Node) {
	if len(n.Kids) > 0 && (n.Type != None || n.Kind == Method || n.Kind == SetField) {
		m.made = append(m.made, n)
	}
}

func (m *maker) noteWritten(n *Node) {
	if n.Kind == Assign {
		m.written[n.Ref] = true
	}
}

// recall returns a copy of something that the function has, or nil.
func (m *maker) recall(match func(*Node) bool) *Node {
	n, _ := pick.Weighted(m, m.made, func(n *Node) int { return weightIf(match(n), nearness(n)) })
	return n.clone()
}

func weightIf(holds bool, weight int) int {
	if holds {
		return weight
	}
	return 0
}

// variable returns one of that type, or -1. Counters are left to their loops.
func (m *maker) variable(t Type) int {
	chosen, seen := -1, 0
	for ref, v := range m.Variables {
		if v.Type != t || v.Counter {
			continue
		}
		seen++
		if m.Intn(seen) == 0 {
			chosen = ref
		}
	}
	return chosen
}

func (m *maker) read(ref int) *Node { return &Node{Kind: Read, Type: m.Variables[ref].Type, Ref: ref} }

func (m *maker) declare(v Variable) int {
	m.Variables = append(m.Variables, v)
	return len(m.Variables) - 1
}

// constant returns an expression that reads no variable.
func (m *maker) constant(t Type) *Node {
	switch {
	case t.isReference():
		return m.fresh(t, m.constant)
	case t == Bool && !m.allows(gen.BoolConstants):
		return apply(mir.Eq, number(0), number(int64(m.Intn(2))))
	}
	c := pick.Const(m, mirTypes[t])
	old, hasOld := pick.Weighted(m, m.palette, func(old mir.Const) int { return weightIf(old.Type == c.Type, 1) })
	switch {
	case hasOld && m.chance(35):
		c = old
	case hasOld && m.chance(10):
		c = pick.Other(m, old)
	case t == Int && len(m.options.Ints) > 0 && m.chance(20):
		c = mir.Int(pick.One(m, m.options.Ints...))
	case t == Text && len(m.options.Strings) > 0 && m.chance(20):
		c = mir.String(pick.One(m, m.options.Strings...))
	}
	m.palette = append(m.palette, c)
	return literal(c)
}

// fresh returns a new reference, whose contents come from element.
func (m *maker) fresh(t Type, element func(Type) *Node) *Node {
	n := &Node{Kind: New, Type: t}
	count := pick.One(m, 0, 1, 2, 2, 3, 3, 4)
	if t == Array && m.position == 0 && m.chance(20) { // an input, for a loop with a stride or an offset
		count += 3
	}
	switch t {
	case Box:
		n.Kids = []*Node{element(Int), element(Int), null(Box), null(Array)}
		if m.program.hasOverride() && m.chance(35) {
			n.Name = otherClass
		}
		if m.allows(gen.Aliasing) {
			n.Kids[2] = &Node{Kind: New, Type: Box, Kids: []*Node{element(Int), element(Int)}}
		}
		if m.allows(gen.Aliasing | gen.Arrays) {
			n.Kids[3] = &Node{Kind: New, Type: Array, Kids: []*Node{element(Int)}}
		}
	case Shelf:
		n.Kids = []*Node{element(Array), element(Array)}[:1+count%2]
	case Map:
		for i := range count / 2 {
			n.Kids = append(n.Kids, number(int64(i)), element(Int))
		}
	default:
		for range count {
			n.Kids = append(n.Kids, element(Int))
		}
	}
	return n
}

func (p *Program) hasOverride() bool {
	return slices.ContainsFunc(p.Functions, func(f *Function) bool { return f.Overrides != 0 })
}

// leaf returns a variable if there is one.
func (m *maker) leaf(t Type) *Node {
	if t == Int && len(m.counters) > 0 && m.chance(40) {
		return m.read(pick.One(m, m.counters...))
	}
	ref := m.variable(t)
	if ref >= 0 && m.Variables[ref].Init != nil && !m.written[ref] {
		ref = m.variable(t) // this one is still a constant, of which there are enough
	}
	switch {
	case ref >= 0:
		return m.read(ref)
	case t == Bool:
		return m.comparison()
	}
	return m.constant(t)
}

func (m *maker) atom(t Type) *Node {
	if !t.isReference() && t != Bool && m.chance(50) {
		return m.constant(t)
	}
	return m.leaf(t)
}

func (m *maker) comparison() *Node {
	n := apply(pick.One(m, mir.Lt, mir.Le, mir.Gt, mir.Ge, mir.Eq, mir.Ne), m.leaf(Int), m.atom(Int))
	m.remember(n)
	return n
}

// expression returns one with operators to that depth.
func (m *maker) expression(t Type, depth int) *Node {
	switch t {
	case index:
		return m.place()
	case key:
		return m.key()
	case condition:
		return m.condition(depth)
	default:
	}
	if depth <= 0 {
		return m.leaf(t)
	}
	if m.chance(18) {
		echo := m.echo(t)
		if echo != nil {
			return echo
		}
	}
	if m.chance(25) {
		called := m.call(t)
		if called != nil {
			return called
		}
	}
	if t == Int && len(m.counters) > 0 && m.chance(6*len(m.counters)) {
		return m.linear()
	}
	if t.isReference() && m.chance(70) {
		return pick.One(m, m.leaf(t), m.leaf(t), m.fresh(t, m.content))
	}
	p, ok := pick.Weighted(m, m.usable, func(p *production) int { return weightIf(p.gives == t, p.weight) })
	if !ok {
		return m.leaf(t)
	}
	return m.produce(p, depth)
}

// content returns something to put in a new object, which is often loaded from another.
func (m *maker) content(t Type) *Node {
	load := m.recall(func(n *Node) bool { return n.Type == t && n.isAccess() })
	if load != nil && m.chance(40) {
		return load
	}
	return m.atom(t)
}

// echo repeats an expression of the function, half of the time with one change.
func (m *maker) echo(t Type) *Node {
	n := m.recall(func(n *Node) bool { return n.Type == t })
	if n != nil && m.chance(50) {
		m.tweakBelow(n)
	}
	return n
}

func (m *maker) produce(p *production, depth int) *Node {
	n := &Node{Kind: p.kind, Type: p.gives, Operator: p.operator, Name: p.name, Kids: make([]*Node, len(p.takes))}
	for i, t := range p.takes {
		switch {
		case t.isReference() && m.chance(92):
			n.Kids[i] = m.holder(t)
		case i == 0 && t < numTypes && m.chance(8):
			n.Kids[i] = m.constant(t)
		case i == 0 || t > numTypes || m.chance(20) || p.gives == None && m.chance(40):
			n.Kids[i] = m.expression(t, depth-1)
		default:
			n.Kids[i] = m.atom(t)
		}
	}
	m.relate(n)
	m.remember(n)
	return n
}

// relate often makes a node's operands share their parts, as those of an idiom do.
func (m *maker) relate(n *Node) {
	m.idiomatize(n)
	first := n.Kids[0]
	switch {
	case n.Kind == Select || n.Kind == Choose:
		if len(first.Kids) == 2 && first.Kids[0].Type == n.Type && first.Kids[1].Type == n.Type && m.chance(50) {
			side := m.Intn(2)
			n.Kids[1], n.Kids[2] = first.Kids[side].clone(), first.Kids[1-side].clone()
			if m.chance(40) {
				n.Kids[1+m.Intn(2)] = m.wrap(first.Kids[0].clone(), n.Type)
			}
		}
	case len(n.Kids) != 2 || n.Kind == Method || n.Kind == SetField || first.Type != n.Kids[1].Type:
	case first.Kind == Apply && len(first.Kids) == 2 && m.chance(weightIf(first.Type == Bool, 50)+15):
		n.Kids[1] = m.sibling(first)
	case first.Kind == Apply && first.Kids[0].Type == first.Type && m.chance(25):
		n.Kids[1] = pick.One(m, first.Kids...).clone()
		if n.Kids[1].Type != first.Type {
			n.Kids[1] = first.Kids[0].clone()
		}
	case first.Kind == Read && m.chance(8):
		n.Kids[1] = first.clone()
	case m.chance(15):
		n.Kids[0], n.Kids[1] = n.Kids[1], first
	}
}

// sibling returns an operation on the first operand of a binary one.
func (m *maker) sibling(of *Node) *Node {
	n := of.clone()
	if m.chance(pick.One(m, 30, 100)) {
		m.tweak(n)
	}
	if n.Kids[1].Kind == Literal || m.chance(70) {
		n.Kids[1] = m.atom(n.Kids[1].Type)
	}
	if of.Kids[1].Kind == Literal && m.chance(70) {
		n.Kids[1] = m.constant(of.Kids[1].Type)
	}
	return n
}

// wrap returns an expression that has n as an operand, and gives that type, or any for None.
// All operators are as likely as each other here, but for that of n and its inverse.
func (m *maker) wrap(n *Node, gives Type) *Node {
	p, ok := pick.Weighted(m, m.usable, func(p *production) int {
		fits := p.gives != None && (gives == None || p.gives == gives) && slices.Contains(p.takes, n.Type)
		return weightIf(fits, min(p.weight, 7)+weightIf(p.gives == n.Type && p.kind == Apply, 5)+weightIf(n.isAkinTo(p), 20))
	})
	if !ok {
		return n
	}
	outer := &Node{Kind: p.kind, Type: p.gives, Operator: p.operator, Name: p.name}
	for _, t := range p.takes {
		if t > numTypes {
			outer.Kids = append(outer.Kids, m.expression(t, 0))
		} else {
			outer.Kids = append(outer.Kids, m.atom(t))
		}
	}
	at := slices.Index(p.takes, n.Type)
	outer.Kids[at] = n
	if at == 0 {
		m.relate(outer)
	}
	m.remember(outer)
	return outer
}

// chain returns some operators in a row, each on the result of the last. Most keep its type,
// and have a constant for their other operand, as most rules of algebra are about those.
func (m *maker) chain() *Node {
	n := m.leaf(m.scalarType())
	for range pick.One(m, 1, 2, 2, 2, 3, 3, 3, 4) {
		if m.chance(85) {
			n = m.operate(n)
		} else {
			n = m.wrap(n, None)
		}
	}
	if m.chance(30) {
		n = m.wrap(n, Bool)
	}
	return n
}

// operate applies an operator that keeps the type of n.
func (m *maker) operate(n *Node) *Node {
	p, ok := pick.Weighted(m, m.usable, func(p *production) int {
		fits := p.kind == Apply && p.gives == n.Type && p.takes[0] == n.Type && p.takes[len(p.takes)-1] == n.Type
		return weightIf(fits, 2+weightIf(n.isAkinTo(p), 3))
	})
	if !ok || n.Type == Text {
		return m.wrap(n, n.Type)
	}
	outer := apply(p.operator, n)
	if len(p.takes) == 2 {
		outer.Kids = append(outer.Kids, pick.One(m, m.constant(n.Type), m.atom(n.Type)))
	}
	m.relate(outer)
	m.remember(outer)
	return outer
}

func (m *maker) scalarType() Type {
	v, _ := pick.Weighted(m, m.Variables, func(v Variable) int {
		return weightIf(v.Type == Int && !v.Counter, 1) + weightIf(v.Type == Float || v.Type == Text, 3)
	})
	return max(v.Type, Int)
}

// condition is most often a comparison, but may be any scalar.
func (m *maker) condition(depth int) *Node {
	switch m.Intn(10) {
	case 0:
		return m.expression(m.scalarType(), m.Intn(2))
	case 1, 2:
		echo := m.echo(Bool)
		if echo != nil {
			return echo
		}
	case 3, 4:
		return m.leaf(Bool)
	case 5:
		if m.allows(gen.Mixed) && m.chance(50) {
			return m.nullTest()
		}
	}
	return m.expression(Bool, 1+m.Intn(max(depth, 1)))
}

// nullTest often guards a use of what it tests.
func (m *maker) nullTest() *Node {
	v, found := pick.Weighted(m, m.Variables, func(v Variable) int { return weightIf(v.Type.isReference(), 1) })
	if !found {
		return m.comparison()
	}
	tested := m.leaf(v.Type)
	if m.chance(30) {
		tested = m.wrap(tested, Int)
	}
	test := apply(pick.One(m, mir.Ne, mir.Ne, mir.Eq), tested, null(tested.Type))
	if m.chance(40) {
		return test
	}
	return &Node{Kind: AndAlso, Type: Bool, Kids: []*Node{test, m.wrap(m.wrap(tested.clone(), Int), Bool)}}
}

// place returns an index.
func (m *maker) place() *Node {
	base := m.leaf(Int)
	if len(m.counters) > 0 && m.chance(70) {
		base = m.read(pick.One(m, m.counters...))
	}
	if m.depth > 1 && len(m.counters) > 0 && m.chance(25) {
		return m.linear()
	}
	if m.isQuiet() && m.chance(35) {
		return apply(pick.One(m, mir.Add, mir.Add, mir.Sub), base, number(pick.One[int64](m, 1, 1, 1, 2)))
	}
	switch m.Intn(12) {
	case 0, 1, 2, 3:
		return number(pick.One[int64](m, 0, 0, 0, 1, 1, 2))
	case 4:
		return apply(pick.One(m, mir.Add, mir.Sub), base, number(1))
	case 5:
		return m.wrap(base, Int)
	case 6, 7:
		access := m.recall(func(n *Node) bool { return n.Kind == Method && len(n.Kids) > 1 && n.Kids[1].Type == Int })
		if access != nil {
			return access.Kids[1]
		}
	}
	return base
}

func (m *maker) key() *Node {
	switch {
	case m.variable(Text) >= 0 && m.chance(40):
		return m.expression(Text, m.Intn(2))
	case m.allows(gen.Strings) && m.chance(20):
		return literal(mir.String(pick.One(m, "a", "a", "b", "0", "1")))
	}
	return m.place()
}

// call returns a call of a later function that gives that type, or any for None. It is nil if there is none.
func (m *maker) call(t Type) *Node {
	first := max(m.position+1, 2)
	if first >= len(m.program.Functions) {
		return nil
	}
	callee := first + m.Intn(len(m.program.Functions)-first)
	if t != None && m.program.Functions[callee].Result.Type != t || m.program.Functions[callee].Overrides != 0 {
		return nil
	}
	n := m.callOf(callee, m.atom)
	m.remember(n)
	return n
}

func (m *maker) callOf(position int, argument func(Type) *Node) *Node {
	callee := m.program.Functions[position]
	n := &Node{Kind: Call, Type: callee.Result.Type, Ref: position}
	for _, ref := range callee.parameters() {
		n.Kids = append(n.Kids, argument(callee.Variables[ref].Type))
	}
	return n
}
