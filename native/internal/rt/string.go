package rt

// A string of up to ShortString bytes is no address but the bytes themselves,
// above a low byte of 2*length+1. Any longer one is a block. So short strings
// need no allocation, and are equal exactly when their words are.
const (
	ShortString = 7
	// StringLengthAt and StringBytesAt are the layout of a long string.
	StringLengthAt = 8
	stringHash     = 16 // 0 until it is needed
	StringBytesAt  = 24
)

func isShort(s word) bool { return s&1 != 0 }

func shortLength(s word) word { return s & 255 >> 1 }

// StringLength is the number of bytes.
//
//lir:inline
func StringLength(s word) word {
	if isShort(s) {
		return shortLength(s)
	}
	return load(s + StringLengthAt)
}

// bytesOf returns the address of a string's bytes. A short one is spelt out in
// one of four scratch slots.
func bytesOf(s, slot word) word {
	if !isShort(s) {
		return s + StringBytesAt
	}
	store(scratch+slot<<4, s)
	return scratch + slot<<4 + 1
}

func newLongString(length word) word {
	spendOn(length)
	s := allocate(StringBytesAt+length, TagString)
	store(s+StringLengthAt, length)
	store(s+stringHash, 0)
	return s
}

func newString(from, length word) word {
	if length <= ShortString {
		return load(from)&(1<<(length<<3)-1)<<8 | length<<1 | 1
	}
	s := newLongString(length)
	copyBytes(s+StringBytesAt, from, length)
	return s
}

//lir:inline
func concat(a, b word) word {
	if isShort(a&b) && shortLength(a)+shortLength(b) <= ShortString {
		return a + b&254 + shiftUnsigned(b, 8)<<8<<(shortLength(a)<<3)
	}
	return concatLong(a, b)
}

func concatLong(a, b word) word {
	lengthA, lengthB := StringLength(a), StringLength(b)
	s := newLongString(lengthA + lengthB)
	copyBytes(s+StringBytesAt, bytesOf(a, 0), lengthA)
	copyBytes(s+StringBytesAt+lengthA, bytesOf(b, 0), lengthB)
	return s
}

// commonPrefix counts the equal bytes at the start of two runs of n.
func commonPrefix(a, b, n word) word {
	i := word(0)
	for i+8 <= n && load(a+i) == load(b+i) {
		i += 8
	}
	for i < n && loadByte(a+i) == loadByte(b+i) {
		i++
	}
	spendOn(i)
	return i
}

// compareStrings is negative, zero or positive, as a is before, equal to or after b.
func compareStrings(a, b word) word {
	lengthA, lengthB := StringLength(a), StringLength(b)
	bytesA, bytesB := bytesOf(a, 0), bytesOf(b, 1)
	shared := min(lengthA, lengthB)
	if i := commonPrefix(bytesA, bytesB, shared); i < shared {
		return loadByte(bytesA+i) - loadByte(bytesB+i)
	}
	return lengthA - lengthB
}

//lir:inline
func sameString(a, b word) bool {
	if a == b || isShort(a|b) {
		return a == b
	}
	length := load(a + StringLengthAt)
	return length == load(b+StringLengthAt) && commonPrefix(a+StringBytesAt, b+StringBytesAt, length) == length
}

// golden is 2^64 divided by the golden ratio, which spreads keys well.
const golden = -0x61c8864680b583eb

// hashString gives a word to be multiplied by golden.
//
//lir:inline
func hashString(s word) word {
	if isShort(s) {
		return s ^ shiftUnsigned(s, 29)
	}
	if load(s+stringHash) == 0 {
		hashLongString(s)
	}
	return load(s + stringHash)
}

func hashLongString(s word) {
	length := load(s + StringLengthAt)
	hash := length
	for i := word(0); i < length; i += 8 {
		hash = (hash ^ load(s+StringBytesAt+min(i, length-8))) * golden
		hash ^= shiftUnsigned(hash, 32)
	}
	store(s+stringHash, hash|1)
}
