package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

func (f *function) arithmetic() { f.assign(anInt, f.intExpr(1+f.Intn(2))) }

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
		return f.Apply(op, x, x)
	}
	id := identities[min(f.Intn(len(identities)), f.Intn(len(identities)))]
	if id.op >= mir.Shl && !f.has(Bits) {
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
			if pair[0] < mir.Shl || f.has(Bits) {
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
		switch f.Intn(10) {
		case 0, 8, 9:
			f.Print(f.Apply(oneOf(f, mir.Sub, mir.Eq, mir.Ne, mir.Le, mir.Eq), x, x))
		case 1:
			f.Print(f.Apply(oneOf(f, mir.Add, mir.Sub, mir.Mul), x, float(0, 0, 1, -1)))
		case 2:
			f.Print(f.with(mir.Add, x, 0))
		case 3: // NaN fails every ordering, so none is another's negation
			cond := f.Apply(mir.Lt+mir.Operator(f.Intn(4)), x, float(floats...))
			if f.has(Bits) && f.chance(60) {
				f.Print(f.Apply(mir.Not, cond))
			} else {
				f.branch(cond, func() { f.Print(x) }, nil)
			}
		case 4:
			op, y := oneOf(f, mir.Add, mir.Mul), f.hidden(mir.Float(oneOf(f, 0.1, 1e16, 0.7)))
			f.Print(f.Apply(op, f.Apply(op, y, float(0.2, 1, 3)), float(0.3, 1, 0.1)))
		case 5:
			f.Print(f.Apply(oneOf(f, mir.Div, mir.Mod), f.hidden(mir.Float(oneOf(f, 5, -7.5, 0.3, 1e16))), float(3, 10, 2, -2)))
		case 6: // an int plus 0.0 is a float, and loses bits
			f.Print(f.Apply(mir.Add, f.hidden(mir.Int(1<<53+f.between(0, 3))), float(0, 1)))
		default:
			if f.Print(f.Apply(mir.Sub, float(0), x)); f.has(Bits) {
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
			f.Print(f.Apply(mir.Add+mir.Operator(f.Intn(5)), f.fresh(aFloat), f.Const(mir.Float(oneOf(f, 2, -3, 0.1, 1e308)))))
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

// twinConstants uses two constants that are easily confused, side by side or merged in a phi.
func (f *function) twinConstants() {
	a, b := f.twinValues()
	x, y := f.Const(a), f.Const(b)
	if f.chance(30) {
		y = f.either(x, y)
	}
	f.Print(x)
	f.Print(y)
	f.Print(f.Apply(mir.Eq, x, y))
	if f.has(TypeOps) {
		name := map[mir.Type]string{mir.TypeInt: "Integer", mir.TypeFloat: "Float", mir.TypeBool: "Bool", mir.TypeString: "String", mir.TypeNull: "Void"}[a.Type]
		f.Print(f.Define(mir.OpTypeCheck, name, y).Dst)
		f.Print(f.Define(mir.OpTypeCast, name, x).Dst)
	}
}

// truthiness branches, selects and negates on values that are no bools.
func (f *function) truthiness() {
	for range 2 {
		f.testOddValue()
	}
}

func (f *function) testOddValue() {
	c := oneOf(f, mir.Int(2), mir.Int(0), mir.Int(-1), mir.Int(1<<32), mir.Int(256), mir.Bool(true), mir.Bool(false), mir.Const{})
	if f.has(Strings) && f.chance(35) {
		c = mir.String(oneOf(f, "", "", "0", "false", " "))
	} else if f.has(Floats) && f.chance(25) {
		c = mir.Float(oneOf(f, 0, 0.5, math.Copysign(0, -1)))
	}
	v := f.hidden(c)
	if c.Type == mir.TypeFloat && f.chance(30) {
		v = f.awkwardFloat()
	}
	switch choice := f.Intn(6); {
	case choice == 0 || c.Type == mir.TypeNull:
		f.Print(f.Select(v, f.Int(1), f.Int(0)))
	case choice == 1:
		f.Print(f.Select(v, f.Const(mir.Bool(true)), f.Const(mir.Bool(false))))
	case choice == 2 && f.has(Bits):
		f.Print(f.Apply(mir.Not, f.Apply(mir.Not, v)))
	case choice == 3: // comparing with 0 or true is not the same as testing
		v = f.Apply(oneOf(f, mir.Ne, mir.Eq), v, f.Const(oneOf(f, mir.Int(0), mir.Bool(true), mir.Bool(false))))
		fallthrough
	default:
		f.branch(v, func() { f.Print(v) }, func() { f.Print(f.Int(0)) })
	}
}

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

// changingType gives a variable a value of another type, at some trip of a loop.
func (f *function) changingType() {
	at := f.declare(aScalar, f.intConst())
	becomes := f.nonNull(f.scalarValue())
	if becomes.Type == mir.TypeBool {
		becomes = mir.Int(1)
	}
	f.repeat(shape{trips: max(f.trips(4), 2), carry: []int{at}}, func(mir.Value) {
		v := f.vars[at].value
		f.Print(f.with(mir.Add, v, f.between(0, 1)))
		if f.has(Arrays) && (becomes.Type != mir.TypeFloat || f.has(Irregular)) && f.chance(50) {
			f.mutate("push", f.any(anyArray), v)
		}
		f.perhaps(func() { f.vars[at].value = f.Apply(mir.Add, f.Int(1), f.Const(becomes)) })
	})
}

func (f *function) scalarStatement() {
	switch choice := f.Intn(4); {
	case choice == 0 && f.has(Floats):
		f.assign(aFloat, f.floatExpr())
	case choice == 1 && f.has(Mixed):
		f.assign(aScalar, f.either(f.fresh(aScalar), f.intLeaf()))
	case f.has(Strings):
		f.assign(aString, f.stringExpr())
	default:
		f.arithmetic()
	}
}

func (f *function) stringMethods() {
	s := f.any(aString)
	if f.chance(50) {
		s = f.str(f.stringValue())
	}
	position := func() mir.Value { return f.Int(f.between(-1, 6)) }
	switch f.Intn(14) {
	case 0, 1, 2, 12, 13:
		if s = f.str(oneOf(f, oneOf(f, wideStrings...), oneOf(f, wideStrings...), oneOf(f, asciiStrings...))); f.chance(20) {
			s = f.NewBox(mir.StringBox, s)
		}
		if f.chance(20) {
			s = f.either(s, f.fresh(aString))
		}
		f.observeInt(f.length(f.use(s)))
	case 3:
		f.observeInt(f.length(f.Apply(mir.Add, s, f.intLeaf())))
	case 4:
		f.Print(f.Method("substring", s, position(), position()))
	case 5:
		f.Print(f.Method("substring", s, position()))
	case 6:
		f.Print(f.Method(oneOf(f, "indexOf", "lastIndexOf", "contains", "concat"), s, f.fresh(aString)))
	case 7:
		f.observeInt(f.Method("indexOf", s, f.str(oneOf(f, "a", "l", "ng")), position()))
	case 8:
		f.Print(f.Method("replace", s, f.str(oneOf(f, "a", "", "l", "ng", "1")), f.fresh(aString)))
	case 9:
		f.Print(f.Method(oneOf(f, "trim", "toUpper"), f.Apply(mir.Add, f.str(oneOf(f, asciiStrings...)), f.str(oneOf(f, asciiStrings...)))))
	case 10:
		f.Print(f.with(mir.Add, f.Method("toString", f.NewBox(mir.IntegerBox, f.intLeaf())), 1))
	default:
		f.Print(f.Apply(f.comparison(), s, f.any(aString)))
	}
}
