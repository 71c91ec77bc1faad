package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// These policies tempt an optimizer to draw a conclusion from a test, a type or a loop's form.

// scalarNames are the names by which a type check knows each scalar type.
var scalarNames = [...]string{mir.TypeNull: "Void", mir.TypeBool: "Bool", mir.TypeInt: "Integer", mir.TypeFloat: "Float", mir.TypeString: "String"}

// typeOf prints what tells a value from those that print like it.
func (f *function) typeOf(v mir.Value, t mir.Type) {
	switch {
	case mir.Add.Takes().Has(t.Set()) && (f.chance(60) || !f.has(TypeOps)):
		f.Print(f.with(mir.Add, v, 1<<53+1)) // an int stays exact, a float rounds, a string is joined
	case f.has(TypeOps):
		f.Print(f.Define(mir.OpTypeCheck, scalarNames[t], v).Dst)
	default:
		f.Print(f.Apply(mir.Eq, v, f.Const(mir.Const{Type: t})))
	}
}

// equalButDifferent uses a value where a test has found it equal to a constant, of which it need not be a copy.
func (f *function) equalButDifferent() {
	n := f.between(0, 2)
	pair := oneOf(f, [2]mir.Const{mir.Float(float64(n)), mir.Int(n)}, [2]mir.Const{mir.Int(n), mir.Float(float64(n))},
		[2]mir.Const{mir.Float(math.Copysign(0, -1)), mir.Float(0)})
	v, op := f.hidden(pair[0]), oneOf(f, mir.Eq, mir.Eq, mir.Ne)
	use := func() {
		f.Print(v)
		f.typeOf(v, pair[0].Type)
	}
	switch c := f.Const(pair[1]); {
	case f.chance(20):
		f.typeOf(f.Select(f.Apply(op, v, c), c, v), pair[0].Type)
	case op == mir.Eq:
		f.branch(f.Apply(op, v, c), use, nil)
	default:
		f.branch(f.Apply(op, v, c), func() {}, use)
	}
}

// resultTypes shows the type of a sum, which follows from both operands and from neither alone.
func (f *function) resultTypes() {
	a, b := f.hidden(mir.Int(f.smallInt())), f.hidden(oneOf(f, mir.Float(1), mir.String("1")))
	if f.chance(40) {
		a, b = b, a
	}
	total := f.Apply(mir.Add, a, b)
	f.typeOf(total, mir.TypeInt)
	f.Print(f.with(mir.Add, total, 0))
	if f.has(Arrays | StoredFloats) {
		f.do("push", f.any(anyArray), total)
	}
}

// wrappingTests compares sums and products that wrap, with constants and with their own operands.
func (f *function) wrappingTests() {
	up := f.chance(60)
	edge, op := int64(math.MinInt64), mir.Sub
	if up {
		edge, op = math.MaxInt64, mir.Add
	}
	x := f.hidden(mir.Int(edge))
	for range 2 + f.Intn(2) {
		wrapped := f.with(oneOf(f, op, op, mir.Mul), x, f.between(1, 4))
		f.Print(f.Apply(f.ordering(), wrapped, oneOf(f, x, f.Int(f.between(0, 9)))))
	}
	if f.has(Bits) && !up {
		f.Print(f.with(mir.Gt, f.Apply(mir.Neg, x), 0))
	}
}

// chains are two operations with constants, which cannot be merged as they seem to.
var chains = []struct {
	first, second mir.Operator
	a, b          int64
}{
	{mir.Shl, mir.Shl, 40, 30}, {mir.Shr, mir.Shr, 33, 32}, {mir.Shl, mir.Shr, 62, 62}, {mir.Shr, mir.Shl, 2, 2}, {mir.Shl, mir.Shr, 63, 1},
	{mir.Div, mir.Div, 1 << 32, 1<<32 + 1}, {mir.Mod, mir.Mod, 8, 3}, {mir.Mul, mir.Div, 1 << 62, 2}, {mir.Div, mir.Mul, 4, 4}, {mir.Mul, mir.Mod, 1<<62 + 2, 3},
	{mir.Sub, mir.Sub, 5, 3}, {mir.Add, mir.Sub, 2, 7}, {mir.Sub, mir.Add, 2, 7}, {mir.Add, mir.Div, 4, 4}, {mir.Add, mir.Mod, 24, 12}, {mir.Add, mir.Mul, 2, 3},
	{mir.And, mir.Or, 6, 3}, {mir.Or, mir.And, 5, 6}, {mir.Xor, mir.Xor, 6, 3}, {mir.Div, mir.Mod, 2, 2}, {mir.Mul, mir.Shr, 1 << 62, 62},
}

func (f *function) chainedConstants() {
	x := f.hidden(mir.Int(oneOf[int64](f, -7, -11, 13, -1<<40-3, math.MaxInt64)))
	for range 4 {
		c := oneOf(f, chains...)
		if f.has(Bits) || !isShift(c.first) && !isShift(c.second) {
			f.Print(f.with(c.second, f.with(c.first, x, c.a), c.b))
		}
	}
}

// bareLoop only accumulates, so that it invites a closed form, unrolling, deletion, or merging its variables.
func (f *function) bareLoop() {
	start, step := f.intLeaf(), f.Int(f.between(1, 3))
	s := shape{trips: oneOf(f, f.trips(7), f.trips(7), f.trips(7), 0, 0, 1)}
	for range 1 + f.Intn(3) {
		s.carry = append(s.carry, f.declare(anInt, start))
		if f.chance(20) {
			start = f.intLeaf()
		}
	}
	f.quietly(func() {
		f.repeat(s, func(i mir.Value) {
			for _, at := range s.carry {
				term := oneOf(f, step, step, step, i, f.vars[s.carry[0]].value)
				if f.chance(25) {
					term = f.with(oneOf(f, mir.Mul, mir.Mul, mir.Div, mir.Mod), i, f.between(2, 5))
				}
				f.vars[at].value = f.Apply(oneOf(f, mir.Add, mir.Add, mir.Sub, mir.Sub, mir.Mul), f.vars[at].value, term)
			}
		})
	})
}

// likeArms does nearly the same on both sides of a branch, which invites merging or moving it.
func (f *function) likeArms() {
	array, key, v := f.any(intArray), f.coreIndex(), f.changing()
	arm := func(differs int) func() {
		return func() {
			if differs == 0 {
				f.do("set", array, key, v)
			}
			read := f.Method("get", array, key)
			if differs == 1 {
				read = f.Apply(mir.Sub, v, read)
			} else {
				read = f.Apply(mir.Sub, read, v)
			}
			f.Print(read)
		}
	}
	f.branch(f.condition(), arm(f.Intn(3)), arm(f.Intn(3)))
}

// twinFunctions calls two functions that differ in one constant, or in the order of their operands.
func (f *function) twinFunctions() {
	a, b := f.twinValues()
	x := f.str("t")
	for i, c := range []mir.Const{a, b} {
		name := mir.MethodFunction("Twin", string(rune('a'+len(f.module.Functions)%26))+string(rune('0'+i))+c.Type.String(), 1)
		f.define(name, fixed{params: 1, build: func(b *mir.Builder, p []mir.Value) mir.Value { return b.Select(p[0], f.constantIn(b, c), p[0]) }})
		v := f.call(name, x)
		f.Print(v)
		f.revealType(v)
	}
}
