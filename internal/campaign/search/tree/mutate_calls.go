package tree

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

const mostFunctions = 6

func (m *maker) mayAddFunction() bool {
	return m.allows(gen.Functions) && len(m.program.Functions) < mostFunctions
}

// extract moves a statement and a result into a new function, and returns its call. The variables that they read are its arguments.
func (m *maker) extract(body, result *Node) *Node {
	callee := &Function{Body: block(body.clone()), Result: result.clone()}
	call := &Node{Kind: Call, Type: result.Type, Ref: len(m.program.Functions)}
	callee.walk(func(n *Node) {
		if n.Kind != Read {
			return
		}
		at := slices.IndexFunc(call.Kids, func(argument *Node) bool { return argument.Ref == n.Ref })
		if at < 0 {
			at, call.Kids = len(call.Kids), append(call.Kids, m.read(n.Ref))
			callee.Variables = append(callee.Variables, Variable{Type: m.Variables[n.Ref].Type})
		}
		n.Ref = at
	})
	callee.Variables = append(callee.Variables, Variable{Type: Int, Init: number(0)}) // mutators expect one
	m.program.Functions = append(m.program.Functions, callee)
	return call
}

// isMovable reports whether a statement means the same in another function.
func isMovable(s *site) bool {
	return isStatement(s) && !s.node().has(func(n *Node) bool {
		return n.Kind == Assign || n.Kind == Swap || n.Kind >= Break
	})
}

func (m *mutation) outlineStatement(s *site) {
	if m.mayAddFunction() {
		*s.slot = statement(Discard, m.extract(s.node(), number(0)))
	}
}

// outline moves an expression, its last operation or just its value behind a call of a new function.
func (m *mutation) outline(s *site) {
	if !m.mayAddFunction() {
		return
	}
	n, body := s.node().clone(), block()
	if m.chance(20) {
		body = statement(Print, number(0))
	}
	if len(n.Kids) > 0 && m.chance(30) {
		*s.slot = m.extract(body, n)
		return
	}
	callee := &Function{Body: block(body)}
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
	if m.chance(25) {
		callee.add(statement(If, pass(m.condition(1)), block(statement(Return, m.constant(n.Type))), block()))
	}
	m.program.Functions, *s.slot = append(m.program.Functions, callee), call
	if m.chance(20) {
		m.dispatch(call)
	}
}

// computeWithEffect has a value come from a call that also loads or stores at a place that the function uses.
func (m *mutation) computeWithEffect(s *site) {
	effect := cmp.Or(m.conflict(), m.firstStore())
	if effect != nil && m.mayAddFunction() && isMovable(&site{slot: &effect, block: m.Body}) {
		*s.slot = m.extract(effect, s.node())
	}
}

// callItself makes the function recursive: to a depth that a new parameter gives, or while something holds.
func (m *mutation) callItself(s *site) {
	if m.position == 0 || !m.allows(gen.Recursion) || m.Overrides != 0 {
		return
	}
	depth := -1
	if m.chance(50) {
		depth = m.declare(Variable{Type: Int, Init: number(pick.One[int64](m, 1, 1, 2)), Counter: true})
		m.makeParameter(depth)
	}
	test, again := m.condition(1), m.callOfItself()
	if depth >= 0 {
		test = pick.One(m, m.read(depth), apply(mir.Gt, m.read(depth), number(0)))
		again.Kids[len(again.Kids)-1] = apply(mir.Sub, m.read(depth), number(1))
	}
	use := pick.One(m, statement(Return, again), statement(Discard, again), m.use(again))
	s.insert(statement(If, test, block(use), block()))
}

