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
	to := reserveText(n)
	copyBytes(to, from, n)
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

func appendInt(n word) {
	const longest = 20
	end := reserveText(longest) + longest
	at := end
	for rest := pick(n < 0, -n, n); rest != 0 || at == end; rest = divUnsigned(rest, 10) {
		at--
		storeByte(at, '0'+rest-divUnsigned(rest, 10)*10)
	}
	if n < 0 {
		at--
		storeByte(at, '-')
	}
	copyBytes(end-longest, at, end-at)
	textLength += end - at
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

// textOf returns a value's text as a string.
//
//lir:inline
func textOf(tag, value word) word {
	if tag == TagString {
		return value
	}
	if tag == TagInt && below(value, 10_000_000) {
		return shortIntText(value)
	}
	return buildText(tag, value)
}

//lir:inline
func shortIntText(n word) word {
	digits, length := word(0), word(0)
	for n != 0 || length == 0 {
		rest := divUnsigned(n, 10)
		digits = digits<<8 | ('0' + n - rest*10)
		n = rest
		length++
	}
	return digits<<8 | length<<1 | 1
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
