package rt

// The externs on arrays and maps. Each gives 0 on a receiver of another type.

// ExternArrayBirthH gives an empty array.
func ExternArrayBirthH() (word, word) {
	madeHandle = 1
	return TagArray, NewArray()
}

// ExternArrayHasHh reports whether the index is in range.
func ExternArrayHasHh(tag, a, i word) bool { return tag == TagArray && below(i, ArrayLength(a)) }

// ExternArraySlotPopH takes out the last element.
func ExternArraySlotPopH(tag, a word) (word, word) {
	return ExternArraySlotRemoveHi(tag, a, HotLength(tag, a, TagArray)-1)
}

// ExternArraySlotRemoveHi takes out an element.
func ExternArraySlotRemoveHi(tag, a, i word) (word, word) {
	if tag != TagArray {
		return TagInt, 0
	}
	return takeOut(a, i, TagInt)
}

// ExternArraySlotInsertHih reports whether it stored.
func ExternArraySlotInsertHih(tag, a, i, valueTag, value word) bool {
	return tag == TagArray && arrayInsert(a, i, valueTag, value)
}

// ExternArraySliceHii is slice.
func ExternArraySliceHii(tag, a, from, to word) (word, word) {
	if tag != TagArray {
		return TagInt, 0
	}
	return MethodSlice2(tag, a, TagInt, from, TagInt, to)
}

// ExternMapBirthH gives an empty map.
func ExternMapBirthH() (word, word) {
	madeHandle = 1
	return TagMap, NewMap()
}

// ExternMapClearH empties a map.
func ExternMapClearH(tag, m word) word {
	if tag == TagMap {
		clearMap(m)
	}
	return 0
}

// ExternMapDeleteHh reports whether the key was there.
func ExternMapDeleteHh(tag, m, keyTag, key word) bool {
	return tag == TagMap && MapDelete(m, keyTag, key)
}

// ExternMapKeysH is keys.
func ExternMapKeysH(m word) (word, word) { return MethodKeys0(TagMap, m) }

// isIndexed reports whether a receiver is an array, whose key must then be an int.
func isIndexed(tag, keyTag word) bool {
	if tag == TagArray && keyTag != TagInt {
		Unsupported(text("nyash.runtime_data with an index that is no int"))
	}
	return tag == TagArray
}

// ExternRuntimeDataGetHh gives an element, or 0.
func ExternRuntimeDataGetHh(tag, receiver, keyTag, key word) (word, word) {
	if isIndexed(tag, keyTag) {
		return HotArrayGet(tag, receiver, key)
	}
	return HotMapGet(tag, receiver, keyTag, key)
}

// ExternRuntimeDataSetHhh gives 1 if it stored.
func ExternRuntimeDataSetHhh(tag, receiver, keyTag, key, valueTag, value word) word {
	if isIndexed(tag, keyTag) {
		return HotArraySet(tag, receiver, key, valueTag, value)
	}
	return HotMapSet(tag, receiver, keyTag, key, valueTag, value)
}

// ExternRuntimeDataHasHh gives 1 if the element is there.
func ExternRuntimeDataHasHh(tag, receiver, keyTag, key word) word {
	if isIndexed(tag, keyTag) {
		return count(below(key, ArrayLength(receiver)))
	}
	return HotMapHas(tag, receiver, keyTag, key)
}

// ExternRuntimeDataPushHh gives the new length.
func ExternRuntimeDataPushHh(tag, a, valueTag, value word) word {
	return HotArrayPush(tag, a, valueTag, value)
}
