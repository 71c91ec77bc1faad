package native

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// mostSlots is the number of field names that get a slot. Any others are found by name.
const mostSlots = 64

// boxes numbers the names of a module's user boxes and fields. A field has
// the same slot in every box, so an access need not know which box it meets.
type boxes struct {
	numbers   map[string]int64
	slotNames []string
	slots     map[string]int64
	shapes    map[shapeKey]int64
	// ranges has, for each box, the words that describe its fields with an exact type. hasRange is set for those fields.
	ranges   map[string][]int64
	hasRange map[string]bool
}

type shapeKey struct {
	box   string
	slots int
}

// number stands for the name of a box or a field.
func (p *program) number(name string) *lir.Expr {
	if p.numbers == nil {
		p.numbers = map[string]int64{}
	}
	if p.numbers[name] == 0 {
		p.numbers[name] = int64(len(p.numbers) + 1)
	}
	return lir.Const(p.numbers[name])
}

// surveyFields runs when the first box or field is met.
func (p *program) surveyFields() {
	if p.slots != nil {
		return
	}
	p.slots, p.shapes = map[string]int64{}, map[shapeKey]int64{}
	for _, f := range p.analysis.Functions {
		if !f.Called {
			continue
		}
		for _, in := range f.Reached() {
			switch in.Op {
			case mir.OpFieldGet, mir.OpFieldSet, ssa.OpSureField:
				p.assignSlot(in.Name)
			case mir.OpVariantMake:
				p.assignSlot(mir.VariantTagField)
				p.assignSlot(mir.VariantPayloadField)
			default:
			}
		}
	}
	p.findRanges()
}

func (p *program) assignSlot(field string) {
	_, known := p.slots[field]
	if !known && len(p.slots) < mostSlots {
		p.slots[field] = int64(len(p.slots))
		p.slotNames = append(p.slotNames, field)
	}
}

func (p *program) findRanges() {
	p.ranges, p.hasRange = map[string][]int64{}, map[string]bool{}
	for _, box := range p.source.Boxes {
		for _, field := range box.Fields {
			t, checked := p.analysis.Symbols.FieldRange(box.Name, field.Name)
			if checked {
				p.ranges[box.Name] = append(p.ranges[box.Name], p.number(field.Name).K, t.Min(), t.Max())
				p.hasRange[field.Name] = true
			}
		}
	}
}

// shape returns the offset of the shape of a box with that many slots.
func (p *program) shape(box string, slots int) int64 {
	key := shapeKey{box, slots}
	if p.shapes[key] != 0 {
		return p.shapes[key]
	}
	text := "<" + box + " instance>"
	if p.analysis.Symbols.IsConsole(box) {
		text = "[ConsoleBox - Mock Implementation]"
	}
	const wordsPerRange = 3
	ranges := p.Data.words(int64(len(p.ranges[box]) / wordsPerRange))
	p.Data.words(p.ranges[box]...)
	shape := []int64{p.Data.staticString(box), p.number(box).K, p.Data.staticString(text), ranges, int64(slots)}
	for _, name := range p.slotNames[:slots] {
		shape = append(shape, p.Data.staticString(name))
	}
	p.shapes[key] = p.Data.words(shape...)
	return p.shapes[key]
}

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

// newUserBox gives the box that dst will hold the slots up to the last one that can be used on it.
func (l *lowerer) newUserBox(name string, dst mir.Value) operand {
	l.surveyFields()
	slots := len(l.slotNames)
	for slots > 0 && !l.analysis.UsesField(l.f.Fact(dst).Sites, l.slotNames[slots-1]) {
		slots--
	}
	address := &lir.Expr{Op: lir.OpData, K: l.shape(name, slots)}
	return operand{tagOf(mir.TypeBox), l.runtime("NewBox", address, lir.Const(int64(slots)))[0]}
}

func (l *lowerer) slot(field string) (*lir.Expr, bool) {
	l.surveyFields()
	slot, hasSlot := l.slots[field]
	return lir.Const(slot), hasSlot
}

// getField reads a field of an owner that has one of these types.
func (l *lowerer) getField(owner operand, types mir.TypeSet, field string) operand {
	byName := func() operand { return pair(l.runtime("GetField", owner.tag, owner.bits, l.Data.text(field))) }
	slot, hasSlot := l.slot(field)
	if !hasSlot || !types.Has(mir.Boxes) || l.tier == Quick && types != mir.Boxes {
		return byName()
	}
	return l.either(owner.is(mir.TypeBox), func() operand { return pair(l.runtime("GetSlot", owner.bits, slot)) }, func() operand {
		if types.Has(mir.Maps) {
			return byName()
		}
		return null
	})
}

func (l *lowerer) sureField(owner operand, field string) operand {
	slot, hasSlot := l.slot(field)
	if hasSlot {
		return pair(l.runtime("SureSlot", owner.tag, owner.bits, slot))
	}
	result := l.getField(owner, mir.AnyType, field)
	l.need("Assume", lir.Not(result.is(mir.TypeNull)))
	return result
}

func (l *lowerer) setField(owner operand, field string, stored operand) {
	byName := func() { l.runtime("SetField", owner.tag, owner.bits, l.Data.text(field), stored.tag, stored.bits) }
	slot, hasSlot := l.slot(field)
	if !hasSlot || l.tier == Quick && owner.tag.Op != lir.OpConst {
		byName()
		return
	}
	l.If(owner.is(mir.TypeBox), func() { l.runtime("SetSlot", owner.bits, slot, stored.tag, stored.bits) }, byName)
}

func (l *lowerer) checkField(owner operand, field string, stored operand) {
	l.surveyFields()
	if l.hasRange[field] {
		l.runtime("CheckField", owner.tag, owner.bits, l.number(field), stored.tag, stored.bits)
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
