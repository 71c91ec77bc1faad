package rt

// The generic methods, which dispatch on their receiver's tag at run time. The
// function for m with n arguments is Method<M><n>. A user box gets here only if
// the module has no function for the call.

// Repeats reports whether an argument is the repetition of an array, map or string receiver.
func Repeats(tag, receiver, argTag, arg word) bool {
	return tag == argTag && below(tag-TagString, TagBox-TagString) && Equal(tag, receiver, argTag, arg)
}

//lir:inline
func needMethod(tag word, fits bool) {
	if !fits {
		TrapMethod(tag)
	}
}

func message(prefix, keyTag, key word) word { return concat(prefix, keyText(keyTag, key)) }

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
	needMethod(tag, tag == TagMap)
	if valueTag, value := mapLookup(receiver, keyTag, key); valueTag >= 0 {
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
	needMethod(tag, tag == TagMap)
	result := message(text("Set key: "), keyTag, key)
	mapStore(receiver, keyTag, key, valueTag, value)
	return TagString, result
}

// MethodPush1 is push(value).
func MethodPush1(tag, receiver, valueTag, value word) (word, word) {
	needMethod(tag, tag == TagArray)
	arrayPush(receiver, valueTag, value)
	return TagNull, 0
}

// MethodPop0 is pop(), which has no helper.
//
//lir:inline
func MethodPop0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagArray)
	last := ArrayLength(receiver) - 1
	if last < 0 {
		return TagNull, 0
	}
	store(receiver+arrayLength, last)
	return element(receiver, last)
}

// MethodHas1 is has(key).
func MethodHas1(tag, receiver, keyTag, key word) (word, word) {
	needMethod(tag, tag == TagMap)
	return TagBool, HotMapHas(TagMap, receiver, keyTag, key)
}

// MethodLength0 is length(), len() and size().
func MethodLength0(tag, receiver word) (word, word) {
	if tag == TagString {
		return TagInt, StringLength(receiver)
	}
	needMethod(tag, tag == TagArray || tag == TagMap)
	return TagInt, HotLength(tag, receiver, tag)
}

// MethodDelete1 is delete(key) and remove(key).
func MethodDelete1(tag, receiver, keyTag, key word) (word, word) {
	needMethod(tag, tag == TagMap)
	s := keyText(keyTag, key)
	return TagString, message(pick(mapDelete(receiver, s), text("Deleted key: "), text("Key not found: ")), TagString, s)
}

// MethodKeys0 is keys().
func MethodKeys0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagMap)
	return TagArray, listMap(receiver, true)
}

// MethodValues0 is values().
func MethodValues0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagMap)
	return TagArray, listMap(receiver, false)
}

// MethodClear0 is clear().
func MethodClear0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagMap)
	clearMap(receiver)
	return TagString, text("Map cleared")
}

// MethodBirth0 is birth().
func MethodBirth0(tag, _ word) (word, word) {
	needMethod(tag, tag >= TagArray)
	return TagNull, 0
}

// MethodToString0 is toString().
func MethodToString0(tag, receiver word) (word, word) {
	needMethod(tag, tag != TagNull)
	return TagString, textOf(tag, receiver)
}

// MethodGetField1 is getField(name).
func MethodGetField1(tag, receiver, nameTag, name word) (word, word) {
	needMethod(tag, tag == TagBox && nameTag == TagString)
	return GetField(tag, receiver, name)
}

// MethodSetField2 is setField(name, value).
func MethodSetField2(tag, receiver, nameTag, name, valueTag, value word) (word, word) {
	needMethod(tag, tag == TagBox && nameTag == TagString)
	SetField(tag, receiver, name, valueTag, value)
	return TagNull, 0
}

// MethodIndexOf1 is indexOf(part).
func MethodIndexOf1(tag, receiver, partTag, part word) (word, word) {
	if tag == TagArray {
		return TagInt, arrayIndexOf(receiver, partTag, part)
	}
	return MethodIndexOf2(tag, receiver, partTag, part, TagInt, 0)
}

// MethodIndexOf2 is indexOf(part, from).
func MethodIndexOf2(tag, receiver, partTag, part, fromTag, from word) (word, word) {
	needMethod(tag, tag == TagString && partTag == TagString && fromTag == TagInt)
	return TagInt, search(receiver, part, max(from, 0), 1)
}

// MethodLastIndexOf1 is lastIndexOf(part).
func MethodLastIndexOf1(tag, receiver, partTag, part word) (word, word) {
	needMethod(tag, tag == TagString && partTag == TagString)
	return TagInt, search(receiver, part, StringLength(receiver)-StringLength(part), -1)
}

// MethodContains1 is contains(part).
func MethodContains1(tag, receiver, partTag, part word) (word, word) {
	_, at := MethodIndexOf2(tag, receiver, partTag, part, TagInt, 0)
	return TagBool, count(at >= 0)
}

// MethodSubstring1 is substring(from).
func MethodSubstring1(tag, receiver, fromTag, from word) (word, word) {
	return MethodSubstring2(tag, receiver, fromTag, from, TagInt, unlimited)
}

// MethodSubstring2 is substring(from, to).
func MethodSubstring2(tag, receiver, fromTag, from, toTag, to word) (word, word) {
	needMethod(tag, tag == TagString && fromTag == TagInt && toTag == TagInt)
	return TagString, substring(receiver, from, to)
}

// MethodConcat1 is concat(other).
func MethodConcat1(tag, receiver, otherTag, other word) (word, word) {
	needMethod(tag, tag == TagString && otherTag == TagString)
	return TagString, concat(receiver, other)
}

// MethodReplace2 is replace(old, new).
func MethodReplace2(tag, receiver, oldTag, old, newTag, replacement word) (word, word) {
	needMethod(tag, tag == TagString && oldTag == TagString && newTag == TagString)
	return TagString, replace(receiver, old, replacement)
}

// MethodTrim0 is trim().
func MethodTrim0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagString)
	return TagString, trim(receiver)
}

// MethodToUpper0 is toUpper().
func MethodToUpper0(tag, receiver word) (word, word) {
	needMethod(tag, tag == TagString)
	return TagString, toUpper(receiver)
}
