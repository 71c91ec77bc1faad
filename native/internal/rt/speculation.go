package rt

// What speculative code calls. Where an assumption fails, the run gives up.

// Assume gives up unless something holds.
//
//lir:inline
func Assume(holds bool) {
	if !holds {
		GiveUp()
	}
}

// SureArrayGet assumes that the element is there.
//
//lir:inline
func SureArrayGet(tag, a, i word) (word, word) {
	Assume(tag == TagArray)
	Assume(below(i, ArrayLength(a)))
	return element(a, i)
}

// SureMapGet assumes that the key is there.
//
//lir:inline
func SureMapGet(mapTag, m, keyTag, key word) (word, word) {
	Assume(mapTag == TagMap)
	tag, value := mapLookup(m, keyTag, key)
	Assume(tag >= 0)
	return tag, value
}

// Trips counts the trips of a loop whose counter has to cover the way from low
// up to high, or the way back, by step. It assumes that the counter cannot wrap.
//
//lir:inline
func Trips(low, high, inclusive, step word) word {
	const far = 1 << 61
	Assume(below((low+far)|(high+far), 2*far))
	return divUnsigned(max(high+inclusive-low, 0)+step-1, step)
}

// Span assumes that every index that a loop will use is below length.
//
//lir:inline
func Span(first, stride, trips, length word) {
	const far = 1 << 31
	if trips > 0 {
		Assume(below(first, length) && below(first+stride*(trips-1), length) &&
			(stride == 0 || below(stride+far, 2*far) && trips < far))
	}
}

// Reserve makes room for the pushes that a loop will make.
func Reserve(a, pushes, tag word) {
	const most = 1 << 28
	wanted := ArrayLength(a) + pushes
	if pushes < most && wanted > load(in(a, inArrayHeads)+arrayCapacity) {
		growArray(a, wanted, tag)
	}
}

// DenseStates makes a map's flat tables hold the keys below limit, and returns the address of their states.
func DenseStates(m, limit word) word {
	if limit > load(in(m, inMapHeads)+denseLimit) {
		growDense(m, limit)
	}
	return load(in(m, inMapHeads) + denseStates)
}

// DenseValues is the address of their values.
func DenseValues(m word) word { return load(in(m, inMapHeads) + denseValues) }

// DenseHas gives 1 if the flat tables have a key, and else 0.
func DenseHas(states, key word) word { return count(loadByte(states+key) != 0) }

// DenseLoad assumes that they have it.
//
//lir:inline
func DenseLoad(states, values, key word) word {
	Assume(DenseHas(states, key) != 0)
	return load(in(values+key<<3, inEntries))
}

// SurePop assumes that the array is not empty, and gives the bits of its last element.
//
//lir:inline
func SurePop(a word) word {
	last := ArrayLength(a) - 1
	Assume(last >= 0)
	store(in(a, inLengths)+arrayLength, last)
	return load(elementAt(a, last))
}
