package prove

import (
	"math"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

func (x *executor) bothAre(a, b *term.Term, types mir.TypeSet) term.Cond {
	if !a.Types.Has(types) || !b.Types.Has(types) {
		return term.False
	}
	return x.And(x.Is(a, types), x.Is(b, types))
}

// onBoth works on two operands of one type, and leaves all others to otherwise.
func (x *executor) onBoth(a, b *term.Term, types mir.TypeSet, f func(a, b *term.Term) *term.Term, otherwise work) *term.Term {
	return x.when(x.bothAre(a, b, types), func() *term.Term { return f(x.As(a, types), x.As(b, types)) }, otherwise)
}

func (x *executor) binop(op mir.Operator, a, b *term.Term) *term.Term {
	return x.onBoth(a, b, mir.Ints, func(a, b *term.Term) *term.Term { return x.intBinop(op, a, b) }, func() *term.Term {
		switch op {
		case mir.Add:
			return x.addOthers(a, b)
		case mir.And:
			return x.onBoth(a, b, mir.Bools, func(a, b *term.Term) *term.Term { return x.Bool(x.And(x.IsTrue(a), x.IsTrue(b))) }, x.trap)
		case mir.Or:
			return x.onBoth(a, b, mir.Bools, func(a, b *term.Term) *term.Term { return x.Bool(x.Or(x.IsTrue(a), x.IsTrue(b))) }, x.trap)
		default:
			return x.onBoth(a, b, mir.Floats, func(a, b *term.Term) *term.Term { return x.floatBinop(op, a, b) }, x.trap)
		}
	})
}

var intFuncs = map[mir.Operator]*term.Func{
	mir.Div: term.Quotient, mir.Mod: term.Remainder,
	mir.And: term.BitAnd, mir.Or: term.BitOr, mir.Xor: term.BitXor, mir.Shr: term.ShiftedRight,
}

func (x *executor) intBinop(op mir.Operator, a, b *term.Term) *term.Term {
	switch op {
	case mir.Add:
		return x.Add(a, b)
	case mir.Sub:
		return x.Sub(a, b)
	case mir.Mul:
		return x.Mul(a, b)
	case mir.Shl:
		return x.ShiftLeft(a, b)
	case mir.Div, mir.Mod:
		overflows := x.Same(b, x.Int(-1))
		if overflows != term.False {
			overflows = x.And(overflows, x.Same(a, x.Int(math.MinInt64)))
		}
		x.need(x.Or(x.Same(b, x.Int(0)), overflows).Not())
	default:
	}
	return x.Apply(intFuncs[op], a, b)
}

var floatFuncs = map[mir.Operator]*term.Func{
	mir.Sub: term.FloatDifference, mir.Mul: term.FloatProduct, mir.Div: term.FloatQuotient, mir.Mod: term.FloatRemainder,
}

func (x *executor) floatBinop(op mir.Operator, a, b *term.Term) *term.Term {
	if floatFuncs[op] == nil {
		return x.trap()
	}
	if op == mir.Div {
		x.need(x.isTruthy(b))
	}
	return x.Apply(floatFuncs[op], a, b)
}

// addOthers is + on all but two ints.
func (x *executor) addOthers(a, b *term.Term) *term.Term {
	joins := x.And(x.Or(x.Is(a, mir.Strings), x.Is(b, mir.Strings)), x.bothAre(a, b, term.Values&^mir.Nulls))
	return x.when(joins, func() *term.Term { return x.Join(x.text(a), x.text(b)) }, func() *term.Term {
		return x.when(x.bothAre(a, b, mir.Numbers), func() *term.Term { return x.Apply(term.FloatSum, x.asFloat(a), x.asFloat(b)) }, x.trap)
	})
}

func (x *executor) asFloat(number *term.Term) *term.Term {
	switch {
	case !number.Types.Has(mir.Ints):
		return x.As(number, mir.Floats)
	case !number.Types.Has(mir.Floats):
		return x.Apply(term.ToFloat, x.As(number, mir.Ints))
	}
	return x.Choose(x.Is(number, mir.Ints), x.Apply(term.ToFloat, x.As(number, mir.Ints)), x.As(number, mir.Floats))
}

func (x *executor) unop(op mir.Operator, v *term.Term) *term.Term {
	if op == mir.Not {
		return x.Bool(x.truth(v).Not())
	}
	return x.byType(v, op.Takes(), func(t mir.Type, number *term.Term) *term.Term {
		switch {
		case t == mir.TypeFloat:
			return x.Apply(term.FloatNegated, number)
		case op == mir.Neg:
			return x.Sub(x.Int(0), number)
		}
		return x.Sub(x.Int(-1), number)
	})
}

func (x *executor) compare(op mir.Operator, a, b *term.Term) term.Cond {
	switch op {
	case mir.Eq:
		return x.equal(a, b)
	case mir.Ne:
		return x.equal(a, b).Not()
	case mir.Gt:
		return x.compare(mir.Lt, b, a)
	case mir.Ge:
		return x.compare(mir.Le, b, a)
	default:
	}
	comparable, holds := term.False, term.False
	for t := range (a.Types & b.Types & op.Takes()).Each() {
		both, below := x.bothAre(a, b, t.Set()), x.below(t, op == mir.Le, x.As(a, t.Set()), x.As(b, t.Set()))
		if comparable == term.False {
			holds = below // which does for the operands that trap, too
		}
		comparable, holds = x.Or(comparable, both), x.If(both, below, holds)
	}
	x.need(comparable)
	return holds
}

func (x *executor) below(t mir.Type, orEqual bool, a, b *term.Term) term.Cond {
	switch {
	case t == mir.TypeFloat && orEqual:
		return x.Holds(term.FloatAtMost, a, b)
	case t == mir.TypeFloat:
		return x.Holds(term.FloatLess, a, b)
	case orEqual:
		return x.below(t, false, b, a).Not()
	case t == mir.TypeString:
		return x.Holds(term.StringLess, a, b)
	}
	return x.Less(a, b)
}

func (x *executor) equal(a, b *term.Term) term.Cond {
	if x.watched(a) && a.Types.Has(mir.Boxes) || x.watched(b) && b.Types.Has(mir.Boxes) {
		return x.IsTrue(x.observe("compare", mir.Bools, a, b))
	}
	result := term.False
	for t := range (a.Types & b.Types).Each() {
		first, second := x.As(a, t.Set()), x.As(b, t.Set())
		if t == mir.TypeFloat {
			result = x.Or(result, x.And(x.bothAre(a, b, mir.Floats), x.Holds(term.FloatEqual, first, second)))
		} else {
			result = x.Or(result, x.And(x.bothAre(a, b, t.Set()), x.Same(first, second)))
		}
	}
	for _, pair := range [2][2]*term.Term{{a, b}, {b, a}} {
		whole, float := pair[0], pair[1]
		if whole.Types.Has(mir.Ints) && float.Types.Has(mir.Floats) {
			same := x.Holds(term.IntEqualsFloat, x.As(whole, mir.Ints), x.As(float, mir.Floats))
			result = x.Or(result, x.And(x.Is(whole, mir.Ints), x.Is(float, mir.Floats), same))
		}
	}
	return result
}

const truthful = mir.Scalars &^ mir.Nulls

// truth traps on what is neither true nor false.
func (x *executor) truth(v *term.Term) term.Cond {
	x.need(x.Is(v, truthful))
	return x.isTruthy(v)
}

func (x *executor) isTruthy(v *term.Term) term.Cond {
	result := term.False
	for t := range (v.Types & truthful).Each() {
		isZero := x.equal(x.As(v, t.Set()), x.Constant(mir.Const{Type: t}))
		result = x.Or(result, x.And(x.Is(v, t.Set()), isZero.Not()))
	}
	return result
}

func (x *executor) fits(v *term.Term, t mir.IntType) term.Cond {
	return x.And(x.Is(v, mir.Ints), x.Between(x.As(v, mir.Ints), term.Range{Min: t.Min(), Max: t.Max()}))
}

func (x *executor) checked(op mir.Operator, typeName string, a, b *term.Term) *term.Term {
	t, _ := mir.IntTypeNamed(typeName)
	first, second := x.As(a, mir.Ints), x.As(b, mir.Ints)
	result := x.intBinop(op, first, second)
	if op == mir.Shr {
		count := x.And(x.Is(b, mir.Ints), x.Between(second, term.Range{Max: int64(t.Bits - 1)}))
		x.need(x.And(term.Truth(!t.Signed), x.fits(a, t), count))
		return result
	}
	x.need(x.And(x.fits(a, t), x.fits(b, t)))
	var wraps term.Cond
	switch op {
	case mir.Add:
		wraps = x.If(x.Less(second, x.Int(0)), x.Less(first, result), x.Less(result, first))
	case mir.Sub:
		wraps = x.If(x.Less(second, x.Int(0)), x.Less(result, first), x.Less(first, result))
	default:
		wraps = x.Holds(term.ProductWraps, first, second)
	}
	return x.when(wraps, func() *term.Term {
		if t == (mir.IntType{Bits: 64}) { // the result may be a u64 that no int holds, where the meaning of MIR ends
			x.effect("pass the greatest int with "+op.String(), first, second)
		}
		return x.trap()
	}, func() *term.Term {
		x.need(x.fits(result, t))
		return result
	})
}

func (x *executor) checkedCompare(op mir.Operator, typeName string, a, b *term.Term) *term.Term {
	t, _ := mir.IntTypeNamed(typeName)
	x.need(x.And(x.fits(a, t), x.fits(b, t)))
	return x.Bool(x.compare(op, a, b))
}

// text is what printing v shows.
func (x *executor) text(v *term.Term) *term.Term { return x.textWith(v, "null") }

// spelling is v where a string is wanted.
func (x *executor) spelling(v *term.Term) *term.Term { return x.textWith(v, "void") }

// textWith does not look at the case that it is asked in, so that a value has one text everywhere.
func (x *executor) textWith(v *term.Term, null string) *term.Term {
	if x.watched(v) {
		return x.observe("show as text, with "+null, mir.Strings, v)
	}
	var text *term.Term
	for t := range v.Types.Each() {
		own := x.String(null)
		if t != mir.TypeNull {
			own = x.textOf(t, x.As(v, t.Set()))
		}
		if text == nil {
			text = own
		}
		text = x.Choose(x.Is(v, t.Set()), own, text)
	}
	if v.Types.Has(mir.Arrays) {
		endless := x.Holds(term.ContainsItself, x.As(v, mir.Arrays), x.heap[term.Items], x.heap[term.Lengths], x.heap[term.Sizes])
		x.need(x.And(x.Is(v, mir.Arrays), endless).Not())
	}
	return text
}

func (x *executor) textOf(t mir.Type, v *term.Term) *term.Term {
	switch t {
	case mir.TypeBool:
		return x.Apply(term.BoolText, v)
	case mir.TypeInt:
		return x.Apply(term.IntText, v)
	case mir.TypeFloat:
		return x.Apply(term.FloatText, v)
	case mir.TypeArray:
		return x.Apply(term.ArrayText, v, x.heap[term.Items], x.heap[term.Lengths], x.heap[term.Sizes])
	case mir.TypeMap:
		return x.Join(x.String("MapBox(size="), x.Apply(term.IntText, x.count(term.Sizes, v)), x.String(")"))
	case mir.TypeBox:
		return x.Apply(x.boxText, x.NameOf(v))
	default:
		return v
	}
}
