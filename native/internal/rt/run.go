package rt

// The ends of a run. Up to EndUnsupported they are those of outcome.End.
const (
	EndReturned = iota + 1
	EndTrapped
	EndStepLimit
	EndMemoryLimit
	EndOutputLimit
	EndInterrupted
	EndUnsupported
	// EndGaveUp asks for the run to be made again by the code that assumes nothing.
	EndGaveUp = 32
)

// The kinds of trap, as in outcome.Trap.
const (
	trapDivide = iota + 1
	trapDepth
	trapMethod
	trapExtern
	trapType
)

const (
	unlimited    = 1 << 60
	stepsPerPoll = 1 << 20
	bytesPerStep = 64
)

var (
	steps, stepsInReserve word // the steps left before the next poll, and after it
	givesUpAt             word // a bit for each end that counts as giving up
)

// Start resets the runtime. A limit of 0 means none. The first alreadyPrinted
// bytes of output, on either stream, are dropped: a speculative run printed them before it gave up.
func Start(alreadyPrinted, stepLimit, memoryLimit, outputLimit, rootBytes, firstCollection, endsToGiveUpAt word) {
	givesUpAt = endsToGiveUpAt
	arguments, environment, madeHandle, lastMap = 0, 0, 0, 0
	stepsInReserve = pick(stepLimit > 0, stepLimit, unlimited)
	drawSteps()
	textStart, textLength, textCapacity, textPrinted = 0, 0, 0, 0
	outputLeft, outputToSkip, flushAt = pick(outputLimit > 0, outputLimit, unlimited), alreadyPrinted, 0
	startHeap(memoryLimit, rootBytes, firstCollection)
}

// Spend counts steps.
//
//lir:inline
func Spend(n word) {
	steps -= n
	if steps < 0 {
		poll()
	}
}

func drawSteps() {
	steps = min(stepsInReserve, stepsPerPoll)
	stepsInReserve -= steps
}

//lir:cold
func poll() {
	stepsInReserve += steps
	if stepsInReserve < 0 {
		stop(EndStepLimit, 0, text(""))
	}
	drawSteps()
	if hostInterrupted() {
		stop(EndInterrupted, 0, text(""))
	}
}

func spendOn(bytes word) { Spend(divUnsigned(bytes, bytesPerStep)) }

//lir:stops
func stop(end, trap, message word) {
	if trap == trapType && madeHandle != 0 {
		end, trap, message = EndUnsupported, 0, text("a handle, perhaps used as an int")
	}
	if givesUpAt>>end&1 != 0 {
		end = EndGaveUp
	}
	if end != EndGaveUp && !flush(StandardOutput) {
		end = EndInterrupted
	}
	EnterCall()
	callers := traceStart + 8 // the entry has no caller
	hostEnd(end, trap, bytesOf(message, 0), StringLength(message), callers, traceTop-callers)
	hostAbort()
}

// GiveUp ends a speculative run, one of whose assumptions has failed.
//
//lir:stops
func GiveUp() { stop(EndGaveUp, 0, text("")) }

// Unsupported ends the run at something that has no defined meaning.
//
//lir:stops
func Unsupported(name word) { stop(EndUnsupported, 0, name) }

// unsupportedOn ends the run at something that has no defined meaning for the type with this tag.
//
//lir:stops
func unsupportedOn(what, preposition, tag word) {
	name := text("null")
	switch tag {
	case TagBool:
		name = text("bool")
	case TagInt:
		name = text("int")
	case TagFloat:
		name = text("float")
	case TagString:
		name = text("string")
	case TagArray:
		name = text("array")
	case TagMap:
		name = text("map")
	case TagBox:
		name = text("box")
	case TagWeak:
		name = text("weak reference")
	}
	Unsupported(concat(concat(what, preposition), name))
}

//lir:stops
func trapRange() { stop(EndTrapped, trapType, text("a value is no int, or is out of range")) }

// TrapType traps on an operand of the wrong type.
//
//lir:stops
func TrapType() { stop(EndTrapped, trapType, text("an operand has the wrong type")) }

// TrapExtern traps on arguments that do not fit an extern.
//
//lir:stops
func TrapExtern() { stop(EndTrapped, trapExtern, text("the arguments do not fit the extern")) }

// TrapMethod traps on a method that a receiver with this tag does not have.
//
//lir:stops
func TrapMethod(tag word) {
	if tag == TagNull {
		stop(EndTrapped, trapType, text("a method was called on null"))
	}
	stop(EndTrapped, trapMethod, text("no such method, or the arguments do not fit it"))
}

// TrapDepth traps on calls that are nested too deep.
//
//lir:stops
func TrapDepth() { stop(EndTrapped, trapDepth, text("calls nested deeper than 1024")) }

//lir:stops
func trapDivision() {
	stop(EndTrapped, trapDivide, text("division by zero, or of the least int by -1"))
}

// Finish ends a run that returned, and hands the value to the host as words.
//
// A value is its tag, and then its bits; a string's length and bytes; or the
// number of an object. The objects follow, in the order that they were first
// named: a box's name; a count; and that many values, each after its key if the
// object is no array.
func Finish(tag, value word) {
	mustFlush(StandardOutput)
	objects, numbers := NewArray(), NewMap()
	encode(objects, numbers, tag, value)
	for i := word(0); i < ArrayLength(objects); i++ {
		kind, object := element(objects, i)
		if kind == TagBox {
			encode(objects, numbers, TagString, boxName(object))
			object = fieldsAsMap(object)
		}
		keys, items := word(0), object
		if kind != TagArray {
			keys, items = listMap(object, true), listMap(object, false)
		}
		appendWord(ArrayLength(items))
		for j := word(0); j < ArrayLength(items); j++ {
			if keys != 0 {
				encode(objects, numbers, TagString, load(ArrayData(keys)+j*8))
			}
			itemTag, item := element(items, j)
			encode(objects, numbers, itemTag, item)
		}
	}
	hostEnd(EndReturned, 0, textStart, textLength, 0, 0)
}

func encode(objects, numbers, tag, value word) {
	appendWord(tag)
	switch {
	case tag < TagString:
		appendWord(value)
	case tag == TagWeak: // it leaves its target behind
		appendWord(0)
	case tag == TagString:
		appendWord(StringLength(value))
		appendString(value)
	default:
		numberTag, number := mapLookup(numbers, TagInt, value)
		if numberTag < 0 {
			number = ArrayLength(objects)
			mapStore(numbers, TagInt, value, TagInt, number)
			arrayPush(objects, tag, value)
		}
		appendWord(number)
	}
}
