package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// awkwardInt returns an int that tends to be negative or at an edge, and is no constant.
func (f *function) awkwardInt() mir.Value {
	switch f.Intn(5) {
	case 0, 4:
		return f.Apply(mir.Sub, f.Int(-f.between(1, 9)), f.with(mir.And, f.intLeaf(), 7))
	case 1:
		return f.hidden(mir.Int(oneOf(f, edgeInts[:4]...)))
	case 2:
		return f.hidden(mir.Int(f.intValue()))
	}
	return f.intLeaf()
}

// awkwardFloat returns NaN, an infinity, -0 or another float.
func (f *function) awkwardFloat() mir.Value {
	choice := f.Intn(6)
	if choice >= 4 {
		return f.hidden(mir.Float(oneOf(f, math.Copysign(0, -1), 0, oneOf(f, floats...), oneOf(f, floats...))))
	}
	huge := f.Const(mir.Float(1e308))
	infinity := f.Apply(mir.Mul, huge, huge)
	if choice == 0 {
		return infinity
	}
	return f.Apply(mir.Sub, infinity, infinity)
}

// identities are operations with an operand that makes them trivial on ints, or nearly so.
// The earlier ones are in more optimizers, and are drawn more often.
var identities = []struct {
	op      mir.Operator
	operand int64
}{
	{mir.Mul, 1}, {mir.Mul, 1}, {mir.Mul, 0}, {mir.Sub, 0}, {mir.Add, 0}, {mir.Mul, 1}, {mir.Div, 1}, {mir.Mul, 2}, {mir.Or, 0}, {mir.Xor, 0}, {mir.And, 0}, {mir.Mod, 1},
	{mir.And, -1}, {mir.Shl, 0}, {mir.Shr, 0}, {mir.Mul, -1}, {mir.Or, -1}, {mir.Xor, -1}, {mir.Mul, 8}, {mir.And, 1}, {mir.Mod, 2}, {mir.Div, 2},
}

// identity applies one of the identities to x, or applies an operator to x and itself.
func (f *function) identity(x mir.Value, safe bool) mir.Value {
	if f.chance(15) {
		op := oneOf(f, mir.Sub, mir.Xor, mir.And, mir.Or, mir.Le, mir.Lt, mir.Ge, mir.Sub)
		if !safe && op.Takes().Has(mir.Bools) {
			op = mir.Xor
		}
		return f.Apply(op, x, x)
	}
	id := identities[min(f.Intn(len(identities)), f.Intn(len(identities)))]
	if isShift(id.op) && !f.has(Bits) {
		id.op = mir.Add
	}
	if f.chance(25) && (!safe || id.op != mir.Div && id.op != mir.Mod) {
		return f.Apply(id.op, f.Int(id.operand), x)
	}
	return f.with(id.op, x, id.operand)
}

// intAlgebra builds the shapes that algebraic rules match, on ints that break the careless ones.
func (f *function) intAlgebra() {
	x := f.awkwardInt()
	for range 3 + f.Intn(4) {
		switch f.Intn(9) {
		case 0, 1:
			f.Print(f.identity(x, true))
		case 2, 3, 8:
			f.Print(f.with(oneOf(f, mir.Div, mir.Mod), x, 1<<f.between(1, 4)*oneOf[int64](f, 1, 1, 1, -1)))
		case 4: // x+1 > x, and the like
			stepped, op := f.with(oneOf(f, mir.Add, mir.Sub, mir.Mul), x, f.between(1, 2)), f.comparison()
			f.Print(f.Apply(op, stepped, oneOf(f, x, x, f.Int(f.between(0, 5)))))
		case 5: // an operation and its inverse
			pair, c := oneOf(f, [2]mir.Operator{mir.Mul, mir.Div}, [2]mir.Operator{mir.Div, mir.Mul}, [2]mir.Operator{mir.Shl, mir.Shr},
				[2]mir.Operator{mir.Shr, mir.Shl}, [2]mir.Operator{mir.Mul, mir.Mod}, [2]mir.Operator{mir.Add, mir.Sub}), f.Int(f.between(2, 5))
			if !isShift(pair[0]) || f.has(Bits) {
				f.observeInt(f.Apply(pair[1], f.Apply(pair[0], x, c), c))
			}
		case 6: // one operator twice, which invites merging the constants
			op := f.intOperator()
			inner := f.Apply(op, x, f.rightOperand(op))
			if f.chance(30) {
				op = f.intOperator()
			}
			f.observeInt(f.Apply(op, inner, f.rightOperand(op)))
		default:
			y := f.awkwardInt()
			f.Print(f.with(f.comparison(), f.Apply(mir.Sub, x, y), 0))
			f.observeInt(f.Apply(mir.Sub, y, f.Apply(oneOf(f, mir.Sub, mir.Add), x, f.intLeaf())))
		}
	}
}

// otherAlgebra builds the same shapes on strings and floats, where fewer rules hold.
func (f *function) otherAlgebra() {
	if f.has(Floats) && (f.chance(50) || !f.has(Strings)) {
		f.floatAlgebra()
		return
	}
	if !f.has(Strings) {
		return
	}
	s := f.hidden(mir.String(f.stringValue()))
	for range 2 + f.Intn(2) {
		f.stringAlgebra(s)
	}
}

func (f *function) stringAlgebra(s mir.Value) {
	switch f.Intn(6) {
	case 0:
		f.Print(f.with(mir.Add, s, 0))
	case 1:
		f.Print(f.Apply(mir.Add, f.Int(f.between(0, 1)), s))
	case 2:
		f.Print(f.with(mir.Add, f.with(mir.Add, s, f.smallInt()), f.smallInt()))
	case 3:
		f.Print(f.Apply(mir.Add, f.intConst(), f.Apply(mir.Add, f.intLeaf(), s)))
	case 4:
		f.Print(f.Apply(mir.Add, s, s))
	default: // joining "" makes a string of an int
		n, empty := f.intLeaf(), f.str("")
		joined := f.Apply(mir.Add, n, empty)
		if f.chance(50) {
			joined = f.Apply(mir.Add, empty, n)
		}
		f.Print(f.with(mir.Add, joined, 1))
	}
}

