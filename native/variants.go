package native

import (
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

func (l *lowerer) makeVariant(in *mir.Instr) operand {
	variant := l.newUserBox(mir.VariantBox(in.Name), in.Dst)
	l.setField(variant, l.f.Fact(in.Dst), mir.VariantTagField, l.constant(mir.Int(in.Variant().Tag)))
	for _, payload := range l.operands(in.Args) {
		if in.RefusesNull() {
			l.need("Need", lir.Not(payload.is(mir.TypeNull)))
		}
		l.setField(variant, l.f.Fact(in.Dst), mir.VariantPayloadField, payload)
	}
	return variant
}

func (l *lowerer) variantTag(enum string, o operand) operand {
	l.need("Need", l.isKind(o, mir.VariantBox(enum)))
	tag := l.variantField(o, mir.VariantTagField)
	l.need("Need", tag.is(mir.TypeInt))
	return tag
}

func (l *lowerer) variantPayload(in *mir.Instr, o operand) operand {
	tag := l.variantTag(in.Name, o)
	l.need("Need", lir.Binary(lir.OpEq, tag.bits, lir.Const(in.Variant().Tag)))
	return l.variantField(o, mir.VariantPayloadField)
}

func (l *lowerer) variantField(variant operand, field string) operand {
	return l.getField(operand{tagOf(mir.TypeBox), variant.bits}, typeflow.Fact{Types: mir.Boxes}, field)
}
