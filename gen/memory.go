package gen

import "github.com/prepcheck/prepcheck/mir"

// alias returns another name for a collection or box, by a way that an alias analysis has to follow.
func (f *function) alias(k kind, c mir.Value) mir.Value {
	if !f.has(Aliasing) || k == anInt && !f.has(Boxes) {
		return f.use(c)
	}
	switch choice := f.Intn(9); {
	case choice == 1:
		return f.Copy(c)
	case choice >= 2 && choice <= 4:
		return f.opaque(c, f.decoy(k))
	case choice == 5 && f.has(Functions):
		return f.callFixed(identity, c)
	case choice == 6 && f.has(Boxes):
		holder := f.NewBox("Holder")
		f.setField(holder, "held", c)
		return f.field(holder, "held")
	case choice >= 7 && f.has(Arrays|Maps):
		name := oneOf(f, mir.ArrayBox, mir.ArrayBox, mir.MapBox)
		holder, key := f.NewBox(name), f.Int(0)
		if name == mir.ArrayBox && f.chance(70) {
			f.do("push", holder, c)
		} else {
			f.do("set", holder, key, c)
		}
		return f.Method("get", holder, key)
	}
	return f.use(c)
}

// subject returns a collection to work on; often a new one, of which a simple analysis knows all.
func (f *function) subject(k kind) mir.Value {
	if k != anInt && f.chance(30) {
		return f.vars[f.declare(k, f.fresh(k))].value
	}
	return f.any(k)
}

// decoy returns another object like those of a kind; anInt stands for a box with fields.
func (f *function) decoy(k kind) mir.Value {
	if k == anInt {
		return f.NewBox("Holder")
	}
	return f.any(k)
}

// location is a piece of state, and the ways to read and change it. Each takes
// a name of the object, so that the same location can be reached by several.
type location struct {
	kind   kind
	object mir.Value
	// read observes the state with the same operands each time.
	read func(object mir.Value)
	// write sets it with the same operands but for the value; change alters it in any way.
	write, change func(object mir.Value)
}

func (f *function) location() location {
	k := f.collectionKind()
	switch choice := f.Intn(10); {
	case k == anInt || choice < 2 && f.has(Boxes):
		return f.fieldLocation()
	case choice < 5:
		return f.elementLocation(k)
	case choice < 8 || !k.isMap():
		return f.sizeLocation(k)
	}
	return f.keyLocation(k)
}

func (f *function) elementLocation(k kind) location {
	index := f.between(0, f.core-1)
	key := f.Int(index)
	l := location{kind: k, object: f.subject(k)}
	l.read = func(c mir.Value) { f.observe(k.element(), f.Method("get", c, key)) }
	l.write = func(c mir.Value) { f.do("set", c, key, f.changing()) }
	l.change = func(c mir.Value) {
		sameKey := key
		switch choice := f.Intn(7); {
		case choice%5 == 0 && f.has(Functions):
			f.callFixed(poke, c, key, f.changing())
			f.dropResult()
			return
		case choice == 1 && k.isMap() && f.has(Strings):
			sameKey = f.str(string(rune('0' + index)))
		case choice == 2:
			sameKey = f.Int(index)
		case choice == 3:
			sameKey = f.with(mir.Sub, f.Int(index+1), 1)
		case choice == 4:
			sameKey = f.coreIndex()
		}
		f.do("set", c, sameKey, f.changing())
	}
	return l
}

// changing returns an int that is unlikely to be what is stored already.
func (f *function) changing() mir.Value {
	if counter, inLoop := f.counter(); inLoop {
		return f.with(mir.Add, counter.value, f.between(20, 90))
	}
	return f.Int(f.between(20, 90))
}

// sizeLocation is the length of a collection, or its text, or its last element.
func (f *function) sizeLocation(k kind) location {
	l := location{kind: k, object: f.subject(k)}
	name, prefix := oneOf(f, "length", "size", "len"), f.str("")
	l.read = func(c mir.Value) { f.observeInt(f.Method(name, c)) }
	switch choice := f.Intn(8); {
	case (choice == 4 || choice == 5) && f.has(Strings):
		l.read = func(c mir.Value) { f.Print(f.Apply(mir.Add, prefix, c)) }
	case choice == 6:
		name = "toString"
		if k.isMap() {
			name = oneOf(f, "keys", "values")
		}
		l.read = func(c mir.Value) { f.Print(f.Method(name, c)) }
	case choice == 7 && f.has(Functions):
		l.read = func(c mir.Value) { f.observeInt(f.callFixed(measure, c)) }
	}
	l.change = func(c mir.Value) {
		switch choice := f.Intn(5); {
		case k.isMap():
			f.do("set", c, f.changing(), f.intLeaf())
		case choice == 0 && f.has(Functions):
			f.callFixed(grow, c, f.changing())
			f.dropResult()
		case choice == 1:
			f.do("set", c, f.length(c), f.changing())
		case choice == 2 && f.shrinks:
			f.do("push", c, f.changing())
			l.read(l.object)
			f.pop(c)
		default:
			f.do("push", c, f.changing())
		}
	}
	l.write = l.change
	return l
}

