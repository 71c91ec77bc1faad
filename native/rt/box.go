package rt

// A user box has a slot for each field that the module names for it: a word
// that is 0 if it was never set, or else 1 + its tag; and a word of bits. Fields
// that only setField names go in a map.
const (
	boxShape  = 8
	boxExtras = 16
	boxSlots  = 24
)

// A shape is static data, in words: the box's name; a number for that name, and
// one for its stem; the number of slots; and their names. A name is a short
// string, or the offset of a long one.
const (
	shapeName = 8 * iota
	shapeKind
	shapeStem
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

// HasStem reports whether a value is a box whose name has the stem with this number.
//
//lir:inline
func HasStem(tag, box, stem word) bool { return tag == TagBox && load(shapeOf(box)+shapeStem) == stem }

// GetSlot reads a field.
//
//lir:inline
func GetSlot(tag, box, slot word) (word, word) {
	Need(tag == TagBox)
	return max(load(box+boxSlots+slot<<4)-1, TagNull), load(box + boxSlots + slot<<4 + 8)
}

// SetSlot writes a field.
//
//lir:inline
func SetSlot(boxTag, box, slot, tag, value word) {
	Need(boxTag == TagBox)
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

// GetField reads a field by its name.
func GetField(boxTag, box, name word) (word, word) {
	Need(boxTag == TagBox)
	if slot := findSlot(box, name); slot >= 0 {
		return GetSlot(TagBox, box, slot)
	}
	if extras := load(box + boxExtras); extras != 0 {
		if tag, value := lookupByText(extras, name); tag >= 0 {
			return tag, value
		}
	}
	return TagNull, 0
}

// SetField writes a field by its name.
func SetField(boxTag, box, name, tag, value word) {
	Need(boxTag == TagBox)
	if slot := findSlot(box, name); slot >= 0 {
		SetSlot(TagBox, box, slot, tag, value)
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
		mark(GetSlot(TagBox, box, slot))
	}
}
