package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies build loops of particular shapes.

func (f *function) loopStatement() {
	f.repeat(shape{trips: f.trips(17)}, func(mir.Value) { f.statements(1 + f.Intn(3)) })
}

// nest builds loops that deep, with a collection in use at the bottom.
func (f *function) nest(depth int) {
	most := int64(4)
	if depth > 3 {
		most = f.between(1, 2)
	}
	f.repeat(shape{trips: f.trips(most)}, func(mir.Value) {
		if f.chance(30) {
			f.statement()
		}
		if depth > 1 {
			f.nest(depth - 1)
		} else {
			f.touchCollection()
			f.statement()
		}
		if f.chance(20) && !f.full() {
			f.statement()
		}
	})
}

// triangular builds a loop that runs up to an enclosing counter, so not at all on that one's first trip.
func (f *function) triangular() {
	outer, _ := f.counter()
	if f.weight*outer.limit > 2*f.maxWeight {
		f.loopStatement()
		return
	}
	f.repeat(shape{trips: outer.limit, bound: func() mir.Value { return f.use(outer.value) }}, func(mir.Value) { f.statements(2) })
}

// overCollection walks an array by its length, read anew on each trip, while the body may change it.
func (f *function) overCollection() {
	array := f.newCollection(intArray)
	trips := f.core + 3
	f.repeat(shape{trips: trips, plain: true, bound: func() mir.Value { return f.length(f.use(array)) }}, func(i mir.Value) {
		read := func() { f.observeInt(f.Method("get", f.use(array), f.use(i))) }
		read()
		switch f.Intn(5) {
		case 0:
			f.branch(f.with(mir.Lt, i, 2), func() { f.do("push", f.alias(intArray, array), f.intLeaf()) }, nil)
		case 1, 2:
			f.pop(f.alias(intArray, array))
			if f.has(Edges) {
				f.reveal(f.Method("get", array, i)) // the test at the top no longer holds
			}
		case 3:
			if f.has(Edges) {
				f.reveal(f.Method("get", array, f.with(oneOf(f, mir.Add, mir.Sub), i, 1)))
			}
		default:
			f.do("set", array, i, f.intExpr(1))
			read()
		}
	})
	f.Print(array)
}

// irreducible builds a loop of two halves, either of which can be entered first.
func (f *function) irreducible() {
	trips, cond := f.trips(4)+1, f.condition()
	l := &loop{counter: f.declare(anInt, f.Int(0))}
	f.vars[l.counter].limit = trips
	carries := f.carried(l.counter)
	first, second, exit := f.newHeader(carries), f.newHeader(carries), f.newJoin()
	f.Branch(cond, f.feed(first), f.feed(second))
	before := slices.Clone(f.vars)
	f.inLoop(l, trips, func() {
		f.enterHeader(first)
		f.scoped(func() { f.statements(1) })
		f.Jump(f.feed(second))
		copy(f.vars, before)
		f.enterHeader(second)
		f.scoped(f.touchCollection)
		counter := &f.vars[l.counter].value
		*counter = f.with(mir.Add, *counter, 1)
		f.Branch(f.with(mir.Lt, *counter, trips), f.feed(first), f.arrive(exit))
		f.enter(exit)
	})
}

// rotation passes values round through a loop's phis: ints, collections, or things of different types.
func (f *function) rotation() {
	k := oneOf(f, anInt, anInt, intArray, aTable, aScalar, aString)
	if !f.has(kindNeeds[k]) {
		k = anInt
	}
	f.scoped(func() {
		var ring []int
		for i := range oneOf(f, 2, 2, 2, 3, 3, 4, 6) {
			switch {
			case k != aTable:
				ring = append(ring, f.declare(k, f.fresh(k)))
			case i == 0: // the other type takes a trip for each place in the ring to get round
				ring = append(ring, f.declare(k, f.any(f.tableKind())))
			default:
				ring = append(ring, f.declare(k, f.any(intArray)))
			}
		}
		shifts := f.chance(30) // the last takes a new value, not the first's
		f.repeat(shape{trips: max(f.trips(5), min(int64(len(ring)), f.maxWeight/f.weight)), carry: ring}, func(mir.Value) {
			f.observe(k, f.vars[ring[len(ring)-1]].value)
			order := slices.Clone(ring)
			if k == aTable || f.chance(50) {
				slices.Reverse(order)
			}
			incoming := f.vars[order[0]].value
			if shifts && k == anInt {
				incoming = f.Apply(mir.Add, incoming, f.vars[order[1]].value)
			}
			for i, at := range order[1:] {
				f.vars[order[i]].value = f.vars[at].value
			}
			f.vars[order[len(order)-1]].value = incoming
		})
	})
}
