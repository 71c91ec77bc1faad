package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
)

// boxes numbers the names of a module's user boxes and fields. A field has the same slot in every box, so
// an access need not know which box it meets. Fields that never meet the same box can share a slot.
type boxes struct {
	numbers map[string]int64
	slots   map[string]int64
	// holders has the fields of each slot, and taken the sites on which one of them is used.
	holders [][]string
	taken   []typeflow.Sites
	// setsByName is set if the module may store in a field that has no slot.
	setsByName bool
	// setLate has, for each field, the sites of the boxes in which it might be read before it is set.
	setLate map[string]typeflow.Sites
	shapes  map[shapeKey]shape
	// ranges has, for each box, the words that describe its fields with an exact type. hasRange is set for those fields.
	ranges   map[string][]int64
	hasRange map[string]bool
}

type shapeKey struct {
	box  string
	site typeflow.Sites
}

// shape holds the arguments of rt.NewBox.
type shape struct{ offset, kind, fresh, firstTags, slots int64 }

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
	p.slots, p.shapes = map[string]int64{}, map[shapeKey]shape{}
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
			case mir.OpMethod:
				p.setsByName = p.setsByName || in.Name == "setField"
			default:
			}
		}
	}
	p.findRanges()
	if p.tier == Fast {
		p.findLateFields()
	}
}

func (p *program) assignSlot(field string) {
	_, known := p.slots[field]
	if known {
		return
	}
	sites := p.analysis.FieldSites(field)
	slot := slices.IndexFunc(p.taken, func(taken typeflow.Sites) bool { return taken&sites == 0 })
	if slot < 0 && len(p.taken) == rt.MostSlots {
		p.setsByName = true
		return
	}
	if slot < 0 {
		slot, p.taken, p.holders = len(p.taken), append(p.taken, 0), append(p.holders, nil)
	}
	p.slots[field] = int64(slot)
	if sites != 0 {
		p.taken[slot] |= sites
		p.holders[slot] = append(p.holders[slot], field)
	}
}

// fieldsAt returns the field in each slot of the boxes from one site, and how many slots they need.
func (p *program) fieldsAt(site typeflow.Sites) (fields map[int]string, slots int) {
	fields = map[int]string{}
	for slot, holders := range p.holders {
		for _, field := range holders {
			if p.analysis.FieldSites(field)&site != 0 {
				fields[slot], slots = field, slot+1
			}
		}
	}
	return fields, slots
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

// shape returns the shape of the boxes with that name from one site.
func (p *program) shape(box string, site typeflow.Sites) shape {
	p.surveyFields()
	key := shapeKey{box, site}
	if p.shapes[key].offset != 0 {
		return p.shapes[key]
	}
	text := "<" + box + " instance>"
	if p.analysis.Symbols.IsConsole(box) {
		text = "[ConsoleBox - Mock Implementation]"
	}
	const wordsPerRange = 3
	ranges := p.Data.words(int64(len(p.ranges[box]) / wordsPerRange))
	p.Data.words(p.ranges[box]...)

	fields, slots := p.fieldsAt(site)
	names := p.slotNames(fields, slots, site)
	fresh := p.freshWords(fields, len(names), site)
	made := shape{kind: p.number(box).K, fresh: p.Data.words(fresh...), firstTags: fresh[0], slots: int64(len(names))}
	words := []int64{p.Data.staticString(box), made.kind, p.Data.staticString(text), ranges, made.fresh, made.firstTags, made.slots}
	words = append(words, names...)
	made.offset = p.Data.words(words...)
	p.shapes[key] = made
	return made
}

// slotNames names the slots of these fields, and the slot for all others if there can be any.
func (p *program) slotNames(fields map[int]string, slots int, site typeflow.Sites) []int64 {
	var names []int64
	for slot := range slots {
		name := int64(rt.NoName)
		field, isUsed := fields[slot]
		if isUsed {
			name = p.Data.staticString(field)
		}
		names = append(names, name)
	}
	if p.tier != Fast || p.setsByName || site&p.analysis.Inputs != 0 {
		names = append(names, rt.ExtrasName)
	}
	return names
}

// freshWords returns the words of a new box, with nothing in them but the tags of its steady fields.
func (p *program) freshWords(fields map[int]string, slots int, site typeflow.Sites) []int64 {
	words := make([]int64, rt.BoxBytes(int64(slots))/8)
	for slot, field := range fields {
		t, isSteady := p.steadyType(site, field)
		if isSteady {
			at := rt.TagOffset(int64(slot))
			words[at/8] |= int64(t) << (at % 8 * 8)
		}
	}
	return words
}
