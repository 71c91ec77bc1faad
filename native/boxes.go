package native

import (
	"github.com/prepcheck/prepcheck/internal/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/lir"
)

// mostSlots is the number of field names that get a slot. Any others are found by name.
const mostSlots = 64

// boxes numbers the names of a module's user boxes and fields. A field has
// the same slot in every box, so an access need not know which box it meets.
type boxes struct {
	numbers   map[string]int64
	slotNames []string
	slots     map[string]int64
}

// number stands for the name of a box, or for its stem.
func (p *program) number(name string) *lir.Expr {
	if p.numbers == nil {
		p.numbers = map[string]int64{}
	}
	if p.numbers[name] == 0 {
		p.numbers[name] = int64(len(p.numbers) + 1)
	}
	return lir.Const(p.numbers[name])
}

func (p *program) assignSlots() {
	if p.slots != nil {
		return
	}
	p.slots = map[string]int64{}
	for _, f := range p.analysis.Functions {
		for _, in := range f.Reached() {
			if in.Op != mir.OpFieldGet && in.Op != mir.OpFieldSet && in.Op != ssa.OpSureField {
				continue
			}
			if _, known := p.slots[in.Name]; !known && f.Called && len(p.slots) < mostSlots {
				p.slots[in.Name], p.slotNames = int64(len(p.slots)), append(p.slotNames, in.Name)
			}
		}
	}
}

func (l *lowerer) newBox(in *mir.Instr, first operand) operand {
	switch {
	case in.Dst == mir.NoValue:
		return null
	case in.Name == mir.ArrayBox:
		return operand{tagOf(mir.TypeArray), l.runtime("NewArray")[0]}
	case in.Name == mir.MapBox:
		return operand{tagOf(mir.TypeMap), l.runtime("NewMap")[0]}
	case in.Name != mir.StringBox && in.Name != mir.IntegerBox:
		return l.newUserBox(in)
	case len(in.Args) == 0:
		return null
	}
	return first
}

// newUserBox gives a box the slots up to the last one that can be used on it.
func (l *lowerer) newUserBox(in *mir.Instr) operand {
	l.assignSlots()
	names := l.slotNames
	for len(names) > 0 && !l.analysis.UsesField(l.f.Fact(in.Dst).Sites, names[len(names)-1]) {
		names = names[:len(names)-1]
	}
	shape := []int64{l.Data.staticString(in.Name), l.number(in.Name).K, l.number(in.Name).K, int64(len(names))}
	for _, name := range names {
		shape = append(shape, l.Data.staticString(name))
	}
	address := &lir.Expr{Op: lir.OpData, K: l.Data.words(shape...)}
	return operand{tagOf(mir.TypeBox), l.runtime("NewBox", address, lir.Const(int64(len(names))))[0]}
}

func (l *lowerer) field(in *mir.Instr, box, stored operand) operand {
	l.assignSlots()
	slot, hasSlot := l.slots[in.Name]
	switch {
	case in.Op == mir.OpFieldSet && hasSlot:
		l.runtime("SetSlot", box.tag, box.bits, lir.Const(slot), stored.tag, stored.bits)
	case in.Op == mir.OpFieldSet:
		l.runtime("SetField", box.tag, box.bits, l.Data.text(in.Name), stored.tag, stored.bits)
	case !hasSlot:
		result := pair(l.runtime("GetField", box.tag, box.bits, l.Data.text(in.Name)))
		if in.Op == ssa.OpSureField {
			l.runtime("Assume", lir.Not(result.is(mir.TypeNull)))
		}
		return result
	case in.Op == ssa.OpSureField:
		return pair(l.runtime("SureSlot", box.tag, box.bits, lir.Const(slot)))
	default:
		return pair(l.runtime("GetSlot", box.tag, box.bits, lir.Const(slot)))
	}
	return null
}

func (l *lowerer) hasType(o operand, name string) *lir.Expr {
	if t, _ := mir.Target(name).Only(); t != mir.TypeBox {
		return o.is(t)
	}
	return l.runtime("HasStem", o.tag, o.bits, l.number(name))[0]
}
