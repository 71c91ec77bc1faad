package native

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

var checkedOps = map[mir.Operator]string{mir.Add: "CheckedAdd", mir.Sub: "CheckedSub", mir.Mul: "CheckedMul"}

func (l *lowerer) needRange(least, most int64, o operand) {
	l.runtime("NeedRange", lir.Const(least), lir.Const(most), o.tag, o.bits)
}

// checked computes in an exact type.
func (l *lowerer) checked(in *mir.Instr, a, b operand) operand {
	t, _ := mir.IntTypeNamed(in.Name)
	l.needRange(t.Min(), t.Max(), a)
	if in.Operator == mir.Shr {
		l.need("Need", lir.Bool(!t.Signed))
		l.needRange(0, int64(t.Bits)-1, b)
		return intOperand(lir.Binary(lir.OpShr, a.bits, b.bits))
	}
	l.needRange(t.Min(), t.Max(), b)
	exact := l.runtime(checkedOps[in.Operator], lir.Const(t.Min()), lir.Const(t.Max()), l.Data.text(in.Name), a.bits, b.bits)
	result := intOperand(exact[0])
	l.needRange(t.Min(), t.Max(), result)
	return result
}

func (l *lowerer) checkedCompare(in *mir.Instr, a, b operand) operand {
	t, _ := mir.IntTypeNamed(in.Name)
	l.needRange(t.Min(), t.Max(), a)
	l.needRange(t.Min(), t.Max(), b)
	return boolOperand(l.compare(in, a, b))
}

func (l *lowerer) staticLoad(name string, index operand) operand {
	table := l.analysis.Symbols.Table(name)
	switch {
	case table == nil:
		l.runtime("TrapType")
		return null
	case table.Element != "u16":
		return l.unsupported("a static table of " + table.Element)
	case l.tables[table] == 0:
		l.tables[table] = l.Data.words(table.Values...)
	}
	l.needRange(0, int64(len(table.Values))-1, index)
	values := &lir.Expr{Op: lir.OpData, K: l.tables[table]}
	return intOperand(lir.Load(lir.OpLoad, element(values, index.bits)))
}
