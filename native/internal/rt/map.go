package rt

// A map's keys are text, but the text of an int is kept as that int. Ints from 0
// up that are dense enough index two flat tables. All other keys are in a hash
// table with linear probing, at most half full.
//
// Each entry has a state byte: 0 if it is empty, or else 1 + its value's tag,
// plus textKey if its key is a string.
const (
	mapSize     = 8
	denseLimit  = 16
	denseValues = 24
	denseStates = 32
	hashSlots   = 40 // pairs of key and value
	hashStates  = 48
	hashShift   = 56 // 64 - log2 of the number of slots
	hashUsed    = 64
	hashFactor  = 72
	mapBytes    = 80

	otherFactor = 0x2545f4914f6cdd1d
	textKey     = 16
	firstShift  = 61
)

// The last search of a hash table is remembered, as has, get and set of one key tend to follow each other.
// lastMap is the map's address plus the key's kind, or 0.
var lastMap, lastKey, lastSlotFound word

// NewMap returns an empty map.
func NewMap() word {
	m := allocate(mapBytes, TagMap)
	clearMap(m)
	return m
}

func clearMap(m word) {
	fillBytes(m+mapSize, 0, mapBytes-mapSize)
	store(in(m, inMapHeads)+hashFactor, golden)
	newHashTable(m, firstShift)
}

func newHashTable(m, shift word) {
	store(in(m, inMapHeads)+hashShift, shift)
	store(m+hashUsed, 0)
	lastMap = 0
	store(in(m, inMapHeads)+hashSlots, allocateRaw((lastSlot(m)+1)<<4))
	store(in(m, inMapHeads)+hashStates, allocateZeros(lastSlot(m)+1))
}

// MapSize is the number of keys.
func MapSize(m word) word { return load(in(m, inLengths) + mapSize) }

func lastSlot(m word) word { return shiftUnsigned(-1, load(in(m, inMapHeads)+hashShift)) }

// homeSlot is where the search for a key starts. kind is textKey or 0.
//
//lir:inline
func homeSlot(m, kind, key word) word {
	if kind == textKey {
		key = hashString(key)
	}
	return shiftUnsigned(key*load(in(m, inMapHeads)+hashFactor), load(in(m, inMapHeads)+hashShift))
}

// find returns the addresses of a key's state and value. If the key is absent the state is 0.
//
//lir:inline
func find(m, kind, key word) (word, word) {
	if isDense(m, kind, key) {
		return load(in(m, inMapHeads)+denseStates) + key, load(in(m, inMapHeads)+denseValues) + key<<3
	}
	return findHashed(m, kind, key)
}

//lir:inline
func findHashed(m, kind, key word) (word, word) {
	states, slots := load(in(m, inMapHeads)+hashStates), load(in(m, inMapHeads)+hashSlots)
	i := lastSlotFound
	if (key^lastKey)|(m+kind^lastMap) != 0 {
		for i = homeSlot(m, kind, key); loadByte(states+i) != 0; i = (i + 1) & lastSlot(m) {
			if likely(loadByte(states+i)&textKey == kind) {
				other := load(in(slots+i<<4, inEntries))
				if likely(other == key) || kind == textKey && sameString(other, key) {
					break
				}
			}
		}
		lastMap, lastKey, lastSlotFound = m+kind, key, i
	}
	return states + i, slots + i<<4 + 8
}

// insert adds a key that findHashed did not find, at the addresses that it gave,
// and returns the address of the value.
func insert(m, kind, key, state, stateAt, valueAt word) word {
	const crowded = 32
	store(in(m, inLengths)+mapSize, MapSize(m)+1)
	if wantsDense(m, kind, key) || load(m+hashUsed) > lastSlot(m)>>1 {
		return growAndPlace(m, kind, key, state)
	}
	occupy(m, kind, key, state, stateAt, valueAt)
	// The golden ratio spreads most progressions of keys evenly, but bunches up a few.
	if load(in(m, inMapHeads)+hashFactor) == golden && (stateAt-load(in(m, inMapHeads)+hashStates)-homeSlot(m, kind, key))&lastSlot(m) > crowded {
		store(in(m, inMapHeads)+hashFactor, otherFactor)
		rehash(m, load(in(m, inMapHeads)+hashShift))
		_, valueAt = find(m, kind, key)
	}
	return valueAt
}

func isDense(m, kind, key word) bool {
	return count(kind == 0)&count(below(key, load(in(m, inMapHeads)+denseLimit))) != 0
}

func wantsDense(m, kind, key word) bool {
	return count(kind == 0)&count(below(key, 8*MapSize(m)+32)) != 0
}

//lir:inline
func occupy(m, kind, key, state, stateAt, valueAt word) {
	if !isDense(m, kind, key) {
		store(m+hashUsed, load(m+hashUsed)+1)
		store(valueAt-8, key)
	}
	storeByte(stateAt, state)
}

//lir:cold
func growAndPlace(m, kind, key, state word) word {
	const gentleFrom = 1 << 20
	if wantsDense(m, kind, key) {
		growDense(m, 2*key+2)
	} else {
		rehash(m, load(in(m, inMapHeads)+hashShift)-pick(lastSlot(m) < gentleFrom, 2, 1))
	}
	return place(m, kind, key, state)
}

// place puts an absent key where there is room for it.
func place(m, kind, key, state word) word {
	stateAt, valueAt := find(m, kind, key)
	occupy(m, kind, key, state, stateAt, valueAt)
	return valueAt
}

