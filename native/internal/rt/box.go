package rt

// A user box has a slot for each field that the module names for it. The slots come in groups: a word
// with a byte of tag for each of eight, and then their bits. The first group has only two slots,
// whose tags are the spare bytes of the block's first word. A field that was never set holds null.
// Fields that only setField names go in a map, which is kept in one more slot, the last.
const (
	boxShape = 8 // the offset of its shape, above 32 bits with the number of its name
	boxSlots = 16

	groupBytes = 9 * 8
	// absentSlots is how many the first group lacks, and firstGroup is where it would start if it were whole.
	absentSlots = 6
	firstGroup  = boxSlots - 8 - absentSlots*8
	// MostSlots is the number of fields that can have a slot. Any other is found by name.
	MostSlots = 64
	// NoName is the name of a slot that no field has, and ExtrasName that of the map's. They are no strings.
	NoName, ExtrasName = 255, 253
)

// A shape is static data, in words: the box's name; a number for that name; the box's text; the offset of its
// ranges; that of a new box's bytes, which are 0 but for tags; the first word of those; the number of slots;
// and their names. A name is a short string, or the offset of a long one. The ranges are a count, and for each
// field with an exact type, the number of its name, and its least and greatest int.
const (
	shapeName = 8 * iota
	shapeKind
	shapeText
	shapeRanges
	shapeFresh
	shapeFirstTags
	shapeSlots
	shapeSlotNames
)

func groupOffset(slot word) word { return firstGroup + (slot+absentSlots)>>3*groupBytes }

func placeInGroup(slot word) word { return (slot + absentSlots) & 7 }

// TagOffset is where in a box the tag of a slot is.
func TagOffset(slot word) word { return max(groupOffset(slot), 0) + placeInGroup(slot) }

func bitsOffset(slot word) word { return groupOffset(slot) + 8 + placeInGroup(slot)<<3 }

// BoxBytes is the size of a box with that many slots.
func BoxBytes(slots word) word { return (bitsOffset(slots-1) + 8 + 15) & -16 }

// NewBox returns a box with no field set. Its arguments are the offset of a shape, and words of that shape.
//
//lir:inline
func NewBox(shape, kind, fresh, firstTags, slots word) word {
	bytes := BoxBytes(slots)
	box := allocate(bytes, TagBox)
	store(box, load(box)|firstTags)
	store(box+boxShape, shape<<32|kind)
	if slots > 0 {
		copyChunk(box+boxSlots, static(fresh)+boxSlots)
	}
	for at := word(boxSlots + 16); at < bytes; at += 16 {
		copyChunk(box+at, static(fresh)+at)
	}
	return box
}

func shapeOf(box word) word { return static(load(box+boxShape) >> 32) }

func staticString(at word) word { return pick(isShort(load(at)), load(at), static(load(at))) }

func boxName(box word) word { return staticString(shapeOf(box) + shapeName) }

func slotName(box, slot word) word { return staticString(shapeOf(box) + shapeSlotNames + slot<<3) }

func numSlots(box word) word { return load(shapeOf(box) + shapeSlots) }

// BoxKind is the number of the box's name.
func BoxKind(box word) word { return load(in(box, inShapes)+boxShape) & (1<<32 - 1) }

// IsKind reports whether a value is a box whose name has this number.
//
//lir:inline
func IsKind(tag, box, kind word) bool { return tag == TagBox && BoxKind(box) == kind }

// SlotTag is the tag of a field.
func SlotTag(box, slot word) word { return loadByte(box + TagOffset(slot)) }

// SlotBits is its bits.
func SlotBits(box, slot word) word { return load(in(box, inSlots+slot) + bitsOffset(slot)) }

func getSlot(box, slot word) (word, word) { return SlotTag(box, slot), SlotBits(box, slot) }

// SetSlotBits writes a field that has the right tag already.
//
//lir:inline
func SetSlotBits(box, slot, value word) { store(in(box, inSlots+slot)+bitsOffset(slot), value) }

// SetSlot writes a field.
//
//lir:inline
func SetSlot(box, slot, tag, value word) {
	storeByte(box+TagOffset(slot), tag)
	SetSlotBits(box, slot, value)
}

func findSlot(box, name word) word {
	for slot := word(0); slot < numSlots(box); slot++ {
		if sameString(slotName(box, slot), name) {
			return slot
		}
	}
	return -1
}

func hasExtrasSlot(box word) bool {
	return numSlots(box) > 0 && slotName(box, numSlots(box)-1) == ExtrasName
}

// extrasOf returns the map of the fields that have no slot, or 0.
func extrasOf(box word) word {
	if !hasExtrasSlot(box) {
		return 0
	}
	return SlotBits(box, numSlots(box)-1)
}

// GetField reads a field of any value by its name.
func GetField(boxTag, box, name word) (word, word) {
	if boxTag == TagMap {
		return MethodGet1(TagMap, box, TagString, name)
	}
	if boxTag != TagBox {
		return TagNull, 0
	}
	slot := findSlot(box, name)
	if slot >= 0 {
		return getSlot(box, slot)
	}
	extras := extrasOf(box)
	if extras != 0 {
		tag, value := lookupByText(extras, name)
		if tag >= 0 {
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
	slot := findSlot(box, name)
	if slot >= 0 {
		SetSlot(box, slot, tag, value)
		return
	}
	Assume(hasExtrasSlot(box)) // only Fast code leaves it out
	if extrasOf(box) == 0 {
		SetSlot(box, numSlots(box)-1, TagMap, NewMap())
	}
	storeByText(extrasOf(box), name, tag, value)
}

// fieldsAsMap returns the fields that are not null.
func fieldsAsMap(box word) word {
	names, fields := NewArray(), NewMap()
	extras := extrasOf(box)
	if extras != 0 {
		names = listMap(extras, true)
	}
	for slot := word(0); slot < numSlots(box); slot++ {
		if slotName(box, slot) != NoName && slotName(box, slot) != ExtrasName {
			arrayPush(names, TagString, slotName(box, slot))
		}
	}
	for i := word(0); i < ArrayLength(names); i++ {
		name := load(ArrayData(names) + i<<3)
		tag, value := GetField(TagBox, box, name)
		if tag != TagNull {
			storeByText(fields, name, tag, value)
		}
	}
	return fields
}

func scanBox(box word) {
	for slot := word(0); slot < numSlots(box); slot++ {
		mark(getSlot(box, slot))
	}
}
