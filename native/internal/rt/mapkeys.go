package rt

// spell is a value where a string is wanted: as a key, or an argument of a string's method.
//
//lir:inline
func spell(tag, value word) word {
	if tag == TagString {
		return value
	}
	if tag == TagNull {
		return text("void")
	}
	return buildText(tag, value)
}

// canonicalKey gives 0 and the int for the text of an int, or else textKey and the string.
//
//lir:inline
func canonicalKey(s word) (word, word) {
	if below(wordAt(s, 0)&255-'-', '9'-'-'+1) {
		return parseKey(s)
	}
	return textKey, s
}

// parseKey takes only the spelling that an int itself has: no leading zero, no "-0", and nothing out of range.
func parseKey(s word) (word, word) {
	const mostDigits = 19
	bytes, length := bytesOf(s, 0), StringLength(s)
	negative, n := loadByte(bytes) == '-', word(0)
	first := count(negative)
	if !below(length-first-1, mostDigits) || loadByte(bytes+first) == '0' && length > 1 {
		return textKey, s
	}
	for i := first; i < length; i++ {
		digit := loadByte(bytes+i) - '0'
		if !below(digit, 10) {
			return textKey, s
		}
		n = n*10 + digit
	}
	n = pick(negative, -n, n)
	if (n < 0) != negative {
		return textKey, s
	}
	return 0, n
}

// listMap returns a map's keys or its values, in the keys' byte order.
func listMap(m word, ofKeys bool) word {
	Spend(MapSize(m))
	keys := NewArray()
	for i := word(0); i < load(m+denseLimit); i++ {
		if loadByte(load(m+denseStates)+i) != 0 {
			arrayPush(keys, TagString, buildText(TagInt, i))
		}
	}
	for i := word(0); i <= lastSlot(m); i++ {
		state := loadByte(load(m+hashStates) + i)
		if state != 0 {
			arrayPush(keys, TagString, spell(pick(state > textKey, TagString, TagInt), load(load(m+hashSlots)+i<<4)))
		}
	}
	sortStrings(ArrayData(keys), ArrayLength(keys))
	if ofKeys {
		return keys
	}
	values := NewArray()
	for i := word(0); i < ArrayLength(keys); i++ {
		tag, value := lookupByText(m, load(ArrayData(keys)+i<<3))
		arrayPush(values, tag, value)
	}
	return values
}

// sortStrings is a heapsort.
func sortStrings(data, n word) {
	for i := n>>1 - 1; i >= 0; i-- {
		siftDown(data, i, n, load(data+i<<3))
	}
	for n--; n > 0; n-- {
		last := load(data + n<<3)
		store(data+n<<3, load(data))
		siftDown(data, 0, n, last)
	}
}

func siftDown(data, at, n, s word) {
	for child := 2*at + 1; child < n; child = 2*at + 1 {
		if child+1 < n && compareStrings(load(data+child<<3), load(data+child<<3+8)) < 0 {
			child++
		}
		if compareStrings(s, load(data+child<<3)) >= 0 {
			break
		}
		store(data+at<<3, load(data+child<<3))
		at = child
	}
	store(data+at<<3, s)
}