// growDense makes the flat tables hold at least the keys below limit.
func growDense(m, limit word) {
	old := load(in(m, inMapHeads) + denseLimit)
	limit = max(limit, max(old<<pick(old < 1<<20, 2, 1), 16))
	values, states := allocateRaw(limit<<3), allocateZeros(limit)
	if old > 0 {
		copyBytes(values, load(in(m, inMapHeads)+denseValues), old<<3)
		copyBytes(states, load(in(m, inMapHeads)+denseStates), old)
	}
	store(in(m, inMapHeads)+denseLimit, limit)
	store(in(m, inMapHeads)+denseValues, values)
	store(in(m, inMapHeads)+denseStates, states)
	rehash(m, load(in(m, inMapHeads)+hashShift))
}

// rehash moves the hash table's entries to a new one, or to the dense tables.
func rehash(m, shift word) {
	states, slots, last := load(in(m, inMapHeads)+hashStates), load(in(m, inMapHeads)+hashSlots), lastSlot(m)
	newHashTable(m, shift)
	for i := word(0); i <= last; i++ {
		state := loadByte(states + i)
		if state != 0 {
			valueAt := place(m, state&textKey, load(slots+i<<4), state)
			store(valueAt, load(slots+i<<4+8))
		}
	}
}

// mapLookup returns the tag and bits under a key; the tag is -1 if it is absent.
//
//lir:inline
func mapLookup(m, keyTag, key word) (word, word) {
	if keyTag == TagInt {
		stateAt, valueAt := find(m, 0, key)
		return loadByte(stateAt) - 1, load(in(valueAt, inEntries))
	}
	return lookupByText(m, spell(keyTag, key))
}

func lookupByText(m, s word) (word, word) {
	kind, key := canonicalKey(s)
	stateAt, valueAt := find(m, kind, key)
	return loadByte(stateAt)&(textKey-1) - 1, load(valueAt)
}

//lir:inline
func mapStore(m, keyTag, key, tag, value word) {
	if keyTag == TagInt {
		storeAt(m, 0, key, tag, value)
	} else {
		storeByText(m, spell(keyTag, key), tag, value)
	}
}

func storeByText(m, s, tag, value word) {
	kind, key := canonicalKey(s)
	storeAt(m, kind, key, tag, value)
}

// StoreDense stores under a key that a map's flat tables hold.
//
//lir:inline
func StoreDense(m, states, values, key, tag, value word) {
	state := loadByte(states + key)
	if !likely(state == tag+1) {
		store(in(m, inLengths)+mapSize, MapSize(m)+count(state == 0))
		storeByte(states+key, tag+1)
	}
	store(in(values+key<<3, inEntries), value)
}

//lir:inline
func storeAt(m, kind, key, tag, value word) {
	if isDense(m, kind, key) {
		StoreDense(m, load(in(m, inMapHeads)+denseStates), load(in(m, inMapHeads)+denseValues), key, tag, value)
		return
	}
	stateAt, valueAt := findHashed(m, kind, key)
	state := loadByte(stateAt)
	if state == 0 {
		valueAt = insert(m, kind, key, kind+tag+1, stateAt, valueAt)
	} else if !likely(state == kind+tag+1) {
		storeByte(stateAt, kind+tag+1)
	}
	store(in(valueAt, inEntries), value)
}

// MapDelete reports whether the key was there.
//
//lir:inline
func MapDelete(m, keyTag, key word) bool {
	if keyTag == TagInt {
		return erase(m, 0, key)
	}
	kind, canonical := canonicalKey(spell(keyTag, key))
	return erase(m, kind, canonical)
}

func erase(m, kind, key word) bool {
	stateAt, _ := find(m, kind, key)
	if loadByte(stateAt) == 0 {
		return false
	}
	store(in(m, inLengths)+mapSize, MapSize(m)-1)
	storeByte(stateAt, 0)
	if !isDense(m, kind, key) {
		store(m+hashUsed, load(m+hashUsed)-1)
		closeGap(m, stateAt-load(in(m, inMapHeads)+hashStates))
	}
	return true
}

// closeGap moves back the entries that a search would no longer reach past an emptied slot.
func closeGap(m, gap word) {
	lastMap = 0
	states, slots, last := load(in(m, inMapHeads)+hashStates), load(in(m, inMapHeads)+hashSlots), lastSlot(m)
	for i := (gap + 1) & last; loadByte(states+i) != 0; i = (i + 1) & last {
		home := homeSlot(m, loadByte(states+i)&textKey, load(slots+i<<4))
		if (i-home)&last >= (i-gap)&last {
			copyChunk(slots+gap<<4, slots+i<<4)
			storeByte(states+gap, loadByte(states+i))
			storeByte(states+i, 0)
			gap = i
		}
	}
}

func scanMap(m word) {
	values, states, slots := load(in(m, inMapHeads)+denseValues), load(in(m, inMapHeads)+denseStates), load(in(m, inMapHeads)+hashSlots)
	markRaw(values)
	markRaw(states)
	for i := word(0); i < load(in(m, inMapHeads)+denseLimit); i++ {
		mark(loadByte(states+i)-1, load(values+i<<3))
	}
	states = load(in(m, inMapHeads) + hashStates)
	markRaw(slots)
	markRaw(states)
	for i := word(0); i <= lastSlot(m); i++ {
		mark(pick(loadByte(states+i) > textKey, TagString, TagInt), load(slots+i<<4))
		mark(loadByte(states+i)&(textKey-1)-1, load(slots+i<<4+8))
	}
}
