package gen

import (
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies put something between two accesses to a location, which a rewrite that merges or moves them has to notice.

// subject returns a collection to work on; often a new one, of which a simple analysis knows all.
func (f *function) subject(k kind) mir.Value {
	if k != anInt && f.chance(35) {
		return f.vars[f.declare(k, f.fresh(k))].value
	}
	return f.any(k)
}

// decoy returns another object like those of a kind; anInt stands for a box with fields.
func (f *function) decoy(k kind) mir.Value {
	if k == anInt {
		return f.NewBox("Point")
	}
	return f.any(k)
}

// wrap puts an object in a new one, and returns that and a way for any function to get it out.
func (f *function) wrap(object mir.Value) (mir.Value, func(*function, mir.Value) mir.Value) {
	if f.has(Boxes) && f.chance(45) {
		holder := f.NewBox("Holder")
		f.setField(holder, "held", object)
		return holder, func(g *function, holder mir.Value) mir.Value { return g.field(holder, "held") }
	}
	name := mir.ArrayBox
	if f.has(Maps) && (f.chance(30) || !f.has(Arrays)) {
		name = mir.MapBox
	}
	holder := f.NewBox(name)
	if name == mir.ArrayBox && f.chance(70) {
		f.do("push", holder, object)
	} else {
		f.do("set", holder, f.Int(0), object)
	}
	return holder, func(g *function, holder mir.Value) mir.Value { return g.Method("get", holder, g.Int(0)) }
}

// alias returns another name for a collection or box, by a way that an alias analysis has to follow.
func (f *function) alias(k kind, object mir.Value) mir.Value {
	switch choice := f.Intn(9); {
	case choice == 0 || !f.has(Aliasing):
		return f.Copy(object)
	case choice < 3 && f.has(Functions):
		return f.callFixed(identity, object)
	case choice > 5:
		holder, unwrap := f.wrap(object)
		return unwrap(f, holder)
	}
	return f.opaque(object, f.decoy(k))
}

// apart builds a function of that many objects, and returns its name.
func (f *function) apart(params int, body func(g *function, objects []mir.Value) mir.Value) string {
	b := mir.NewFunction(mir.MethodFunction("Work", "touch"+strconv.Itoa(len(f.module.Functions)), params), params)
	g := f.functionOf(b, 0)
	g.maxWeight = 1
	g.Ret(body(g, b.Func.Params))
	return b.Func.Name
}

// elsewhere prepares an action on a location under another name of its object: an
// alias, a parameter, or what a parameter holds. It returns a builder of the action, and of its result.
func (p place) elsewhere(object mir.Value, action func(place, mir.Value) mir.Value) func() mir.Value {
	if !p.has(Functions) || !p.isMain || p.chance(65) {
		if p.chance(75) {
			object = p.alias(p.kind, object)
		}
		return func() mir.Value { return action(p, object) }
	}
	unwrap := func(_ *function, object mir.Value) mir.Value { return object }
	if p.has(Aliasing) && p.chance(45) {
		object, unwrap = p.wrap(object)
	}
	name := p.relayed(p.apart(1, func(g *function, objects []mir.Value) mir.Value {
		return action(g.at(p.location), unwrap(g, objects[0]))
	}), 1)
	return func() mir.Value { return p.call(name, object) }
}

func changes(p place, object mir.Value) mir.Value {
	p.change(object)
	return mir.NoValue
}

// sandwich reads, changes and reads; stores, changes and reads; or stores, reads and stores.
func (f *function) sandwich() {
	p, object := f.locate()
	overwrites := f.chance(30)
	action := changes
	if overwrites {
		action = place.read
	}
	if f.has(Functions|Aliasing) && f.isMain && f.chance(20) { // two parameters that are one object
		name := f.apart(2, func(g *function, objects []mir.Value) mir.Value {
			inner := g.at(p.location)
			inner.around(objects[0], overwrites, func() mir.Value { return action(inner, objects[1]) })
			return mir.NoValue
		})
		f.call(name, object, object)
		f.dropResult()
		return
	}
	p.around(object, overwrites, p.elsewhere(object, action))
}

func (p place) around(object mir.Value, overwrites bool, between func() mir.Value) {
	var results []mir.Value
	keep := func(v mir.Value) { results = append(results, v) }
	if p.chance(40) { // to some analyses, a print is a call like any other
		keep = p.Print
	}
	if overwrites {
		p.write(object)
		keep(between())
		p.write(object)
	} else {
		if p.chance(35) {
			p.write(object)
		} else {
			keep(p.read(object))
		}
		between()
		keep(p.read(object))
		// The operands are at hand, so a second round is cheap; its change may sit in another block.
		p.sometimes(func() { p.change(object) })
	}
	keep(p.read(object))
	for _, v := range results {
		p.Print(v)
	}
}

// readInArms reads on both sides of a branch, and changes the location on one, before the results meet in a phi.
func (f *function) readInArms() {
	p, object := f.locate()
	change, result := p.elsewhere(object, changes), f.declare(aScalar, object)
	read := func() { f.vars[result].value = p.read(object) }
	first, second := read, func() { change() }
	if f.chance(30) {
		first, second = second, first
	}
	f.branch(f.known(true), func() {
		first()
		second()
	}, read)
	f.Print(f.vars[result].value)
	f.vars = f.vars[:result]
	f.Print(p.read(object))
}

// staleTest changes a collection between a test that a read is safe, and the read.
func (f *function) staleTest() {
	p := f.at(location{part: aKey, kind: intMap, key: mir.Int(7)})
	test := func(c mir.Value) mir.Value { return f.Method("has", c, p.operand) }
	action := changes
	if f.chance(40) {
		p.kind, p.operand = intArray, f.Int(f.core)
		test = func(c mir.Value) mir.Value { return f.Apply(mir.Lt, p.operand, f.length(c)) }
		action = func(p place, array mir.Value) mir.Value { return p.dropLast(array) }
	}
	c := f.newCollection(p.kind)
	f.do("set", c, p.operand, f.changing())
	change := p.elsewhere(c, action)
	f.branch(test(c), func() {
		change()
		f.Print(f.Method("get", c, p.operand))
	}, nil)
}

// dropLast shortens an array by any method that can.
func (f *function) dropLast(array mir.Value) mir.Value {
	switch choice := f.Intn(5); {
	case choice == 3 && f.has(Methods):
		return f.Method("remove", array, f.Int(0))
	case choice == 4 && f.has(Methods):
		return f.Method("clear", array)
	}
	return f.Method("pop", array)
}

// invariantLoad reads one location on each trip of a loop that also changes it.
func (f *function) invariantLoad() {
	p, object := f.locate()
	change := p.elsewhere(object, changes)
	steps := []func(){func() { f.Print(p.read(object)) }, func() { f.sometimes(func() { change() }) }}
	if f.chance(20) { // a store that looks as if it could wait until after the loop
		read := p.elsewhere(object, place.read)
		steps = []func(){func() { p.write(object) }, func() { f.Print(read()) }}
	}
	if f.chance(30) {
		steps[0], steps[1] = steps[1], steps[0]
	}
	f.repeat(shape{trips: max(f.trips(3), 2)}, func(mir.Value) {
		for _, step := range steps {
			step()
		}
	})
}

// twinObjects makes two objects the same way, and changes one.
func (f *function) twinObjects() {
	name := oneOf(f, mir.ArrayBox, mir.MapBox)
	a, b := f.NewBox(name), f.NewBox(name)
	if f.chance(30) {
		source, lister := f.any(intMap), oneOf(f, "keys", "values")
		a, b = f.Method(lister, source), f.Method(lister, source)
	}
	f.do("set", a, f.length(a), f.changing())
	f.observeInt(f.length(b))
	f.Print(a)
	f.Print(f.Apply(oneOf(f, mir.Eq, mir.Ne), a, b))
	if f.has(Identity|Aliasing) && f.chance(40) {
		holder, unwrap := f.wrap(a)
		f.Print(f.Apply(mir.Eq, unwrap(f, holder), a))
	}
}
