package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// helper is one row of the table of hot helpers. The interpreter keeps its own
// table, so that a slip in mir.Helpers cannot hide from it.
type helper struct {
	receiver mir.Type
	// args has an entry for each argument after the receiver: 0 if it may be
	// anything, or else the difference that its having to be an int makes.
	args []Differences
	run  func(m *machine, receiver *object, args []value) value
}

var helpers = map[string]*helper{
	"nyash.array.get_h":          {mir.TypeArray, []Differences{IndexType}, (*machine).hotArrayGet},
	"nyash.array.slot_load_hi":   {mir.TypeArray, []Differences{IndexType}, (*machine).hotArrayGet},
	"nyash.array.set_h":          {mir.TypeArray, []Differences{IndexType, ValueType}, hotArraySet(0)},
	"nyash.array.slot_store_hii": {mir.TypeArray, []Differences{IndexType, ValueType}, hotArraySet(1)},
	"nyash.array.slot_store_hih": {mir.TypeArray, []Differences{IndexType, 0}, hotArraySet(1)},
	"nyash.array.set_hii":        {mir.TypeArray, []Differences{IndexType, ValueType}, hotArraySet(1)},
	"nyash.array.set_hih":        {mir.TypeArray, []Differences{IndexType, 0}, hotArraySet(1)},
	"nyash.array.push_h":         {mir.TypeArray, []Differences{ValueType}, (*machine).hotArrayPush},
	"nyash.array.slot_append_hh": {mir.TypeArray, []Differences{0}, (*machine).hotArrayPush},
	"nyash.array.len_h":          {mir.TypeArray, nil, (*machine).hotLength},
	"nyash.array.slot_len_h":     {mir.TypeArray, nil, (*machine).hotLength},
	"nyash.map.get_h":            {mir.TypeMap, []Differences{KeyType}, (*machine).hotMapGet},
	"nyash.map.slot_load_hi":     {mir.TypeMap, []Differences{KeyType}, (*machine).hotMapGet},
	"nyash.map.get_hh":           {mir.TypeMap, []Differences{0}, (*machine).hotMapGet},
	"nyash.map.slot_load_hh":     {mir.TypeMap, []Differences{0}, (*machine).hotMapGet},
	"nyash.map.set_h":            {mir.TypeMap, []Differences{KeyType, 0}, hotMapSet(0)},
	"nyash.map.slot_store_hih":   {mir.TypeMap, []Differences{KeyType, 0}, hotMapSet(1)},
	"nyash.map.set_hh":           {mir.TypeMap, []Differences{0, 0}, hotMapSet(0)},
	"nyash.map.slot_store_hhh":   {mir.TypeMap, []Differences{0, 0}, hotMapSet(1)},
	"nyash.map.has_h":            {mir.TypeMap, []Differences{KeyType}, (*machine).hotMapHas},
	"nyash.map.probe_hi":         {mir.TypeMap, []Differences{KeyType}, (*machine).hotMapHas},
	"nyash.map.has_hh":           {mir.TypeMap, []Differences{0}, (*machine).hotMapHas},
	"nyash.map.probe_hh":         {mir.TypeMap, []Differences{0}, (*machine).hotMapHas},
	"nyash.map.size_h":           {mir.TypeMap, nil, (*machine).hotLength},
	"nyash.map.entry_count_i64":  {mir.TypeMap, nil, (*machine).hotLength},
}

func (m *machine) callHelper(h *helper, name string, args []value) value {
	needArguments(name, 1+len(h.args), args)
	for i, difference := range h.args {
		if difference&^m.Waive != 0 && args[1+i].typ != mir.TypeInt {
			trap(outcome.TrapExtern, "%s needs an int, not %s", name, args[1+i].typ)
		}
	}
	if args[0].typ != h.receiver {
		return intValue(0)
	}
	return h.run(m, args[0].object, args[1:])
}

// either returns the helper's result, or the method's if that difference is waived.
func (m *machine) either(difference Differences, helper int64, method value) value {
	if m.Waive&difference != 0 {
		return method
	}
	return intValue(helper)
}

func (m *machine) hotArrayGet(a *object, args []value) value {
	if args[0].typ == mir.TypeInt && !a.holds(args[0]) {
		return m.either(ArrayGetAbsent, 0, null)
	}
	return m.arrayGet(a, args[0])
}

func hotArraySet(stored int64) func(*machine, *object, []value) value {
	return func(m *machine, a *object, args []value) value {
		if m.arraySet(a, args[0], args[1]) {
			return m.either(StoreResult, stored, null)
		}
		return m.either(StoreResult, 0, null)
	}
}

func (m *machine) hotArrayPush(a *object, args []value) value {
	m.arrayPush(a, args[0])
	return m.either(StoreResult, int64(len(a.items)), null)
}

func (m *machine) hotLength(o *object, _ []value) value { return o.size() }

func (m *machine) hotMapGet(table *object, args []value) value {
	v, present := m.mapGet(table, m.spell(args[0]))
	if !present {
		return m.either(MapGetAbsent, 0, v)
	}
	return v
}

func hotMapSet(stored int64) func(*machine, *object, []value) value {
	return func(m *machine, table *object, args []value) value {
		key := m.spell(args[0])
		m.store(table, key, args[1])
		if m.Waive&StoreResult != 0 {
			return m.newString("Set key: ", key)
		}
		return intValue(stored)
	}
}

func (m *machine) hotMapHas(table *object, args []value) value {
	present := m.mapHas(table, args[0])
	return m.either(HasResult, boolValue(present).bits, boolValue(present))
}
