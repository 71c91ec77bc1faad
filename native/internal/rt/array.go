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
	store(a+arrayLength, 0)
	store(a+arrayCapacity, 0)
	store(a+arrayData, 0)
	store(a+arrayTag, TagNull)
	store(a+arrayTags, 0)
	return a
}

// ArrayLength is the number of elements.
func ArrayLength(a word) word { return load(a + arrayLength) }

// ArrayData is the address of the elements' bits, until the array grows.
func ArrayData(a word) word { return load(a + arrayData) }

//lir:inline
func element(a, i word) (word, word) {
	tag := load(a + arrayTag)
	if tags := load(a + arrayTags); tags != 0 {
		tag = loadByte(tags + i)
	}
	return tag, load(ArrayData(a) + i<<3)
}

//lir:inline
func setElement(a, i, tag, value word) {
	if load(a+arrayTags)|(tag^load(a+arrayTag)) != 0 {
		setTag(a, i, tag)
	}
	store(ArrayData(a)+i<<3, value)
}

func setTag(a, i, tag word) {
	if load(a+arrayTags) == 0 {
		tags := allocateRaw(load(a + arrayCapacity))
		fillBytes(tags, load(a+arrayTag), ArrayLength(a))
		store(a+arrayTags, tags)
	}
	storeByte(load(a+arrayTags)+i, tag)
}

// growArray makes room for at least capacity elements, the next of which has this tag.
//
//lir:cold
func growArray(a, capacity, tag word) {
	// Large steps cost address space but not memory, until the memory limit makes that matter.
	const gentleFrom = 1 << 22
	old, length := load(a+arrayCapacity), ArrayLength(a)
	capacity = max(capacity, max(old<<pick(old < 1<<10 || old >= gentleFrom, 1, 2), 4))
	if old == 0 {
		store(a+arrayTag, tag)
	}
	data := allocateRaw(capacity << 3)
	if length > 0 {
		copyBytes(data, ArrayData(a), length<<3)
	}
	store(a+arrayData, data)
	store(a+arrayCapacity, capacity)
	if load(a+arrayTags) != 0 {
		tags := allocateRaw(capacity)
		copyBytes(tags, load(a+arrayTags), length)
		store(a+arrayTags, tags)
	}
}

// PushAlike appends to an array whose elements are all proven to have this tag.
//
//lir:inline
func PushAlike(a, tag, value word) word {
	length := ArrayLength(a)
	if length == load(a+arrayCapacity) {
		growArray(a, 0, tag)
	}
	store(ArrayData(a)+length<<3, value)
	store(a+arrayLength, length+1)
	return length + 1
}

func arrayPush(a, tag, value word) word {
	length := PushAlike(a, tag, value)
	setElement(a, length-1, tag, value)
	return length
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
	markRaw(load(a + arrayTags))
	if load(a+arrayTags) != 0 || load(a+arrayTag) >= TagString {
		for i := word(0); i < ArrayLength(a); i++ {
			mark(element(a, i))
		}
	}
}
