package rt

// The collector marks and sweeps, and moves nothing. It runs only at a
// Safepoint, where lowered code has put every reference it holds in a frame of
// roots; so the runtime itself never has to protect what it is working on.

var (
	rootStart, rootTop word
	markTop            word // the top of the stack of blocks to scan, which lies above the heap
	markBit            word // Marked, or seen while isAlive is at work
)

// EnterFrame returns room for that many bytes of roots.
func EnterFrame(bytes word) word {
	frame := rootTop
	rootTop = frame + bytes
	fillBytes(frame, 0, bytes)
	return frame
}

// EnterScratch returns room for that many bytes that the collector passes over.
// Their first word, which no reference could be, says how many.
func EnterScratch(bytes word) word {
	frame := rootTop
	rootTop = frame + bytes
	store(frame, -bytes)
	return frame
}

// LeaveFrame drops a frame, and those entered after it.
//
//lir:inline
func LeaveFrame(frame word) { rootTop = frame }

// Root keeps a value alive, in place of the last one at that address.
//
//lir:inline
func Root(at, tag, value word) { store(at, pick(tag >= TagString, value, 0)) }

// Safepoint collects, if a collection is due.
//
//lir:inline
func Safepoint() {
	if allowance < 0 {
		collect()
	}
}

//lir:cold
func collect() {
	closeSpan()
	lastMap = 0 // its key's address may come to be another string's
	markBit, markTop = Marked, heapTop
	markRaw(textStart)
	mark(TagArray, arguments)
	mark(TagMap, environment)
	markRoots()
	for markTop > heapTop {
		markTop -= 8
		scan(load(markTop))
	}
	allowance = max(sweep(), leastAllowance)
}

func markRoots() {
	for root := rootStart; root < rootTop; root += 8 {
		held := load(root)
		if held < 0 && !isShort(held) {
			root -= held + 8
		} else {
			mark(pick(held&uncounted == 0, TagString, TagWeak), held&(-1-uncounted))
		}
	}
}

func markRaw(contents word) {
	if contents != 0 {
		store(contents-rawBytes, load(contents-rawBytes)|markBit)
	}
}

func mark(tag, block word) {
	if tag < TagString || block == 0 || isShort(block) || load(block)&markBit != 0 || tag == TagWeak && markBit == seen {
		return
	}
	store(block, load(block)|markBit)
	if tagOf(block) != TagString {
		reach(markTop + 8)
		store(markTop, block)
		markTop += 8
	}
}

func scan(block word) {
	switch tagOf(block) {
	case TagArray:
		scanArray(block)
	case TagMap:
		scanMap(block)
	default:
		scanBox(block)
	}
}

// sweep joins all that is not marked into free spans, and returns the bytes still in use.
func sweep() word {
	live, free, last := word(0), word(0), word(0)
	freeSpans = 0
	for block := heapStart; block < heapTop; block += sizeOf(block) {
		if load(block)&Marked == 0 {
			free = pick(free == 0, block, free)
			continue
		}
		store(block, load(block)-Marked)
		live += sizeOf(block)
		if free == 0 {
			continue
		}
		store(free, (block-free)<<sizeShift)
		store(free+nextSpan, 0)
		if last == 0 {
			freeSpans = free
		} else {
			store(last+nextSpan, free)
		}
		last, free = free, 0
	}
	if free != 0 {
		heapTop = free
	}
	return live
}
