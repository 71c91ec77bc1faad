package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies compute with scalars of every type.

func (f *function) arithmetic() { f.assign(anInt, f.intExpr(1+f.Intn(2))) }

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
		name := scalarNames[a.Type]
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
		if f.has(Arrays) && f.canStore(becomes.Type) && f.chance(50) {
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

// constantStrings calls the methods of a constant string on constants at their edges.
func (f *function) constantStrings() {
	text := oneOf(f, "abab", "", "a", " a b ")
	if f.has(WideSearch) && f.chance(40) {
		text = "aéa"
	}
	s := f.str(text)
	part := func() mir.Value { return f.str(oneOf(f, "", "", "a", "ab", text)) }
	position := func() mir.Value { return f.Int(oneOf(f, -1, -2, 0, 1, 2, int64(len(text))+1, 9)) }
	for range 3 + f.Intn(3) {
		switch choice := f.Intn(8); {
		case choice < 2:
			f.Print(f.Method("substring", s, position(), position()))
		case choice == 2:
			f.Print(f.Method("substring", s, position()))
		case choice < 5:
			f.Print(f.Method("indexOf", s, part(), f.Int(oneOf(f, -1, -2, 1, int64(len(text))+1, 9))))
		case choice == 5:
			f.Print(f.Method("replace", s, part(), f.str(oneOf(f, "-", "aa", ""))))
		default:
			f.Print(f.Method(oneOf(f, "indexOf", "lastIndexOf", "lastIndexOf", "contains"), s, part()))
		}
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
		s = f.str(oneOf(f, oneOf(f, wideStrings...), oneOf(f, wideStrings...), oneOf(f, asciiStrings...)))
		if f.has(ValueBoxes) && f.chance(20) {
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
		n := f.intLeaf()
		if f.has(ValueBoxes) {
			n = f.NewBox(mir.IntegerBox, n)
		}
		f.Print(f.with(mir.Add, f.Method("toString", n), 1))
	default:
		f.Print(f.Apply(f.comparison(), s, f.any(aString)))
	}
}
