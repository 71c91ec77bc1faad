package rt

// The collector marks and sweeps, and moves nothing. It runs only at a
// Safepoint, where lowered code has put every reference it holds in a frame of
// roots; so the runtime itself never has to protect what it is working on.

var (
	rootStart, rootTop word
	// Above the heap lie the live map, which has a bit for each 16 bytes that start a marked block, and then the stack of blocks to scan.
	markTop word
	markBit word // Marked, or seen while isAlive is at work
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

// PushRoot keeps a value alive until LeaveFrame is given what RootTop was before.
//
//lir:inline
func PushRoot(tag, value word) {
	Root(rootTop, tag, value)
	rootTop += 8
}

// RootTop is where the next root goes.
func RootTop() word { return rootTop }

// CollectionIsDue reports whether the allowance is spent.
func CollectionIsDue() bool { return allowance < 0 }

// Safepoint collects, if a collection is due.
//
//lir:inline
func Safepoint() {
	if CollectionIsDue() {
		Collect()
	}
}

// Collect frees all that the roots do not lead to.
//
//lir:cold
func Collect() {
	cursor, spanEnd, largeCursor, largeEnd = 0, 0, 0, 0
	lastMap = 0 // its key's address may come to be another string's
	stack := heapTop + ((heapTop-heapStart)>>10+1)<<3
	reach(stack)
	fillBytes(heapTop, 0, stack-heapTop)
	markBit, markTop = Marked, stack
	markRaw(textStart)
	mark(TagArray, arguments)
	mark(TagMap, environment)
	markRoots()
	for markTop > stack {
		markTop -= 8
		scan(load(markTop))
	}
	// A small allowance keeps new blocks in the processor's cache, and a large one spreads the cost of marking.
	live := sweep(stack)
	allowance = max(max(live, leastAllowance), min(4*live, mostAllowed*leastAllowance))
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

//lir:inline
func setMark(block word) {
	store(block, load(block)|markBit)
	if markBit == Marked {
		at := heapTop + (block-heapStart)>>10<<3
		store(at, load(at)|1<<((block-heapStart)>>4&63))
	}
}

func markRaw(contents word) {
	if contents != 0 {
		setMark(contents - rawBytes)
	}
}

//lir:inline
func mark(tag, block word) {
	if tag >= TagString && block != 0 && !isShort(block) {
		markBlock(tag, block)
	}
}

func markBlock(tag, block word) {
	if load(block)&markBit != 0 || tag == TagWeak && markBit == seen {
		return
	}
	setMark(block)
	if tagOf(block) != TagString {
		reach(markTop + 8)
		store(markTop, block)
		markTop += 8
		return
	}
	owner := ownerOf(block)
	if load(owner)&markBit == 0 {
		setMark(owner)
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

// sweep makes free spans of the gaps between the marked blocks, and returns the bytes still in use.
// It goes by the live map, which ends at mapEnd, so garbage costs nothing.
func sweep(mapEnd word) word {
	live, free, last := word(0), heapStart, word(0)
	freeSpans = 0
	for at := heapTop; at < mapEnd; at += 8 {
		for bits := load(at); bits != 0; bits &= bits - 1 {
			block := heapStart + (at-heapTop)<<7 + trailingZeros(bits)<<4
			store(block, load(block)-Marked)
			if block-free >= smallestSpan {
				setSpan(free, block-free, 0)
				linkSpan(last, free)
				last = free
			}
			live += sizeOf(block)
			free = block + sizeOf(block)
		}
	}
	heapTop = free
	return live
}
