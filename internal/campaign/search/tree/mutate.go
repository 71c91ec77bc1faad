package tree

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
)

// Group is a set of mutators.
type Group uint8

// The groups, by what they change.
const (
	Constants Group = 1 << iota
	Expressions
	Memory
	Control  // loops, branches and calls
	Anything = Constants | Expressions | Memory | Control
)

// mutator changes a function at a site that it fits.
type mutator struct {
	weight int
	groups Group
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

func isArray(s *site) bool { return isExpression(s) && s.node().Type == Array }

func isLoop(s *site) bool { return s.slot != nil && s.node().Kind.isLoop() }

var mutators = []mutator{
	{16, Constants | Expressions | Memory, isNode, func(m *mutation, s *site) { m.tweak(s.node()) }},
	{9, Expressions, isExpression, (*mutation).replaceExpression},
	{9, Expressions, isExpression, func(m *mutation, s *site) { *s.slot = m.wrap(s.node(), s.node().Type) }},
	{5, Expressions, isCondition, (*mutation).recast},
	{3, Expressions, isExpression, (*mutation).unwrapExpression},
	{4, Expressions | Control, isExpression, (*mutation).routeThroughVariable},
	{4, Memory | Control, isComputed, (*mutation).computeEarly},
	{5, Memory | Control, isVariableOrResult, (*mutation).keep},
	{4, Expressions, isOperation, (*mutation).applyAgain},
	{5, Memory, isReference, (*mutation).rehouse},
	{2, Control, isCallOfHelper, (*mutation).callByValue},
	{6, Expressions | Memory, isInt, (*mutation).routeThroughMemory},
	{3, Memory, isArray, (*mutation).routeThroughShelf},
	{2, Expressions, isInt, func(m *mutation, s *site) { *s.slot = m.disguised(s.node()) }},
	{5, Expressions | Memory, isExpression, (*mutation).repeatExpression},
	{6, Expressions | Memory | Control, isExpression, (*mutation).varyByPath},
	{8, Expressions | Memory | Control, isExpressionInLoop, (*mutation).varyByTrip},
	{5, Expressions | Memory | Control, isExpression, (*mutation).outline},
	{3, Memory | Control, isMovable, (*mutation).outlineStatement},
	{2, Expressions | Memory, isInt, (*mutation).computeWithEffect},
	{4, Memory | Control, isGap, (*mutation).callItself},
	{4, Control, isCallOfHelper, func(m *mutation, s *site) { m.dispatch(s.node()) }},
	{5, Control, isGap, (*mutation).addGoto},
	{1, Control, isLoop, (*mutation).unroll},
	{10, Constants, isExpression, (*mutation).redrawConstants},
	{22, Constants, isLiteral, (*mutation).moveToEdges},
	{6, Constants, isGap, (*mutation).redrawInputs},
	{12, Memory | Control, isGap, func(m *mutation, s *site) { s.insert(m.statement(m.Intn(2))) }},
	{16, Memory, isGap, (*mutation).addConflict},
	{3, Control, isGap, (*mutation).addExit},
	{4, Control, isGapInLoop, (*mutation).addRestart},
	{3, Memory, isGap, func(m *mutation, s *site) { s.insert(cmp.Or(m.allocation(), m.firstStore())) }},
	{3, Control, isGap, (*mutation).splice},
	{6, Control, isStatement, func(_ *mutation, s *site) { s.remove() }},
	{4, Memory | Control, isStatement, (*mutation).duplicate},
	{4, Memory | Control, isStatement, (*mutation).move},
	{8, Control, isStatement, (*mutation).wrapStatements},
	{2, Control, isStatement, (*mutation).unwrapStatement},
	{9, Constants, isLoop, (*mutation).countToTheEdge},
	{12, Constants | Control, isLoop, (*mutation).recount},
	{8, Memory | Control, isLoop, (*mutation).refillLoop},
	{3, Expressions | Memory, isLoop, func(m *mutation, s *site) { m.carry(s.node().Kids[2]) }},
	{3, Expressions, isLoop, func(m *mutation, s *site) { m.lookBack(s.node().Kids[2]) }},
	{2, Expressions | Control, isLoop, func(m *mutation, s *site) { m.flagFirstTrip(s.node().Kids[2]) }},
	{4, Expressions, isGap, (*mutation).retype},
	{7, Expressions | Control, isComputed, (*mutation).iterate},
	{5, Constants | Expressions, isOperation, func(m *mutation, s *site) { m.reproduce(s.node()) }},
	{1, Control, isLoop, func(m *mutation, s *site) { m.addSecondEntry(s.node()) }},
	{3, Expressions, isGap, (*mutation).changeVariable},
	{1, Control, isGap, (*mutation).changeStyle},
}

// Mutate returns a copy of the program with that many changes, most of them near its focus. It may take statements from the donor.
func (p *Program) Mutate(source pick.Source, options gen.Options, group Group, changes int, donor *Program) *Program {
	mutant := p.clone()
	var old map[*Node]bool
	for made := range changes {
		// A change most often goes on where the last has made something new, which it then hides or twists.
		isFollowUp := made > 0 && group != Constants && pick.Chance(source, 75)
		isNew := func(n *Node) bool { return !old[n] }
		m := &mutation{newMaker(source, options, mutant, mutant.anyFunction(source)), donor}
		sites := m.sites()
		if isFollowUp {
			m, sites = m.followUp(isNew, sites)
		}
		if made < changes-1 {
			old = mutant.nodes()
		}
		m.changeOne(sites, group)
	}
	return mutant
}

func (p *Program) nodes() map[*Node]bool {
	all := map[*Node]bool{}
	for _, f := range p.Functions {
		f.walk(func(n *Node) { all[n] = true })
	}
	return all
}

// followUp returns the sites of the new nodes in a function that has some, or else the given ones.
func (m *mutation) followUp(isNew func(*Node) bool, otherwise []*site) (*mutation, []*site) {
	position, found := pick.Position(m, len(m.program.Functions), func(position int) int {
		f := m.program.Functions[position]
		return weightIf((position > 0 || m.program.InMain) && (f.Body.has(isNew) || f.Result.has(isNew)), 1)
	})
	if !found {
		return m, otherwise
	}
	next := &mutation{newMaker(m.Source, m.options, m.program, position), m.donor}
	return next, slices.DeleteFunc(next.sites(), func(s *site) bool { return s.slot == nil || !isNew(s.node()) })
}

func (m *mutation) changeOne(sites []*site, group Group) {
	for range mutators {
		chosen, _ := pick.Weighted(m, mutators, func(move mutator) int { return weightIf(move.groups&group != 0, move.weight) })
		at, found := pick.Weighted(m, sites, func(s *site) int { return weightIf(chosen.fits(s), s.weight) })
		if found {
			alike := m.sitesAlike(at)
			chosen.change(m, m.enter(at))
			for _, other := range alike {
				*other.slot = at.node().clone()
			}
			return
		}
	}
}

// sitesAlike often returns the other sites of an expression, to be changed with it: many a rewrite needs the same thing twice.
func (m *mutation) sitesAlike(at *site) []*site {
	if !isExpression(at) || !m.chance(15+weightIf(len(at.node().Kids) > 0, 25)) {
		return nil
	}
	return slices.DeleteFunc(m.sites(), func(s *site) bool { return !isExpression(s) || s.slot == at.slot || !s.node().equals(at.node()) })
}

// anyFunction returns the position of one that does more than supply inputs.
func (p *Program) anyFunction(source pick.Source) int {
	var positions []int
	for position, s := range p.layOut().signatures {
		if (position > 0 || p.InMain) && s.name != "" {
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
