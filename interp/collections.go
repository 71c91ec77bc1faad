package interp

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// collectionCall records a run of a method that has a hot helper.
func (s *site) collectionCall(ordinary bool) {
	s.Collection++
	if ordinary {
		s.Ordinary++
	}
}

func (a *object) holds(index value) bool {
	return index.typ == mir.TypeInt && index.bits >= 0 && index.bits < int64(len(a.items))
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
	case index == countValue(len(a.items)):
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

func (m *machine) arrayMethod(site *site, a *object, name string, args []value) (value, bool) {
	switch n := len(args); {
	case name == "get" && n == 1:
		site.collectionCall(a.holds(args[0]))
		return m.arrayGet(a, args[0]), true
	case name == "set" && n == 2:
		site.collectionCall(m.arraySet(a, args[0], args[1]))
		return null, true
	case name == "push" && n == 1:
		site.collectionCall(true)
		m.arrayPush(a, args[0])
		return null, true
	case isLength(name) && n == 0:
		site.collectionCall(true)
		return countValue(len(a.items)), true
	case name == "pop" && n == 0:
		if len(a.items) == 0 {
			return null, true
		}
		last := a.items[len(a.items)-1]
		a.items = a.items[:len(a.items)-1]
		return last, true
	case name == "indexOf" && n == 1:
		return countValue(slices.IndexFunc(a.items, func(item value) bool {
			m.spend(1)
			return m.equal(item, args[0])
		})), true
	default:
		return null, name == "birth" && n == 0
	}
}

func ordinaryKey(key value) bool { return key.typ == mir.TypeInt || key.typ == mir.TypeString }

// mapGet also reports whether the key was there.
func (m *machine) mapGet(table *object, key string) (value, bool) {
	if v, present := table.entries[key]; present {
		return v, true
	}
	return m.newString("[map/missing] Key not found: ", key), false
}

func (m *machine) mapMethod(site *site, table *object, name string, args []value) (value, bool) {
	switch n := len(args); {
	case name == "get" && n == 1:
		v, present := m.mapGet(table, m.key(args[0]))
		site.collectionCall(present && ordinaryKey(args[0]))
		return v, true
	case name == "set" && n == 2:
		site.collectionCall(ordinaryKey(args[0]))
		key := m.key(args[0])
		m.store(table, key, args[1])
		return m.newString("Set key: ", key), true
	case name == "has" && n == 1:
		site.collectionCall(ordinaryKey(args[0]))
		_, present := table.entries[m.key(args[0])]
		return boolValue(present), true
	case isLength(name) && n == 0:
		site.collectionCall(true)
		return countValue(len(table.entries)), true
	case (name == "delete" || name == "remove") && n == 1:
		key := m.key(args[0])
		if _, present := table.entries[key]; !present {
			return m.newString("Key not found: ", key), true
		}
		delete(table.entries, key)
		return m.newString("Deleted key: ", key), true
	case (name == "keys" || name == "values") && n == 0:
		return m.listing(table, name == "keys"), true
	case name == "clear" && n == 0:
		table.entries = nil
		return m.newString("Map cleared"), true
	default:
		return null, name == "birth" && n == 0
	}
}

// listing returns a map's keys or its values, in the keys' byte order.
func (m *machine) listing(table *object, ofKeys bool) value {
	const stepsToSortOne = 32
	m.spend(len(table.entries) * stepsToSortOne)
	var items []value
	for _, key := range slices.Sorted(maps.Keys(table.entries)) {
		item := table.entries[key]
		if ofKeys {
			item = m.newString(key)
		}
		items = append(items, item)
	}
	return m.newArray(items)
}
