package rt

// An array keeps its elements' bits side by side, unboxed. While all have one
// tag, it is kept once; the first element with another gives the array a byte
// of tag for each.
const (
	arrayLength   = 8
	arrayCapacity = 16
	arrayData     = 24
	arrayTag      = 32
	arrayTags     = 40
	// ArrayBytes is the size of an array without its elements.
	ArrayBytes = 48
)

// NewArray returns an empty array.
func NewArray() word {
	a := allocate(ArrayBytes, TagArray)
	store(in(a, inLengths)+arrayLength, 0)
	store(in(a, inArrayHeads)+arrayCapacity, 0)
	store(in(a, inArrayHeads)+arrayData, 0)
	store(in(a, inArrayHeads)+arrayTag, TagNull)
	store(in(a, inArrayHeads)+arrayTags, 0)
	return a
}

// ArrayLength is the number of elements.
func ArrayLength(a word) word { return load(in(a, inLengths) + arrayLength) }

// ArrayData is the address of the elements' bits, until the array grows.
func ArrayData(a word) word { return load(in(a, inArrayHeads) + arrayData) }

func elementAt(a, i word) word { return in(ArrayData(a)+i<<3, InElements) }

//lir:inline
func element(a, i word) (word, word) {
	tag := load(in(a, inArrayHeads) + arrayTag)
	tags := load(in(a, inArrayHeads) + arrayTags)
	if tags != 0 {
		tag = loadByte(tags + i)
	}
	return tag, load(elementAt(a, i))
}

//lir:inline
func setElement(a, i, tag, value word) {
	if load(in(a, inArrayHeads)+arrayTags)|(tag^load(in(a, inArrayHeads)+arrayTag)) != 0 {
		setTag(a, i, tag)
	}
	store(elementAt(a, i), value)
}

func setTag(a, i, tag word) {
	if load(in(a, inArrayHeads)+arrayTags) == 0 {
		tags := allocateRaw(load(in(a, inArrayHeads) + arrayCapacity))
		fillBytes(tags, load(in(a, inArrayHeads)+arrayTag), ArrayLength(a))
		store(in(a, inArrayHeads)+arrayTags, tags)
	}
	storeByte(load(in(a, inArrayHeads)+arrayTags)+i, tag)
}

// growArray makes room for at least capacity elements, the next of which has this tag.
//
//lir:cold
func growArray(a, capacity, tag word) {
	// Large steps cost address space but not memory, until the memory limit makes that matter.
	const gentleFrom = 1 << 22
	old, length := load(in(a, inArrayHeads)+arrayCapacity), ArrayLength(a)
	capacity = max(capacity, max(old<<pick(old < 1<<10 || old >= gentleFrom, 1, 2), 4))
	if old == 0 {
		store(in(a, inArrayHeads)+arrayTag, tag)
	}
	data := allocateRaw(capacity << 3)
	if length > 0 {
		copyBytes(data, ArrayData(a), length<<3)
	}
	store(in(a, inArrayHeads)+arrayData, data)
	store(in(a, inArrayHeads)+arrayCapacity, capacity)
	if load(in(a, inArrayHeads)+arrayTags) != 0 {
		tags := allocateRaw(capacity)
		copyBytes(tags, load(in(a, inArrayHeads)+arrayTags), length)
		store(in(a, inArrayHeads)+arrayTags, tags)
	}
}

// PushAlike appends to an array whose elements are all proven to have this tag.
//
//lir:inline
func PushAlike(a, tag, value word) word {
	length := ArrayLength(a)
	if length == load(in(a, inArrayHeads)+arrayCapacity) {
		growArray(a, 0, tag)
	}
	store(elementAt(a, length), value)
	store(in(a, inLengths)+arrayLength, length+1)
	return length + 1
}

//lir:inline
func pushAny(a, tag, value word) word {
	length := PushAlike(a, tag, value)
	setElement(a, length-1, tag, value)
	return length
}

func arrayPush(a, tag, value word) word {
	length := pushAny(a, tag, value)
	return length
}

// SetAlike is HotArraySet for such an array.
//
//lir:inline
func SetAlike(a, i, tag, value word) word {
	if likely(below(i, ArrayLength(a))) {
		store(elementAt(a, i), value)
		return 1
	}
	if i != ArrayLength(a) {
		return 0
	}
	PushAlike(a, tag, value)
	return 1
}

// arraySet reports whether it stored.
//
//lir:inline
func arraySet(a, i, tag, value word) bool {
	if below(i, ArrayLength(a)) {
		setElement(a, i, tag, value)
		return true
	}
	if i != ArrayLength(a) {
		return false
	}
	arrayPush(a, tag, value)
	return true
}

func scanArray(a word) {
	markRaw(ArrayData(a))
	markRaw(load(in(a, inArrayHeads) + arrayTags))
	if load(in(a, inArrayHeads)+arrayTags) != 0 || load(in(a, inArrayHeads)+arrayTag) >= TagString {
		for i := word(0); i < ArrayLength(a); i++ {
			mark(element(a, i))
		}
	}
}
