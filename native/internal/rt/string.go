package rt

// A string of up to ShortString bytes is no address but the bytes themselves,
// above a low byte of 2*length+1. So short strings need no allocation, and are
// equal exactly when their words are.
//
// Any longer one is a block. Its bytes follow its head, or else it is a view of
// the bytes of another string, its owner.
const (
	ShortString = 7

	stringLength = 8
	stringOffset = 16 // from the block to its bytes
	// StringBytesAt is that offset in a string that is no view.
	StringBytesAt = 24
	viewOwner     = 24
	viewBytes     = 32
)

func isShort(s word) bool { return s&1 != 0 }

func shortLength(s word) word { return shiftUnsigned(s&255, 1) }

func longLength(s word) word { return load(in(s, inStringHeads) + stringLength) }

func longBytes(s word) word { return s + load(in(s, inStringHeads)+stringOffset) }

// StringLength is the number of bytes.
//
//lir:inline
func StringLength(s word) word {
	if isShort(s) {
		return shortLength(s)
	}
	return longLength(s)
}

// bytesOf returns the address of a string's bytes. A short one is spelt out in
// one of four scratch slots.
//
//lir:inline
func bytesOf(s, slot word) word {
	if !isShort(s) {
		return longBytes(s)
	}
	store(scratch+slot<<4, shiftUnsigned(s, 8))
	return scratch + slot<<4
}

// wordAt gives the bytes of a string from a position on, the first lowest. Those past its end can be anything.
//
//lir:inline
func wordAt(s, at word) word {
	if isShort(s) {
		return shiftUnsigned(shiftUnsigned(s, 8), at<<3)
	}
	return load(longBytes(s) + at)
}

// lowBytes keeps the first n bytes of a word, which are at most 7.
func lowBytes(bytes, n word) word { return bytes & (1<<(n<<3) - 1) }

// ShortOf is the string of the first bytes of a word, whose other bytes are 0.
func ShortOf(bytes, length word) word { return bytes<<8 | length<<1 | 1 }

// allocateString leaves the bytes to be written. There is room for capacity of them.
//
//lir:inline
func allocateString(length, capacity word) word {
	s := allocate(StringBytesAt+capacity, TagString)
	store(s+stringLength, length)
	store(s+stringOffset, StringBytesAt)
	return s
}

//lir:inline
func newView(owner, from, length word) word {
	s := allocate(viewBytes, TagString)
	store(s+stringLength, length)
	store(s+stringOffset, from-s)
	store(s+viewOwner, owner)
	return s
}

// ownerOf returns the block that holds a long string's bytes.
//
//lir:inline
func ownerOf(s word) word {
	if load(s+stringOffset) == StringBytesAt {
		return s
	}
	return load(s + viewOwner)
}

func newString(from, length word) word {
	if length <= ShortString {
		return ShortOf(lowBytes(load(from), length), length)
	}
	spendOn(length)
	s := allocateString(length, length)
	copyRun(s+StringBytesAt, from, length)
	return s
}

// commonPrefix counts the equal bytes at the start of two runs of n.
func commonPrefix(a, b, n word) word {
	for i := word(0); i < n; i += 8 {
		difference := load(a+i) ^ load(b+i)
		if difference != 0 {
			spendOn(i)
			return min(i+trailingZeros(difference)>>3, n)
		}
	}
	spendOn(n)
	return n
}

// compareStrings is negative, zero or positive, as a is before, equal to or after b.
//
//lir:inline
func compareStrings(a, b word) word {
	if likely(isTiny(a) && isTiny(b)) {
		return a - b
	}
	return compareBytes(a, b)
}

// isTiny reports whether a string has at most one byte. Such words are in the order of their strings.
func isTiny(s word) bool { return s&0xfd == 1 }

func compareBytes(a, b word) word {
	lengthA, lengthB := StringLength(a), StringLength(b)
	bytesA, bytesB := bytesOf(a, 0), bytesOf(b, 1)
	shared := min(lengthA, lengthB)
	i := commonPrefix(bytesA, bytesB, shared)
	if i < shared {
		return loadByte(bytesA+i) - loadByte(bytesB+i)
	}
	return lengthA - lengthB
}

//lir:inline
func sameString(a, b word) bool {
	if isShort(a) || isShort(b) || a == b {
		return a == b
	}
	length := longLength(a)
	return length == longLength(b) && commonPrefix(longBytes(a), longBytes(b), length) == length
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
	return hashLongString(s)
}

func hashLongString(s word) word {
	bytes, last := longBytes(s), longLength(s)-8
	hash := last
	for i := word(0); i < last; i += 8 {
		hash = (hash ^ load(bytes+i)) * golden
		hash ^= shiftUnsigned(hash, 32)
	}
	if last > longestCopied {
		spendOn(last)
	}
	hash = (hash ^ load(bytes+last)) * golden
	return hash ^ shiftUnsigned(hash, 32)
}
