package rt

const (
	signBit  = -1 << 63
	infinity = 0x7ff << 52
	twoTo63  = (1023 + 63) << 52
)

// Need traps unless the operands have the right types.
//
//lir:inline
func Need(rightTypes bool) {
	if !rightTypes {
		TrapType()
	}
}

// NeedDivisible traps unless one int can be divided by another.
//
//lir:inline
func NeedDivisible(a, b word) {
	if b == 0 || b == -1 && a == signBit {
		trapDivision()
	}
}

// Add is + on any operands.
//
//lir:inline
func Add(aTag, a, bTag, b word) (word, word) {
	if aTag == TagInt && bTag == TagInt {
		return TagInt, a + b
	}
	if aTag == TagFloat && bTag == TagFloat {
		return TagFloat, floatAdd(a, b)
	}
	return addMixed(aTag, a, bTag, b)
}

func addMixed(aTag, a, bTag, b word) (word, word) {
	switch {
	case aTag == TagString || bTag == TagString:
		return TagString, Join(aTag, a, bTag, b)
	case aTag == TagInt && bTag == TagFloat:
		return TagFloat, floatAdd(toFloat(a), b)
	}
	Need(aTag == TagFloat && bTag == TagInt)
	return TagFloat, floatAdd(a, toFloat(b))
}

// Join is + where one side is a string.
//
//lir:inline
func Join(aTag, a, bTag, b word) word {
	Need(aTag != TagNull && bTag != TagNull)
	left := TextOf(aTag, a)
	return concat(left, TextOf(bTag, b))
}

// bothInts tells two ints from two floats, and traps on any other pair.
//
//lir:inline
func bothInts(aTag, bTag word) bool {
	Need(aTag == bTag && (aTag == TagInt || aTag == TagFloat))
	return aTag == TagInt
}

// Sub is - on any operands.
//
//lir:inline
func Sub(aTag, a, bTag, b word) (word, word) {
	return aTag, pick(bothInts(aTag, bTag), a-b, floatSub(a, b))
}

// Mul is * on any operands.
//
//lir:inline
func Mul(aTag, a, bTag, b word) (word, word) {
	return aTag, pick(bothInts(aTag, bTag), a*b, floatMul(a, b))
}

// Div is / on any operands.
//
//lir:inline
func Div(aTag, a, bTag, b word) (word, word) {
	if bothInts(aTag, bTag) {
		NeedDivisible(a, b)
		return TagInt, a / b
	}
	NeedDivisible(0, b<<1)
	return TagFloat, floatDiv(a, b)
}

// Mod is % on any operands.
//
//lir:inline
func Mod(aTag, a, bTag, b word) (word, word) {
	if bothInts(aTag, bTag) {
		NeedDivisible(a, b)
		return TagInt, a % b
	}
	return TagFloat, floatMod(a, b)
}

// floatMod is C's fmod, by long division of the significands, which is exact.
func floatMod(a, b word) word {
	const hiddenBit, bitsAtOnce = 1 << 52, 10
	x, y := shiftUnsigned(a<<1, 1), shiftUnsigned(b<<1, 1)
	if x >= infinity || y > infinity || y == 0 {
		return infinity | hiddenBit>>1
	}
	if x < y {
		return a
	}
	xExponent, yExponent := max(x>>52, 1), max(y>>52, 1)
	divisor := y - (yExponent-1)<<52
	rest := (x - (xExponent-1)<<52) % divisor
	for xExponent > yExponent {
		bits := min(xExponent-yExponent, bitsAtOnce)
		rest = rest << bits % divisor
		xExponent -= bits
	}
	for rest < hiddenBit && yExponent > 1 {
		rest <<= 1
		yExponent--
	}
	return a&signBit | ((yExponent-1)<<52 + rest)
}

// Neg negates an int or a float.
//
//lir:inline
func Neg(tag, value word) (word, word) { return tag, pick(bothInts(tag, tag), -value, value^signBit) }

// Equal is == on any operands but weak references.
//
//lir:inline
func Equal(aTag, a, bTag, b word) bool {
	switch {
	case aTag == TagFloat || bTag == TagFloat:
		return equalNumbers(aTag, a, bTag, b)
	case aTag == TagString && bTag == TagString:
		return sameString(a, b)
	}
	return aTag == bTag && a == b
}

func equalNumbers(aTag, a, bTag, b word) bool {
	if aTag == bTag {
		return floatEq(a, b)
	}
	if aTag == TagFloat {
		aTag, a, b = bTag, b, a
	}
	return aTag == TagInt && floatEq(toFloat(a), b) && b != twoTo63 && sameInt(a, b)
}

// sameInt is apart so that toInt is only reached with a float that fits.
func sameInt(a, b word) bool {
	whole := toInt(b)
	return whole == a
}

// Less is < on any operands, or <= with orEqual.
//
//lir:inline
func Less(aTag, a, bTag, b word, orEqual bool) bool {
	if aTag == TagString && bTag == TagString {
		return compareStrings(a, b) < count(orEqual)
	}
	ints := bothInts(aTag, bTag)
	if orEqual {
		return pick(ints, count(a <= b), count(floatLe(a, b))) != 0
	}
	return pick(ints, count(a < b), count(floatLt(a, b))) != 0
}

// Truth is what a branch makes of a value. With nullIsFalse it is what a select does.
//
//lir:inline
func Truth(tag, value word, nullIsFalse bool) bool {
	Need(tag < TagArray && (nullIsFalse || tag != TagNull))
	return pick(tag == TagFloat, value<<1, value^pick(tag == TagString, text(""), 0)) != 0
}
