package rt

// One buffer holds what has been printed but not yet handed to the host, and
// after that any text that is being put together.
var (
	textStart, textLength, textCapacity word
	textPrinted                         word // how much of it is output
	outputLeft, outputToSkip, flushAt   word
)

// The streams.
const (
	StandardOutput = 1
	StandardError  = 2
)

// longestFloat has room for the 324 zeros of the smallest float.
const longestFloat = 400

// reserveText returns the address at which n more bytes fit.
func reserveText(n word) word {
	if textLength+n >= textCapacity { // so that even no bytes have an address
		textCapacity = max(2*(textLength+n), 1024)
		grown := allocateRaw(textCapacity)
		if textLength > 0 {
			copyBytes(grown, textStart, textLength)
		}
		textStart = grown
	}
	return textStart + textLength
}

func appendBytes(from, n word) {
	spendOn(n)
	to := reserveText(n + overshoot)
	copyRun(to, from, n)
	textLength += n
}

func appendString(s word) { appendBytes(bytesOf(s, 3), StringLength(s)) }

func appendWord(w word) {
	store(scratch+3<<4, w)
	appendBytes(scratch+3<<4, 8)
}

// takeText makes a string of the buffer from start on, and takes it out.
func takeText(start word) word {
	reserveText(1)
	s := newString(textStart+start, textLength-start)
	textLength = start
	return s
}

// appendInt writes the digits in groups of eight.
func appendInt(n word) {
	const group, longest = 100_000_000, 32
	start := reserveText(longest)
	storeByte(start, '-')
	at, size, unit := start+count(n < 0), pick(n < 0, -n, n), word(1)
	if !below(size, group) {
		unit = pick(below(size, group*group), group, group*group)
	}
	digits := eightDigits(divUnsigned(size, unit))
	zeros := leadingZeroDigits(digits)
	store(at, shiftUnsigned(digits+asciiZeros, zeros<<3))
	for at += 8 - zeros; unit > 1; at += 8 {
		size -= divUnsigned(size, unit) * unit
		unit = divUnsigned(unit, group)
		store(at, eightDigits(divUnsigned(size, unit))+asciiZeros)
	}
	textLength += at - start
}

// appendFlat appends the text of anything but an array.
func appendFlat(tag, value word) {
	switch tag {
	case TagString:
		appendString(value)
	case TagInt:
		appendInt(value)
	case TagNull:
		appendString(text("null"))
	case TagBool:
		appendString(pick(value != 0, text("true"), text("false")))
	case TagFloat:
		length := hostFloatText(reserveText(longestFloat), value)
		textLength += length
	case TagMap:
		appendString(text("MapBox(size="))
		appendInt(MapSize(value))
		appendString(text(")"))
	case TagWeak:
		appendString(pick(isAlive(value), text("WeakRef(alive)"), text("WeakRef(dropped)")))
	default:
		appendString(staticString(shapeOf(value) + shapeText))
	}
}

// appendText keeps its own stack of open arrays and positions, as arrays can nest to any depth.
func appendText(tag, value word) {
	if tag != TagArray {
		appendFlat(tag, value)
		return
	}
	open, a, i := NewArray(), value, word(0)
	openArray(a)
	for {
		Spend(1)
		if i == ArrayLength(a) {
			store(a, load(a)-printing)
			appendString(text("]"))
			depth := ArrayLength(open) - 2
			if depth < 0 {
				return
			}
			a, i = load(ArrayData(open)+depth<<3), load(ArrayData(open)+depth<<3+8)
			store(open+arrayLength, depth)
			continue
		}
		if i > 0 {
			appendString(text(", "))
		}
		itemTag, item := element(a, i)
		i++
		if itemTag != TagArray {
			appendFlat(itemTag, item)
			continue
		}
		arrayPush(open, TagInt, a)
		arrayPush(open, TagInt, i)
		a, i = item, 0
		openArray(a)
	}
}

func openArray(a word) {
	if load(a)&printing != 0 {
		stop(EndTrapped, trapDepth, text("the text of an array that contains itself"))
	}
	store(a, load(a)+printing)
	appendString(text("["))
}

// TextOf returns a value's text as a string.
//
//lir:inline
func TextOf(tag, value word) word {
	if tag == TagString {
		return value
	}
	if tag == TagInt && below(value, 100) {
		tens := shiftUnsigned(value*103, 10)
		return pick(tens == 0, ShortOf('0'+value, 1), ShortOf('0'+tens+('0'+value-tens*10)<<8, 2))
	}
	if tag == TagInt && below(value, 10_000_000) {
		return shortIntText(value)
	}
	return buildText(tag, value)
}

// eightDigits gives the digits of an int below 100,000,000, one to a byte, the first lowest.
// It splits the int in two, and then each half and each quarter at once.
//
//lir:inline
func eightDigits(n word) word {
	high := shiftUnsigned(n*109_951_163, 40) // n / 10,000
	halves := high | (n-high*10_000)<<32
	hundreds := shiftUnsigned(halves*10_486, 20) & 0x7f_0000_007f
	quarters := hundreds | (halves-hundreds*100)<<16
	tens := shiftUnsigned(quarters*103, 10) & 0xf_000f_000f_000f
	return tens | (quarters-tens*10)<<8
}

const asciiZeros = 0x3030303030303030

func leadingZeroDigits(digits word) word { return trailingZeros(digits|1<<56) >> 3 }

func shortIntText(n word) word {
	digits := eightDigits(n)
	zeros := leadingZeroDigits(digits)
	return ShortOf(shiftUnsigned(digits+asciiZeros, zeros<<3), 8-zeros)
}

func buildText(tag, value word) word {
	start := textLength
	appendText(tag, value)
	return takeText(start)
}

func printLine(s word) { ExternConsoleLog(TagString, s) }

// printError writes at once, after all that was printed before.
func printError(s word) {
	mustFlush(StandardOutput)
	appendString(s)
	endLine(StandardError)
}

// endLine makes a line of output of the text in the buffer.
func endLine(stream word) {
	storeByte(reserveText(1), '\n')
	textLength++
	outputLeft -= textLength - textPrinted
	if outputLeft < 0 {
		stop(EndOutputLimit, 0, text(""))
	}
	textPrinted = textLength
	if textPrinted > flushAt || stream == StandardError {
		mustFlush(stream)
	}
}

func mustFlush(stream word) {
	if !flush(stream) {
		stop(EndInterrupted, 0, text("its output cannot be written"))
	}
}

// flush hands the output to the host, empties the buffer, and reports whether that worked.
func flush(stream word) bool {
	skipped := min(outputToSkip, textPrinted)
	outputToSkip -= skipped
	if textPrinted > skipped {
		flushAt = hostWrite(stream, textStart+skipped, textPrinted-skipped)
	}
	textLength, textPrinted = 0, 0
	return flushAt >= 0
}
