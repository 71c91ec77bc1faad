package interp

import (
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// extern is what an extern does, once it has enough arguments.
type extern struct {
	// params has a letter for each argument that it needs: 's' for a string, 'i' for an int, 'm' for
	// a map, 'v' for all but a weak reference, or '.' for anything. Other types are unsupported.
	params string
	run    func(m *machine, args []value) value
}

var paramTypes = map[byte]mir.TypeSet{'s': mir.Strings, 'i': mir.Ints, 'm': mir.Maps, 'v': mir.AnyType &^ mir.Weaks, '.': mir.AnyType}

// externs is keyed by each extern's usual name. The hot helpers have a table of their own.
var externs = map[string]*extern{
	"nyash.console.log":   {"", (*machine).printExtern},
	"nyash.console.warn":  {"", diagnostic("[warn]")},
	"nyash.console.error": {"", diagnostic("[error]")},
	"error":               {"", (*machine).errorExtern},
	"exit":                {"", (*machine).exit},
	"panic":               {"", (*machine).panicExtern},
	"env.set":             {"..", (*machine).envSet},
	"env.get":             {".", (*machine).envGet},

	"nyash.string.concat_hh":               {"..", func(m *machine, a []value) value { return m.newString(m.spellAll(a[:2])) }},
	"nyash.string.concat3_hhh":             {"...", func(m *machine, a []value) value { return m.newString(m.spellAll(a[:3])) }},
	"nyash.string.substring_hii":           {"sii", substringOf(1)},
	"nyash.string.substring_concat_hhii":   {"..ii", substringOf(2)},
	"nyash.string.substring_concat3_hhhii": {"...ii", substringOf(3)},
	"nyash.string.substring_len_hii":       {"...", (*machine).substringLength},
	"nyash.string.insert_hsi":              {"ssi", (*machine).insertText},
	"nyash.string.len_h":                   {"s", (*machine).anyLength},
	"nyash.string.charCodeAt_h":            {"si", byteAt},
	"nyash.string.indexOf_hh":              {"ss", func(m *machine, a []value) value { return m.indexOf(a[0].object, a[1:2]) }},
	"nyash.string.lastIndexOf_hh":          {"ss", func(m *machine, a []value) value { return m.lastIndexOf(a[0].object, a[1:2]) }},
	"nyash.string.contains_hh":             {"ss", func(m *machine, a []value) value { return intValue(m.contains(a[0].object, a[1:2]).bits) }},
	"nyash.string.eq_hh":                   {"ss", func(m *machine, a []value) value { return flag(m.compare(mir.Eq, a[0], a[1])) }},
	"nyash.string.lt_hh":                   {"ss", func(m *machine, a []value) value { return flag(m.compare(mir.Lt, a[0], a[1])) }},

	"nyash.array.birth_h":         {"", newHandle(mir.TypeArray)},
	"nyash.array.has_hh":          {".i", on(mir.TypeArray, arrayHas)},
	"nyash.array.slot_pop_h":      {".", on(mir.TypeArray, (*machine).slotPop)},
	"nyash.array.slot_remove_hi":  {".i", on(mir.TypeArray, (*machine).slotRemove)},
	"nyash.array.slot_insert_hih": {".i.", on(mir.TypeArray, (*machine).slotInsert)},
	"nyash.array.slice_hii":       {".ii", on(mir.TypeArray, (*machine).arraySlice)},
	"nyash.map.birth_h":           {"", newHandle(mir.TypeMap)},
	"nyash.map.clear_h":           {".", on(mir.TypeMap, clearEntries)},
	"nyash.map.delete_hh":         {"..", on(mir.TypeMap, (*machine).deleteEntry)},
	"nyash.map.keys_h":            {"m", on(mir.TypeMap, (*machine).mapKeys)},

	"nyash.any.length_h":   {".", (*machine).anyLength},
	"nyash.any.toString_h": {".", func(m *machine, a []value) value { return m.newString(m.text(a[0])) }},
	"nyash.any.is_type_h": {"vs", func(_ *machine, a []value) value {
		return flag(a[0].typ != mir.TypeNull && a[0].boxName() == a[1].text)
	}},
	"nyash.box.from_i64": {"i", func(_ *machine, a []value) value { return a[0] }},

	"nyash.runtime_data.get_hh":  {"..", onEither((*machine).dataGet, (*machine).dataMapGet)},
	"nyash.runtime_data.set_hhh": {"...", onEither((*machine).dataSet, (*machine).dataMapSet)},
	"nyash.runtime_data.has_hh":  {"..", onEither(arrayHas, (*machine).dataMapHas)},
	"nyash.runtime_data.push_hh": {"..", on(mir.TypeArray, (*machine).dataPush)},
}

func (m *machine) callExtern(e *extern, name string, args []value) value {
	needArguments(name, len(e.params), args)
	for i := range len(e.params) {
		if !paramTypes[e.params[i]].Has(args[i].typ.Set()) {
			unsupported(name + " on " + args[i].typ.String())
		}
	}
	return e.run(m, args)
}

func needArguments(name string, count int, args []value) {
	if len(args) < count {
		trap(outcome.TrapExtern, "%s takes %d arguments, not %d", name, count, len(args))
	}
}

// flag is a bool as the externs give it.
func flag(b bool) value { return intValue(boolValue(b).bits) }

func (m *machine) printExtern(args []value) value {
	line := ""
	if len(args) > 0 {
		line = m.text(args[0])
	}
	m.print(line)
	return null
}

func diagnostic(label string) func(*machine, []value) value {
	return func(m *machine, args []value) value {
		line := label
		if len(args) > 0 {
			line += " " + m.text(args[0])
		}
		m.printError(line)
		return null
	}
}

func (m *machine) errorExtern(args []value) value {
	if len(args) > 0 {
		m.printError("Error: " + m.spell(args[0]))
	}
	return null
}

// intOrZero reads an argument that Hakorune's VM takes for 0 unless it is an int.
func intOrZero(args []value, index int) int64 {
	if index >= len(args) || args[index].typ != mir.TypeInt {
		return 0
	}
	return args[index].bits
}

func (m *machine) exit(args []value) value {
	code := outcome.Value{Const: mir.Int(intOrZero(args, 0))}
	panic(stop{outcome.Outcome{End: outcome.Returned, Value: code}})
}

func (m *machine) panicExtern(args []value) value {
	return trap(outcome.TrapExtern, "panic(%.200s)", m.spellAll(args[:min(len(args), 1)]))
}

func (m *machine) envGet(args []value) value {
	name := m.spell(args[0])
	changed, set := m.environment.entries[name]
	if set {
		return changed
	}
	m.profile.ask(name)
	text, set := m.Env[name]
	if !set {
		return null
	}
	return m.newString(text)
}

func (m *machine) envSet(args []value) value {
	text := ""
	if args[1].typ != mir.TypeNull {
		text = m.spell(args[1])
	}
	m.store(&m.environment, m.spell(args[0]), m.newString(text))
	return null
}

// newHandle makes an extern that gives a new collection, where Hakorune gives an int that stands for one.
func newHandle(t mir.Type) func(*machine, []value) value {
	return func(m *machine, _ []value) value {
		m.madeHandle = true
		return m.newObject(t, "")
	}
}

func (m *machine) spellAll(values []value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = m.spell(v)
	}
	return strings.Join(parts, "")
}

