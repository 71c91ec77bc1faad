package gen

import (
	"math"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

func (k kind) isMap() bool { return k == intMap || k == anyMap }

func (k kind) isArray() bool { return k == intArray || k == anyArray || k == rowArray }

// element is the kind of what a collection of this kind holds.
func (k kind) element() kind {
	switch k {
	case anyArray, anyMap:
		return aScalar
	case rowArray:
		return intArray
	default:
		return anInt
	}
}

// collectionKind returns a kind of array or map; or anInt, if the program may have neither.
func (p *program) collectionKind() kind {
	for _, k := range []kind{oneOf(p, intArray, intArray, intArray, intArray, intMap, intMap, intMap, anyArray, anyMap), intArray, intMap} {
		if p.has(kindNeeds[k]) {
			return k
		}
	}
	return anInt
}

// tableKind returns what an array is merged with.
func (p *program) tableKind() kind {
	if p.has(kindNeeds[aBox]) && p.chance(30) {
		return aBox
	}
	return intMap
}

func (f *function) newCollection(k kind) mir.Value {
	name := mir.ArrayBox
	if k.isMap() {
		name = mir.MapBox
	}
	collection := f.NewBox(name)
	if f.chance(10) {
		f.do("birth", collection)
	}
	f.fill(k, collection)
	return collection
}

// fill gives an empty collection its core.
func (f *function) fill(k kind, collection mir.Value) {
	bySet := k.isMap() || f.chance(10)
	put := func(i func() mir.Value, v mir.Value) {
		if bySet {
			f.do("set", collection, i(), v)
		} else {
			f.do("push", collection, v)
		}
	}
	if k.element() == anInt && f.core > 2 && f.canLoop() && f.chance(50) {
		f.repeat(shape{trips: f.core + f.between(0, 2), plain: true}, func(i mir.Value) {
			put(func() mir.Value { return i }, f.with(oneOf(f, mir.Add, mir.Mul, mir.Sub), i, f.between(2, 9)))
		})
		return
	}
	for i := range f.core {
		var v mir.Value
		if k.element() == anInt {
			v = f.intConst()
		} else {
			v = f.elementFor(k)
		}
		put(func() mir.Value { return f.Int(i) }, v)
	}
}

func (f *function) elementFor(k kind) mir.Value {
	switch k.element() {
	case aScalar:
		return f.storable()
	case intArray:
		return f.any(intArray)
	default:
		return f.intExpr(f.Intn(2))
	}
}

// coreIndex returns an index that every shared array and map has.
func (f *function) coreIndex() mir.Value {
	switch counter, inLoop := f.counter(); {
	case inLoop && counter.limit <= f.core && f.chance(70):
		return f.use(counter.value)
	case inLoop && f.chance(50):
		return f.with(mir.Mod, f.use(counter.value), f.core)
	case f.chance(15):
		return f.with(mir.And, f.intLeaf(), 1)
	}
	return f.Int(f.between(0, f.core-1))
}

// presentKey returns an index or key that the collection has.
func (f *function) presentKey(k kind, collection mir.Value) mir.Value {
	switch choice := f.Intn(10); {
	case choice == 8 && k.isArray():
		return f.with(mir.Sub, f.length(collection), 1)
	case choice == 9 && k.isArray():
		return f.Apply(mir.Mod, f.with(mir.And, f.intLeaf(), 255), f.length(collection))
	case choice == 8 && k.isMap() && f.has(Strings):
		return f.str(strconv.Itoa(f.Intn(int(f.core))))
	case choice == 9 && k.isMap() && f.has(Strings):
		return f.Apply(mir.Add, f.str(""), f.coreIndex())
	}
	return f.coreIndex()
}

// otherKey returns an int or string that is no core key, and that a map may or may not have.
func (f *function) otherKey() mir.Value {
	switch choice := f.Intn(8); {
	case choice < 2 && f.has(Strings):
		return f.Apply(mir.Add, f.str(oneOf(f, "k", "key number ", "-")), f.with(mir.And, f.intLeaf(), 3))
	case choice < 4 && f.has(Strings):
		return f.str(oneOf(f, "a", "7", "07", "-0", "+7", "7 ", "", "void", "null", "true", "9223372036854775808", "-7", "7.0"))
	case choice < 6:
		return f.with(mir.Add, f.with(mir.And, f.intLeaf(), oneOf[int64](f, 3, 3, 63, 1023)), 5)
	}
	return f.Int(oneOf[int64](f, 7, 7, -7, -1, 100, 1<<32, math.MinInt64, math.MaxInt64))
}

// edgeKey returns an index or key that is not ordinary, or only just.
func (f *function) edgeKey(k kind, collection mir.Value) mir.Value {
	choice := f.Intn(12)
	switch {
	case k.isMap() && choice < 8:
		return f.otherKey()
	case choice < 3:
		return f.length(collection)
	case choice < 5:
		return f.with(mir.Add, f.length(collection), oneOf[int64](f, 1, 1, 2, -1))
	case choice < 7:
		return f.hidden(mir.Int(oneOf[int64](f, -1, -1, -2, 1000, 1<<32, 1<<32+1, 1<<61, math.MinInt64, math.MaxInt64)))
	case choice < 9:
		// In range on some trips only, on either side.
		if counter, inLoop := f.counter(); inLoop {
			return f.with(oneOf(f, mir.Sub, mir.Add, mir.Mul), counter.value, f.between(1, 3))
		}
		return f.with(mir.Mod, f.intLeaf(), f.core)
	}
	c := oneOf(f, mir.Const{}, mir.Bool(true), mir.String("0"), mir.String("x"), mir.Float(1), mir.Float(0.5), mir.Bool(false))
	if c.Type == mir.TypeFloat && !f.has(Floats|Irregular) || c.Type == mir.TypeString && !f.has(Strings) {
		c = mir.Bool(true)
	}
	if f.chance(30) {
		return f.either(f.Const(c), f.coreIndex())
	}
	return f.hidden(c)
}

func (f *function) readInt(k kind) mir.Value {
	collection := f.any(k)
	if f.chance(20) {
		return f.length(collection)
	}
	return f.Method("get", collection, f.presentKey(k, collection))
}

// mutate calls set or push, and observes its result if the program may.
func (f *function) mutate(name string, args ...mir.Value) {
	if f.has(Results) && f.chance(15) {
		f.reveal(f.Method(name, args...))
	} else {
		f.do(name, args...)
	}
}

func (f *function) pop(array mir.Value) {
	if f.chance(50) {
		f.Print(f.Method("pop", array))
	} else {
		f.do("pop", array)
	}
}

// observeHas asks for a key, and runs present if it is there.
func (f *function) observeHas(table, key mir.Value, present func()) {
	has := f.Method("has", table, key)
	if f.has(Results) && f.chance(40) {
		if f.chance(50) {
			has = f.Apply(mir.Eq, has, f.Const(oneOf(f, mir.Bool(true), mir.Bool(false), mir.Int(1))))
		}
		f.Print(has)
		return
	}
	f.branch(has, present, nil)
}

func (f *function) touchCollection() {
	if k := f.collectionKind(); k != anInt {
		f.access(k, f.any(k))
	} else {
		f.arithmetic()
	}
}

// access makes one ordinary use of a collection, or of anything that acts as one.
func (f *function) access(k kind, c mir.Value) {
	switch choice := f.Intn(10); {
	case k == anInt:
		f.observeInt(c)
	case choice < 3 || choice > 6 && k == aTable:
		f.observe(k.element(), f.Method(f.on(k, "get"), c, f.presentKey(k, c)))
	case choice < 5:
		f.mutate(f.on(k, "set"), c, f.presentKey(k, c), f.elementFor(k))
	case choice == 5 && k >= aBox:
		f.Method(f.on(k, "length"), c)
		if f.chance(70) { // or only a box's print shows that the call was made
			f.observeInt(f.Block.Instrs[len(f.Block.Instrs)-1].Dst)
		}
	case choice == 5:
		f.observeInt(f.length(c))
	case choice == 6 && k.element() == anInt:
		key := f.presentKey(k, c)
		old := f.Method(f.on(k, "get"), f.use(c), key)
		f.mutate(f.on(k, "set"), c, key, f.Apply(oneOf(f, mir.Add, mir.Xor), old, f.intLeaf()))
	case k.isMap():
		f.mapAccess(k, c)
	case k.isArray():
		f.arrayAccess(k, c)
	default:
		f.mutate(f.on(k, "push"), c, f.intLeaf())
	}
}

func (f *function) arrayAccess(k kind, array mir.Value) {
	switch choice := f.Intn(8); {
	case choice == 5:
		f.mutate("set", array, f.length(array), f.elementFor(k))
	case choice == 6 && k != rowArray:
		f.observeInt(f.Method("indexOf", array, f.elementFor(k)))
	case choice == 7 && f.shrinks:
		f.do("push", array, f.elementFor(k))
		f.pop(f.use(array))
	default:
		f.mutate("push", array, f.elementFor(k))
	}
}

func (f *function) mapAccess(k kind, table mir.Value) {
	key := f.otherKey()
	read := func() { f.observe(k.element(), f.Method("get", f.use(table), key)) }
	switch f.Intn(6) {
	case 0, 1:
		f.mutate("set", table, key, f.elementFor(k))
		read()
	case 2:
		f.Print(f.Method(oneOf(f, "delete", "remove"), table, key))
	case 3:
		f.branch(f.Method("has", table, key), read, func() { f.do("set", table, key, f.elementFor(k)) })
	case 4:
		key = f.presentKey(k, table)
		fallthrough
	default:
		f.observeHas(table, key, read)
	}
}

// edgeAccess uses a collection with an argument on which a helper and its method may differ.
func (f *function) edgeAccess() {
	k := f.collectionKind()
	if k == anInt {
		return
	}
	c := f.subject(k)
	if f.chance(15) {
		c = f.NewBox(map[bool]string{false: mir.ArrayBox, true: mir.MapBox}[k.isMap()])
		defer f.Print(c)
	}
	key := f.edgeKey(k, c)
	switch choice := f.Intn(8); {
	case choice < 3:
		f.mutate("set", c, key, f.elementFor(k))
		if f.chance(50) {
			f.observeInt(f.length(c))
			return
		}
	case choice == 3 && k.isMap():
		f.observeHas(c, key, func() { f.Print(key) })
	}
	f.reveal(f.Method("get", f.use(c), key))
}

// guardedGet reads under tests that almost prove the index in range.
func (f *function) guardedGet() {
	array := f.subject(intArray)
	for range 2 {
		length := f.length(array)
		index, op, bound := f.Int(-f.between(1, 2)), mir.Lt, length // nothing tests the lower end
		switch f.Intn(6) {
		case 0:
			index, op = length, mir.Le
		case 1:
			index, op, bound = length, mir.Ge, f.Int(0) // nor here the upper
		case 2:
			index, bound = length, f.with(mir.Add, length, 1)
		case 3:
			index = f.with(mir.Mod, f.with(mir.Sub, f.with(mir.And, f.intLeaf(), 1), 3), f.core+2)
		}
		f.branch(f.Apply(op, index, bound), func() { f.Print(f.Method("get", array, index)) }, nil)
	}
}

// retyped carries a value round a loop that starts as one kind of collection, and comes back as something else.
func (f *function) retyped() {
	first, later := intArray, f.tableKind()
	if f.chance(35) {
		first, later = intMap, intArray
	}
	other := f.subject(later)
	at, asText := f.declare(aTable, f.subject(first)), f.has(Strings) && f.chance(20)
	f.repeat(shape{trips: max(f.trips(3), 2), plain: true, carry: []int{at}}, func(mir.Value) {
		table := f.use(f.vars[at].value)
		if f.Print(f.Method(f.on(aTable, "length"), table)); asText {
			f.vars[at].value = f.str("abcdefg")
			return
		}
		f.access(aTable, table)
		f.vars[at].value = f.use(other)
	})
	f.vars = f.vars[:at]
}

// freshCollection makes a collection here, which in a loop is a new one on each trip.
func (f *function) freshCollection() {
	k := f.collectionKind()
	if k == anInt {
		return
	}
	c := f.newCollection(k)
	f.access(k, c)
	if f.chance(30) && f.has(Irregular) {
		f.Print(f.Apply(mir.Eq, c, f.any(k)))
	}
	f.assign(k, c)
}

// keyTwins stores under one key, and reads under another that is or is not the same text.
func (f *function) keyTwins() {
	pair := oneOf(f,
		[2]mir.Const{mir.Int(7), mir.String("7")}, [2]mir.Const{mir.Int(7), mir.String("07")}, [2]mir.Const{mir.Int(-7), mir.String("-7")},
		[2]mir.Const{mir.Int(0), mir.String("-0")}, [2]mir.Const{mir.Int(math.MinInt64), mir.String("-9223372036854775808")},
		[2]mir.Const{{}, mir.String("void")}, [2]mir.Const{mir.Bool(true), mir.String("true")}, [2]mir.Const{mir.Bool(true), mir.Int(1)})
	if !f.has(Edges) && pair[0].Type != mir.TypeInt {
		pair = [2]mir.Const{mir.Int(1), mir.String("1")}
	}
	first := f.Intn(2)
	table, a, b := f.any(intMap), f.Const(pair[first]), f.Const(pair[1-first])
	f.mutate("set", table, a, f.intLeaf())
	f.mutate("set", table, b, f.intLeaf())
	f.observeInt(f.Method("get", table, a))
	f.observeInt(f.length(table))
}

// nestedCollections reaches a collection through another, which may hold several kinds.
func (f *function) nestedCollections() {
	if f.chance(50) || !f.has(Maps) {
		rows := f.any(rowArray)
		if f.chance(30) {
			f.mutate("set", rows, f.coreIndex(), f.any(intArray))
		}
		f.access(intArray, f.Method("get", rows, f.coreIndex()))
		return
	}
	holder, kinds := f.NewBox(oneOf(f, mir.ArrayBox, mir.MapBox)), [2]kind{oneOf(f, intArray, intMap), oneOf(f, intArray, intMap)}
	for i, k := range kinds {
		f.do("set", holder, f.Int(int64(i)), f.any(k))
	}
	inner := aTable
	if kinds[0] == kinds[1] {
		inner = kinds[0]
	}
	for i := range int64(2) {
		f.access(inner, f.Method("get", holder, f.Int(i)))
	}
}

// mergedCollections uses a value that is an array on some runs of the code and something else on others.
func (f *function) mergedCollections() {
	if f.chance(20) && f.has(Strings) {
		f.observeInt(f.length(f.either(f.any(f.collectionKind()), f.any(aString))))
		return
	}
	// Each side arrives in one of the two, so a type taken from either side is wrong for one.
	a, b, cond := f.any(intArray), f.any(f.tableKind()), f.condition()
	if f.chance(50) {
		a, b = b, a
	}
	for _, table := range []mir.Value{f.choose(cond, a, b), f.choose(cond, b, a)} {
		f.access(aTable, table)
		if f.chance(50) {
			f.observeInt(f.Method(f.on(aTable, "length"), table))
		}
	}
}

// rebind gives a collection's variable another collection.
func (f *function) rebind() {
	if k := f.collectionKind(); k != anInt {
		c := f.either(f.any(k), f.any(k))
		f.access(k, c)
		f.assign(k, c)
	}
}

// helperCall calls a hot helper directly, on any receiver.
func (f *function) helperCall() {
	helper := oneOf(f, mir.Helpers...)
	k := map[mir.Type]kind{mir.TypeArray: intArray, mir.TypeMap: intMap}[helper.Access.Receiver()]
	if f.chance(15) {
		k = oneOf(f, intArray, intMap, anInt)
	}
	args := []mir.Value{f.any(k), f.coreIndex(), f.intLeaf()}
	if f.chance(30) {
		args[1] = f.Int(f.between(-1, 6))
	}
	f.Print(f.Extern(helper.Name, args[:1+helper.Access.Arity()]...))
}
