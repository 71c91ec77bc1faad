package tree

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// form is what a program is about.
type form uint8

const (
	algebra form = iota
	web
	straight
	branching
	oneLoop
	nest
	twoLoops
	mixed
	calls
	recursion
	accesses
	accessesInLoop
)

// Recipe is a program's first choices. With some it ends and runs in full far more often
// than with others, so a caller that throws programs away keeps to one until it has a program.
type Recipe struct {
	form  form
	types []Type
	plain bool
	// idiom, if set, stands for all that.
	idiom *Program
}

// IsIdiom reports whether the recipe gives nearly the same program each time, and so needs mutations.
func (r *Recipe) IsIdiom() bool { return r.idiom != nil }

// idiomShare is that of the recipes, in percent.
const idiomShare = 25

// AnyRecipe draws one.
func AnyRecipe(source pick.Source, options gen.Options) *Recipe {
	idiom := pick.One(source, idioms()...)
	if pick.Chance(source, idiomShare) && options.Allows(idiom.needs()) {
		return &Recipe{idiom: idiom}
	}
	form := anyForm(source)
	return &Recipe{form: form, types: chooseTypes(source, options, form), plain: pick.Chance(source, 30+weightIf(form == nest || form == twoLoops, 35))}
}

func anyForm(source pick.Source) form {
	return pick.One(source, algebra, algebra, algebra, web, web, web, straight, branching, branching, branching, oneLoop, oneLoop, oneLoop,
		nest, nest, twoLoops, mixed, mixed, calls, calls, recursion, recursion, accesses, accesses, accesses, accessesInLoop, accessesInLoop, accessesInLoop)
}

// Generate returns a new program with the features that the options allow.
func Generate(source pick.Source, options gen.Options, recipe *Recipe) *Program {
	p := &Program{LocalConstants: pick.Chance(source, 12), EmptyArms: pick.Chance(source, 30), SharedResults: pick.Chance(source, 30), DirectJumps: pick.Chance(source, 25)}
	if recipe.idiom != nil {
		p.Functions = recipe.idiom.restyled(source).Functions
		return p.WithOtherInputs(source, options, nil)
	}
	form, types, count := recipe.form, recipe.types, 2
	switch {
	case !options.Allows(gen.Functions):
	case form == calls:
		count = pick.One(source, 3, 3, 4)
	case form > web && pick.Chance(source, 15):
		count = 3
	}
	p.InMain = !options.Allows(gen.Functions) || form != recursion && pick.Chance(source, 10)
	for range count {
		p.Functions = append(p.Functions, &Function{Body: block(), Result: number(0)})
	}
	for position := count - 1; position >= 0; position-- {
		m := newMaker(source, options, p, position)
		switch {
		case position == 1 && p.InMain:
		case position > 1 || position == 1 && count == 2 && form == recursion:
			m.helper(types, form == recursion || m.chance(15))
		case position == 1 || p.InMain:
			m.plain = recipe.plain
			m.subject(types, form)
		default:
			m.driver(p.constants(), false)
		}
	}
	return p
}

// chooseTypes gives a program few types besides ints, so that its parts meet.
func chooseTypes(source pick.Source, options gen.Options, form form) (types []Type) {
	rates := [numTypes]int{Bool: 15, Float: 13, Text: 10, Array: 32, Map: 16, Box: 16, Shelf: 5}
	switch {
	case form == accesses || form == accessesInLoop || (form == nest || form == twoLoops) && pick.Chance(source, 60):
		rates = [numTypes]int{Bool: 6, Float: 4, Text: 6, Array: 10, Map: 6, Box: 6, Shelf: 6}
		rates[pick.One(source, Array, Array, Array, Array, Array, Map, Map, Map, Box, Box, Shelf)] = 100
	case form <= web:
		rates = [numTypes]int{Bool: 10, Float: 18, Text: 14, Array: 4}
	default:
		rates[Array], rates[Map] = 22, 10
	}
	for t := Bool; t < numTypes; t++ {
		wanted := typeFeatures[t] != 0 && options.With&typeFeatures[t] == typeFeatures[t]
		if options.Allows(typeFeatures[t]) && (wanted || pick.Chance(source, rates[t])) {
			types = append(types, t)
		}
	}
	if slices.Contains(types, Shelf) && !slices.Contains(types, Array) {
		types = append(types, Array)
	}
	return types
}

