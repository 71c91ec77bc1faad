package rt

// MethodPush1 is push(value).
func MethodPush1(_, a, tag, value word) { arrayPush(a, tag, value) }

// MethodPop0 is pop(), which has no hot helper.
//
//lir:inline
func MethodPop0(_, a word) (word, word) {
	last := ArrayLength(a) - 1
	if last < 0 {
		return TagNull, 0
	}
	store(in(a, inLengths)+arrayLength, last)
	return element(a, last)
}

// moveElements moves n elements within an array.
func moveElements(a, to, from, n word) {
	Spend(n >> 3)
	copyBytes(ArrayData(a)+to<<3, ArrayData(a)+from<<3, n<<3)
	tags := load(in(a, inArrayHeads) + arrayTags)
	if tags != 0 {
		copyBytes(tags+to, tags+from, n)
	}
}

// arrayInsert reports whether it stored.
func arrayInsert(a, i, tag, value word) bool {
	length := ArrayLength(a)
	if !below(i, length+1) {
		return false
	}
	arrayPush(a, tag, value)
	moveElements(a, i+1, i, length-i)
	setElement(a, i, tag, value)
	return true
}

// takeOut removes an element and returns it. Outside the array it gives the zero of absentTag.
func takeOut(a, i, absentTag word) (word, word) {
	length := ArrayLength(a)
	if !below(i, length) {
		return absentTag, 0
	}
	tag, value := element(a, i)
	moveElements(a, i, i+1, length-1-i)
	store(in(a, inLengths)+arrayLength, length-1)
	return tag, value
}

// MethodInsert2 is insert(i, value).
func MethodInsert2(_, a, indexTag, i, tag, value word) {
	if indexTag == TagInt {
		arrayInsert(a, i, tag, value)
	}
}

// MethodRemove1 is an array's remove(i).
func MethodRemove1(_, a, indexTag, i word) (word, word) {
	if indexTag != TagInt {
		return TagString, text("Error: remove() requires integer index")
	}
	return takeOut(a, i, TagNull)
}

// arrayIndexOf is stricter than ==: an int finds a float, but a float finds no int.
func arrayIndexOf(a, tag, value word) word {
	for i := word(0); i < ArrayLength(a); i++ {
		Spend(1)
		itemTag, item := element(a, i)
		if (itemTag == tag || itemTag == TagFloat) && EqualWeakly(itemTag, item, tag, value) {
			return i
		}
	}
	return -1
}

// MethodJoin1 is join(separator).
func MethodJoin1(_, a, separatorTag, separator word) word {
	if separatorTag != TagString {
		return text("Error: join() requires string separator")
	}
	start := textLength
	store(a, load(a)+printing)
	for i := word(0); i < ArrayLength(a); i++ {
		Spend(1)
		if i > 0 {
			appendString(separator)
		}
		appendText(element(a, i))
	}
	store(a, load(a)-printing)
	return takeText(start)
}

// MethodReverse0 is reverse().
func MethodReverse0(_, a word) word {
	last := ArrayLength(a) - 1
	Spend(last + 1)
	for i := word(0); i < last-i; i++ {
		lowTag, low := element(a, i)
		highTag, high := element(a, last-i)
		setElement(a, i, highTag, high)
		setElement(a, last-i, lowTag, low)
	}
	return text("ok")
}

// MethodSlice2 is slice(from, to).
func MethodSlice2(_, a, fromTag, from, toTag, to word) (word, word) {
	if fromTag != TagInt {
		return TagString, text("Error: slice() start index must be an integer")
	}
	if toTag != TagInt {
		return TagString, text("Error: slice() end index must be an integer")
	}
	part := NewArray()
	end := pick(below(to, ArrayLength(a)), to, ArrayLength(a))
	for i := max(from, 0); i < end; i++ {
		Spend(1)
		tag, value := element(a, i)
		arrayPush(part, tag, value)
	}
	return TagArray, part
}
