package rt

// The generic methods. The function for the method m with n arguments is
// Method<M><n>. It dispatches on its receiver's tag, which is that of a type
// that has the method. It gives null, a value of its one declared type, or a tag and a value.

// NeedMethod traps unless the tag has a bit in types.
//
//lir:inline
func NeedMethod(types, tag word) {
	if types>>tag&1 == 0 {
		TrapMethod(tag)
	}
}

// Repeats reports whether an argument is the repetition of the receiver.
func Repeats(tag, receiver, argTag, arg word) bool {
	return tag == argTag && (receiver == arg || tag == TagString && sameString(receiver, arg))
}

func message(prefix, keyTag, key word) word { return concat(prefix, spell(keyTag, key)) }

// MethodGet1 is get(key).
func MethodGet1(tag, receiver, keyTag, key word) (word, word) {
	if tag == TagArray {
		if keyTag != TagInt {
			return TagString, text("Error: get() requires integer index")
		}
		if below(key, ArrayLength(receiver)) {
			return element(receiver, key)
		}
		return TagNull, 0
	}
	valueTag, value := mapLookup(receiver, keyTag, key)
	if valueTag >= 0 {
		return valueTag, value
	}
	return TagString, message(text("[map/missing] Key not found: "), keyTag, key)
}

// MethodSet2 is set(key, value).
func MethodSet2(tag, receiver, keyTag, key, valueTag, value word) (word, word) {
	if tag == TagArray {
		if keyTag == TagInt {
			arraySet(receiver, key, valueTag, value)
		}
		return TagNull, 0
	}
	result := message(text("Set key: "), keyTag, key)
	mapStore(receiver, keyTag, key, valueTag, value)
	return TagString, result
}

// MethodHas1 is has(key).
func MethodHas1(_, m, keyTag, key word) word { return HotMapHas(TagMap, m, keyTag, key) }

// MethodLength0 is length().
func MethodLength0(tag, receiver word) word {
	if tag == TagString {
		return StringLength(receiver)
	}
	return HotLength(tag, receiver, tag)
}

// MethodDelete1 is a map's delete(key).
func MethodDelete1(_, m, keyTag, key word) word {
	s := spell(keyTag, key)
	return concat(pick(MapDelete(m, TagString, s), text("Deleted key: "), text("Key not found: ")), s)
}

// MethodKeys0 is keys().
func MethodKeys0(_, m word) (word, word) { return TagArray, listMap(m, true) }

// MethodValues0 is values().
func MethodValues0(_, m word) (word, word) { return TagArray, listMap(m, false) }

// MethodClear0 is clear().
func MethodClear0(tag, receiver word) (word, word) {
	switch tag {
	case TagMap:
		clearMap(receiver)
		return TagString, text("Map cleared")
	case TagArray:
		store(receiver+arrayLength, 0)
	default:
		printLine(text("[Console CLEAR]"))
	}
	return TagNull, 0
}

// MethodIndexOf1 is indexOf(part).
//
//lir:inline
func MethodIndexOf1(tag, receiver, partTag, part word) word {
	if tag == TagArray {
		return arrayIndexOf(receiver, partTag, part)
	}
	return MethodIndexOf2(tag, receiver, partTag, part, TagInt, 0)
}

// MethodContains1 is contains(part).
func MethodContains1(tag, receiver, partTag, part word) bool {
	return MethodIndexOf1(tag, receiver, partTag, part) >= 0
}

// MethodBirth0 is birth().
func MethodBirth0(_, _ word) (word, word) { return TagNull, 0 }

// MethodToString0 is toString().
func MethodToString0(tag, receiver word) word {
	if tag == TagNull {
		return spell(tag, receiver)
	}
	return TextOf(tag, receiver)
}

func badFieldName() (word, word) { return TagString, text("[map/bad-key] field name must be string") }

// MethodGetField1 is getField(name).
func MethodGetField1(tag, receiver, nameTag, name word) (word, word) {
	if tag == TagMap && nameTag != TagString {
		return badFieldName()
	}
	return GetField(tag, receiver, spell(nameTag, name))
}

// MethodSetField2 is setField(name, value).
func MethodSetField2(tag, receiver, nameTag, name, valueTag, value word) (word, word) {
	if tag == TagMap && nameTag != TagString {
		return badFieldName()
	}
	SetField(tag, receiver, spell(nameTag, name), valueTag, value)
	return TagNull, 0
}

// MethodLog1 is the console's log(value).
func MethodLog1(_, _, tag, value word) { printLine(message(text("[Console LOG] "), tag, value)) }

// MethodWarn1 is its warn(value).
func MethodWarn1(_, _, tag, value word) { printLine(message(text("[Console WARN] "), tag, value)) }

// MethodError1 is its error(value).
func MethodError1(_, _, tag, value word) { printLine(message(text("[Console ERROR] "), tag, value)) }
