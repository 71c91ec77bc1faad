package gen

import (
	"math"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

func (k kind) isMap() bool { return k == intMap || k == anyMap }

func (k kind) isArray() bool { return k == intArray || k == anyArray || k == rowArray }

// boxName is what newbox calls an array or a map of this kind.
func (k kind) boxName() string {
	if k.isMap() {
		return mir.MapBox
	}
	return mir.ArrayBox
}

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
	collection := f.NewBox(k.boxName())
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
	k := f.collectionKind()
	if k != anInt {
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
