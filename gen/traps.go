package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// trap prepares operands, and returns a builder of an instruction that nearly
// always traps on them. As they come first, it is invariant in any loop put between.
func (f *function) trap() func() mir.Value {
	switch choice := f.Intn(30); {
	case choice < 5:
		return f.divisionTrap()
	case choice < 14:
		wrong := f.notAnInt()
		return func() mir.Value { return f.identity(wrong, false) }
	case choice < 16:
		return f.branchTrap()
	case choice < 18:
		return f.operandTrap()
	case choice < 21:
		return f.mixTrap()
	case choice == 21 && f.has(TypedFields|Boxes):
		return f.rangeTrap()
	case (choice == 22 || choice == 23) && f.has(Checked):
		return f.overflowTrap()
	case choice == 24 && f.has(Tables):
		return f.tableTrap()
	case choice == 25 && f.has(Variants):
		return f.variantTrap()
	}
	return f.callTrap()
}

func (f *function) divisionTrap() func() mir.Value {
	op, a, b := oneOf(f, mir.Div, mir.Mod), f.intLeaf(), f.hidden(mir.Int(0))
	switch choice := f.Intn(9); {
	case choice < 2 && f.has(Aborts):
		a, b = f.hidden(mir.Int(math.MinInt64)), f.Int(-1)
	case choice == 2:
		a = b
	case choice == 3:
		a = f.Int(0)
	case choice == 4 && f.has(Floats):
		op, a, b = mir.Div, f.fresh(aFloat), f.hidden(mir.Float(0))
	}
	return func() mir.Value { return f.Apply(op, a, b) }
}

// notAnInt returns a value that no int can be subtracted from.
func (f *function) notAnInt() mir.Value {
	switch choice := f.Intn(8); {
	case choice < 2 && f.has(Strings):
		return f.hidden(mir.String(oneOf(f, "7", "a", "")))
	case choice == 2 && f.has(Floats):
		return f.hidden(mir.Float(1.5))
	case choice == 3 && f.has(Arrays|Edges):
		return f.Method("get", f.any(intArray), f.Int(-1))
	case choice == 4 && f.has(Arrays):
		return f.any(intArray)
	case choice == 5:
		return f.Apply(mir.Lt, f.intLeaf(), f.intLeaf())
	}
	return f.hidden(oneOf(f, mir.Const{}, mir.Bool(true)))
}

func (f *function) operandTrap() func() mir.Value {
	wrong, null, n := f.notAnInt(), f.hidden(mir.Const{}), f.intLeaf()
	switch choice := f.Intn(9); {
	case choice == 0 && f.has(Bits):
		op := oneOf(f, mir.Neg, mir.BitNot, mir.Not)
		return func() mir.Value { return f.Apply(op, f.Apply(op, null)) }
	case choice == 1 && f.has(TypeOps):
		return func() mir.Value { return f.Define(mir.OpTypeCast, "Integer", wrong).Dst }
	case choice == 2 && f.has(Weak):
		return func() mir.Value { return f.Define(mir.OpWeakNew, "", n).Dst }
	case choice == 3 && f.has(Strings):
		s := f.any(aString)
		return func() mir.Value { return f.Apply(mir.Add, s, null) }
	case choice == 4 && f.has(Arrays):
		array := f.any(intArray)
		return func() mir.Value { return f.Select(array, n, oneOf(f, n, null)) }
	}
	op := oneOf(f, mir.Lt, mir.Ge, mir.Sub, mir.Mul, mir.And, mir.Le)
	return func() mir.Value { return f.Apply(op, wrong, n) }
}

// mixTrap applies an operator to two types that look as if they might go together.
func (f *function) mixTrap() func() mir.Value {
	pair := oneOf(f, [2]mir.Const{mir.Int(2), mir.Float(1.5)}, [2]mir.Const{mir.Int(2), mir.Float(1.5)},
		[2]mir.Const{mir.String("2"), mir.Int(1)}, [2]mir.Const{mir.Bool(true), mir.Bool(false)}, [2]mir.Const{mir.Bool(true), mir.Int(1)})
	shuffle(f, pair[:])
	if !f.has(Floats | Strings) {
		pair = [2]mir.Const{mir.Bool(true), mir.Int(1)}
	}
	a, b := f.hidden(pair[0]), f.Const(pair[1])
	op := oneOf(f, mir.Lt, mir.Lt, mir.Ge, mir.Gt, mir.Sub, mir.Mul, mir.Div, mir.And, mir.Or)
	if pair[0].Type == pair[1].Type && op.Takes().Has(mir.Bools) {
		op = mir.Xor
	}
	return func() mir.Value { return f.Apply(op, a, b) }
}