// substringOf joins that many arguments, and takes the part between the two after them.
func substringOf(parts int) func(*machine, []value) value {
	return func(m *machine, args []value) value {
		return m.newString(substring(m.spellAll(args[:parts]), args[parts].bits, args[parts+1].bits))
	}
}

func (m *machine) substringLength(args []value) value {
	return countValue(len(substring(m.spell(args[0]), intOrZero(args, 1), intOrZero(args, 2))))
}

func (m *machine) insertText(args []value) value {
	s, at := args[0].text, args[2].bits
	return m.newString(substring(s, 0, at), args[1].text, substring(s, at, int64(len(s))))
}

func byteAt(_ *machine, args []value) value {
	s, at := args[0].text, args[1].bits
	if at < 0 || at >= int64(len(s)) {
		return intValue(-1)
	}
	return intValue(int64(s[at]))
}

func (m *machine) anyLength(args []value) value {
	switch args[0].typ {
	case mir.TypeString:
		return countValue(len(args[0].text))
	case mir.TypeArray, mir.TypeMap:
		return args[0].size()
	default:
		return intValue(0)
	}
}

type collectionWork func(m *machine, collection *object, args []value) value

// on makes an extern of work on one type of collection. On any other it gives 0.
func on(t mir.Type, work collectionWork) func(*machine, []value) value {
	return func(m *machine, args []value) value {
		if args[0].typ != t {
			return intValue(0)
		}
		return work(m, args[0].object, args[1:])
	}
}

// onEither makes an extern that takes an array and an index, or a map and a key.
func onEither(onArray, onMap collectionWork) func(*machine, []value) value {
	return func(m *machine, args []value) value {
		switch {
		case args[0].typ == mir.TypeMap:
			return onMap(m, args[0].object, args[1:])
		case args[0].typ != mir.TypeArray:
			return intValue(0)
		case args[1].typ != mir.TypeInt:
			return unsupported("nyash.runtime_data with an index that is no int")
		}
		return onArray(m, args[0].object, args[1:])
	}
}

func arrayHas(_ *machine, a *object, args []value) value { return flag(a.holds(args[0])) }

func (m *machine) slotPop(a *object, _ []value) value {
	return m.takeOut(a, countValue(len(a.items)-1), intValue(0))
}

func (m *machine) slotRemove(a *object, args []value) value {
	return m.takeOut(a, args[0], intValue(0))
}

func (m *machine) slotInsert(a *object, args []value) value {
	return flag(m.arrayInsert(a, args[0], args[1]))
}

func clearEntries(_ *machine, table *object, _ []value) value {
	table.entries = nil
	return intValue(0)
}

func (m *machine) deleteEntry(table *object, args []value) value {
	return flag(table.delete(m.spell(args[0])))
}

func (m *machine) dataGet(a *object, args []value) value {
	if !a.holds(args[0]) {
		return intValue(0)
	}
	return a.items[args[0].bits]
}

func (m *machine) dataSet(a *object, args []value) value {
	return flag(m.arraySet(a, args[0], args[1]))
}

func (m *machine) dataPush(a *object, args []value) value {
	m.arrayPush(a, args[0])
	return a.size()
}

func (m *machine) dataMapGet(table *object, args []value) value {
	v, present := table.entries[m.spell(args[0])]
	if !present {
		return intValue(0)
	}
	return v
}

func (m *machine) dataMapSet(table *object, args []value) value {
	m.store(table, m.spell(args[0]), args[1])
	return intValue(1)
}

func (m *machine) dataMapHas(table *object, args []value) value {
	return flag(m.mapHas(table, args[0]))
}
