package rt

// The input of a run is a graph of objects, in words: their number; for each, its
// tag, and for a box the number of its shape; then for each, a count and that many
// values, each after its key if the object is no array. A value is written as Finish
// writes one. The first object is an array of the arguments, and the second the environment.

var (
	arguments word // an array
	inputAt   word
)

// ReadInput builds the arguments and the environment. shapes is the address of the offsets of the shapes.
func ReadInput(bytes, shapes word) {
	stepsBefore := steps
	steps = unlimited // this is not the program's work
	inputAt = allocateRaw(bytes)
	hostInput(inputAt)
	objects := NewArray()
	for left := nextWord(); left > 0; left-- {
		tag := nextWord()
		arrayPush(objects, tag, newObject(tag, shapes))
	}
	for i := word(0); i < ArrayLength(objects); i++ {
		kind, object := element(objects, i)
		for left := nextWord(); left > 0; left-- {
			readItem(objects, kind, object)
		}
	}
	_, arguments = element(objects, 0)
	_, environment = element(objects, 1)
	steps = stepsBefore
}

// Argument gives one of the entry's arguments.
func Argument(i word) (word, word) { return MethodGet1(TagArray, arguments, TagInt, i) }

func nextWord() word {
	next := load(inputAt)
	inputAt += 8
	return next
}

func newObject(tag, shapes word) word {
	switch tag {
	case TagArray:
		return NewArray()
	case TagMap:
		return NewMap()
	}
	offset := load(shapes + nextWord()<<3)
	shape := static(offset)
	return NewBox(offset, load(shape+shapeKind), load(shape+shapeFresh), load(shape+shapeFirstTags), load(shape+shapeSlots))
}

func readItem(objects, kind, object word) {
	if kind == TagArray {
		tag, value := readValue(objects)
		arrayPush(object, tag, value)
		return
	}
	_, key := readValue(objects)
	tag, value := readValue(objects)
	SetField(kind, object, key, tag, value)
}

func readValue(objects word) (word, word) {
	tag := nextWord()
	bits := nextWord()
	switch {
	case tag < TagString:
		return tag, bits
	case tag > TagString:
		return element(objects, bits)
	}
	s := newString(inputAt, bits)
	inputAt += bits
	return tag, s
}
