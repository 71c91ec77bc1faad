package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// method dispatches a call on its receiver's type.
func (m *machine) method(in *mir.Instr, site *site, receiver value, args []value) value {
	site.Receivers |= receiver.typ.Set()
	switch receiver.typ {
	case mir.TypeNull:
		return trap(outcome.TrapType, "%s() on null", in.Name)
	case mir.TypeBox:
		return m.boxMethod(receiver, in.Name, args)
	}
	result, fits := m.builtinMethod(site, receiver, in.Name, args)
	if !fits && in.MayRepeat && len(args) > 0 && receiver.typ >= mir.TypeString && m.equal(receiver, args[0]) {
		result, fits = m.builtinMethod(site, receiver, in.Name, args[1:])
	}
	if !fits {
		trap(outcome.TrapMethod, "%s has no %s() for these %d arguments", receiver.typ, in.Name, len(args))
	}
	return result
}

// builtinMethod runs a method, or does nothing and reports that the name and arguments fit none.
func (m *machine) builtinMethod(site *site, receiver value, name string, args []value) (value, bool) {
	switch {
	case name == "toString" && len(args) == 0:
		return m.newString(m.text(receiver)), true
	case receiver.typ == mir.TypeArray:
		return m.arrayMethod(site, receiver.object, name, args)
	case receiver.typ == mir.TypeMap:
		return m.mapMethod(site, receiver.object, name, args)
	case receiver.typ == mir.TypeString:
		return m.stringMethod(receiver.text, name, args)
	}
	return null, false
}

func isLength(name string) bool { return name == "len" || name == "length" || name == "size" }

func (m *machine) boxMethod(box value, name string, args []value) value {
	if f := m.byName[mir.MethodFunction(box.text, name, len(args))]; f != nil {
		return m.invoke(f, append([]value{box}, args...))
	}
	namesField := len(args) > 0 && args[0].typ == mir.TypeString
	switch {
	case name == "birth":
		return null
	case name == "toString" && len(args) == 0:
		return m.newString(m.text(box))
	case name == "getField" && len(args) == 1 && namesField:
		return box.entries[m.key(args[0])]
	case name == "setField" && len(args) == 2 && namesField:
		m.store(box.object, m.key(args[0]), args[1])
		return null
	}
	return trap(outcome.TrapMethod, "%s has no %s() for these %d arguments", box.text, name, len(args))
}
