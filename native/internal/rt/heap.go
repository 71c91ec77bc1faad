package rt

// The heap holds blocks, each a multiple of 16 bytes. A block starts with
// a word that holds its size, its tag (TagNull if it is raw bytes or free) and
// three flags, and has two bytes to spare. Allocation bumps a cursor through a
// span: first those that the last collection freed, then fresh memory.
const (
	// Marked is set during a collection on what is reachable, and always on static objects.
	Marked    = 1
	printing  = 2  // the array's text is being written
	seen      = 32 // isAlive has reached it
	TagShift  = 2  // where a block's first word holds the tag
	sizeShift = 8
	sizeBits  = 40 // no engine has that much memory

	rawBytes  = 16     // where a raw block's contents start
	nextSpan  = 8      // where a free block links to the next
	spanBytes = 30_400 // far from a multiple of a page, so that the arrays of a loop fall in different sets of the cache
	// A free span that cannot hold even smallBlock bytes is dropped; for a larger block, only so many are tried.
	smallBlock, spansTried = 256, 32
	// The contents of a raw block of over alignedFrom bytes start a line of the processor's cache.
	alignedFrom, cacheLine = 4096, 64
	// smallestSpan is the least gap between live blocks that is used again.
	smallestSpan = 48
	// Slack is kept after the last block and after the static data, as strings are read in whole chunks.
	Slack = 64
	// mostAllowed is how many times the least allowance a small heap may get.
	mostAllowed  = 32
	scratchBytes = 128
)

var (
	scratch                       word // room to spell out short strings
	heapStart, heapTop, heapLimit word
	cursor, spanEnd, freeSpans    word
	// Large raw blocks have a span of their own, which keeps the small ones close together.
	largeCursor, largeEnd word
	// allowance is how much may be allocated before the next collection, which is due once it is negative.
	allowance, leastAllowance word
)

func startHeap(memoryLimit, rootBytes, firstCollection word) {
	scratch = memoryStart()
	traceStart = scratch + scratchBytes
	traceTop = traceStart
	rootStart = traceStart + traceBytes
	rootTop = rootStart
	heapStart = (rootStart + rootBytes + 15) & -16
	heapTop, heapLimit = heapStart, unlimited
	if memoryLimit > 0 {
		// The limit is on live values; garbage and spare capacity come on top.
		heapLimit = heapStart + 3*min(memoryLimit, 1<<56) + 2*mostAllowed*firstCollection + 32*spanBytes
	}
	cursor, spanEnd, largeCursor, largeEnd, freeSpans = 0, 0, 0, 0, 0
	allowance, leastAllowance = firstCollection, firstCollection
	reach(heapTop)
}

// reach makes sure of the memory up to end.
func reach(end word) {
	missing := end + Slack - memoryEnd()
	if end > heapLimit || missing > 0 && !growMemory(missing>>16+16) {
		stop(EndMemoryLimit, 0, text(""))
	}
}

func sizeOf(block word) word { return load(block) >> sizeShift & (1<<sizeBits - 1) }

func tagOf(block word) word { return load(block) >> TagShift & 7 }

// allocate returns a block whose contents are not set. It never collects.
//
//lir:inline
func allocate(bytes, tag word) word {
	size := (bytes + 15) & -16
	needed := size + pick(tag == TagString, overshoot, 0)
	if needed > spanEnd-cursor {
		cursor, spanEnd = takeSpan(needed)
	}
	block := cursor
	cursor = block + size
	store(block, size<<sizeShift|tag<<TagShift)
	return block
}

func allocateRaw(bytes word) word {
	size := (rawBytes + bytes + 15) & -16
	if size <= smallBlock {
		return allocate(size, TagNull) + rawBytes
	}
	if size+cacheLine > largeEnd-largeCursor {
		largeCursor, largeEnd = takeSpan(size + cacheLine)
	}
	block := largeCursor
	if size > alignedFrom {
		block += -(block + rawBytes) & (cacheLine - 1)
	}
	largeCursor = block + size
	store(block, size<<sizeShift)
	return block + rawBytes
}

func allocateZeros(bytes word) word {
	zeros := allocateRaw(bytes)
	fillBytes(zeros, 0, bytes)
	return zeros
}

// takeSpan returns the start and the end of at least size free bytes.
//
//lir:cold
func takeSpan(size word) (word, word) {
	wanted := max(size, min(spanBytes, leastAllowance))
	start, bytes := reuseSpan(size, wanted)
	if start == 0 {
		reach(heapTop + wanted)
		start, bytes = heapTop, wanted
		heapTop += wanted
	}
	allowance -= bytes
	return start, start + bytes
}

// reuseSpan takes up to wanted bytes from a free span that has at least size. It returns their start, or 0, and their number.
func reuseSpan(size, wanted word) (word, word) {
	previous := word(0)
	for span, tried := freeSpans, word(0); span != 0 && tried < spansTried; span = load(span + nextSpan) {
		bytes, next := sizeOf(span), load(span+nextSpan)
		if bytes < size && size > smallBlock {
			previous = span
			tried++
			continue
		}
		if bytes > wanted {
			setSpan(span+wanted, bytes-wanted, next)
			next = span + wanted
		}
		linkSpan(previous, next)
		if bytes >= size {
			return span, min(bytes, wanted)
		}
	}
	return 0, 0
}

//lir:inline
func setSpan(span, bytes, next word) {
	store(span, bytes<<sizeShift)
	store(span+nextSpan, next)
}

// linkSpan makes a free span follow another, or come first if that is 0.
//
//lir:inline
func linkSpan(previous, span word) {
	if previous == 0 {
		freeSpans = span
	} else {
		store(previous+nextSpan, span)
	}
}
