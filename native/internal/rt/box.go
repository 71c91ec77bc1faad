package rt

// A user box has a slot for each field that the module names for it: a word
// that is 0 if it was never set, or else 1 + its tag; and a word of bits. Fields
// that only setField names go in a map.
const (
	boxShape  = 8
	boxExtras = 16
	boxSlots  = 24
)

// A shape is static data, in words: the box's name; a number for that name; the
// box's text; the offset of its ranges; the number of slots; and their names. A name is a
// short string, or the offset of a long one. The ranges are a count, and for each
// field with an exact type, the number of its name, and its least and greatest int.
const (
	shapeName = 8 * iota
	shapeKind
	shapeText
	shapeRanges
	shapeSlots
	shapeSlotNames
)

// NewBox returns a box of that shape with no field set.
//
//lir:inline
func NewBox(shape, slots word) word {
	box := allocate(boxSlots+slots<<4, TagBox)
	store(box+boxShape, shape)
	fillBytes(box+boxExtras, 0, 8+slots<<4)
	return box
}

func shapeOf(box word) word { return load(box + boxShape) }

func staticString(at word) word { return pick(isShort(load(at)), load(at), static(load(at))) }

func boxName(box word) word { return staticString(shapeOf(box) + shapeName) }

func slotName(box, slot word) word { return staticString(shapeOf(box) + shapeSlotNames + slot<<3) }

func numSlots(box word) word { return load(shapeOf(box) + shapeSlots) }

// BoxKind is the number of the box's name.
func BoxKind(box word) word { return load(shapeOf(box) + shapeKind) }

// IsKind reports whether a value is a box whose name has this number.
//
//lir:inline
func IsKind(tag, box, kind word) bool { return tag == TagBox && BoxKind(box) == kind }

// GetSlot reads a field.
//
//lir:inline
func GetSlot(box, slot word) (word, word) {
	return max(load(box+boxSlots+slot<<4)-1, TagNull), load(box + boxSlots + slot<<4 + 8)
}

// SetSlot writes a field.
//
//lir:inline
func SetSlot(box, slot, tag, value word) {
	store(box+boxSlots+slot<<4, tag+1)
	store(box+boxSlots+slot<<4+8, value)
}

func findSlot(box, name word) word {
	for slot := word(0); slot < numSlots(box); slot++ {
		if sameString(slotName(box, slot), name) {
			return slot
		}
	}
	return -1
}

// GetField reads a field of any value by its name.
func GetField(boxTag, box, name word) (word, word) {
	if boxTag == TagMap {
		return MethodGet1(TagMap, box, TagString, name)
	}
	if boxTag != TagBox {
		return TagNull, 0
	}
	if slot := findSlot(box, name); slot >= 0 {
		return GetSlot(box, slot)
	}
	if extras := load(box + boxExtras); extras != 0 {
		if tag, value := lookupByText(extras, name); tag >= 0 {
			return tag, value
		}
	}
	return TagNull, 0
}

// CheckField traps unless a value fits the exact type of the field whose name has that number, if it has one.
func CheckField(boxTag, box, field, tag, value word) {
	if boxTag != TagBox {
		return
	}
	ranges := static(load(shapeOf(box) + shapeRanges))
	for at := ranges + 8; at < ranges+load(ranges)*24; at += 24 {
		if load(at) == field {
			NeedRange(load(at+8), load(at+16), tag, value)
		}
	}
}

// SetField writes a field of any value by its name.
func SetField(boxTag, box, name, tag, value word) {
	if boxTag == TagMap {
		storeByText(box, name, tag, value)
		return
	}
	if boxTag != TagBox {
		unsupportedOn(text("setting a field"), text(" of "), boxTag)
	}
	if slot := findSlot(box, name); slot >= 0 {
		SetSlot(box, slot, tag, value)
		return
	}
	if load(box+boxExtras) == 0 {
		store(box+boxExtras, NewMap())
	}
	storeByText(load(box+boxExtras), name, tag, value)
}

// fieldsAsMap returns the fields that are not null.
func fieldsAsMap(box word) word {
	names, fields := NewArray(), NewMap()
	if extras := load(box + boxExtras); extras != 0 {
		names = listMap(extras, true)
	}
	for slot := word(0); slot < numSlots(box); slot++ {
		arrayPush(names, TagString, slotName(box, slot))
	}
	for i := word(0); i < ArrayLength(names); i++ {
		name := load(ArrayData(names) + i<<3)
		if tag, value := GetField(TagBox, box, name); tag != TagNull {
			storeByText(fields, name, tag, value)
		}
	}
	return fields
}

func scanBox(box word) {
	mark(TagMap, load(box+boxExtras))
	for slot := word(0); slot < numSlots(box); slot++ {
		mark(GetSlot(box, slot))
	}
}
