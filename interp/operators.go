package interp

import (
	"cmp"
	"math"
	"math/big"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func (m *machine) binop(op mir.Operator, a, b value) value {
	switch {
	case a.typ == mir.TypeInt && b.typ == mir.TypeInt:
		return intValue(intBinop(op, a.bits, b.bits))
	case a.typ == mir.TypeFloat && b.typ == mir.TypeFloat:
		return floatValue(floatBinop(op, a.float(), b.float()))
	case a.typ == mir.TypeBool && b.typ == mir.TypeBool && (op == mir.And || op == mir.Or):
		return boolValue(intBinop(op, a.bits, b.bits) != 0)
	case op != mir.Add || a.typ == mir.TypeNull || b.typ == mir.TypeNull:
	case a.typ == mir.TypeString || b.typ == mir.TypeString:
		return m.newString(m.text(a), m.text(b))
	case a.typ == mir.TypeInt && b.typ == mir.TypeFloat:
		return floatValue(float64(a.bits) + b.float())
	case a.typ == mir.TypeFloat && b.typ == mir.TypeInt:
		return floatValue(a.float() + float64(b.bits))
	}
	return trap(outcome.TrapType, "%s %s %s", a.typ, op, b.typ)
}

func intBinop(op mir.Operator, a, b int64) int64 {
	if (op == mir.Div || op == mir.Mod) && (b == 0 || b == -1 && a == math.MinInt64) {
		trap(outcome.TrapDivide, "%d %s %d", a, op, b)
	}
	switch op {
	case mir.Add:
		return a + b
	case mir.Sub:
		return a - b
	case mir.Mul:
		return a * b
	case mir.Div:
		return a / b
	case mir.Mod:
		return a % b
	case mir.And:
		return a & b
	case mir.Or:
		return a | b
	case mir.Xor:
		return a ^ b
	case mir.Shl:
		return a << (b & 63)
	default:
		return a >> (b & 63)
	}
}

func floatBinop(op mir.Operator, a, b float64) float64 {
	if op == mir.Div && b == 0 {
		trap(outcome.TrapDivide, "%v %s 0", a, op)
	}
	switch op {
	case mir.Add:
		return a + b
	case mir.Sub:
		return a - b
	case mir.Mul:
		return a * b
	case mir.Div:
		return a / b
	case mir.Mod:
		return math.Mod(a, b)
	default:
		trap(outcome.TrapType, "float %s float", op)
		return 0
	}
}

// checked computes in an exact integer type, and traps where an operand or the result does not fit it.
func checked(op mir.Operator, typeName string, a, b value) value {
	t, _ := mir.IntTypeNamed(typeName)
	operandsFit := fitsType(t, a) && fitsType(t, b)
	if op == mir.Shr {
		operandsFit = !t.Signed && fitsType(t, a) && b.typ == mir.TypeInt && b.bits >= 0 && b.bits < int64(t.Bits)
	}
	if operandsFit {
		exact := exactResult(op, a.bits, b.bits)
		if exact.IsInt64() && t.Holds(exact.Int64()) {
			return intValue(exact.Int64())
		}
		if exact.IsUint64() && t == (mir.IntType{Bits: 64}) {
			return unsupported("a " + typeName + " above the greatest int")
		}
	}
	return trap(outcome.TrapType, "%s %s %s does not fit %s", a.brief(), op, b.brief(), typeName)
}

func (m *machine) checkedCompare(op mir.Operator, typeName string, a, b value) value {
	t, _ := mir.IntTypeNamed(typeName)
	if !fitsType(t, a) || !fitsType(t, b) {
		return trap(outcome.TrapType, "an operand of %s %s %s does not fit %s", a.brief(), op, b.brief(), typeName)
	}
	return boolValue(m.compare(op, a, b))
}

func exactResult(op mir.Operator, a, b int64) *big.Int {
	x, y := big.NewInt(a), big.NewInt(b)
	switch op {
	case mir.Add:
		return x.Add(x, y)
	case mir.Sub:
		return x.Sub(x, y)
	case mir.Mul:
		return x.Mul(x, y)
	default:
		return x.Rsh(x, uint(b))
	}
}

func unop(op mir.Operator, v value) value {
	switch {
	case op == mir.Not:
		return boolValue(!truth(v))
	case op == mir.Neg && v.typ == mir.TypeInt:
		return intValue(-v.bits)
	case op == mir.Neg && v.typ == mir.TypeFloat:
		return floatValue(-v.float())
	case op == mir.BitNot && v.typ == mir.TypeInt:
		return intValue(^v.bits)
	}
	return trap(outcome.TrapType, "%s %s", op, v.typ)
}

func (m *machine) compare(op mir.Operator, a, b value) bool {
	switch {
	case op == mir.Eq || op == mir.Ne:
		return m.equal(a, b) == (op == mir.Eq)
	case a.typ != b.typ:
	case a.typ == mir.TypeInt:
		return ordered(op, a.bits, b.bits)
	case a.typ == mir.TypeFloat:
		return ordered(op, a.float(), b.float())
	case a.typ == mir.TypeString:
		m.spendOn(min(len(a.text), len(b.text)))
		return ordered(op, a.text, b.text)
	}
	trap(outcome.TrapType, "%s %s %s", a.typ, op, b.typ)
	return false
}

func ordered[T cmp.Ordered](op mir.Operator, a, b T) bool {
	switch op {
	case mir.Lt:
		return a < b
	case mir.Le:
		return a <= b
	case mir.Gt:
		return a > b
	default:
		return a >= b
	}
}

func (m *machine) equal(a, b value) bool {
	switch {
	case a.typ == mir.TypeWeak || b.typ == mir.TypeWeak:
		onlyWeakOrNull := (a.typ.Set() | b.typ.Set()).Within(mir.Weaks | mir.Nulls)
		return onlyWeakOrNull && m.strengthen(a) == m.strengthen(b)
	case a.typ != b.typ && a.isNumber() && b.isNumber():
		return !a.isNaN() && !b.isNaN() && compareNumbers(a, b) == 0
	case a.typ != b.typ:
		return false
	case a.typ == mir.TypeFloat:
		return a.float() == b.float()
	case a.typ == mir.TypeString:
		m.spendOn(min(len(a.text), len(b.text)))
		return a.text == b.text
	}
	return a == b
}

func truth(v value) bool {
	switch v.typ {
	case mir.TypeBool, mir.TypeInt:
		return v.bits != 0
	case mir.TypeFloat:
		return v.float() != 0
	case mir.TypeString:
		return v.text != ""
	default:
		trap(outcome.TrapType, "%s is neither true nor false", v.typ)
		return false
	}
}