// declareAll gives the function one to three variables of each type.
func (m *maker) declareAll(types []Type, shown int) {
	add := func(t Type, isParameter bool) {
		v := Variable{Type: t, Shown: m.chance(shown)}
		switch {
		case isParameter && m.position > 0:
		case t == Int && m.chance(70):
			v.Init = number(pick.One(m, 0, pick.Small(m)))
		default:
			v.Init = m.constant(t)
		}
		m.declare(v)
	}
	add(Int, true)
	add(Int, false)
	if m.chance(60) {
		add(Int, true)
	}
	for _, t := range types {
		add(t, m.chance(70))
		if t != Bool && t != Shelf && m.chance(40) {
			add(t, m.chance(60))
		}
	}
	m.listUsable()
}

// subject makes the function that the program is about.
func (m *maker) subject(types []Type, form form) {
	m.declareAll(types, 95)
	m.Result = m.read(1)
	body := func() *Node { return m.statements(m.few(), 0) }
	if slices.ContainsFunc(types, Type.isReference) {
		body = func() *Node { return m.accesses(m.few()) }
	}
	switch form {
	case algebra:
		for range 2 + m.Intn(5) {
			m.add(statement(Print, m.chain()))
		}
	case web:
		m.add(m.placedWeb())
	case straight:
		m.Body = m.statements(3+m.Intn(4), 0)
	case calls, recursion:
		m.Body = m.statements(m.Intn(3), 1)
	case branching:
		m.Body = m.statements(m.Intn(2), 0)
		m.add(m.ifElse(1))
		m.addRelated()
	case oneLoop:
		m.Body = m.statements(m.Intn(2), 0)
		m.add(m.loop(func() *Node { return m.loopBody(1) }))
		m.addRelated()
	case nest:
		m.add(m.loop(func() *Node { return block(m.loop(body)) }))
	case twoLoops:
		m.add(m.loop(body))
		m.add(m.sequel(m.Body.Kids[0]))
	case accesses:
		m.Body = m.accesses(1 + m.Intn(3))
		if m.chance(40) {
			m.add(statement(If, m.condition(1), m.accesses(m.few()), m.accesses(m.Intn(2))))
		}
		m.add(m.accesses(1 + m.Intn(3)).Kids...)
	case accessesInLoop:
		m.Body = m.accesses(m.Intn(2))
		m.add(m.loop(func() *Node { return m.carrying(m.accesses(1 + m.few())) }))
		m.add(m.accesses(m.Intn(2)).Kids...)
	case mixed:
		m.Body = m.statements(2+m.Intn(2), 2)
	}
	if !m.Body.has(func(n *Node) bool { return n.Kind == Call }) && len(m.program.Functions) > 2 {
		m.callSomewhere()
	}
	m.stir(25, isComputed, (*mutation).computeEarly)
	m.stir(8, isOperation, (*mutation).applyAgain)
	m.stir(10, isCallOfHelper, (*mutation).callByValue)
}

// stir makes a change that often, in percent, where it fits.
func (m *maker) stir(percent int, fits func(*site) bool, change func(*mutation, *site)) {
	if !m.chance(percent) {
		return
	}
	at := m.anySite(fits)
	if at != nil {
		change(&mutation{maker: m}, m.enter(at))
	}
}

// accesses returns a block of loads and stores of the same few places.
func (m *maker) accesses(count int) *Node {
	made := block()
	for range count {
		next := m.conflict()
		if m.chance(12) {
			next = cmp.Or(m.allocation(), next)
		}
		if next == nil {
			next = cmp.Or(m.store(), m.simple())
		}
		made.add(next)
		if m.chance(12) {
			made.add(m.neighbours(next)...)
		}
	}
	return made
}

