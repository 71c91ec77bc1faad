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
	first := s >> 8 & 255
	if !isShort(s) {
		first = loadByte(s + StringBytesAt)
	}
	if below(first-'-', '9'-'-'+1) {
		return parseKey(s)
	}
	return textKey, s
}

func parseKey(s word) (word, word) {
	const longest = 20
	bytes, length := bytesOf(s, 0), StringLength(s)
	negative, n := loadByte(bytes) == '-', word(0)
	for i := count(negative); i < length; i++ {
		digit := loadByte(bytes+i) - '0'
		if length > longest || !below(digit, 10) {
			return textKey, s
		}
		n = n*10 + digit
	}
	// Spelling the int again rules out leading zeros, "-0" and overflow.
	if n = pick(negative, -n, n); compareStrings(textOf(TagInt, n), s) != 0 {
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
		if state := loadByte(load(m+hashStates) + i); state != 0 {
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
