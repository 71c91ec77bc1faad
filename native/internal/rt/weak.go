package rt

// A weak reference is the address of its target, which the collector keeps. Whether
// the target counts as alive is worked out each time that it is asked, from the roots.
// So in a module that makes weak references, each value of a call has a root of its own.

// uncounted is set in a root that keeps its object in memory, but not alive.
const uncounted = 2

// Hold is Root for such a module. Unless counts is set, the value keeps nothing alive.
func Hold(at, tag, value word, counts bool) {
	Root(at, tag, value|pick(tag == TagWeak || tag > TagString && !counts, uncounted, 0))
}

// Release stops the roots of the running call from counting, if they hold the same as the one at that address.
func Release(frame, at word) {
	held := load(at)
	if held == 0 || isShort(held) {
		return
	}
	for root := frame; root < rootTop; root += 8 {
		if load(root) == held {
			store(root, held|uncounted)
		}
	}
}

// isAlive reports whether a root that counts, or the target itself, leads to the target.
func isAlive(target word) bool {
	markBit, markTop = seen, heapTop
	scan(target)
	markRoots()
	for at := heapTop; at < markTop; at += 8 {
		scan(load(at))
	}
	alive := load(target)&seen != 0
	for at := heapTop; at < markTop; at += 8 {
		store(load(at), load(load(at))-seen)
	}
	Spend((markTop - heapTop) >> 4)
	return alive
}

// Strengthen gives a weak reference's target, or null if that is gone; and any other value as it is.
func Strengthen(tag, value word) (word, word) {
	if tag != TagWeak {
		return tag, value
	}
	if isAlive(value) {
		return tagOf(value), value
	}
	return TagNull, 0
}

// EqualWeakly is == on operands that may be weak references.
func EqualWeakly(aTag, a, bTag, b word) bool {
	if aTag != TagWeak && bTag != TagWeak {
		return Equal(aTag, a, bTag, b)
	}
	if aTag != bTag && aTag != TagNull && bTag != TagNull {
		return false
	}
	_, a = Strengthen(aTag, a)
	_, b = Strengthen(bTag, b)
	return a == b
}
