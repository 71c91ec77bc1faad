package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// WithOtherInputs returns the program with a new main, and shares the rest. It is nil if it has no inputs.
// The inputs tend to lie near the landmarks, or if there are none, near the program's constants.
func (p *Program) WithOtherInputs(source pick.Source, options gen.Options, landmarks []mir.Const) *Program {
	if p.InMain {
		return nil
	}
	isProbe := len(landmarks) > 0
	if !isProbe {
		landmarks = p.constants()
	}
	other := *p
	other.Functions = slices.Clone(p.Functions)
	other.Functions[0] = &Function{}
	m := &maker{Source: source, options: options, program: &other, Function: other.Functions[0]}
	m.driver(landmarks, isProbe && m.chance(20))
	return &other
}

// HasOddInputs reports whether main passes a value of another type than the subject was made for.
func (p *Program) HasOddInputs() bool {
	passesOdd := func(n *Node) bool {
		return n.Kind == Call && slices.ContainsFunc(n.Kids, func(kid *Node) bool { return kid.Kind == Disguise || kid.isNull() })
	}
	return p.Functions[0].Body.has(passesOdd) || p.Functions[0].Result.has(passesOdd)
}

// constants lists those outside main.
func (p *Program) constants() (all []mir.Const) {
	for _, f := range p.Functions[1:] {
		f.walk(func(n *Node) {
			if n.Kind == Literal {
				all = append(all, n.Const)
			}
		})
	}
	return all
}

// driver makes the main that supplies the second function's inputs. It sometimes
// calls it twice, or in a loop, so that an optimizer cannot take the arguments for constants.
func (m *maker) driver(landmarks []mir.Const, long bool) {
	subject, in := m.program.Functions[1], m.newInputs(landmarks)
	in.long = long
	m.Variables, m.Body = nil, block()
	mentioned := subject.Mentioned()
	testsNull := subject.Body.has(func(n *Node) bool { return n.Kind == Apply && slices.ContainsFunc(n.Kids, (*Node).isNull) })
	isWild := m.allows(gen.Mixed) && m.chance(12)
	argument := func(ref int) *Node {
		t := subject.Variables[ref].Type
		old := m.variable(t)
		switch {
		case isWild && mentioned[ref] && m.chance(40):
			return m.ofOtherType(t)
		case !t.isReference() || !mentioned[ref]:
			return in.next(t)
		case testsNull && m.chance(25):
			return null(t)
		case old >= 0 && m.allows(gen.Aliasing) && m.chance(45):
			return m.read(old)
		}
		return m.read(m.declare(Variable{Type: t, Init: in.next(t), Shown: true}))
	}
	call := func() *Node {
		n := &Node{Kind: Call, Type: subject.Result.Type, Ref: 1}
		for _, ref := range subject.parameters() {
			n.Kids = append(n.Kids, argument(ref))
		}
		return n
	}
	switch {
	case m.chance(12 + weightIf(testsNull, 50)):
		m.Body.Kids = append(m.Body.Kids, statement(Print, call()))
	case m.chance(10):
		m.Body.Kids, m.Result = append(m.Body.Kids, m.callInLoop(call(), call())), number(0)
		return
	}
	m.Result = call()
	m.entangle()
	if len(m.Variables) > 0 {
		m.Body.Kids = append(m.Body.Kids, statement(Print, m.Result))
		m.Result = number(0)
	}
}

// entangle often puts one input inside another, so that the subject can reach it by two ways.
func (m *maker) entangle() {
	box, shelf, array := m.variable(Box), m.variable(Shelf), m.variable(Array)
	named := func(name string) bool { return box >= 0 && m.program.layOut().namedFields[name] }
	link := func(name string, to int) *Node {
		return &Node{Kind: SetField, Name: name, Kids: []*Node{m.read(box), m.read(to)}}
	}
	var store *Node
	switch {
	case !m.allows(gen.Aliasing) || m.chance(50):
		return
	case shelf >= 0 && array >= 0:
		store = method(None, "set", m.read(shelf), number(int64(m.Intn(2))), m.read(array))
	case array >= 0 && named("items"):
		store = link("items", array)
	case named("next"):
		store = link("next", m.variable(Box))
	default:
		return
	}
	m.Body.Kids = slices.Insert(m.Body.Kids, 0, store)
}

// callInLoop makes two calls from one place, with the arguments of the first and then with those of the second.
func (m *maker) callInLoop(first, second *Node) *Node {
	again, next := m.declare(Variable{Type: Int, Init: number(1)}), m.declare(Variable{Type: Int, Init: number(1)})
	body := block(statement(Print, first), assign(again, m.read(next)), assign(next, number(0)))
	for i, argument := range first.Kids {
		if argument.Kind == Literal {
			ref := m.declare(Variable{Type: argument.Type, Init: argument})
			first.Kids[i], body.Kids = m.read(ref), append(body.Kids, assign(ref, second.Kids[i]))
		}
	}
	return statement(DoWhile, block(), m.read(again), body, block())
}

// inputs draws those of one run. They lie close to each other or to the
// landmarks, so that loops end and comparisons go both ways.
type inputs struct {
	*maker
	landmarks []int64
	centre    int64
	// These are the shares, in percent, of the ints that are not near the centre, and of those that equal the one before.
	oddRate, repeatRate int
	last                *Node // the latest int
	// long gives arrays and counts that reach the code which an optimizer makes for many trips.
	long bool
}

func (m *maker) newInputs(landmarks []mir.Const) *inputs {
	in := &inputs{maker: m, landmarks: []int64{pick.Extreme(m)}, oddRate: pick.One(m, 0, 20, 50, 90), repeatRate: pick.One(m, 5, 5, 5, 70)}
	for _, c := range landmarks {
		if c.Type == mir.TypeInt {
			in.landmarks = append(in.landmarks, c.Bits)
		} else {
			m.palette = append(m.palette, c)
		}
	}
	in.centre = pick.One(m, 0, 0, 0, in.landmarks[0], pick.One(m, in.landmarks...))
	return in
}

func (in *inputs) next(t Type) *Node {
	switch {
	case t == Array && in.long:
		array := &Node{Kind: New, Type: Array}
		for range 8 + in.Intn(12) {
			array.add(number(int64(in.Intn(9))))
		}
		return array
	case t.isReference():
		return in.fresh(t, in.next)
	case t == Float && in.chance(25):
		infinite := apply(mir.Mul, literal(mir.Float(pick.One(in, 1e308, -1e308))), literal(mir.Float(1e308)))
		return pick.One(in, infinite, apply(mir.Mul, infinite, literal(mir.Float(0))))
	case t != Int:
		return in.constant(t)
	case in.last == nil || !in.chance(in.repeatRate):
		in.last = number(in.integer())
	}
	return in.last.clone()
}

func (in *inputs) integer() int64 {
	switch {
	case in.long && in.chance(60):
		return pick.One[int64](in, 5, 6, 7, 8, 9, 11, 16, 17)
	case in.chance(in.oddRate):
		landmark := pick.One(in, in.landmarks...)
		return pick.One(in, pick.Int(in), pick.Edge(in), pick.Extreme(in), landmark+int64(in.Intn(3)-1), pick.One(in, landmark, -landmark))
	case in.centre != 0:
		return in.centre + int64(in.Intn(7)-3)
	}
	return pick.One[int64](in, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9, -1)
}
