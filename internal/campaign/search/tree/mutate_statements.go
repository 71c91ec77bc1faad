package tree

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
)

func (m *mutation) addConflict(s *site) {
	n := m.conflict()
	if n == nil || m.chance(25) {
		n = m.firstStore()
	}
	if m.chance(20) {
		n = statement(If, m.condition(1), block(n), block())
	}
	s.insert(n)
}

// firstStore returns a store, into a new object if the function has none.
func (m *mutation) firstStore() *Node {
	t := pick.One(m, Array, Array, Map, Box)
	hasObject := slices.ContainsFunc(m.Variables, func(v Variable) bool { return v.Type.isReference() })
	if !hasObject && m.allows(typeFeatures[t]) {
		m.declare(Variable{Type: t, Init: m.constant(t), Shown: true})
		m.listUsable()
	}
	return cmp.Or(m.store(), m.assignment())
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
		return isStatement(s) && !s.node().has(func(n *Node) bool { return n.Kind == Call || n.Kind == FunctionName })
	})
	if taken == nil {
		return
	}
	refs := map[int]int{}
	n := taken.node().clone()
	n.walk(func(n *Node) {
		n.near, n.isRewritten = false, false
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
	if again.has((*Node).isAccess) && m.chance(30) {
		*s.slot = block(append([]*Node{s.node()}, m.neighbours(again)...)...)
		return
	}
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
		if m.position > 0 && m.Overrides == 0 && m.chance(60) {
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

func (m *mutation) changeStyle(*site) {
	flag := pick.One(m, &m.program.LocalConstants, &m.program.EmptyArms, &m.program.SharedResults, &m.program.DirectJumps)
	*flag = !*flag
}
