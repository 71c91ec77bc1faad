package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func (m *machine) newBox(name string, args []value) value {
	t, supported := m.symbols.Makes(name)
	switch {
	case !supported:
		return m.unknownBox(name, args)
	case t == mir.TypeArray:
		return m.newArray(nil)
	case t == mir.TypeMap:
		return m.newObject(mir.TypeMap, "")
	case t == mir.TypeBox:
		return m.newObject(mir.TypeBox, name)
	case len(args) > 0 && args[0].typ == t:
		return args[0]
	case t == mir.TypeString:
		return m.newString()
	}
	return value{typ: t}
}

// readField gives null on whatever has no fields.
func (m *machine) readField(owner value, name string) value {
	switch owner.typ {
	case mir.TypeBox:
		return owner.entries[name]
	case mir.TypeMap:
		v, _ := m.mapGet(owner.object, name)
		return v
	default:
		return null
	}
}

func (m *machine) writeField(owner value, name string, v value) {
	if owner.typ != mir.TypeBox && owner.typ != mir.TypeMap {
		unsupported("setting a field of " + owner.typ.String())
	}
	m.store(owner.object, name, v)
}

// checkField traps unless v fits the declared type of the field.
func (m *machine) checkField(owner value, name string, v value) {
	if owner.typ != mir.TypeBox {
		return
	}
	declared, checked := m.symbols.FieldRange(owner.text, name)
	if checked && !fitsType(declared, v) {
		trap(outcome.TrapType, "%s does not fit the field %s.%s", v.brief(), owner.text, name)
	}
}

func fitsType(t mir.IntType, v value) bool { return v.typ == mir.TypeInt && t.Holds(v.bits) }

const badFieldName = "[map/bad-key] field name must be string"

func (m *machine) getField(owner, name value) value {
	if owner.typ == mir.TypeMap && name.typ != mir.TypeString {
		return m.newString(badFieldName)
	}
	return m.readField(owner, m.spell(name))
}

func (m *machine) setField(owner, name, v value) value {
	if owner.typ == mir.TypeMap && name.typ != mir.TypeString {
		return m.newString(badFieldName)
	}
	m.writeField(owner, m.spell(name), v)
	return null
}

func (m *machine) makeVariant(in *mir.Instr, payload []value) value {
	variant := m.newObject(mir.TypeBox, mir.VariantBox(in.Name))
	m.store(variant.object, mir.VariantTagField, intValue(in.Variant().Tag))
	for _, v := range payload {
		if v.typ == mir.TypeNull && in.RefusesNull() {
			trap(outcome.TrapType, "Option's Some cannot hold null")
		}
		m.store(variant.object, mir.VariantPayloadField, v)
	}
	return variant
}

func variantTag(enum string, v value) value {
	if v.typ != mir.TypeBox || v.text != mir.VariantBox(enum) || v.entries[mir.VariantTagField].typ != mir.TypeInt {
		trap(outcome.TrapType, "%s is no %s", v.brief(), enum)
	}
	return v.entries[mir.VariantTagField]
}

func variantPayload(in *mir.Instr, v value) value {
	if variantTag(in.Name, v).bits != in.Variant().Tag {
		trap(outcome.TrapType, "this %s is no %s", in.Name, in.Variant().Name)
	}
	return v.entries[mir.VariantPayloadField]
}

func (m *machine) staticLoad(name string, index value) value {
	table := m.symbols.Table(name)
	switch {
	case table == nil:
		return trap(outcome.TrapType, "there is no static table %s", name)
	case table.Element != "u16":
		return unsupported("a static table of " + table.Element)
	case index.typ != mir.TypeInt || index.bits < 0 || index.bits >= int64(len(table.Values)):
		return trap(outcome.TrapType, "%s is no index of the static table %s", index.brief(), name)
	}
	return intValue(table.Values[index.bits])
}