// keyLocation is whether a map has a key.
func (f *function) keyLocation(k kind) location {
	key := f.otherKey()
	l := location{kind: k, object: f.subject(k)}
	l.read = func(c mir.Value) {
		if f.has(Edges) && f.chance(50) {
			f.Print(f.Method("get", c, key))
			return
		}
		f.observeHas(c, key, func() { f.observeInt(f.intLeaf()) })
	}
	l.write = func(c mir.Value) { f.do("set", c, key, f.changing()) }
	l.write(l.object)
	l.change = func(c mir.Value) {
		if f.chance(30) {
			f.do("clear", c)
			f.fill(k, c)
			return
		}
		f.do(oneOf(f, "delete", "remove"), c, key)
	}
	return l
}

func (f *function) fieldLocation() location {
	if !f.has(Boxes) {
		at := f.declare(anInt, f.intLeaf())
		touch := func(mir.Value) { f.observeInt(f.vars[at].value) }
		return location{anInt, f.vars[at].value, touch, touch, touch}
	}
	name := oneOf(f, "count", "next")
	l := location{kind: anInt, object: f.NewBox(oneOf(f, "Holder", "Point"))}
	if f.chance(70) {
		f.setField(l.object, name, f.intLeaf())
	}
	l.read = func(box mir.Value) { f.Print(f.field(box, name)) }
	l.write = func(box mir.Value) { f.setField(box, name, f.changing()) }
	l.change = func(box mir.Value) {
		switch choice := f.Intn(5); {
		case choice == 0:
			f.do("setField", box, f.str(name), f.changing())
		case choice%2 == 1 && f.has(Functions):
			f.callFixed(reset, box, f.changing())
			f.dropResult()
		case choice == 2:
			f.setField(box, oneOf(f, "count", "next", "held"), f.changing())
			f.Print(f.Method("getField", box, f.str(name)))
		default:
			l.write(box)
		}
	}
	return l
}

// perhaps runs build at once, or under a condition.
func (f *function) perhaps(build func()) {
	switch f.Intn(5) {
	case 3:
		f.branch(f.condition(), build, nil)
	case 4:
		f.branch(f.known(true), build, nil)
	default:
		build()
	}
}

// sometimes is perhaps, or a loop; so build must assign no variable.
func (f *function) sometimes(build func()) {
	if f.chance(15) && f.canLoop() {
		f.repeat(shape{trips: f.trips(2), plain: true}, func(mir.Value) { build() })
		return
	}
	f.perhaps(build)
}

// sandwich puts something between two accesses to one location, which a rewrite
// that merges them has to notice: load and load, store and load, or store and store.
func (f *function) sandwich() {
	l := f.location()
	other := l.object
	if f.chance(70) {
		other = f.alias(l.kind, l.object)
	}
	first, between, last := l.read, l.change, l.read
	switch f.Intn(5) {
	case 0:
		first = l.write
	case 2:
		first, between, last = l.write, l.read, l.write
	}
	first(l.object)
	between(other)
	last(l.object)
	// Operands are at hand now, so a second round is cheap; its change may sit in another block.
	l.read(l.object)
	f.sometimes(func() { l.change(oneOf(f, other, l.object)) })
	l.read(l.object)
}

// invariantLoad reads one location on each trip of a loop that may also change it.
func (f *function) invariantLoad() {
	l := f.location()
	other := f.alias(l.kind, l.object)
	steps := []func(){func() { l.read(l.object) }, func() { f.sometimes(func() { l.change(other) }) }}
	if f.chance(20) {
		steps[1] = func() { l.write(other) }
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
	if !f.has(Arrays | Maps) {
		name = map[bool]string{true: mir.ArrayBox, false: mir.MapBox}[f.has(Arrays)]
	}
	a, b := f.NewBox(name), f.NewBox(name)
	if f.chance(30) && f.has(Maps) {
		source, lister := f.any(intMap), oneOf(f, "keys", "values")
		a, b = f.Method(lister, source), f.Method(lister, source)
	}
	f.do("set", a, f.length(a), f.changing())
	f.observeInt(f.length(b))
	f.Print(a)
	if f.has(Irregular) {
		f.Print(f.Apply(oneOf(f, mir.Eq, mir.Ne), a, b))
	}
}
