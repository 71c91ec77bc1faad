package gen

import "github.com/prepcheck/prepcheck/mir"

// fresh makes a new value of a kind.
func (f *function) fresh(k kind) mir.Value {
	switch k {
	case anInt:
		return f.intConst()
	case aString:
		return f.str(f.stringValue())
	case aFloat:
		return f.Const(mir.Float(oneOf(f, floats...)))
	case aScalar:
		return f.Const(f.scalarValue())
	case aBox:
		return f.newTableBox()
	case aTable:
		a, b := f.any(intArray), f.any(f.tableKind())
		return f.either(a, b)
	default:
		return f.newCollection(k)
	}
}

// counter returns the counter of an enclosing loop, the innermost more often.
func (f *function) counter() (variable, bool) {
	if len(f.loops) == 0 {
		return variable{}, false
	}
	at := max(f.Intn(len(f.loops)), f.Intn(len(f.loops)))
	return f.vars[f.loops[at].counter], true
}

// intLeaf returns an int that is at hand.
func (f *function) intLeaf() mir.Value {
	switch counter, inLoop := f.counter(); {
	case inLoop && f.chance(40):
		return f.use(counter.value)
	case f.chance(25):
		return f.intConst()
	}
	return f.any(anInt)
}

func (f *function) intExpr(depth int) mir.Value {
	if depth == 0 {
		return f.intLeaf()
	}
	switch choice := f.Intn(12); {
	case choice == 7 && f.has(Arrays):
		return f.readInt(intArray)
	case choice == 8 && f.has(Maps):
		return f.readInt(intMap)
	case choice == 9 && f.has(Bits):
		return f.Apply(oneOf(f, mir.Neg, mir.BitNot), f.intExpr(depth-1))
	case choice == 10:
		return f.Select(f.condition(), f.intLeaf(), f.intLeaf())
	case choice == 11:
		return f.intLeaf()
	}
	op, left := f.intOperator(), f.intExpr(depth-1)
	return f.Apply(op, left, f.rightOperand(op))
}

func (f *function) intOperator() mir.Operator {
	op := oneOf(f, mir.Add, mir.Add, mir.Add, mir.Sub, mir.Sub, mir.Mul, mir.Mul, mir.Div, mir.Mod, mir.And, mir.Or, mir.Xor, mir.Shl, mir.Shr)
	if isShift(op) && !f.has(Bits) {
		return mir.Xor
	}
	return op
}

// rightOperand returns an int on which op cannot trap.
func (f *function) rightOperand(op mir.Operator) mir.Value {
	switch {
	case op.IsDivision():
		if f.chance(25) {
			return f.with(mir.Add, f.with(mir.And, f.intLeaf(), 7), oneOf[int64](f, 1, 2, -10))
		}
		return f.Int(oneOf[int64](f, 2, 4, 8, 3, 7, 10, 16, 97, 1, -2, -3, -8, 1<<32, 1<<62, -1<<63))
	case isShift(op) && f.chance(70):
		return f.Int(oneOf[int64](f, 1, 2, 3, 0, 31, 32, 33, 62, 63, 64, 65, -1))
	}
	return f.intLeaf()
}

func (f *function) comparison() mir.Operator {
	return oneOf(f, mir.Eq, mir.Ne, mir.Lt, mir.Le, mir.Gt, mir.Ge)
}

func (f *function) ordering() mir.Operator { return oneOf(f, mir.Lt, mir.Le, mir.Gt, mir.Ge) }

// condition returns something to branch on, which in a loop tends to go both ways.
func (f *function) condition() mir.Value {
	counter, inLoop := f.counter()
	switch {
	case !inLoop || f.chance(20):
		return f.Apply(f.comparison(), f.intLeaf(), f.intLeaf())
	case f.chance(50):
		return f.with(f.comparison(), f.use(counter.value), f.between(0, min(counter.limit-1, 2)))
	}
	parity := f.use(counter.value)
	if f.chance(50) {
		parity = f.with(mir.Mod, parity, 2)
	} else {
		parity = f.with(mir.And, parity, 1)
	}
	if f.chance(25) {
		return parity
	}
	return f.with(oneOf(f, mir.Eq, mir.Ne), parity, f.between(0, 1))
}

