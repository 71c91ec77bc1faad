package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies use collections where a helper and its method part.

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
		counter, inLoop := f.counter()
		if inLoop {
			return f.with(oneOf(f, mir.Sub, mir.Add, mir.Mul), counter.value, f.between(1, 3))
		}
		return f.with(mir.Mod, f.intLeaf(), f.core)
	}
	c := oneOf(f, mir.Const{}, mir.Bool(true), mir.String("0"), mir.String("x"), mir.Float(1), mir.Float(0.5), mir.Bool(false))
	if c.Type == mir.TypeFloat && !f.has(Floats) || c.Type == mir.TypeString && !f.has(Strings) {
		c = mir.Bool(true)
	}
	if f.chance(30) {
		return f.either(f.Const(c), f.coreIndex())
	}
	return f.hidden(c)
}

// edgeAccess uses a collection with an argument on which a helper and its method may differ.
func (f *function) edgeAccess() {
	k := f.collectionKind()
	if k == anInt {
		return
	}
	c := f.subject(k)
	if f.chance(15) {
		c = f.NewBox(k.boxName())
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
