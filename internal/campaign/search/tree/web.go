package tree

import "github.com/prepcheck/prepcheck/internal/program/pick"

// placedWeb returns a web on a variable, on one of which a test has told something, or on a loop's counter.
func (m *maker) placedWeb() *Node {
	source := m.leaf(m.scalarType())
	switch {
	case m.mayLoop() && m.chance(30):
		return m.loop(func() *Node { return m.web(m.read(m.counters[0]), 3+m.Intn(5)) })
	case m.chance(30):
		return statement(If, m.wrap(source.clone(), Bool), m.web(source, 4+m.Intn(7)), block())
	}
	return m.web(source, 8+m.Intn(8))
}

// web returns operations that each work on a recent result. That gives more chains of operators than separate ones of the same size.
func (m *maker) web(source *Node, count int) *Node {
	made, results, isRead := block(), []*Node{source}, map[*Node]bool{}
	for range count {
		operand := results[max(0, len(results)-pick.One(m, 1, 1, 1, 1, 2, 3))]
		isRead[operand] = true
		if m.chance(25) {
			made.add(statement(Print, m.wrap(operand.clone(), Bool)))
			continue
		}
		next := m.operate(operand.clone())
		if len(next.Kids) == 2 && next.Kids[1].Type == operand.Type && m.chance(15) {
			next.Kids[1] = pick.One(m, results...).clone()
		}
		ref := m.declare(Variable{Type: next.Type, Init: null(next.Type), Counter: true})
		made.add(assign(ref, next))
		results = append(results, m.read(ref))
	}
	for _, result := range results {
		if !isRead[result] {
			made.add(statement(Print, result))
		}
	}
	return made
}
