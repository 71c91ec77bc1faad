package rt

// search gives the first place of part from a position on, which is not negative, or -1.
// It is quickest where the first place that starts like a short part holds it.
//
//lir:inline
func search(s, part, from word) word {
	if likely(!isShort(s) && isShort(part) && from < longLength(s)) {
		bytes, head, length := longBytes(s), wordAt(part, 0), shortLength(part)
		at := from + trailingZeros(matches(bytes+from, head&255)|1<<16)
		if likely(length > 0 && at+length <= longLength(s) && lowBytes(load(bytes+at), length) == head) {
			return at
		}
	}
	return searchAll(s, part, from)
}

// searchAll looks at 16 places at once for the part's first and last byte.
func searchAll(s, part, from word) word {
	length := StringLength(part)
	last := StringLength(s) - length
	if length == 0 {
		return pick(from <= last, from, -1)
	}
	bytes, head, final := bytesOf(s, 0), wordAt(part, 0), wordAt(part, length-1)&255
	for group := from; group <= last; group += 16 {
		for hits := matches(bytes+group, head&255) & matches(bytes+group+length-1, final); hits != 0; hits &= hits - 1 {
			at := group + trailingZeros(hits)
			if at <= last && holdsAt(bytes+at, part, head, length) {
				spendOn(at - from)
				return at
			}
		}
	}
	spendOn(max(last, 0))
	return -1
}

// holdsAt reports whether the bytes at an address start with part, whose first word is head.
//
//lir:inline
func holdsAt(at, part, head, length word) bool {
	if isShort(part) {
		return lowBytes(load(at), length) == head
	}
	return load(at) == head && commonPrefix(at, longBytes(part), length) == length
}

func replace(s, old, replacement word) word {
	start, bytes, length := textLength, bytesOf(s, 2), StringLength(s)
	done := word(0)
	for at := searchAll(s, old, 0); at >= 0; at = searchAll(s, old, max(done, at+1)) {
		if at == length || !continues(loadByte(bytes+at)) { // an empty old matches inside characters too
			appendBytes(bytes+done, at-done)
			appendString(replacement)
			done = at + StringLength(old)
		}
	}
	appendBytes(bytes+done, length-done)
	return takeText(start)
}

// isSpace reports whether the n bytes at an address are one character of Unicode's white space.
func isSpace(at, n word) bool {
	c := lowBytes(load(at), n) // the first byte is the lowest
	switch n {
	case 1:
		return c == ' ' || below(c-'\t', 5)
	case 2:
		return c == 0x85c2 || c == 0xa0c2
	}
	isPunctuationSpace := c&0xffff == 0x80e2 && (below(c>>16-0x80, 11) || c>>16 == 0xa8 || c>>16 == 0xa9 || c>>16 == 0xaf)
	return isPunctuationSpace || c == 0x809ae1 || c == 0x9f81e2 || c == 0x8080e3
}

// MethodTrim0 is trim().
func MethodTrim0(_, s word) word {
	const longestSpace = 3
	from := bytesOf(s, 2)
	to := from + StringLength(s)
	spendOn(to - from)
	for n := word(1); n <= min(longestSpace, to-from); n++ {
		if isSpace(from, n) {
			from += n
			n = 0
		} else if isSpace(to-n, n) {
			to -= n
			n = 0
		}
	}
	return newString(from, to-from)
}

// changeCase flips the case of the 26 letters from first on.
func changeCase(s, first, name word) word {
	start := textLength
	appendString(s)
	for at := textStart + start; at < textStart+textLength; at++ {
		if loadByte(at) > 127 {
			Unsupported(concat(name, text("() on text that is not ASCII")))
		}
		if below(loadByte(at)-first, 26) {
			storeByte(at, loadByte(at)^('a'-'A'))
		}
	}
	return takeText(start)
}

// MethodToUpper0 is toUpper().
func MethodToUpper0(_, s word) word { return changeCase(s, 'a', text("toUpper")) }

// MethodToLower0 is toLower().
func MethodToLower0(_, s word) word { return changeCase(s, 'A', text("toLower")) }

// position reads an argument as a position in a string.
//
//lir:inline
func position(tag, value word) word {
	if tag == TagInt {
		return value
	}
	return parseInt(MethodTrim0(TagString, spell(tag, value)))
}

// parseInt gives 0 for what is no int. It sums downwards, as the least int has no opposite.
func parseInt(s word) word {
	const leastTenth = -922337203685477580
	bytes, length := bytesOf(s, 0), StringLength(s)
	negative, n := loadByte(bytes) == '-', word(0)
	for i := count(negative || loadByte(bytes) == '+'); i < length; i++ {
		digit := loadByte(bytes+i) - '0'
		if !below(digit, 10) || n < leastTenth || n*10 < signBit+digit {
			return 0
		}
		n = n*10 - digit
	}
	return pick(negative, n, max(-n, 0))
}

// MethodIndexOf2 is indexOf(part, from).
//
//lir:inline
func MethodIndexOf2(_, s, partTag, part, fromTag, from word) word {
	wanted := spell(partTag, part)
	return search(s, wanted, max(position(fromTag, from), 0))
}

// MethodLastIndexOf1 is lastIndexOf(part).
func MethodLastIndexOf1(tag, s, partTag, part word) word {
	return MethodLastIndexOf2(tag, s, partTag, part, TagInt, unlimited)
}

// MethodLastIndexOf2 is lastIndexOf(part, from).
func MethodLastIndexOf2(_, s, partTag, part, fromTag, from word) word {
	wanted := spell(partTag, part)
	latest := max(position(fromTag, from), 0)
	bytes, partBytes, length := bytesOf(s, 0), bytesOf(wanted, 1), StringLength(wanted)
	at := min(latest, StringLength(s)-length)
	spendOn(max(at, 0))
	for at >= 0 && commonPrefix(bytes+at, partBytes, length) < length {
		at--
	}
	return max(at, -1)
}

// MethodStartsWith1 is startsWith(part).
func MethodStartsWith1(_, s, partTag, part word) bool {
	wanted := spell(partTag, part)
	length := StringLength(wanted)
	return length <= StringLength(s) && commonPrefix(bytesOf(s, 0), bytesOf(wanted, 1), length) == length
}

// MethodSubstring1 is substring(from).
func MethodSubstring1(tag, s, fromTag, from word) word {
	return MethodSubstring2(tag, s, fromTag, from, TagInt, unlimited)
}

// MethodSubstring2 is substring(from, to).
func MethodSubstring2(_, s, fromTag, from, toTag, to word) word {
	return substring(s, position(fromTag, from), position(toTag, to))
}

// MethodConcat1 is concat(other).
func MethodConcat1(_, s, otherTag, other word) word { return message(s, otherTag, other) }

// MethodReplace2 is replace(old, new).
func MethodReplace2(_, s, oldTag, old, newTag, replacement word) word {
	return replace(s, spell(oldTag, old), spell(newTag, replacement))
}
