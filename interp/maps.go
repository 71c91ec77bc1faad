package interp

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

var mapMethods = methodTable{
	"length": {{"", (*machine).lengthMethod}},
	"len":    {{"", (*machine).lengthMethod}},
	"size":   {{"", (*machine).lengthMethod}},
	"get":    {{".", (*machine).mapGetMethod}},
	"set":    {{"..", (*machine).mapSetMethod}},
	"has":    {{".", (*machine).mapHasMethod}},
	"delete": {{".", (*machine).mapDeleteMethod}},
	"remove": {{".", (*machine).mapDeleteMethod}},
	"clear":  {{"", (*machine).mapClear}},
	"keys":   {{"", (*machine).mapKeys}},
	"values": {{"", (*machine).mapValues}},
}

func ordinaryKey(key value) bool { return key.typ == mir.TypeInt || key.typ == mir.TypeString }

// mapGet also reports whether the key was there.
func (m *machine) mapGet(table *object, key string) (value, bool) {
	v, present := table.entries[key]
	if !present {
		return m.newString("[map/missing] Key not found: ", key), false
	}
	return v, true
}

func (m *machine) mapHas(table *object, key value) bool {
	_, present := table.entries[m.spell(key)]
	return present
}

func (m *machine) mapGetMethod(table *object, args []value) value {
	v, present := m.mapGet(table, m.spell(args[0]))
	m.site.collectionCall(present && ordinaryKey(args[0]))
	return v
}

func (m *machine) mapSetMethod(table *object, args []value) value {
	m.site.collectionCall(ordinaryKey(args[0]))
	key := m.spell(args[0])
	m.store(table, key, args[1])
	return m.newString("Set key: ", key)
}

func (m *machine) mapHasMethod(table *object, args []value) value {
	m.site.collectionCall(ordinaryKey(args[0]))
	return boolValue(m.mapHas(table, args[0]))
}

// delete reports whether the key was there.
func (o *object) delete(key string) bool {
	_, present := o.entries[key]
	delete(o.entries, key)
	return present
}

func (m *machine) mapDeleteMethod(table *object, args []value) value {
	key := m.spell(args[0])
	if table.delete(key) {
		return m.newString("Deleted key: ", key)
	}
	return m.newString("Key not found: ", key)
}

func (m *machine) mapClear(table *object, _ []value) value {
	table.entries = nil
	return m.newString("Map cleared")
}

func (m *machine) mapKeys(table *object, _ []value) value {
	return m.listing(table, func(key string) value { return m.newString(key) })
}

func (m *machine) mapValues(table *object, _ []value) value {
	return m.listing(table, func(key string) value { return table.entries[key] })
}

// listing returns an array with an item for each key, in the keys' byte order.
func (m *machine) listing(table *object, item func(key string) value) value {
	m.spend(len(table.entries) * stepsToSortOne)
	var items []value
	for _, key := range slices.Sorted(maps.Keys(table.entries)) {
		items = append(items, item(key))
	}
	return m.newArray(items)
}
