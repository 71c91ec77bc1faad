package interp

import (
	"cmp"
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

var arrayMethods = methodTable{
	"length":   {{"", (*machine).lengthMethod}},
	"len":      {{"", (*machine).lengthMethod}},
	"size":     {{"", (*machine).lengthMethod}},
	"get":      {{".", (*machine).arrayGetMethod}},
	"set":      {{"..", (*machine).arraySetMethod}},
	"push":     {{".", (*machine).arrayPushMethod}},
	"insert":   {{"..", (*machine).arrayInsertMethod}},
	"pop":      {{"", (*machine).arrayPop}},
	"remove":   {{".", (*machine).arrayRemove}},
	"clear":    {{"", (*machine).arrayClear}},
	"contains": {{".", (*machine).arrayContains}},
	"indexOf":  {{".", (*machine).arrayIndexOf}},
	"join":     {{".", (*machine).arrayJoin}},
	"sort":     {{"", (*machine).arraySort}},
	"reverse":  {{"", (*machine).arrayReverse}},
	"slice":    {{"..", (*machine).arraySlice}},
}

func (a *object) holds(index value) bool {
	return index.typ == mir.TypeInt && index.bits >= 0 && index.bits < int64(len(a.items))
}

// size is the length of an array or a map.
func (o *object) size() value { return countValue(len(o.items) + len(o.entries)) }

func (m *machine) lengthMethod(collection *object, _ []value) value {
	m.site.collectionCall(true)
	return collection.size()
}

func (m *machine) arrayGetMethod(a *object, args []value) value {
	m.site.collectionCall(a.holds(args[0]))
	return m.arrayGet(a, args[0])
}

func (m *machine) arraySetMethod(a *object, args []value) value {
	m.site.collectionCall(m.arraySet(a, args[0], args[1]))
	return null
}

func (m *machine) arrayPushMethod(a *object, args []value) value {
	m.site.collectionCall(true)
	m.arrayPush(a, args[0])
	return null
}

func (m *machine) arrayInsertMethod(a *object, args []value) value {
	m.arrayInsert(a, args[0], args[1])
	return null
}

func (m *machine) arrayGet(a *object, index value) value {
	switch {
	case a.holds(index):
		return a.items[index.bits]
	case index.typ != mir.TypeInt:
		return m.newString("Error: get() requires integer index")
	}
	return null
}

// arraySet reports whether it stored.
func (m *machine) arraySet(a *object, index, v value) bool {
	switch {
	case a.holds(index):
		a.items[index.bits] = v
	case index == a.size():
		m.arrayPush(a, v)
	default:
		return false
	}
	return true
}

func (m *machine) arrayPush(a *object, v value) {
	m.allocate(valueBytes)
	if len(a.items) == cap(a.items) { // append alone grows a large array by a quarter, and so copies it far more often
		a.items = slices.Grow(a.items, len(a.items))
	}
	a.items = append(a.items, v)
}

// arrayInsert reports whether it stored.
func (m *machine) arrayInsert(a *object, index, v value) bool {
	if !a.holds(index) && index != a.size() {
		return false
	}
	m.spend(len(a.items) - int(index.bits))
	m.arrayPush(a, v)
	copy(a.items[index.bits+1:], a.items[index.bits:])
	a.items[index.bits] = v
	return true
}

func (m *machine) arrayPop(a *object, _ []value) value {
	return m.takeOut(a, countValue(len(a.items)-1), null)
}

func (m *machine) arrayRemove(a *object, args []value) value {
	if args[0].typ != mir.TypeInt {
		return m.newString("Error: remove() requires integer index")
	}
	return m.takeOut(a, args[0], null)
}

// takeOut removes an element and returns it; or absent, outside the array.
func (m *machine) takeOut(a *object, index, absent value) value {
	if !a.holds(index) {
		return absent
	}
	at := int(index.bits)
	m.spend(len(a.items) - 1 - at)
	item := a.items[at]
	a.items = slices.Delete(a.items, at, at+1)
	return item
}

func (m *machine) arrayClear(a *object, _ []value) value {
	a.items = nil
	return null
}

func (m *machine) arrayContains(a *object, args []value) value {
	return boolValue(m.arrayIndexOf(a, args).bits >= 0)
}

// arrayIndexOf is stricter than ==: an int finds a float, but a float finds no int.
func (m *machine) arrayIndexOf(a *object, args []value) value {
	return countValue(slices.IndexFunc(a.items, func(item value) bool {
		m.spend(1)
		return (item.typ == args[0].typ || item.typ == mir.TypeFloat) && m.equal(item, args[0])
	}))
}

func (m *machine) arrayJoin(a *object, args []value) value {
	if args[0].typ != mir.TypeString {
		return m.newString("Error: join() requires string separator")
	}
	return m.newString(m.joinItems(a, args[0].text))
}

func (m *machine) arrayReverse(a *object, _ []value) value {
	m.spend(len(a.items))
	slices.Reverse(a.items)
	return m.newString("ok")
}

func (m *machine) arraySlice(a *object, args []value) value {
	switch {
	case args[0].typ != mir.TypeInt:
		return m.newString("Error: slice() start index must be an integer")
	case args[1].typ != mir.TypeInt:
		return m.newString("Error: slice() end index must be an integer")
	}
	from, to := max(args[0].bits, 0), args[1].bits
	if to < 0 || to > int64(len(a.items)) {
		to = int64(len(a.items))
	}
	return m.newArray(slices.Clone(a.items[min(from, to):to]))
}

// stepsToSortOne is what each element of a sort costs.
const stepsToSortOne = 32

// arraySort puts numbers in the order of their values, and anything else in that of its text.
// Hakorune compares each pair in the one way or the other, so where the two
// orders disagree its result depends on its algorithm.
func (m *machine) arraySort(a *object, _ []value) value {
	m.spend(len(a.items) * stepsToSortOne)
	if slices.ContainsFunc(a.items, value.isNaN) {
		unsupported("sort() of an array that holds NaN")
	}
	numbers := slices.DeleteFunc(slices.Clone(a.items), func(v value) bool { return !v.isNumber() })
	if len(numbers) == len(a.items) {
		m.sortNumbers(a.items)
		return m.newString("ok")
	}
	m.sortByText(numbers)
	if !slices.IsSortedFunc(numbers, compareNumbers) {
		unsupported("sort() of numbers among other values")
	}
	m.sortByText(a.items)
	return m.newString("ok")
}

func (m *machine) sortNumbers(items []value) {
	hasInt := slices.ContainsFunc(items, func(v value) bool { return v.typ == mir.TypeInt })
	if hasInt {
		slices.SortStableFunc(items, compareNumbers)
		return
	}
	// Among floats alone, -0 comes before 0.
	slices.SortFunc(items, func(a, b value) int {
		return cmp.Or(compareNumbers(a, b), cmp.Compare(a.bits, b.bits))
	})
}

func (m *machine) sortByText(items []value) {
	type spelt struct {
		text string
		item value
	}
	list := make([]spelt, len(items))
	for i, item := range items {
		list[i] = spelt{m.spell(item), item}
	}
	slices.SortStableFunc(list, func(a, b spelt) int { return cmp.Compare(a.text, b.text) })
	for i := range list {
		items[i] = list[i].item
	}
}

// compareNumbers is exact, also for an int against a float that is no NaN.
func compareNumbers(a, b value) int {
	switch {
	case a.typ == mir.TypeInt && b.typ == mir.TypeInt:
		return cmp.Compare(a.bits, b.bits)
	case a.typ == mir.TypeFloat && b.typ == mir.TypeFloat:
		return cmp.Compare(a.float(), b.float())
	case a.typ == mir.TypeFloat:
		return -compareNumbers(b, a)
	case float64(a.bits) != b.float():
		return cmp.Compare(float64(a.bits), b.float())
	case b.float() >= math.MaxInt64: // 2^63, to which the greatest ints round
		return -1
	}
	return cmp.Compare(a.bits, int64(b.float()))
}
