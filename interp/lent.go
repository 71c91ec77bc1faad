package interp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// loan is an object that an event was given. Whoever is behind the event may keep it, read it later and change it.
type loan struct {
	value
	changes int
}

const (
	// mostLent bounds the objects that are remembered; the oldest is forgotten first.
	mostLent = 32
	// mostChanges lets a loop over an object end, though each trip has an event.
	mostChanges = 3
)

func (m *machine) lend(args []value) {
	for _, arg := range args {
		isLent := func(l loan) bool { return l.object == arg.object }
		if mir.References.Has(arg.typ.Set()) && !outcome.IsMadeUp(arg.entries) && !slices.ContainsFunc(m.lent, isLent) {
			m.lent = append(m.lent, loan{value: arg})
		}
	}
	m.lent = m.lent[max(len(m.lent)-mostLent, 0):]
}

// disturbLent changes what events were given, so that an optimizer which takes it for unchanged is found out.
func (m *machine) disturbLent() {
	for i := range m.lent {
		l := &m.lent[i]
		if l.changes < mostChanges {
			m.disturb(l.value, 1<<l.changes)
			l.changes++
		}
	}
}

// disturb keeps the types of an object's parts, and flips only a low bit, so that a field stays in its range.
func (m *machine) disturb(v value, bit int64) {
	other := func(part value) value {
		switch part.typ {
		case mir.TypeInt:
			part.bits ^= bit
		case mir.TypeBool:
			part.bits ^= 1
		case mir.TypeString:
			part = m.newString(part.text + "~")
		default:
		}
		return part
	}
	for i, item := range v.items {
		v.items[i] = other(item)
	}
	for key, item := range v.entries {
		if key != mir.VariantTagField {
			v.entries[key] = other(item)
		}
	}
	switch {
	case v.typ == mir.TypeMap:
		m.store(v.object, fmt.Sprint("made up ", bit), intValue(bit))
	case v.typ == mir.TypeArray && len(v.items) > 0:
		m.arrayPush(v.object, v.items[0])
	case v.typ == mir.TypeArray:
		m.arrayPush(v.object, intValue(bit))
	}
}

// exportAll copies values out as one array, and counts the work.
func (m *machine) exportAll(values []value) outcome.Value {
	m.walk(values, weakToo, func(o *object) { m.spend(1 + len(o.items) + len(o.entries) + len(o.text)/bytesPerStep) })
	return export(value{typ: mir.TypeArray, object: &object{items: values}})
}

func (m *machine) exportLent() outcome.Value {
	values := make([]value, len(m.lent))
	for i, l := range m.lent {
		values[i] = l.value
	}
	return m.exportAll(values)
}

// left gives the outcome's Left.
func (m *machine) left() string {
	var parts []string
	if len(m.lent) > 0 {
		lent := m.exportLent()
		parts = append(parts, fmt.Sprintf("%s with its events, #%.6x", lent, outcome.Digest(lent)))
	}
	if !m.KeepArguments {
		return strings.Join(parts, ", ")
	}
	for _, name := range slices.Sorted(maps.Keys(m.environment.entries)) {
		text := m.environment.entries[name].text
		initial, wasSet := m.Env[name]
		if !wasSet || initial != text {
			parts = append(parts, fmt.Sprintf("the variable %q set to %q", name, text))
		}
	}
	return strings.Join(parts, ", ")
}