// callOfItself passes on some parameters as they are, some in the place of others, and for the rest anything.
func (m *maker) callOfItself() *Node {
	again := m.callOf(m.position, func(t Type) *Node { return pick.One(m, m.leaf(t), m.atom(t), m.constant(t), m.expression(t, 1)) })
	parameters := m.parameters()
	for i, ref := range parameters {
		if m.chance(50) {
			again.Kids[i] = m.read(pick.One(m, ref, ref, m.parameterLike(ref)))
		}
	}
	if len(parameters) == 0 || m.chance(70) {
		return again
	}
	for i, ref := range parameters[1:] { // each argument moves up a place, as in Euclid's and Fibonacci's recursions
		t := again.Kids[i].Type
		if m.Variables[ref].Type == t {
			again.Kids[i], again.Kids[i+1] = m.read(ref), pick.One(m, m.wrap(m.read(ref), t), m.constant(t))
		}
	}
	return again
}

// makeParameter has the callers pass the first value of the function's last variable.
func (m *maker) makeParameter(ref int) {
	first := m.Variables[ref].Init
	m.Variables[ref].Init = nil
	for _, f := range m.program.Functions {
		if f.Overrides == m.position {
			f.Variables = append(f.Variables, m.Variables[ref])
		}
		f.walk(func(n *Node) {
			if n.Kind == Call && n.Ref == m.position {
				n.Kids = append(n.Kids, first.clone())
			}
		})
	}
}

// addTwin adds a function that is like another, mostly but for one change, and returns its position.
func (m *maker) addTwin(of int) int {
	position := len(m.program.Functions)
	m.program.Functions = append(m.program.Functions, m.program.Functions[of].clone())
	other := newMaker(m.Source, m.options, m.program, position)
	other.Name = ""
	other.walk(func(n *Node) {
		if (n.Kind == Call || n.Kind == FunctionName) && n.Ref == of {
			n.Ref = position
		}
	})
	if m.chance(15) {
		return position
	}
	if len(other.Body.Kids) > 0 && m.chance(50) {
		other.tweakBelow(other.Body)
	} else {
		other.tweakBelow(other.Result)
	}
	return position
}

func isCallOfHelper(s *site) bool { return s.slot != nil && s.node().Kind == Call && s.node().Ref > 1 }

// dispatch makes a call one of a method, which another class of box often overrides.
func (m *maker) dispatch(call *Node) {
	if !m.allows(gen.Boxes) || m.program.Functions[call.Ref].Class != "" || m.program.Functions[call.Ref].Name != "" {
		return
	}
	callee := newMaker(m.Source, m.options, m.program, call.Ref)
	isBox := func(argument *Node) bool { return argument.Type == Box }
	if !slices.ContainsFunc(call.Kids, isBox) {
		callee.makeParameter(callee.declare(Variable{Type: Box, Init: m.constant(Box)}))
		call.Kids[len(call.Kids)-1] = m.leaf(Box)
	}
	callee.Class = baseClass
	if !m.mayAddFunction() || m.chance(30) {
		return
	}
	override := m.program.Functions[m.addTwin(call.Ref)]
	override.Class, override.Overrides = otherClass, call.Ref
	override.walk(func(n *Node) {
		if n.Kind == Call && m.program.Functions[n.Ref] == override {
			n.Ref = call.Ref
		}
	})
	receiver := &call.Kids[slices.IndexFunc(call.Kids, isBox)]
	if m.chance(70) {
		other := m.constant(Box)
		other.Name = otherClass
		*receiver = m.eitherBox(*receiver, other)
	}
}

// eitherBox returns a choice between two, which is often made by a function with a return for each.
func (m *maker) eitherBox(a, b *Node) *Node {
	if !m.mayAddFunction() || m.chance(60) {
		return m.either(a, b)
	}
	return m.extract(statement(If, m.condition(1), block(statement(Return, b)), block()), pick.One(m, a, m.constant(Box)))
}

// callByValue has a call find its function by a name that it is given, which is often one of two.
func (m *mutation) callByValue(s *site) {
	call := s.node()
	if !m.allows(gen.CallValues) || m.program.Functions[call.Ref].Class != "" {
		return
	}
	name := &Node{Kind: FunctionName, Type: Text, Ref: call.Ref}
	if m.chance(50) {
		name = m.either(name, m.alternative(name))
	}
	call.Kind, call.Ref, call.Kids = CallValue, 0, slices.Insert(call.Kids, 0, name)
}
