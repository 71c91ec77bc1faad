package gen

import (
	"github.com/prepcheck/prepcheck/mir"
)

// These policies make a receiver's type hard to tell.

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
		f.Print(f.Method(f.on(aTable, "length"), table))
		if asText {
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
	if f.chance(30) && f.has(Identity) {
		f.Print(f.Apply(mir.Eq, c, f.any(k)))
	}
	f.assign(k, c)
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
	k := f.collectionKind()
	if k != anInt {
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

// longChain passes a collection through many copies and phis before it is used in a loop.
func (f *function) longChain() {
	k := f.collectionKind()
	v, throughPhis := f.any(k), f.chance(40)
	for range oneOf(f, 5, 9, 14, 18, 34, 70) {
		v = f.Copy(v)
		if throughPhis && f.chance(50) {
			from := f.Block.Label
			next := f.Func.NewBlock()
			f.Jump(next.Label)
			f.Block = next
			phi := f.Phi()
			phi.AddIncoming(v, from)
			v = phi.Dst
		}
	}
	f.repeat(shape{trips: f.trips(2)}, func(mir.Value) { f.access(k, v) })
}
