package native

import (
	"math"
	"math/bits"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// instr lowers an instruction that is no phi and no terminator, and returns its result.
func (l *lowerer) instr(in *mir.Instr) operand {
	var a, b operand
	args := in.Reads()
	if len(args) > 0 {
		a, b = l.values[args[0]], l.values[args[len(args)-1]]
	}
	switch in.Op {
	case mir.OpConst:
		return l.constant(in.Const)
	case mir.OpCopy, ssa.OpKnownBox:
		return a
	case mir.OpBinop:
		return l.binop(in, a, b)
	case mir.OpCompare:
		return boolOperand(l.compare(in, a, b))
	case mir.OpUnop:
		return l.unop(in, a)
	case mir.OpSelect:
		cond, then := l.truth(in.Args[0], true), l.values[in.Args[1]]
		if wordsFor(l.f.Types(in.Dst)) == 2 && !cond.Simple() {
			cond = l.Save(cond)
		}
		return operand{lir.Select(cond, then.tag, b.tag), lir.Select(cond, then.bits, b.bits)}
	case mir.OpTypeCheck:
		return boolOperand(l.hasType(a, in.Name))
	case mir.OpTypeCast:
		l.need("Need", l.hasType(a, in.Name))
		return a
	case ssa.OpNotNull:
		l.need("Assume", lir.Not(a.is(mir.TypeNull)))
		return a
	case mir.OpNewBox:
		return l.newBox(in, a)
	case mir.OpFieldGet:
		return l.getField(a, l.f.Fact(in.Args[0]), in.Name)
	case ssa.OpSureField:
		return l.sureField(a, l.f.Fact(in.Args[0]), in.Name)
	case mir.OpFieldSet:
		l.checkField(a, l.f.Fact(in.Args[0]), in.Name, b)
		l.setField(a, l.f.Fact(in.Args[0]), in.Name, b)
	case mir.OpMethod:
		return l.method(in)
	case mir.OpCall, ssa.OpSureHelper:
		return l.call(in)
	case mir.OpChecked:
		return l.checked(in, a, b)
	case mir.OpCheckedCompare:
		return l.checkedCompare(in, a, b)
	case mir.OpVariantMake:
		return l.makeVariant(in)
	case mir.OpVariantTag:
		return l.variantTag(in.Name, a)
	case mir.OpVariantProject:
		return l.variantPayload(in, a)
	case mir.OpStaticLoad:
		return l.staticLoad(in.Name, a)
	case mir.OpWeakNew:
		return l.newWeak(a)
	case mir.OpWeakLoad:
		return pair(l.runtime("Strengthen", a.tag, a.bits))
	case mir.OpNop:
		if l.hasWeak && in.Name == mir.ReleaseStrong {
			l.release(in.Args)
		}
	case mir.OpDebug:
	case mir.OpUnsupported:
		return l.unsupported(in.Name)
	case ssa.OpUnknownName:
		l.runtime("Unsupported", a.bits)
	default:
		return l.speculative(in)
	}
	return null
}

func (l *lowerer) constant(c mir.Const) operand {
	if c.Type == mir.TypeString {
		return operand{tagOf(mir.TypeString), l.Data.text(c.Text)}
	}
	return operand{tagOf(c.Type), lir.Const(c.Bits)}
}

func (l *lowerer) truth(v mir.Value, nullIsFalse bool) *lir.Expr {
	o := l.values[v]
	switch types := l.f.Types(v); {
	case types == mir.Bools && o.bits.Op.Compares():
		return o.bits
	case types.Within(mir.Bools | mir.Ints):
		return lir.Binary(lir.OpNe, o.bits, lir.Const(0))
	}
	return l.runtime("Truth", o.tag, o.bits, lir.Bool(nullIsFalse))[0]
}

var intOps = [...]lir.Op{
	mir.Add: lir.OpAdd, mir.Sub: lir.OpSub, mir.Mul: lir.OpMul, mir.Div: lir.OpDiv, mir.Mod: lir.OpMod,
	mir.And: lir.OpAnd, mir.Or: lir.OpOr, mir.Xor: lir.OpXor, mir.Shl: lir.OpShl, mir.Shr: lir.OpShr,
	mir.Eq: lir.OpEq, mir.Ne: lir.OpNe, mir.Lt: lir.OpLt, mir.Le: lir.OpLe,
}

var floatOps = map[mir.Operator]lir.Op{
	mir.Add: lir.OpFloatAdd, mir.Sub: lir.OpFloatSub, mir.Mul: lir.OpFloatMul, mir.Lt: lir.OpFloatLt, mir.Le: lir.OpFloatLe,
}

var unsignedOps = map[mir.Operator]lir.Op{mir.Div: lir.OpDivUnsigned, mir.Mod: lir.OpModUnsigned}

// anyOps names the runtime functions for operands of any type.
var anyOps = [...]string{mir.Add: "Add", mir.Sub: "Sub", mir.Mul: "Mul", mir.Div: "Div", mir.Mod: "Mod"}

func (l *lowerer) needInts(a, b operand) {
	l.need("Need", lir.Binary(lir.OpAnd, a.is(mir.TypeInt), b.is(mir.TypeInt)))
}

func (l *lowerer) binop(in *mir.Instr, a, b operand) operand {
	left, right := l.f.Types(in.Args[0]), l.f.Types(in.Args[1])
	floatOp, hasFloatOp := floatOps[in.Operator]
	switch result := l.f.Types(in.Dst); {
	case result.Has(mir.Bools):
		l.need("Need", lir.Binary(lir.OpAnd, lir.Binary(lir.OpEq, a.tag, b.tag), a.isAmong(in.Operator.Takes())))
		return operand{a.tag, lir.Binary(intOps[in.Operator], a.bits, b.bits)}
	case result&^mir.Ints == 0:
		l.needInts(a, b)
		return intOperand(l.intBinop(in, a.bits, b.bits))
	case left|right == mir.Floats && hasFloatOp:
		return operand{a.tag, lir.Binary(floatOp, a.bits, b.bits)}
	case in.Operator == mir.Add && (left == mir.Strings || right == mir.Strings):
		return operand{tagOf(mir.TypeString), l.runtime("Join", a.tag, a.bits, b.tag, b.bits)[0]}
	}
	return pair(l.runtime(anyOps[in.Operator], a.tag, a.bits, b.tag, b.bits))
}

func (l *lowerer) intBinop(in *mir.Instr, a, b *lir.Expr) *lir.Expr {
	op := intOps[in.Operator]
	if !in.Operator.IsDivision() {
		result := lir.Binary(op, a, b)
		mayWrap := op == lir.OpAdd || op == lir.OpSub || op == lir.OpMul
		if mayWrap && result.Op == op && result.X == a && !l.ranges.Of(in.Dst).Unbounded() {
			result.NoWrap = true
		}
		return result
	}
	dividend, divisor := l.ranges.Of(in.Args[0]), l.ranges.Of(in.Args[1])
	if b.Op == lir.OpConst {
		divisor.Min, divisor.Max = b.K, b.K
	}
	if divisor.Min <= 0 && divisor.Max >= -1 {
		if l.tier == Quick {
			return l.runtime(anyOps[in.Operator], tagOf(mir.TypeInt), a, tagOf(mir.TypeInt), b)[1]
		}
		l.runtime("NeedDivisible", a, b)
		if b.Is(0) {
			return b
		}
	}
	switch {
	case dividend.Min < 0 || divisor.Min < 0:
		return lir.Binary(op, a, b)
	case b.Op != lir.OpConst:
		return lir.Binary(unsignedOps[in.Operator], a, b)
	case op == lir.OpDiv:
		return quotient(a, dividend.Max, b.K)
	case b.K&(b.K-1) == 0:
		return lir.Binary(lir.OpAnd, a, lir.Const(b.K-1))
	case dividend.Max/2 < b.K: // an index that wraps round at most once
		return lir.Select(lir.Binary(lir.OpLt, a, b), a, lir.Binary(lir.OpSub, a, b))
	}
	return lir.Binary(lir.OpSub, a, lir.Binary(lir.OpMul, quotient(a, dividend.Max, b.K), b))
}

// quotient divides a, which is from 0 to most, by a positive constant. Below
// 2^31, one multiplication by the rounded-up reciprocal is exact.
func quotient(a *lir.Expr, most, divisor int64) *lir.Expr {
	width := int64(bits.Len64(uint64(divisor - 1)))
	switch {
	case divisor&(divisor-1) == 0:
		return lir.Binary(lir.OpShrUnsigned, a, lir.Const(width))
	case most < 1<<31 && width <= 31:
		reciprocal := 1<<(31+width)/divisor + 1
		return lir.Binary(lir.OpShrUnsigned, lir.Binary(lir.OpMul, a, lir.Const(reciprocal)), lir.Const(31+width))
	}
	return lir.Binary(lir.OpDivUnsigned, a, lir.Const(divisor))
}

func (l *lowerer) compare(in *mir.Instr, a, b operand) *lir.Expr {
	op, left, right := in.Operator, l.f.Types(in.Args[0]), l.f.Types(in.Args[1])
	if op.IsEquality() {
		var equal *lir.Expr
		switch {
		case (left | right).Has(mir.Weaks):
			equal = l.runtime("EqualWeakly", words(a, b)...)[0]
		case (left | right).Has(mir.Floats) || (left & right).Has(mir.Strings):
			equal = l.runtime("Equal", words(a, b)...)[0]
		default:
			equal = lir.Binary(lir.OpAnd, lir.Binary(lir.OpEq, a.tag, b.tag), lir.Binary(lir.OpEq, a.bits, b.bits))
		}
		if op == mir.Ne {
			return lir.Not(equal)
		}
		return equal
	}
	if op == mir.Gt || op == mir.Ge {
		op, a, b = ssa.Relation{Operator: op}.Mirrored().Operator, b, a
	}
	switch {
	case !(left & right).Has(mir.Floats | mir.Strings):
		l.needInts(a, b)
		return lir.Binary(intOps[op], a.bits, b.bits)
	case left|right == mir.Floats:
		return lir.Binary(floatOps[op], a.bits, b.bits)
	}
	return l.runtime("Less", a.tag, a.bits, b.tag, b.bits, lir.Bool(op == mir.Le))[0]
}

func (l *lowerer) unop(in *mir.Instr, a operand) operand {
	switch types := l.f.Types(in.Args[0]); {
	case in.Operator == mir.Not:
		return boolOperand(lir.Not(l.truth(in.Args[0], false)))
	case in.Operator == mir.BitNot:
		l.need("Need", a.is(mir.TypeInt))
		return intOperand(lir.Binary(lir.OpXor, a.bits, lir.Const(-1)))
	case types == mir.Ints:
		return intOperand(lir.Binary(lir.OpSub, lir.Const(0), a.bits))
	case types == mir.Floats:
		return operand{a.tag, lir.Binary(lir.OpXor, a.bits, lir.Const(math.MinInt64))}
	}
	return pair(l.runtime("Neg", a.tag, a.bits))
}