// known returns a condition that always has this truth, though no constant shows it.
func (f *function) known(truth bool) mir.Value {
	op := mir.Lt
	if truth {
		op = mir.Ge
	}
	at := f.find(intArray, false)
	if at >= 0 && f.chance(50) {
		return f.with(op, f.length(f.vars[at].value), f.between(0, f.core))
	}
	return f.with(op, f.with(mir.And, f.vars[sum].value, 15), 0)
}

// either returns a or b, through a select or a phi, whichever a condition picks.
func (f *function) either(a, b mir.Value) mir.Value {
	if f.chance(50) {
		a, b = b, a
	}
	return f.choose(f.condition(), a, b)
}

func (f *function) choose(cond, then, otherwise mir.Value) mir.Value {
	if f.chance(50) {
		return f.Select(cond, then, otherwise)
	}
	return f.merge(cond, then, otherwise)
}

// merge chooses through a branch and a phi.
func (f *function) merge(cond, then, otherwise mir.Value) mir.Value {
	at := f.declare(aScalar, otherwise)
	f.branch(cond, func() { f.vars[at].value = f.use(then) }, nil)
	chosen := f.vars[at].value
	f.vars = f.vars[:at]
	return chosen
}

// opaque returns v under a name that no constant folding sees through. decoy never arrives.
func (f *function) opaque(v, decoy mir.Value) mir.Value {
	if f.chance(50) {
		return f.choose(f.known(true), v, decoy)
	}
	return f.choose(f.known(false), decoy, v)
}

// hidden returns a constant as it is, or in a way that hides its value and perhaps its type.
func (f *function) hidden(c mir.Const) mir.Value {
	v := f.Const(c)
	switch choice := f.Intn(7); {
	case choice == 2 && f.has(Functions):
		return f.callFixed(identity, v)
	case choice == 3 && f.has(Arrays) && f.canStore(c.Type):
		holder := f.NewBox(mir.ArrayBox)
		f.do("push", holder, v)
		return f.Method("get", holder, f.Int(0))
	case choice >= 5:
		return f.opaque(v, f.intConst())
	}
	return f.use(v)
}

// stringExpr grows a string by a bounded amount, so that no loop can double it.
func (f *function) stringExpr() mir.Value {
	s, small := f.any(aString), f.fresh(aString)
	if f.chance(40) {
		small = f.intLeaf()
	}
	switch f.Intn(4) {
	case 0:
		return f.Apply(mir.Add, s, small)
	case 1:
		return f.Apply(mir.Add, small, s)
	case 2:
		return f.Apply(mir.Add, f.fresh(aString), small)
	}
	return f.Method("substring", f.Apply(mir.Add, s, f.any(aString)), f.Int(f.between(-1, 2)), f.Int(f.between(1, 12)))
}

func (f *function) floatExpr() mir.Value {
	x := f.any(aFloat)
	switch op := oneOf(f, mir.Add, mir.Sub, mir.Mul, mir.Div, mir.Mod, mir.NoOperator); {
	case op.IsDivision():
		return f.Apply(op, x, f.Const(mir.Float(oneOf(f, 2, 3, 0.1, -0.75, 10))))
	case op != mir.NoOperator:
		return f.Apply(op, x, f.fresh(aFloat))
	case f.chance(50):
		return f.Apply(mir.Add, f.intLeaf(), x)
	}
	return f.Apply(mir.Add, x, f.intLeaf())
}

// storable returns a scalar to put in a collection or a field.
func (f *function) storable() mir.Value {
	switch choice := f.Intn(6); {
	case choice == 0:
		return f.intLeaf()
	case choice == 1 && f.has(Strings):
		return f.Apply(mir.Add, f.fresh(aString), f.intLeaf())
	case choice == 2 && f.has(Mixed|StoredNulls|StoredFloats):
		return f.any(aScalar)
	case choice == 3:
		return f.Apply(f.comparison(), f.intLeaf(), f.intLeaf())
	}
	c := f.scalarValue()
	if !f.canStore(c.Type) {
		c = mir.Int(0)
	}
	return f.Const(c)
}
