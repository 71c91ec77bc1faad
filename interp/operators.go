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
	case a.typ == mir.TypeFloat && b.typ == mir.TypeFloat && op <= mir.Mod:
		return floatValue(floatBinop(op, a.float(), b.float()))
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
	if (op == mir.Div || op == mir.Mod) && b == 0 {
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
	default:
		return math.Mod(a, b)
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
	case a.typ == mir.TypeInt && b.typ == mir.TypeFloat:
		return float64(a.bits) == b.float() && new(big.Float).SetInt64(a.bits).Cmp(big.NewFloat(b.float())) == 0
	case a.typ == mir.TypeFloat && b.typ == mir.TypeInt:
		return m.equal(b, a)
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
