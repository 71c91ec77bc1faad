package tree

import (
	"math"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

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
	// A counter that steps by one can pass the edge only if its test lets the bound through.
	switch {
	case m.chance(40):
	case inward > 0:
		cond.Operator = pick.One(m, mir.Ge, mir.Ge, mir.Ge, mir.Gt, mir.Ne)
	default:
		cond.Operator = pick.One(m, mir.Le, mir.Le, mir.Le, mir.Lt, mir.Ne)
	}
	bound := edge + inward*pick.One[int64](m, 0, 0, 0, 1, 2)
	moveEnds(loop, number(bound+inward*pick.Small(m)), number(bound))
	if m.chance(75) {
		m.limitTrips(loop)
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