// addRelated often ends the body with something that repeats a part of it.
func (m *maker) addRelated() {
	last := m.Body.Kids[len(m.Body.Kids)-1]
	echo := m.echo(pick.One(m, Int, m.scalarType()))
	switch {
	case m.chance(20):
		m.add(m.sequel(last))
	case echo != nil && m.chance(35):
		m.add(m.use(echo))
	case m.chance(30):
		m.add(m.simple())
	}
}

// sequel returns a statement like an earlier one: with one change, or with the same control and another body.
func (m *maker) sequel(to *Node) *Node {
	again := to.clone()
	switch {
	case to.Kind.isLoop() && m.chance(70):
		m.enter(&site{counters: m.countersOf(to), depth: 1})
		again.Kids[2] = block(cmp.Or(m.conflict(), m.simple()))
		m.enter(&site{})
	case to.Kind == If && m.chance(50):
		again.Kids[1], again.Kids[2] = block(m.simple()), block()
	default:
		m.tweakBelow(again)
	}
	return again
}

func (m *maker) callSomewhere() {
	at := m.enter(m.anyGap())
	use := func() *Node { return m.use(m.call(None)) }
	if m.mayLoop() && m.depth == 0 && m.chance(35) {
		at.insert(m.loop(func() *Node { return block(use()) }))
		return
	}
	call := m.call(None)
	if m.chance(15) {
		twin := call.clone()
		twin.Ref = m.addTwin(call.Ref)
		at.insert(m.use(twin))
	}
	at.insert(m.use(call))
	if m.chance(12 + weightIf(m.variable(Box) >= 0, 50)) {
		m.dispatch(call)
	}
}

// helper makes a function that others call, and that may call itself.
func (m *maker) helper(types []Type, recurs bool) {
	m.declareAll(types, weightIf(m.position == 1, 70))
	if recurs && m.chance(50) {
		m.declare(Variable{Type: Int})
	}
	gives := Int
	if m.chance(20 + weightIf(len(types) > 0, 20)) {
		gives = pick.One(m, m.Variables...).Type
	}
	m.Result = m.leaf(gives)
	m.Body = m.statements(m.Intn(3), 1)
	m.Result = m.expression(gives, m.Intn(3))
	if m.allows(gen.Recursion) && recurs {
		m.recurse()
	}
}

// recurse makes the function call itself, often with a first parameter that counts down.
func (m *maker) recurse() {
	gives := m.Result.Type
	again := m.callOfItself()
	if m.chance(35) {
		m.Result = m.atom(gives)
	}
	done := statement(If, m.condition(1), block(statement(Return, m.Result)), block())
	if m.chance(55) {
		again.Kids[0] = apply(mir.Sub, m.read(0), number(1))
		done.Kids[0] = apply(pick.One(m, mir.Le, mir.Lt), m.read(0), number(int64(m.Intn(2))))
	}
	m.Body.Kids = slices.Insert(m.Body.Kids, m.Intn(len(m.Body.Kids)+1), done)
	switch m.Intn(5) {
	case 0, 1:
		m.Result = again
	case 2, 3:
		m.Result = m.wrap(again, gives)
		if m.chance(40) {
			other := statement(Return, pick.One(m, again.clone(), m.wrap(again.clone(), gives)))
			m.add(statement(If, m.condition(1), block(other), block()))
		}
	default:
		m.add(m.use(again), m.simple())
		m.Result = m.leaf(gives)
	}
}

// parameterLike returns any parameter with the type of that one.
func (m *maker) parameterLike(ref int) int {
	like, _ := pick.Weighted(m, m.parameters(), func(other int) int { return weightIf(m.Variables[other].Type == m.Variables[ref].Type, 1) })
	return like
}

// Bounded returns a copy of the program in which each loop ends after a few trips.
func (p *Program) Bounded(source pick.Source, options gen.Options) *Program {
	bounded := p.clone()
	for position, f := range bounded.Functions {
		m := newMaker(source, options, bounded, position)
		f.Body.walk(func(n *Node) {
			if n.Kind.isLoop() {
				m.limitTrips(n)
			}
		})
	}
	return bounded
}
