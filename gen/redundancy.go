package gen

import (
	"github.com/prepcheck/prepcheck/mir"
)

// These policies repeat work, or nearly.

// repeatedExpression computes something, and then the same or nearly the same.
func (f *function) repeatedExpression() {
	a, b, op := f.intLeaf(), f.intLeaf(), f.intOperator()
	other := f.intOperator()
	switch choice := f.Intn(8); {
	case choice < 3 && f.has(Strings):
		a, op, other = f.any(aString), mir.Add, mir.Add
		if f.chance(50) {
			b = f.fresh(aString)
		}
	case choice == 3:
		op, other = f.comparison(), f.comparison()
	case choice == 4 && f.has(Floats):
		a, b, op, other = f.any(aFloat), f.fresh(aFloat), oneOf(f, mir.Add, mir.Sub, mir.Mul), mir.Sub
	case op == mir.Div || op == mir.Mod || other == mir.Div || other == mir.Mod:
		a, b = f.with(mir.Or, f.with(mir.And, a, 62), 1), f.with(mir.Add, f.with(mir.And, b, 7), 2)
	}
	first := func() { f.Print(f.Apply(op, a, b)) }
	if f.chance(25) {
		f.branch(f.condition(), first, oneOf(f, nil, first)) // so it does not dominate the second
	} else {
		first()
	}
	for _, near := range []struct {
		op          mir.Operator
		left, right mir.Value
		percent     int
	}{{op, b, a, 80}, {other, a, b, 60}, {op, a, b, 30}, {op, a, a, 20}} {
		if f.chance(near.percent) {
			f.Print(f.Apply(near.op, f.use(near.left), f.use(near.right)))
		}
	}
}

// crossedChoices makes two selects or phis of the same values, with the sides exchanged.
func (f *function) crossedChoices() {
	a, b, cond := f.intLeaf(), f.changing(), f.condition()
	if f.chance(40) {
		f.Print(f.Select(cond, a, b))
		f.Print(f.Select(oneOf(f, cond, f.condition()), b, a))
		f.Print(f.Select(f.condition(), a, b))
		return
	}
	x, y := f.declare(anInt, a), f.declare(anInt, b)
	f.branch(cond, func() { f.vars[x].value, f.vars[y].value = b, a }, nil)
	f.Print(f.vars[x].value)
}

// invariantWork puts work in a loop that does not depend on the trip, or only seems not to.
func (f *function) invariantWork() {
	a, b := f.intLeaf(), f.intLeaf()
	drifting := f.declare(anInt, a)
	f.repeat(shape{trips: max(f.trips(3), 2), carry: []int{drifting}}, func(i mir.Value) {
		switch choice := f.Intn(6); {
		case choice > 3 && f.has(Boxes): // a new box on each trip has no field yet
			box := f.NewBox("Point")
			f.Print(f.field(box, "count"))
			f.setField(box, "count", i)
		case choice == 0:
			f.Print(a)
		case choice == 1 && f.has(Functions):
			f.observeInt(f.callFixed(say, a))
		case choice == 2: // invariant operands, but which of them arrives depends on the trip
			f.observeInt(f.Apply(mir.Add, f.choose(f.with(mir.And, i, 1), a, b), b))
		case choice == 3 && f.has(Arrays):
			array := f.NewBox(mir.ArrayBox)
			f.do("push", array, a)
			f.Print(array)
		}
		op := f.intOperator()
		f.observeInt(f.Apply(op, f.Apply(mir.Mul, oneOf(f, a, i, f.vars[drifting].value), b), f.rightOperand(op)))
		f.perhaps(func() { f.vars[drifting].value = f.with(mir.Add, f.vars[drifting].value, f.between(1, 3)) })
	})
}
