package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/program/pick"
)

// rehouse moves what a program keeps in one type of object to another, as a rewrite is often made for several.
func (m *mutation) rehouse(s *site) {
	from, to := s.node().Type, pick.One(m, Array, Map, Box)
	if from == to || from == Shelf || !m.allows(typeFeatures[to]) {
		return
	}
	for _, f := range m.program.Functions {
		f.walk(func(n *Node) {
			if n.isAccess() && n.Kids[0].Type == from {
				n.readdress(to)
			}
		})
		f.walk(func(n *Node) {
			if n.Type == from && n.Kind == New {
				n.refill(to)
			}
			if n.Type == from {
				n.Type = to
			}
		})
		for ref, v := range f.Variables {
			if v.Type == from {
				f.Variables[ref].Type = to
			}
		}
	}
}

func isReference(s *site) bool { return isExpression(s) && s.node().Type.isReference() }

func (n *Node) isAccess() bool {
	return (n.Kind == Method || n.Kind == GetField || n.Kind == SetField) && n.Kids[0].Type.isReference()
}

// readdress makes a load or a store fit another type of object. A field's position stands for its key.
func (n *Node) readdress(to Type) {
	switch {
	case n.Kind != Method:
		key := slices.IndexFunc(fields, func(f field) bool { return f.name == n.Name })
		n.Name = map[Kind]string{GetField: "get", SetField: "set"}[n.Kind]
		n.Kind, n.Kids = Method, slices.Insert(slices.Clip(n.Kids), 1, number(int64(key)))
	case to != Box:
	case n.Name == "get" && len(n.Kids) == 2 && n.Type != None:
		n.Kind, n.Name, n.Kids = GetField, fields[n.Kids[1].Const.Bits&1].name, n.Kids[:1]
	case n.Name == "set" && len(n.Kids) == 3 && n.Type == None:
		n.Kind, n.Name, n.Kids = SetField, fields[n.Kids[1].Const.Bits&1].name, []*Node{n.Kids[0], n.Kids[2]}
	}
}

// refill gives a new object of another type the first two ints of this one.
func (n *Node) refill(to Type) {
	var values []*Node
	for at, kid := range n.Kids {
		if kid.Type == Int && len(values) < 2 && (n.Type != Map || at%2 == 1) {
			values = append(values, kid)
		}
	}
	n.Name, n.Kids = "", nil
	for at, value := range values {
		if to == Map {
			n.add(number(int64(at)))
		}
		n.add(value)
	}
}

func isVariableOrResult(s *site) bool {
	return isExpression(s) && s.node().Kind != Literal && !s.holder.isLoopControl()
}

// keep makes a value outlive its use: it is looked at again when the function ends, as it was at some earlier time.
func (m *mutation) keep(s *site) {
	n, at := s.node(), s.holder
	if !m.mayAlias(n) {
		return
	}
	now := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type)})
	kept := m.declare(Variable{Type: n.Type, Init: m.constant(n.Type), Shown: true})
	*s.slot = m.read(now)
	keeping := assign(kept, m.read(now))
	switch m.Intn(4) {
	case 0:
		keeping = statement(If, m.condition(1), block(keeping), block())
	case 1: // that of the trip before
		at.insert(assign(now, n))
		at.insert(keeping)
		return
	case 2:
		keeping = m.storeAway(m.read(now), kept)
	}
	at.insert(keeping)
	at.insert(assign(now, n))
}

// storeAway returns a statement that adds a value to an array, from whose start the function's end takes it.
func (m *maker) storeAway(value *Node, kept int) *Node {
	if !m.allows(typeFeatures[Shelf]) {
		return assign(kept, value)
	}
	store := m.declare(Variable{Type: Shelf, Init: &Node{Kind: New, Type: Shelf}})
	m.add(assign(kept, method(value.Type, "get", m.read(store), number(0))))
	return method(None, "push", m.read(store), value)
}
