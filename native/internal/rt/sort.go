package rt

// A sort works on records: an element's tag, its bits, and its spelling if the order needs that.
const (
	recordBits  = 8
	recordText  = 16
	recordBytes = 24
)

// The orders.
const (
	byValue     = iota
	byFloatBits // as byValue, but -0 comes before 0
	byText
)

func isNumber(tag word) bool { return tag == TagInt || tag == TagFloat }

// MethodSort0 is sort().
func MethodSort0(_, a word) word {
	length, numbers, order := ArrayLength(a), NewArray(), word(byFloatBits)
	Spend(length)
	for i := word(0); i < length; i++ {
		tag, value := element(a, i)
		if tag == TagFloat && !floatEq(value, value) {
			Unsupported(text("sort() of an array that holds NaN"))
		}
		if isNumber(tag) {
			arrayPush(numbers, tag, value)
		}
		order = pick(tag == TagInt, byValue, order)
	}
	if ArrayLength(numbers) < length {
		order = byText
		needOrdersToAgree(numbers)
	}
	sortArray(a, order)
	return text("ok")
}

func needOrdersToAgree(numbers word) {
	sortArray(numbers, byText)
	for i := word(1); i < ArrayLength(numbers); i++ {
		earlierTag, earlier := element(numbers, i-1)
		tag, value := element(numbers, i)
		if compareNumbers(earlierTag, earlier, tag, value) > 0 {
			Unsupported(text("sort() of numbers among other values"))
		}
	}
}

// sortArray is a merge sort, so ties keep their order.
func sortArray(a, order word) {
	length := ArrayLength(a)
	bytes := length * recordBytes
	records, spare := allocateRaw(bytes), allocateRaw(bytes)
	for i := word(0); i < length; i++ {
		tag, value := element(a, i)
		store(records+i*recordBytes, tag)
		store(records+i*recordBytes+recordBits, value)
		if order == byText {
			store(records+i*recordBytes+recordText, spell(tag, value))
		}
	}
	for width := word(recordBytes); width < bytes; width *= 2 {
		for at := word(0); at < bytes; at += 2 * width {
			merge(spare+at, records+at, records+min(at+width, bytes), records+min(at+2*width, bytes), order)
		}
		records, spare = spare, records
	}
	for i := word(0); i < length; i++ {
		setElement(a, i, load(records+i*recordBytes), load(records+i*recordBytes+recordBits))
	}
}

// merge joins the sorted records from left up to middle with those from middle up to end.
func merge(to, left, middle, end, order word) {
	right := middle
	for left < middle || right < end {
		from := left
		if left == middle || right < end && compareRecords(right, left, order) < 0 {
			from = right
			right += recordBytes
		} else {
			left += recordBytes
		}
		store(to, load(from))
		store(to+recordBits, load(from+recordBits))
		store(to+recordText, load(from+recordText))
		to += recordBytes
	}
}

func compareRecords(a, b, order word) word {
	if order == byText {
		return compareStrings(load(a+recordText), load(b+recordText))
	}
	sign := compareNumbers(load(a), load(a+recordBits), load(b), load(b+recordBits))
	if sign == 0 && order == byFloatBits {
		return compareInts(load(a+recordBits), load(b+recordBits))
	}
	return sign
}

func compareInts(a, b word) word { return count(a > b) - count(a < b) }

func compareFloats(a, b word) word { return count(floatLt(b, a)) - count(floatLt(a, b)) }

// compareNumbers is exact, also for an int against a float. Neither is NaN.
func compareNumbers(aTag, a, bTag, b word) word {
	switch aTag {
	case bTag:
		return pick(aTag == TagInt, compareInts(a, b), compareFloats(a, b))
	case TagInt:
		return compareIntToFloat(a, b)
	}
	return -compareIntToFloat(b, a)
}

func compareIntToFloat(n, x word) word {
	sign := compareFloats(toFloat(n), x)
	if sign != 0 {
		return sign
	}
	if x == twoTo63 { // to which the greatest ints round
		return -1
	}
	return compareInts(n, toInt(x))
}
