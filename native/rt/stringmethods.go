package rt

func continuesCharacter(at word) bool { return loadByte(at)&0xc0 == 0x80 }

func substring(s, from, to word) word {
	length, bytes := StringLength(s), bytesOf(s, 0)
	from, to = max(from, 0), min(to, length)
	if from >= to || continuesCharacter(bytes+from) || to < length && continuesCharacter(bytes+to) {
		return text("")
	}
	return newString(bytes+from, to-from)
}

// search looks for part from a position on, going up or down by step.
func search(s, part, from, step word) word {
	bytes, partBytes, partLength := bytesOf(s, 0), bytesOf(part, 1), StringLength(part)
	last := StringLength(s) - partLength
	for at := from; at >= 0 && at <= last; at += step {
		if partLength == 0 || loadByte(bytes+at) == loadByte(partBytes) && commonPrefix(bytes+at, partBytes, partLength) == partLength {
			spendOn((at - from) * step)
			return at
		}
	}
	spendOn(max(last, 0))
	return -1
}

func replace(s, old, replacement word) word {
	start, bytes, length := textLength, bytesOf(s, 2), StringLength(s)
	done := word(0)
	for at := search(s, old, 0, 1); at >= 0; at = search(s, old, max(done, at+1), 1) {
		if at == length || !continuesCharacter(bytes+at) { // an empty old matches inside characters too
			appendBytes(bytes+done, at-done)
			appendString(replacement)
			done = at + StringLength(old)
		}
	}
	appendBytes(bytes+done, length-done)
	return takeText(start)
}

// asciiBytes returns the address of the bytes of a string that has to be ASCII.
func asciiBytes(s word) word {
	bytes, length := bytesOf(s, 2), StringLength(s)
	spendOn(length)
	for i := word(0); i < length; i++ {
		if loadByte(bytes+i) > 127 {
			Unsupported(text("trim() or toUpper() on text that is not ASCII"))
		}
	}
	return bytes
}

func isSpace(at word) bool { return loadByte(at) == ' ' || below(loadByte(at)-'\t', 5) }

func trim(s word) word {
	from := asciiBytes(s)
	to := from + StringLength(s)
	for from < to && isSpace(from) {
		from++
	}
	for from < to && isSpace(to-1) {
		to--
	}
	return newString(from, to-from)
}

func toUpper(s word) word {
	start := textLength
	appendBytes(asciiBytes(s), StringLength(s))
	for at := textStart + start; at < textStart+textLength; at++ {
		if below(loadByte(at)-'a', 26) {
			storeByte(at, loadByte(at)-'a'+'A')
		}
	}
	return takeText(start)
}
