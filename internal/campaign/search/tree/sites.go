package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/program/pick"
)

// site is a node's place in a function, or a gap between two statements.
type site struct {
	slot     **Node // nil for the gap at a block's end
	block    *Node  // set for a statement of a block, which is at index
	index    int
	counters []int
	depth    int
	weight   int
	isTested bool  // control or a select depends on the node's truth
	holder   *site // of the statement that the node is a part of
}

func (s *site) node() *Node { return *s.slot }

func (s *site) insert(n *Node) { s.block.Kids = slices.Insert(s.block.Kids, s.index, n) }

// nearWeight is how much likelier a choice is where the optimizer changed something.
const nearWeight = 8

func nearness(n *Node) int {
	if n.near || slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.near }) {
		return nearWeight
	}
	return 1
}

// sites lists the places of the function's body and result.
func (m *maker) sites() (all []*site) {
	var visit func(s site)
	visit = func(s site) {
		n := s.node()
		s.weight = max(s.weight, nearness(n))
		all = append(all, &s)
		inner := site{counters: s.counters, depth: s.depth, weight: 1, holder: s.holder}
		if s.block != nil {
			inner.holder = &s
		}
		if n.near || n.Kind == Block && s.weight > 1 && s.block == nil && s.holder != nil {
			inner.weight = nearWeight
		}
		for i := range n.Kids {
			kid := inner
			kid.slot, kid.isTested = &n.Kids[i], n.tests(i)
			switch {
			case n.Kind == Block:
				kid.block, kid.index = n, i
			case n.Kind == Swap:
				continue
			case n.Kind.isLoop() && i > 0:
				kid.counters, kid.depth = append(slices.Clip(s.counters), m.countersOf(n)...), s.depth+1
			}
			visit(kid)
		}
		if n.Kind == Block {
			inner.block, inner.index = n, len(n.Kids)
			all = append(all, &inner)
		}
	}
	visit(site{slot: &m.Body})
	visit(site{slot: &m.Result, holder: &site{block: m.Body, index: len(m.Body.Kids)}})
	return all
}

func (m *maker) countersOf(loop *Node) (refs []int) {
	for _, n := range loop.Kids[3].Kids {
		if n.Kind == Assign && m.Variables[n.Ref].Counter {
			refs = append(refs, n.Ref)
		}
	}
	return refs
}

// anySite returns one that matches, or nil.
func (m *maker) anySite(match func(*site) bool) *site {
	s, ok := pick.Weighted(m, m.sites(), func(s *site) int { return weightIf(match(s), s.weight) })
	if !ok {
		return nil
	}
	return s
}

// anyGap returns a place for a statement. The start and the step of a loop are left as they are.
func (m *maker) anyGap() *site {
	return m.anySite(func(s *site) bool { return s.block != nil && !s.isLoopControl() })
}

func (s *site) isLoopControl() bool {
	if s.holder == nil || s.holder.slot == nil {
		return false
	}
	owner := s.holder.node()
	return owner.Kind.isLoop() && owner.Kids[2] != s.block
}

func isStatement(s *site) bool { return s.block != nil && s.slot != nil && !s.isLoopControl() }

func isExpression(s *site) bool { return s.slot != nil && s.node().Type != None }

// enter makes what is drawn next fit a site.
func (m *maker) enter(s *site) *site {
	m.counters, m.depth = slices.Clip(s.counters), s.depth
	return s
}
