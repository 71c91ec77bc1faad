package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies call the rarer methods, and pass arguments in odd ways.

// rearrange moves the elements of an intArray, without a set or a push where it can.
func (f *function) rearrange(array mir.Value) {
	switch choice := f.Intn(7); {
	case choice < 2:
		f.do("reverse", array)
	case choice == 2: // the least int is put last, so that sorting moves every element
		f.do("push", array, f.Int(-f.between(20, 90)))
		f.do("sort", array)
	case choice == 3:
		f.do("sort", array)
	case choice == 4 && f.shrinks:
		f.do("push", array, f.changing())
		f.do("remove", array, f.Int(0))
	case choice == 5 && f.shrinks:
		f.do("clear", array)
		f.fill(intArray, array)
	default:
		f.do("insert", array, f.Int(0), f.changing())
	}
}

// ownArray makes an array of a few ints that no variable holds, so that anything may be done to it.
func (f *function) ownArray() mir.Value {
	array := f.NewBox(mir.ArrayBox)
	for range 2 + f.Intn(2) {
		f.do("push", array, f.intLeaf())
	}
	return array
}

// position returns an index into a short array or string, or one just outside it.
func (f *function) position() mir.Value { return f.Int(oneOf[int64](f, 0, 1, 2, 0, 1, 3, 4, -1, 9)) }

func (f *function) arrayMethods() {
	array := f.ownArray()
	for range 2 + f.Intn(3) {
		index := f.position()
		if f.chance(10) && f.has(Strings) {
			index = f.str("1")
		}
		switch choice := f.Intn(8); {
		case choice == 0:
			f.Print(f.Method("insert", array, index, f.changing()))
		case choice == 1 && f.shrinks:
			f.Print(f.Method("remove", array, index))
		case choice == 2:
			f.Print(f.Method(oneOf(f, "contains", "indexOf"), array, oneOf(f, index, f.intLeaf())))
		case choice == 3 && f.has(Strings):
			f.Print(f.Method("join", array, oneOf(f, f.fresh(aString), index)))
		case choice == 4:
			f.Print(f.Method("slice", array, index, f.position()))
		case choice == 5: // a slice is an array of its own, even of the whole
			whole := f.Method("slice", array, f.Int(0), oneOf(f, f.Int(-1), f.length(array)))
			f.do("push", oneOf(f, whole, array), f.changing())
			f.Print(whole)
		default:
			f.Print(f.Method(oneOf(f, "sort", "reverse"), array))
		}
	}
	f.Print(array)
}

// readAcrossMethod reads an element and the length on both sides of a method that is no set or push.
func (f *function) readAcrossMethod() {
	array, index := f.NewBox(mir.ArrayBox), f.Int(0)
	f.do("push", array, f.changing())
	f.do("push", array, f.Int(f.smallInt())) // the lesser, so that a sort moves it
	changed := array
	if f.chance(30) {
		changed = f.alias(intArray, array)
	}
	before := []mir.Value{f.Method("get", array, index), f.Method("length", array)}
	switch choice := f.Intn(6); {
	case choice == 0 && f.shrinks:
		f.do("remove", changed, index)
	case choice == 1 && f.shrinks && f.has(Edges):
		f.do("clear", changed)
	case choice == 2:
		f.do("insert", changed, index, f.changing())
	default:
		f.do(oneOf(f, "sort", "reverse"), changed)
	}
	for _, v := range append(before, f.Method("get", array, index), f.Method("length", array)) {
		f.Print(v)
	}
}

// sortedTexts sorts strings, which do not sort as the numbers that they spell; or floats among ints.
func (f *function) sortedTexts() {
	items := []mir.Const{mir.String("10"), mir.String("9"), mir.String(oneOf(f, "b", "B", "", "-1"))}
	if f.has(Floats|StoredFloats) && f.chance(30) {
		items = []mir.Const{mir.Int(10), mir.Float(9.5), mir.Int(-1)}
	}
	shuffle(f, items)
	array := f.NewBox(mir.ArrayBox)
	for _, item := range items {
		f.do("push", array, f.Const(item))
	}
	f.do("sort", array)
	f.Print(f.Method("get", array, f.Int(0)))
	f.Print(array)
}

// mapFields reaches a map's entry as a field, between two reads of it as an entry.
func (f *function) mapFields() {
	table, name := f.any(intMap), oneOf(f, "count", "a", "0")
	key := f.str(name)
	f.do("set", table, key, f.changing())
	if f.has(Boxes) && f.chance(50) {
		f.Print(f.field(table, name))
		f.setField(table, name, f.changing())
	} else {
		f.Print(f.Method("getField", table, key))
		f.do("setField", table, key, f.changing())
	}
	f.Print(f.Method("get", table, key))
}

func (f *function) rareStringMethods() {
	s := f.hidden(mir.String(oneOf(f, "abAB ab", "Ab", "", "a longer string")))
	part := f.str(oneOf(f, "ab", "a", "", "A", "ng"))
	for range 2 + f.Intn(2) {
		switch f.Intn(5) {
		case 0:
			f.Print(f.Method(oneOf(f, "startsWith", "find"), s, oneOf(f, part, part, s)))
		case 1:
			f.Print(f.Method(oneOf(f, "toLower", "toLowerCase", "toUpper", "toUpperCase"), s))
		case 2:
			f.Print(f.Method("substr", s, f.position(), f.position()))
		case 3:
			f.Print(f.Method(oneOf(f, "lastIndexOf", "lastIndexOf", "find"), s, part, f.position()))
		default: // an argument that should be a string stands for its spelling
			n := f.intLeaf()
			f.Print(f.Method(oneOf(f, "contains", "concat", "indexOf"), f.Apply(mir.Add, s, n), n))
		}
	}
}

// oddArguments repeats a collection as its own first argument, or gives an array's method more than it takes.
func (f *function) oddArguments() {
	k := intArray
	if f.has(Maps) && f.chance(35) {
		k = intMap
	}
	c, key := f.any(k), f.coreIndex()
	call := func(name string, args ...mir.Value) mir.Value {
		if k.isArray() && f.chance(50) {
			return f.Method(name, slices.Concat([]mir.Value{c}, args, []mir.Value{key})...)
		}
		return f.Method(name, slices.Concat([]mir.Value{c, oneOf(f, c, f.Copy(c))}, args)...)
	}
	f.Print(f.Method("get", c, key))
	if k.isArray() && f.chance(50) {
		call("push", f.changing())
	} else {
		call("set", key, f.changing())
	}
	f.dropResult()
	f.Print(call("get", key))
	f.observeInt(call("length"))
}

// repeatedString passes a string to its own method: as a repeated receiver, or as a true argument.
func (f *function) repeatedString() {
	s, part := f.str(oneOf(f, "abab", "a b", "b")), f.str("b")
	switch choice := f.Intn(5); {
	case choice == 0 && f.has(RepeatedText):
		f.Print(f.Method("substring", s, s, f.position()))
	case choice == 1:
		f.Print(f.Method("indexOf", s, s, oneOf(f, part, f.Int(0))))
	case choice == 2:
		f.Print(f.Method("length", s, s))
	default:
		name := oneOf(f, "contains", "concat")
		f.Print(f.Method(name, s, s, part))
		f.Print(f.Method(name, s, s))
	}
}