func (f *function) floatAlgebra() {
	x := f.awkwardFloat()
	float := func(values ...float64) mir.Value { return f.Const(mir.Float(oneOf(f, values...))) }
	for range 3 + f.Intn(4) {
		switch f.Intn(12) {
		case 0, 8, 9:
			f.Print(f.Apply(oneOf(f, mir.Sub, mir.Eq, mir.Ne, mir.Le, mir.Eq), x, x))
		case 1:
			f.Print(f.Apply(oneOf(f, mir.Add, mir.Sub, mir.Mul), x, float(0, 0, 1, -1)))
		case 2, 11:
			y := float(0, 1)
			f.Print(f.with(mir.Add, x, 0))
			op := f.comparison() // the least of two, spelt both ways
			f.Print(f.Select(f.Apply(op, x, y), x, y))
			f.Print(f.Select(f.Apply(op, y, x), y, x))
		case 3: // NaN fails every ordering, so none is another's negation
			cond := f.Apply(f.ordering(), x, float(floats...))
			if f.has(Bits) && f.chance(60) {
				f.Print(f.Apply(mir.Not, cond))
			} else {
				f.branch(cond, func() { f.Print(x) }, nil)
			}
		case 4:
			op, y := oneOf(f, mir.Add, mir.Mul), f.hidden(mir.Float(oneOf(f, 0.1, 1e16, 0.7)))
			f.Print(f.Apply(op, f.Apply(op, y, float(0.2, 1, 3)), float(0.3, 1, 0.1)))
		case 5:
			if f.chance(25) { // NaN, where a division would trap
				f.Print(f.Apply(mir.Mod, x, float(0)))
			}
			f.Print(f.Apply(oneOf(f, mir.Div, mir.Mod), f.hidden(mir.Float(oneOf(f, 5, -7.5, 0.3, 1e16))), float(3, 10, 2, -2)))
		case 10: // ints added to a float round one by one
			f.Print(f.with(mir.Add, f.with(mir.Add, f.hidden(mir.Float(1<<53)), 1), oneOf[int64](f, 1, -1)))
		case 6: // an int plus 0.0 is a float, and loses bits
			f.Print(f.Apply(mir.Add, f.hidden(mir.Int(1<<53+f.between(0, 3))), float(0, 1)))
		default:
			f.Print(f.Apply(mir.Sub, float(0), x))
			if f.has(Bits) {
				f.Print(f.Apply(mir.Neg, x))
			}
		}
	}
}

// constantOperands gives a constant folder work at the edges of each type.
func (f *function) constantOperands() {
	for range 3 + f.Intn(4) {
		edge := func() mir.Value { return f.Int(oneOf(f, f.intValue(), -f.between(1, 20), oneOf(f, edgeInts...))) }
		switch choice := f.Intn(13); {
		case choice == 0:
			f.Print(f.Apply(f.comparison(), edge(), edge()))
		case choice == 1:
			a, b := f.twinValues()
			f.Print(f.Apply(oneOf(f, mir.Eq, mir.Ne), f.Const(a), f.Const(b)))
		case choice == 2 && f.has(Strings):
			pair := oneOf(f, [2]string{"10", "9"}, [2]string{"a", "B"}, [2]string{"ab", "b"}, [2]string{"～", "😀"}, [2]string{"", "a"}, [2]string{"ab", "ab"})
			f.Print(f.Apply(f.comparison(), f.str(pair[0]), f.str(pair[1])))
		case choice == 3 && f.has(Strings):
			a, b := f.fresh(aString), f.Const(f.nonNull(f.scalarValue()))
			f.Print(f.Apply(mir.Add, a, b))
			f.Print(f.Apply(mir.Add, b, a))
		case choice == 4 && f.has(Floats):
			f.Print(f.Apply(oneOf(f, mir.Add, mir.Sub, mir.Mul, mir.Div, mir.Mod), f.fresh(aFloat), f.Const(mir.Float(oneOf(f, 2, -3, 0.1, 1e308)))))
		case choice == 5 && f.has(Bits):
			f.Print(f.Apply(oneOf(f, mir.Neg, mir.BitNot, mir.Not), edge()))
		default:
			f.constantInts(edge())
		}
	}
}

// constantInts applies an operator where languages disagree: on signs, on wide shifts and on overflow.
func (f *function) constantInts(edge mir.Value) {
	switch choice := f.Intn(8); {
	case choice < 3:
		signs := oneOf(f, [2]int64{-1, 1}, [2]int64{-1, 1}, [2]int64{1, -1}, [2]int64{-1, -1})
		f.Print(f.with(oneOf(f, mir.Div, mir.Mod), f.Int(signs[0]*oneOf[int64](f, 7, 11, 1<<53+3)), signs[1]*f.between(2, 5)))
	case choice < 6 && f.has(Bits):
		f.Print(f.with(oneOf(f, mir.Shl, mir.Shr), edge, oneOf[int64](f, 64, 65, 67, 63, 33, 1, -1)))
	default:
		f.Print(f.with(oneOf(f, mir.Add, mir.Sub, mir.Mul, mir.Mul, mir.And, mir.Or, mir.Xor), edge, oneOf(f, edgeInts...)))
	}
}

func (*program) nonNull(c mir.Const) mir.Const {
	if c.Type == mir.TypeNull {
		return mir.Bool(true)
	}
	return c
}
