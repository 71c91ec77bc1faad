package tree

import (
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
)

// Cut returns a copy of the program without some part that is out of focus. It need not be smaller.
func (p *Program) Cut(source pick.Source, options gen.Options) *Program {
	cut := p.clone()
	m := &mutation{maker: newMaker(source, options, cut, cut.anyFunction(source))}
	switch m.Intn(12) {
	case 0:
		m.redrawInputs(nil)
	case 1, 2:
		m.cutVariable()
	case 3:
		cut.LocalConstants, cut.EmptyArms = false, false
		m.cutNode()
	default:
		m.cutNode()
	}
	return cut
}

// cutVariable no longer prints a scalar, or starts a collection with less in it.
func (m *mutation) cutVariable() {
	if len(m.Variables) == 0 {
		return
	}
	v := &m.Variables[m.Intn(len(m.Variables))]
	switch {
	case !v.Type.isReference():
		v.Shown = false
	case v.Init != nil && len(v.Init.Kids) > 0 && v.Type != Box:
		v.Init.Kids = v.Init.Kids[:len(v.Init.Kids)-1]
	}
}

// cutNode prefers a large one that is far from the focus.
func (m *mutation) cutNode() {
	s, found := pick.Weighted(m, m.sites(), func(s *site) int {
		if !isStatement(s) && !isExpression(s) || s.node().near || s.node().Kind == Label {
			return 0
		}
		size := 0
		s.node().walk(func(n *Node) { size += weightIf(n.Kind != Read, 1) })
		return min(size, 6) * nearWeight / s.weight
	})
	if !found {
		return
	}
	m.enter(s)
	n := s.node()
	part := m.partToKeep(n)
	switch {
	case part == nil && n.has(isNear):
	case part == nil && isStatement(s):
		s.remove()
	case part == nil:
		*s.slot = m.atom(n.Type)
	case n.Kind.isLoop() && part == n.Kids[2]:
		*s.slot = block(n.Kids[0], part)
	case isStatement(s) && part.Type != None:
		*s.slot = statement(Print, part)
	default:
		*s.slot = part
	}
}

// partToKeep returns a kid that can stand for a node and holds its focus; or nil.
func (m *mutation) partToKeep(n *Node) *Node {
	holdsFocus := n.has(isNear)
	if !holdsFocus && m.chance(70) {
		return nil
	}
	part, found := pick.Weighted(m, n.Kids, func(kid *Node) int {
		fits := kid.Type == n.Type || n.Type == None
		return weightIf(fits && kid.has(isNear) == holdsFocus, 1)
	})
	if !found {
		return nil
	}
	for n.Type == None && holdsFocus && part.Type != None && !part.near && m.chance(60) {
		part, _ = pick.Weighted(m, part.Kids, func(kid *Node) int { return weightIf(kid.has(isNear), 1) })
	}
	return part
}
