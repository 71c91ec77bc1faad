package native

import (
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

func (l *lowerer) newBox(in *mir.Instr, first operand) operand {
	t, supported := l.analysis.Symbols.Makes(in.Name)
	switch {
	case !supported:
		return l.unsupported("new " + in.Name)
	case in.Dst == mir.NoValue:
		return null
	case t == mir.TypeArray:
		return operand{tagOf(t), l.runtime("NewArray")[0]}
	case t == mir.TypeMap:
		return operand{tagOf(t), l.runtime("NewMap")[0]}
	case t == mir.TypeBox:
		return l.newUserBox(in.Name, in.Dst)
	}
	zero := l.constant(mir.Const{Type: t})
	if len(in.Args) == 0 {
		return zero
	}
	return operand{zero.tag, lir.Select(first.is(t), first.bits, zero.bits)}
}

func (l *lowerer) newUserBox(name string, dst mir.Value) operand {
	s := l.shape(name, l.f.Fact(dst).Sites)
	box := l.runtime("NewBox", lir.Const(s.offset), lir.Const(s.kind), lir.Const(s.fresh), lir.Const(s.firstTags), lir.Const(s.slots))
	return operand{tagOf(mir.TypeBox), box[0]}
}

func (l *lowerer) slot(field string) (*lir.Expr, bool) {
	l.surveyFields()
	slot, hasSlot := l.slots[field]
	return lir.Const(slot), hasSlot
}

// getField reads a field of an owner of which that fact is known.
func (l *lowerer) getField(owner operand, fact typeflow.Fact, field string) operand {
	byName := func() operand { return pair(l.runtime("GetField", owner.tag, owner.bits, l.Data.text(field))) }
	_, hasSlot := l.slot(field)
	if !hasSlot || !fact.Types.Has(mir.Boxes) || l.tier == Quick && fact.Types != mir.Boxes {
		return byName()
	}
	return l.either(owner.is(mir.TypeBox), func() operand { return l.readSlot(owner.bits, fact.Sites, field) }, func() operand {
		if fact.Types.Has(mir.Maps) {
			return byName()
		}
		return null
	})
}

// readSlot loads the tag only if the types leave a doubt that the bits cannot settle.
func (l *lowerer) readSlot(box *lir.Expr, sites typeflow.Sites, field string) operand {
	slot, _ := l.slot(field)
	bits := l.Save(l.runtime("SlotBits", box, slot)[0])
	t, isSteady := l.steadyType(sites, field)
	if isSteady {
		return operand{tagOf(t), bits}
	}
	t, single := (l.analysis.Field(sites, field).Types &^ mir.Nulls).Only()
	if single && t.Set().Has(heapTypes) {
		return operand{lir.Select(bits, tagOf(t), null.tag), bits}
	}
	return operand{l.Save(l.runtime("SlotTag", box, slot)[0]), bits}
}

func (l *lowerer) sureField(owner operand, fact typeflow.Fact, field string) operand {
	if !fact.Types.Has(mir.Maps) {
		l.need("Assume", owner.is(mir.TypeBox))
		owner.tag = tagOf(mir.TypeBox)
	}
	result := l.getField(owner, fact, field)
	if !l.analysis.Field(fact.Sites, field).Types.Has(mir.Nulls) {
		l.need("Assume", lir.Not(result.is(mir.TypeNull)))
	}
	return result
}

func (l *lowerer) setField(owner operand, fact typeflow.Fact, field string, stored operand) {
	byName := func() { l.runtime("SetField", owner.tag, owner.bits, l.Data.text(field), stored.tag, stored.bits) }
	slot, hasSlot := l.slot(field)
	if !hasSlot || l.tier == Quick && owner.tag.Op != lir.OpConst {
		byName()
		return
	}
	inSlot := func() { l.runtime("SetSlot", owner.bits, slot, stored.tag, stored.bits) }
	_, isSteady := l.steadyType(fact.Sites, field)
	if isSteady {
		inSlot = func() { l.runtime("SetSlotBits", owner.bits, slot, stored.bits) }
	}
	if fact.Types.Within(mir.Boxes|mir.Nulls) && l.tier == Fast {
		byName = func() { l.runtime("GiveUp") }
	}
	l.If(owner.is(mir.TypeBox), inSlot, byName)
}

// checkField traps unless a value fits the exact type of a field, if that has one.
func (l *lowerer) checkField(owner operand, fact typeflow.Fact, field string, stored operand) {
	l.surveyFields()
	if !l.hasRange[field] {
		return
	}
	names := l.analysis.BoxNames(fact.Sites)
	if len(names) != 1 {
		l.runtime("CheckField", owner.tag, owner.bits, l.number(field), stored.tag, stored.bits)
		return
	}
	t, checked := l.analysis.Symbols.FieldRange(names[0], field)
	if checked {
		l.If(owner.is(mir.TypeBox), func() { l.needRange(t.Min(), t.Max(), stored) }, nil)
	}
}

func (l *lowerer) isKind(o operand, box string) *lir.Expr {
	return l.runtime("IsKind", o.tag, o.bits, l.number(box))[0]
}

func (l *lowerer) hasType(o operand, name string) *lir.Expr {
	target := mir.Target(name)
	if target == mir.Boxes {
		return l.isKind(o, name)
	}
	return o.isAmong(target)
}
