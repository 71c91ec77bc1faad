package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
)

// These mutators keep a value or a statement on some paths, and put another on the rest.

// either returns a choice between two values, in any order.
func (m *maker) either(a, b *Node) *Node {
	if m.chance(50) {
		a, b = b, a
	}
	return &Node{Kind: pick.One(m, Select, Choose, Choose), Type: a.Type, Kids: []*Node{m.condition(1), a, b}}
}

// alternative returns something that can stand where n does, and is often of another type if that is allowed.
func (m *maker) alternative(n *Node) *Node {
	other := pick.One(m, m.atom(n.Type), m.constant(n.Type))
	switch {
	case m.allows(gen.Mixed) && m.chance(20):
		return m.ofOtherType(n.Type)
	case n.Kind == FunctionName || len(n.Kids) > 0 && m.chance(40):
		other = n.clone()
		m.tweakBelow(other)
	}
	return other
}

// ofOtherType returns null, or a constant that is seldom of the type that it stands for.
func (m *maker) ofOtherType(standsFor Type) *Node {
	t := pick.One(m, Int, Float, Float, Text, Text, Bool, Array, Map)
	if !m.allows(typeFeatures[t]) || m.chance(30) {
		return null(standsFor)
	}
	return &Node{Kind: Disguise, Type: standsFor, Kids: []*Node{m.constant(t)}}
}

func (m *maker) mayAlias(n *Node) bool { return !n.Type.isReference() || m.allows(gen.Aliasing) }

func (m *mutation) varyByPath(s *site) {
	if m.mayAlias(s.node()) {
		*s.slot = m.either(s.node(), m.alternative(s.node()))
	}
}

// addGoto makes another way to a statement, which may lie in a branch or a loop.
func (m *mutation) addGoto(to *site) {
	if !m.allows(gen.Jumps | gen.Irreducible) {
		return
	}
	label := &Node{Kind: Label, Ref: m.Intn(1 << 16)}
	to.insert(label)
	sites := m.sites()
	before := sites[:slices.IndexFunc(sites, func(s *site) bool { return s.slot != nil && s.node() == label })]
	from, found := pick.Weighted(m, before, func(s *site) int { return weightIf(isGap(s), s.weight) })
	if !found {
		return
	}
	jump := &Node{Kind: Goto, Ref: label.Ref}
	if from.slot != nil || m.chance(40) { // at the end of a block it needs no test
		jump = statement(If, m.condition(1), block(jump), block())
	}
	m.enter(from).insert(jump)
}
