package rt

// A part is some bytes of a string: the string, a start and a count. A new string is put together from parts.
const (
	// overshoot is how far past its end a part may be read and written.
	overshoot = 32
	// A part of up to longestCopied bytes is cheaper to copy than to share.
	longestCopied = 64
)

// copyRun copies in whole chunks, so it overshoots. The destination is after the source, or apart from it.
//
//lir:inline
func copyRun(to, from, n word) {
	copyChunk(to, from)
	copyChunk(to+16, from+16)
	if n > overshoot {
		copyRest(to+overshoot, from+overshoot, n-overshoot)
	}
}

func copyRest(to, from, n word) {
	if n > overshoot {
		copyBytes(to, from, n)
		return
	}
	copyChunk(to, from)
	copyChunk(to+16, from+16)
}

// CutStart is where substring(from, …) starts in a string of that length.
func CutStart(length, from word) word { return min(max(from, 0), length) }

// CutCount is the length of a substring: 0 if it would split a character.
//
//lir:inline
func CutCount(s, length, start, to word) word {
	if start >= min(to, length) || continues(wordAt(s, start)) {
		return 0
	}
	if to >= length {
		return length - start
	}
	if continues(wordAt(s, to)) {
		return 0
	}
	return to - start
}

// continues reports whether the first byte of a word is inside a character.
func continues(bytes word) bool { return bytes&0xc0 == 0x80 }

// ShortSubstring is substring(from, from+n) of a string of that length, for an n from 1 to ShortString.
//
//lir:inline
func ShortSubstring(s, length, from, n word) word {
	if likely(below(from, length) && from+n <= length) {
		bytes := wordAt(s, from)
		if likely(bytes&(0x80|0x80<<(n<<3)) == 0) { // so no character is split
			return ShortOf(lowBytes(bytes, n), n)
		}
	}
	start := CutStart(length, from)
	kept := CutCount(s, length, start, from+n)
	return ShortOf(ShortPart(s, start, kept), kept)
}

func substring(s, from, to word) word { return Substring(s, StringLength(s), from, to) }

// Substring is substring(from, to) of a string of that length.
func Substring(s, length, from, to word) word {
	start := CutStart(length, from)
	n := CutCount(s, length, start, to)
	if n <= ShortString {
		return ShortOf(ShortPart(s, start, n), n)
	}
	// A view keeps all of its owner alive, so only a large share of that gets one.
	if n > longestCopied && 2*n >= sizeOf(ownerOf(s)) {
		return newView(ownerOf(s), longBytes(s)+start, n)
	}
	if n > longestCopied {
		spendOn(n)
	}
	copied := allocateString(n, n)
	copyRun(copied+StringBytesAt, longBytes(s)+start, n)
	return copied
}

// ShortPart gives the bytes of a part of a short string that is being put together.
//
//lir:inline
func ShortPart(s, start, n word) word { return lowBytes(wordAt(s, start), n) }

// PutPart writes a part of a long one.
//
//lir:inline
func PutPart(to, s, start, n word) {
	if isShort(s) {
		store(to, wordAt(s, start))
	} else {
		copyRun(to, longBytes(s)+start, n)
	}
}

// StartJoin returns a long string of that length which starts with a part, and the address for the next part.
// The other parts must be put before anything else is allocated.
//
//lir:inline
func StartJoin(length, s, start, n word) (word, word) {
	if length > longestCopied {
		return startLongJoin(length, s, start, n)
	}
	joined := allocateString(length, length)
	PutPart(joined+StringBytesAt, s, start, n)
	return joined, joined + StringBytesAt + n
}

// startLongJoin makes appending take constant time. A string that is mostly its first part gets an owner with
// room to spare, whose length says how much of it is used. A part that ends just there is continued in place.
func startLongJoin(length, s, start, n word) (word, word) {
	added := length - n
	if isShort(s) || n < added {
		spendOn(length)
		joined := allocateString(length, length)
		PutPart(joined+StringBytesAt, s, start, n)
		return joined, joined + StringBytesAt + n
	}
	owner, from := ownerOf(s), longBytes(s)+start
	end := owner + StringBytesAt + load(owner+stringLength)
	if from+n == end && end+added+overshoot <= owner+sizeOf(owner) && 3*length >= sizeOf(owner) {
		spendOn(added)
		store(owner+stringLength, load(owner+stringLength)+added)
		return newView(owner, from, length), end
	}
	spendOn(length)
	owner = allocateString(length, length+length>>1+overshoot)
	copyRun(owner+StringBytesAt, from, n)
	return newView(owner, owner+StringBytesAt, length), owner + StringBytesAt + n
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
	joined, rest := StartJoin(lengthA+lengthB, a, 0, lengthA)
	PutPart(rest, b, 0, lengthB)
	return joined
}
