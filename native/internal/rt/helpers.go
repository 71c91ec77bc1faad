package rt

// The hot helpers. Each takes its receiver's tag, and gives 0 on any other type.

// NeedFit traps unless the arguments fit the helper.
//
//lir:inline
func NeedFit(fit bool) {
	if !fit {
		TrapExtern()
	}
}

// HotArrayGet gives the element, or 0.
//
//lir:inline
func HotArrayGet(tag, a, i word) (word, word) {
	if tag == TagArray {
		if below(i, ArrayLength(a)) {
			return element(a, i)
		}
	}
	return TagInt, 0
}

// HotArraySet gives 1 if it stored.
//
//lir:inline
func HotArraySet(arrayTag, a, i, tag, value word) word {
	if arrayTag != TagArray {
		return 0
	}
	return count(arraySet(a, i, tag, value))
}

// HotArrayPush gives the new length.
//
//lir:inline
func HotArrayPush(arrayTag, a, tag, value word) word {
	if arrayTag != TagArray {
		return 0
	}
	return pushAny(a, tag, value)
}

// HotLength gives the size of an array or a map, whichever is wanted.
//
//lir:inline
func HotLength(tag, collection, wanted word) word {
	if tag != wanted {
		return 0
	}
	return ArrayLength(collection) // a map keeps its size in the same place
}

// HotMapGet gives the value, or 0.
//
//lir:inline
func HotMapGet(mapTag, m, keyTag, key word) (word, word) {
	if mapTag == TagMap {
		tag, value := mapLookup(m, keyTag, key)
		if tag >= 0 {
			return tag, value
		}
	}
	return TagInt, 0
}

// HotMapSet gives 1 if it stored.
//
//lir:inline
func HotMapSet(mapTag, m, keyTag, key, tag, value word) word {
	if mapTag != TagMap {
		return 0
	}
	mapStore(m, keyTag, key, tag, value)
	return 1
}

// HotMapHas gives 0 or 1.
//
//lir:inline
func HotMapHas(mapTag, m, keyTag, key word) word {
	if mapTag != TagMap {
		return 0
	}
	tag, _ := mapLookup(m, keyTag, key)
	return count(tag >= 0)
}