// branchTrap branches on null, which traps even where a select would not, or both ways lead to the same place.
func (f *function) branchTrap() func() mir.Value {
	null, a, b := f.hidden(mir.Const{}), f.intLeaf(), f.changing()
	return func() mir.Value {
		switch f.Intn(4) {
		case 0:
			f.branch(null, func() {}, nil)
		case 1:
			next := f.Func.NewBlock()
			f.Branch(null, next.Label, next.Label)
			f.Block = next
		default:
			return f.merge(null, a, b)
		}
		return a
	}
}

func (f *function) callTrap() func() mir.Value {
	k, n := f.collectionKind(), f.Int(0)
	c := f.any(k)
	switch choice := f.Intn(10); {
	case choice == 0 && f.has(Functions):
		return func() mir.Value { return f.callFixed(divide, n, n) }
	case choice == 1 && f.has(Functions|Recursion|Aborts):
		return func() mir.Value { return f.callFixed(endless, n) }
	case choice == 2 && f.has(Arrays|Aborts):
		array := f.NewBox(mir.ArrayBox)
		f.do("push", array, array)
		return func() mir.Value { return f.Method("toString", array) }
	case choice < 5 && k != anInt: // the other kind's method
		name := map[bool]string{true: "push", false: "has"}[k.isMap()]
		return func() mir.Value { return f.Method(name, c, n) }
	case choice == 5 && f.has(Edges): // too few arguments
		return func() mir.Value { return f.Method("set", c, n) }
	case choice == 6 && f.has(Externs|Aborts):
		return func() mir.Value { return f.Call("panic", n) }
	}
	// A receiver that is a collection on every path but the one taken.
	receiver := f.opaque(f.Const(oneOf(f, mir.Const{}, mir.Const{}, mir.Int(3))), c)
	if f.chance(50) {
		return func() mir.Value { return f.length(receiver) }
	}
	return func() mir.Value { return f.Method("get", receiver, n) }
}

// endInTrap traps between two prints, often with a result that nothing uses, and often in a loop.
func (f *function) endInTrap() {
	trap, used := f.trap(), f.chance(50)
	between := func() {
		f.Print(f.intLeaf())
		result := trap()
		if used && f.chance(50) {
			f.Print(f.intLeaf()) // sinking the instruction to its use would move the trap past this
			f.Print(result)
		} else if used {
			f.Print(result)
		}
	}
	switch choice := f.Intn(10); {
	case choice == 0:
		f.repeat(shape{trips: 2}, func(mir.Value) { f.perhaps(between) })
	case choice < 4:
		f.repeat(shape{trips: 2, atBottom: choice > 1}, func(mir.Value) { between() })
	default:
		between()
	}
	f.Print(f.vars[sum].value)
}

// neverRuns puts a trap or an effect where no run gets to it, though hoisting or speculation would.
func (f *function) neverRuns() {
	harm := f.trap()
	k := f.collectionKind()
	if k != anInt && f.chance(25) {
		c, key, v := f.any(k), f.Int(0), f.changing()
		harm = func() mir.Value {
			f.do("set", c, key, v)
			return v
		}
	}
	build := func() { f.Print(harm()) }
	switch f.Intn(4) {
	case 0:
		f.branch(f.known(false), build, nil)
	case 1:
		f.repeat(shape{trips: f.trips(2)}, func(mir.Value) { f.branch(f.known(false), build, nil) })
	default:
		f.repeat(shape{}, func(mir.Value) { build() })
	}
}

// guardedDivision divides only where a test has shown that it can.
func (f *function) guardedDivision() {
	at, divisor := f.declare(anInt, f.intLeaf()), f.with(mir.And, f.intLeaf(), f.between(0, 1))
	dividend := f.vars[at].value
	f.branch(f.with(mir.Ne, divisor, 0), func() { f.vars[at].value = f.Apply(oneOf(f, mir.Div, mir.Mod), dividend, divisor) }, nil)
}
